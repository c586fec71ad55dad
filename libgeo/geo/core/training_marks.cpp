#include "geo/core/training_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace geo {

TrainingMarks TrainingMarks::of(std::span<const TrainingPoint> points, double cell, std::uint64_t labelled) {
  // A reference as large as the training data then has about one mark in ten by chance.
  constexpr std::uint64_t hashes_per_pixel = 8;
  constexpr int fewest_bits = 8;
  const auto bits = static_cast<int>(std::bit_width(hashes_per_pixel * labelled));
  TrainingMarks result{cell, std::clamp(bits, fewest_bits, most_bits)};
  for (const TrainingPoint& point : points) result.marks.push_back({result.hash_at(point.position), point.id});
  std::ranges::sort(result.marks);
  result.marks.erase(std::unique(result.marks.begin(), result.marks.end()), result.marks.end());
  return result;
}

std::string TrainingMarks::text() const {
  if (marks.empty()) return "";
  std::string all = fmt::format("{} {}", cell, bits);
  for (const auto& [hash, id] : marks) all += fmt::format(" {:x} {}", hash, id);
  return all;
}

}  // namespace geo
