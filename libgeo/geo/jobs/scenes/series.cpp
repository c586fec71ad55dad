#include "geo/jobs/scenes/series.hpp"

#include <map>
#include <set>

#include "geo/catalogue/acquisitions.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/join/joined_sensors.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/library.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/raster/cube.hpp"

namespace geo::jobs {
namespace {

bool is_radar(const Stack& stack) { return is_polarisation(stack.files.bands()[stack.positions[0]].common_name); }

const RasterInfo& raster_of(const Stack& stack) { return stack.files.finest(stack.positions); }

}  // namespace

Stacks Series::open_stacks(Job& job, bool seeks_unknown_quality) {
  Stacks stacks(deliveries_.size());
  for_each_acquisition(deliveries_.size(), are_remote(deliveries_), [&](std::size_t i) {
    const std::string name = deliveries_[i].name;
    stacks[i] = std::make_shared<Stack>(Stack{name, io::BandStack(name, {std::move(deliveries_[i])})});
    if (!masks_.empty()) stacks[i]->mask = masks_[i];
    stacks[i]->files.take_alpha_as_data();
    const bool is_cut_from_cube = !stacks[i]->files.cubes({0}).empty();
    stacks[i]->files.find_quality_bands(seeks_unknown_quality || is_cut_from_cube);
    stacks[i]->files.close_files();
  });
  deliveries_ = {};
  std::set<std::string> read(masks_.begin(), masks_.end());
  for (const auto& stack : stacks) {
    for (const std::string& path : stack->files.paths()) read.insert(path);
  }
  job.depend_on({read.begin(), read.end()});
  return stacks;
}

/// Groups each sensor's deliveries into acquisitions, and leaves out those that miss the grid.
void Series::place_members(const std::vector<Sensor>& sensors, const Grid& grid, Warnings& warnings) {
  std::vector<std::string> outside;
  for (int sensor = 0, number = 0; sensor < std::ssize(sensors); ++sensor) {
    const Stacks& all = sensors[sensor].stacks;
    std::vector<Window> footprints(all.size());
    parallel_each(all.size(), [&](std::size_t i) { footprints[i] = io::footprint_on(grid, raster_of(*all[i])); });
    std::vector<Place> places;
    for (const auto& stack : all) places.emplace_back(raster_of(*stack).grid);
    const std::size_t earlier = members_.size();
    for (const Acquisition& tiles : group_into_acquisitions(chosen_bands_of(all), places)) {
      ++number;
      for (const std::size_t i : tiles) {
        if (footprints[i].empty()) {
          outside.push_back(all[i]->name);
          continue;
        }
        members_.push_back({all[i], sensor, number, all[i]->files.deliveries()[0].date(), footprints[i]});
        straddles_blocks_ |= raster_of(*all[i]).grid.transform != grid.transform;
      }
    }
    if (members_.size() == earlier) {
      throw InputError("no acquisition{} overlaps the grid ({}); {} covers {}",
                       sensors.size() > 1 ? " of one sensor" : "", io::describe_extent(grid), all[0]->name,
                       io::describe_extent(raster_of(*all[0]).grid));
    }
    left_out_ += all.size() - (members_.size() - earlier);
  }
  if (!outside.empty())
    warnings.add("{} outside the grid, and left out: {:.300}",
                 counted(outside.size(), "acquisition is", "acquisitions are"), join(outside));
}

/// The files of the first acquisitions stay open, as far as descriptors and memory allow. Under a limit none do, so
/// that the memory that a series needs does not depend on its length.
std::vector<io::Readers> Series::share_readers(const Grid& grid, const Budget& budget) const {
  std::size_t covered = 0;
  for (const Member& member : members_) covered += member.footprint.pixels();
  const auto side_by_side = std::clamp<std::size_t>(covered / grid.window().pixels(), 1, thread_count());
  std::vector<io::Readers> all;
  for (std::size_t files = 0, bytes = 0; const Member& member : members_) {
    const Stack* stack = member.stack.get();
    const std::size_t own_files = stack->files.paths().size();
    const auto count = static_cast<int>(std::max<std::size_t>(1, reader_count() / side_by_side / own_files));
    const Size block = stack->files.finest(stack->positions).block;
    files += (own_files + 1) * count;
    bytes += Window{0, 0, block.width, block.height}.pixels() * (pixel_bytes(stack->files.bands()) - 1) * count;
    all.push_back({count, !budget.is_limit &&
                              std::cmp_less_equal(files, io::most_open_files() / spec_.opened_together) &&
                              bytes <= budget.bytes / 2});
  }
  return all;
}

/// A window's dates are all cut from a cube's chunks before those leave the cache. So the cache gets a share of the
/// budget, and windows are charged enough for each pixel that they stay within it.
SharedMemory Series::make_room_for_cubes(const Budget& budget) {
  std::map<int, SharedMemory> by_sensor;
  std::map<int, std::set<std::vector<std::shared_ptr<io::Cube>>>> files_by_sensor;
  for (const Member& member : members_) {
    std::vector<std::shared_ptr<io::Cube>> own = member.stack->files.cubes(member.stack->positions);
    if (!files_by_sensor[member.sensor].insert(own).second) continue;
    SharedMemory needed;
    for (const auto& cube : own) {
      needed.fixed_bytes += cube->least_bytes();
      needed.pixel_bytes += cube->pixel_bytes();
      cubes_.push_back(cube);
    }
    SharedMemory& most = by_sensor[member.sensor];
    most = {std::max(most.fixed_bytes, needed.fixed_bytes), std::max(most.pixel_bytes, needed.pixel_bytes)};
  }
  if (cubes_.empty()) return {};
  SharedMemory all;
  for (const auto& [sensor, needed] : by_sensor) {
    const std::size_t files_at_once = std::min<std::size_t>(files_by_sensor[sensor].size(), 2);
    all = {all.fixed_bytes + files_at_once * needed.fixed_bytes, all.pixel_bytes + files_at_once * needed.pixel_bytes};
  }
  std::size_t rows = 0;
  for (const auto& cube : cubes_) rows += cube->bytes_of_a_row(false);
  cube_bytes_ =
      all.fixed_bytes + std::max(all.pixel_bytes > 0 ? budget.bytes / 4 : 0, rows <= budget.bytes / 2 ? rows : 0);
  cube_cache_->set_capacity(cube_bytes_);
  // Reading ahead takes memory, and smaller windows would decode a huge chunk more often.
  constexpr std::size_t huge_chunk = 1 << 20;
  const auto has_one_decoder = [&](const auto& cube) {
    const bool has_huge_chunks = Window{0, 0, cube->block().width, cube->block().height}.pixels() > huge_chunk;
    return cube->has_one_decoder() && !(budget.is_limit && has_huge_chunks);
  };
  return {cube_bytes_, 3 * all.pixel_bytes, std::ranges::all_of(cubes_, has_one_decoder)};
}

/// One for each member.
std::vector<Layer> Series::open_layers(const std::vector<Sensor>& sensors, const Grid& grid, const Budget& budget) {
  const std::vector<io::Readers> readers = share_readers(grid, budget);
  std::vector<std::shared_ptr<const IndexPlan>> plans;
  plans.reserve(sensors.size());
  for (const Sensor& sensor : sensors) plans.push_back(std::make_shared<const IndexPlan>(sensor.plan));
  std::vector<Layer> layers(members_.size());
  for_each_acquisition(members_.size(), are_remote(members_[0].stack->files.deliveries()), [&](std::size_t i) {
    Member& member = members_[i];
    Stack& stack = *member.stack;
    io::SceneOptions reading = spec_.reading;
    std::tie(reading.grid, reading.readers) = std::tie(grid, readers[i]);
    reading.mask = spec_.own_mask();
    reading.mask.path = stack.mask;
    if (sensors.size() > 1 && is_radar(stack)) reading.mask = {};  // the masks are the optical sensor's
    reading.is_masked_later = !spec_.common_mask().empty();
    auto scene = std::make_unique<io::Scene>(std::move(stack.files), stack.positions, reading, stack.warnings);
    member.scene = scene.get();
    layers[i] = {std::move(scene), member.footprint, period_of(member), member.acquisition, member.scene};
    if (!plans[member.sensor]->indices.empty())
      layers[i].source = std::make_unique<IndexedSource>(std::move(layers[i].source), plans[member.sensor], Gaps::keep);
  });
  return layers;
}

std::unique_ptr<RasterSource> Series::compose(Job& job, const std::vector<Sensor>& sensors, const Grid& grid) {
  place_members(sensors, grid, job.warnings());
  describe_kinds();
  const std::string& first_name = members_[0].stack->name;
  const std::string name =
      members_.size() == 1 ? first_name : fmt::format("the series ({} and {} more)", first_name, members_.size() - 1);
  std::vector<RasterInfo> frames;
  for (const Sensor& sensor : sensors) {
    const std::vector<std::string> features = feature_names(sensor);
    check_empty_periods(static_cast<int>(frames.size()), sensors.size() > 1 ? " with " + features[0] : "",
                        job.warnings());
    RasterInfo& frame = frames.emplace_back(RasterInfo{name, grid});
    for (const std::string& feature : features) frame.bands.push_back({feature});
  }

  Compositing how{{}, parse_statistics(spec_.recipe.statistics), spec_.recipe.fill != "none", spec_.gaps};
  while (how.periods.size() < period_count())
    how.periods.push_back(calendar_ ? calendar_->name(static_cast<int>(how.periods.size())) : "");
  how.settings = settings(sensors.size());
  how.shared = make_room_for_cubes(own_budget(job));
  std::vector<Layer> layers = open_layers(sensors, grid, own_budget(job));
  std::vector<std::unique_ptr<Composite>> composites;
  for (int sensor = 0; sensor < std::ssize(sensors); ++sensor) {
    std::vector<Layer> own;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (members_[i].sensor == sensor) own.push_back(std::move(layers[i]));
    }
    frames[sensor].block = members_[0].scene->largest_block();
    how.indices = std::make_shared<const IndexPlan>(sensors[sensor].plan);
    composites_.push_back(
        composites.emplace_back(std::make_unique<Composite>(frames[sensor], std::move(own), how)).get());
    how.shared.fixed_bytes = 0;  // it is counted once
  }
  for (Composite* composite : composites_) composite->read_blocks(plan_blocks({}, own_budget(job)));
  foresee_decoding(job);
  if (composites.size() == 1) return std::move(composites[0]);
  return std::make_unique<JoinedSensors>(name, std::move(composites), period_count());
}

std::vector<std::string> Series::paths() const {
  std::vector<std::string> all;
  std::set<std::string> listed{""};
  for (const Member& member : members_) {
    std::ranges::copy_if(member.scene->paths(), std::back_inserter(all),
                         [&](const std::string& path) { return listed.insert(path).second; });
    if (listed.insert(member.stack->mask).second) all.push_back(member.stack->mask);
  }
  return all;
}

}  // namespace geo::jobs
