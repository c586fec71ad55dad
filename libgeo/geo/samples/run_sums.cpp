#include "geo/samples/run_sums.hpp"

#include <cmath>

#include <array>

#include "geo/core/parallel.hpp"
#include "geo/math/feature.hpp"

namespace geo {
namespace {

/// Their sums do not wait on each other, as those of one band's pixels do.
constexpr std::size_t bands_at_once = 4;

bool is_on_device(const Plane& plane) { return plane.on_device().memory != nullptr; }

}  // namespace

RunSums::RunSums(const std::vector<Run>& runs, std::size_t owners, std::size_t bands, bool with_deviations)
    : runs_(runs), bands_(bands), moments_(with_deviations ? 2 : 1), pixels_(owners), sums_(owners * bands * moments_) {
  parallel_ranges(sums_.size(), 1 << 18,
                  [&](std::size_t begin, std::size_t end) { std::fill(&sums_[begin], sums_.data() + end, 0.0); });
}

void RunSums::add(const Tile& tile) {
  std::vector<OwnedPixels> stretches;
  const std::uint8_t* valid = tile.valid.data();
  for_each_run(runs_, tile.window, [&](std::size_t offset, int length, int owner) {
    const std::uint8_t* end = valid + offset + length;
    const std::uint8_t* first = std::find(valid + offset, end, 1);
    while (first != end) {
      const std::uint8_t* last = std::find(first, end, 0);
      stretches.push_back({static_cast<std::uint32_t>(first - valid), static_cast<std::uint32_t>(last - first),
                           static_cast<std::uint32_t>(owner)});
      pixels_[owner] += last - first;
      first = std::find(last, end, 1);
    }
  });
  if (stretches.empty()) return;
  add_on_host(tile.bands, stretches);
  add_on_device(tile, stretches);
}

void RunSums::add_on_device(const Tile& tile, std::span<OwnedPixels> stretches) {
  constexpr std::size_t stretches_per_thread = 32;
  const DeviceMemory* device = nullptr;
  std::vector<const float*> planes;
  std::vector<std::size_t> bands;
  for (std::size_t band = 0; band < bands_; ++band) {
    if (!is_on_device(tile.bands[band])) continue;
    device = tile.bands[band].on_device().memory;
    planes.push_back(tile.bands[band].on_device().address.get());
    bands.push_back(band);
  }
  if (!device) return;

  std::ranges::stable_sort(stretches, {}, &OwnedPixels::owner);
  std::vector<std::uint32_t> starts{0};
  for (std::uint32_t next = 1; next < stretches.size(); ++next) {
    const bool is_full = next - starts.back() == stretches_per_thread;
    if (is_full || stretches[next].owner != stretches[next - 1].owner) starts.push_back(next);
  }
  starts.push_back(stretches.size());
  const Buffer<double> found = device->sum(planes, stretches, starts);
  parallel_ranges(bands.size(), 2 * bands_at_once, [&](std::size_t begin, std::size_t end) {
    for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
      double* totals = &sums_[stretches[starts[group]].owner * bands_ * moments_];
      for (std::size_t plane = begin; plane < end; ++plane) {
        for (std::size_t moment = 0; moment < moments_; ++moment)
          totals[bands[plane] * moments_ + moment] += found[2 * (group * bands.size() + plane) + moment];
      }
    }
  });
}

void RunSums::add_on_host(std::span<const Plane> planes, std::span<const OwnedPixels> stretches) {
  parallel_ranges(bands_, bands_at_once, [&](std::size_t begin, std::size_t end) {
    const std::span<const Plane> some = planes.subspan(begin, end - begin);
    const bool are_alike = std::ranges::count(some, some[0].type(), &Plane::type) == bands_at_once;
    if (are_alike && std::ranges::none_of(some, is_on_device)) {
      some[0].visit([&]<class T>(const T* /*values*/) { add_bands<T, bands_at_once>(some.data(), begin, stretches); });
      return;
    }
    for (std::size_t band = begin; band < end; ++band) {
      if (is_on_device(planes[band])) continue;
      planes[band].visit([&]<class T>(const T* /*values*/) { add_bands<T, 1>(&planes[band], band, stretches); });
    }
  });
}

template <class T, std::size_t count>
void RunSums::add_bands(const Plane* planes, std::size_t first_band, std::span<const OwnedPixels> stretches) {
  std::array<const T*, count> values;
  for (std::size_t band = 0; band < count; ++band) values[band] = planes[band].as<T>();
  for (const OwnedPixels& stretch : stretches) {
    std::array<double, count> sums{};
    std::array<double, count> squares{};
    for (std::size_t pixel = stretch.first; pixel < stretch.first + stretch.length; ++pixel) {
      for (std::size_t band = 0; band < count; ++band) {
        const double value = values[band][pixel];
        sums[band] += value;
        squares[band] += value * value;
      }
    }
    double* totals = &sums_[(stretch.owner * bands_ + first_band) * moments_];
    for (std::size_t band = 0; band < count; ++band) {
      totals[band * moments_] += sums[band];
      if (moments_ == 2) totals[band * moments_ + 1] += squares[band];
    }
  }
}

void RunSums::describe(std::size_t owner, float* row) const {
  // A smaller share of the mean's square is what rounding leaves where all the values are the same.
  constexpr double least_variance = 1e-12;
  const auto count = static_cast<double>(pixels_[owner]);
  for (std::size_t band = 0; band < bands_; ++band) {
    const double* totals = &sums_[(owner * bands_ + band) * moments_];
    const double mean = totals[0] / count;
    row[band] = math::bounded(mean);
    if (moments_ == 1) continue;
    const double variance = totals[1] / count - mean * mean;
    row[bands_ + band] = variance > least_variance * mean * mean ? math::bounded(std::sqrt(variance)) : 0;
  }
}

std::vector<Band> with_deviations(const std::vector<Band>& bands) {
  std::vector<Band> all = bands;
  for (const Band& band : bands) all.push_back({.name = band.name + " deviation", .scale = std::abs(band.scale)});
  for (Band& band : all) {
    band.type = PixelType::float32;
    band.nodata.reset();
  }
  return all;
}

}  // namespace geo
