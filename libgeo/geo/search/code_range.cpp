#include "geo/search/code_range.hpp"

#include <algorithm>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr std::size_t samples_for_ranges = 20'000;
/// Keeps every position finite.
constexpr float largest_scale = 1e16F;

struct Range {
  float low;
  float high;
};

/// The range of a feature without its outliers, which would make the step coarse for all the other samples. It leaves
/// out one value in 1,000 at each end, and whatever is far beyond the middle 98%.
Range usual_range(const Matrix& samples, int feature) {
  std::vector<float> values;
  for (std::size_t row = 0; row < samples.rows; row += samples.rows / samples_for_ranges + 1)
    values.push_back(samples.row(row)[feature]);
  const std::size_t hundredth = values.size() / 100;
  const auto tail = [&](auto before) {
    std::vector<float> outermost(hundredth + 1);
    std::partial_sort_copy(values.begin(), values.end(), outermost.begin(), outermost.end(), before);
    return outermost;
  };
  const std::vector<float> low = tail(std::less());
  const std::vector<float> high = tail(std::greater());
  const Range most{low[hundredth / 10], high[hundredth / 10]};
  const Range middle{low[hundredth], high[hundredth]};
  const float far = 3 * (middle.high - middle.low);
  return {std::max(most.low, middle.low - far), std::min(most.high, middle.high + far)};
}

}  // namespace

CodeRange code_range(const Matrix& samples, float largest, float share) {
  std::vector<Range> ranges(samples.columns);
  parallel_each(ranges.size(), [&](std::size_t i) { ranges[i] = usual_range(samples, static_cast<int>(i)); });
  float width = largest / largest_scale;
  for (const Range& range : ranges) width = std::max(width, (range.high - range.low) / share);
  CodeRange codes{largest / width};
  for (const Range& range : ranges) codes.origins.push_back((range.low + range.high - width) / 2);
  return codes;
}

}  // namespace geo
