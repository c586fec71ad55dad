#include "geo/io/vector/table_gaps.hpp"

#include "geo/catalogue/band_catalogue.hpp"
#include "geo/math/time_series.hpp"

namespace geo::io {

GapFiller::GapFiller(const std::vector<std::string>& columns) {
  const TimeGrid grid(bands_of_columns(columns));
  courses_.resize(grid.courses);
  for (std::size_t place = 0; place < grid.bands.size(); ++place)
    courses_[place % grid.courses].push_back(grid.bands[place]);
  values_.resize(grid.periods);
  scratch_.resize(2 * values_.size());
}

std::size_t GapFiller::fill(std::span<float> row) {
  const auto count_gaps = [&] { return math::count_missing(row.data(), static_cast<int>(row.size())); };
  const int gaps = count_gaps();
  if (gaps == 0) return 0;
  for (const std::vector<int>& columns : courses_) {
    const int periods = static_cast<int>(columns.size());
    for (int period = 0; period < periods; ++period)
      values_[period] = columns[period] == TimeGrid::no_band ? NAN : row[columns[period]];
    math::fill_gaps<1>({values_.data(), 1}, periods, 1, {scratch_.data(), 1});
    for (int period = 0; period < periods; ++period) {
      if (columns[period] != TimeGrid::no_band) row[columns[period]] = values_[period];
    }
  }
  return gaps - count_gaps();
}

}  // namespace geo::io
