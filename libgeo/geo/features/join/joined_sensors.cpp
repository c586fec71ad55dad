#include "geo/features/join/joined_sensors.hpp"

#include "geo/core/findings.hpp"

namespace geo {

JoinedSensors::JoinedSensors(std::string name, std::vector<std::unique_ptr<Composite>> sensors, std::size_t periods)
    : Step(sensors[0]->info()), sensors_(std::move(sensors)) {
  info_.name = std::move(name);
  info_.bands.clear();
  for (std::size_t period = 0; period < periods; ++period) {
    for (std::size_t sensor = 0; sensor < sensors_.size(); ++sensor) {
      const std::vector<Band>& bands = sensors_[sensor]->info().bands;
      const std::size_t per_period = bands.size() / periods;
      for (std::size_t band = period * per_period; band < (period + 1) * per_period; ++band) {
        origins_.emplace_back(sensor, band);
        info_.bands.push_back(bands[band]);
      }
    }
  }
  for (const auto& sensor : std::span(sensors_).subspan(1)) {
    info_.reading_bytes = std::max(info_.reading_bytes, sensor->info().reading_bytes) + 1;
    info_.decoder_bytes += sensor->info().decoder_bytes;
    info_.reads_overlap &= sensor->info().reads_overlap;
  }
}

/// Each sensor is read only where those before it have a value.
StepRecord JoinedSensors::describe() const {
  StepRecord step{"join"};
  for (const auto& sensor : sensors_) step.inputs.push_back(sensor->describe());
  return step;
}

Tile JoinedSensors::read_where(const Tile& wanted) const {
  std::vector<Tile> tiles;
  for (const auto& sensor : sensors_) {
    tiles.push_back(sensor->read_where(tiles.empty() ? wanted : tiles.back()));
    tiles.back().may_stay_on_device = wanted.may_stay_on_device;
  }
  Tile result(wanted.window, {});
  result.valid = tiles.back().valid;
  for (const Tile& tile : tiles) std::ranges::transform(result.valid, tile.valid, result.valid.begin(), std::bit_and());
  for (const auto& [sensor, band] : origins_) result.bands.push_back(std::move(tiles[sensor].bands[band]));
  return result;
}

void JoinedSensors::exchange(Findings& findings) const {
  for (const auto& sensor : sensors_) sensor->exchange(findings);
}

void JoinedSensors::report(Warnings& warnings) const {
  for (const auto& sensor : sensors_) sensor->report(warnings);
}

}  // namespace geo
