#include "geo/image/matching.hpp"

#include <numeric>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"

namespace geo {
namespace {

constexpr double most_template_values = 1 << 28;

/// Centres each band, and gives the whole a length of 1 and the opposite sign.
void normalise(std::vector<double>& rotation, int cells) {
  for (auto band = rotation.begin(); band != rotation.end(); band += cells) {
    const double mean = std::accumulate(band, band + cells, 0.0) / cells;
    std::for_each(band, band + cells, [&](double& value) { value -= mean; });
  }
  const double length = std::sqrt(std::inner_product(rotation.begin(), rotation.end(), rotation.begin(), 0.0));
  for (double& value : rotation) value = length > 0 ? -value / length : 0;
}

}  // namespace

RotatedTemplates::RotatedTemplates(const Pattern& pattern, int angles, math::MatchMeasure measure, double range,
                                   std::vector<Band> image_bands)
    : bands_(std::move(image_bands)),
      view_{measure, pattern.size(), pattern.bands(), range},
      group_size_(pattern.is_masked() || angles < 4 ? 1 : math::rotations_per_group) {
  const double values = static_cast<double>(pattern.bands()) * size() * size();
  if (values * angles > most_template_values)
    throw UsageError("{} turns of a template of {} pixels a side and {} bands are too many; give fewer {} or {}",
                     angles, size(), pattern.bands(), option("angles"), option("bands"));
  packs_ = measure == math::MatchMeasure::sad && pattern.lowest() > -0.5 && pattern.highest() < 255.5 &&
           values < 1 << 24 && std::ranges::count(bands_, PixelType::uint8, &Band::type) == std::ssize(bands_);
  for (int angle = 0; angle < angles; angle += group_size_) add_group(pattern, angle, angles);
  view_.group_count = static_cast<int>(groups_.size());
}

void RotatedTemplates::add_group(const Pattern& pattern, int first_angle, int angles) {
  throw_if_cancelled();
  const auto turn = [&](int rotation) {
    return pattern.turned(360.0 * std::min(first_angle + rotation, angles - 1) / angles);
  };
  const Pattern shape = turn(0);
  math::RotationGroup group{first_angle, static_cast<int>(runs_.size()), 0, 0, values_.size()};
  std::vector<std::pair<int, int>> cells;
  for (int row = 0; row < size(); ++row) {
    for (int col = 0; col < size(); ++col) {
      if (!in_disc(size(), col, row) || std::isnan(shape.at(0, col, row))) continue;
      if (cells.empty() || cells.back() != std::pair(col - 1, row)) runs_.push_back({row, col, 0});
      ++runs_.back().length;
      cells.emplace_back(col, row);
    }
  }
  if (cells.empty()) throw InputError("the template's mask leaves too little of its disc");
  group.end_run = static_cast<int>(runs_.size());
  group.cells = static_cast<int>(cells.size());
  groups_.push_back(group);

  values_.resize(values_.size() + cells.size() * view_.bands * group_size_);
  for (int index = 0; index < group_size_; ++index) {
    const Pattern turned = turn(index);
    std::vector<double> rotation;
    for (int band = 0; band < view_.bands; ++band) {
      for (const auto& [col, row] : cells) {
        const double value = math::or_else(turned.at(band, col, row), shape.at(band, col, row));
        rotation.push_back(is_integer(bands_[band].type) ? std::floor(value + 0.5) : value);
      }
    }
    if (view_.measure == math::MatchMeasure::zncc) normalise(rotation, group.cells);
    for (std::size_t i = 0; i < rotation.size(); ++i)
      values_[group.first_value + i * group_size_ + index] = static_cast<float>(rotation[i]);
  }
}

double score_range(const Pattern& pattern, const std::vector<Band>& image_bands) {
  const bool bytes = std::ranges::all_of(image_bands, [](const Band& band) { return size_of(band.type) == 1; });
  return bytes ? 255 : pattern.highest() - pattern.lowest();
}

}  // namespace geo
