#include "geo/features/composite/composite.hpp"

#include <cmath>
#include <set>

#include "geo/core/kernel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/alike_warnings.hpp"
#include "geo/features/composite/time_series.hpp"

namespace geo {
namespace {

/// More acquisitions than this are read at once only if one period has them.
constexpr int most_side_by_side = 16;
/// The values that one task reduces or fills.
constexpr std::size_t values_per_task = 1 << 19;

/// The most footprints that lie on one pixel.
std::size_t depth_of(std::span<const Layer> layers) {
  std::set<int> columns;
  for (const Layer& layer : layers) columns.insert(layer.footprint.col);
  int deepest = 0;
  for (const int column : columns) {
    std::vector<std::pair<int, int>> edges;
    for (const Layer& layer : layers) {
      const Window& window = layer.footprint;
      if (window.col <= column && column < window.end_col())
        edges.insert(edges.end(), {{window.row, 1}, {window.end_row(), -1}});
    }
    std::ranges::sort(edges);
    for (int depth = 0; const auto& [row, change] : edges) deepest = std::max(deepest, depth += change);
  }
  return deepest;
}

}  // namespace

Composite::Composite(const RasterInfo& frame, std::vector<Layer> layers, Compositing how)
    : Step({.name = frame.name, .grid = frame.grid, .block = frame.block}),
      layers_(std::move(layers)),
      how_(std::move(how)),
      bands_(frame.bands.size()),
      gap_pixels_(how_.periods.size()) {
  for (const std::string& period : how_.periods) {
    for (const Statistic& statistic : how_.statistics) {
      for (const Band& band : frame.bands) {
        const std::string course = band.name + ' ' + statistic.name;
        Band& own = info_.bands.emplace_back(computed_band(trim(fmt::format("{} {}", period, course))));
        if (!period.empty()) std::tie(own.period, own.course) = std::tie(period, course);
      }
    }
  }
  const std::size_t depth = form_groups() * (how_.shared.has_one_decoder ? 2 : 1);
  // A tile's steps wait for each other, which would leave a third of 16 threads idle.
  info_.reads_overlap = thread_count() > tiles_in_flight;
  for (const Layer& layer : layers_) {
    const RasterInfo& raster = layer.source->info();
    const std::size_t bytes = pixel_bytes(raster.bands) + raster.mask_bytes + raster.reading_bytes;
    info_.reading_bytes = std::max(info_.reading_bytes, depth * bytes);
    info_.decoder_bytes = std::max(info_.decoder_bytes, raster.decoder_bytes);
    info_.reads_overlap &= raster.block.height > 1;  // the rows of one large strip must be read in order
  }
  info_.decoder_bytes *= std::min<std::size_t>(depth * (info_.reads_overlap ? tiles_in_flight : 1), thread_count());
  info_.decoder_bytes += how_.shared.fixed_bytes;
  info_.reading_bytes += how_.shared.pixel_bytes;
  info_.wants_whole_blocks = true;
}

std::size_t Composite::form_groups() {
  const auto layers_of = [&](int period) {
    const auto first = std::ranges::lower_bound(layers_, period, {}, &Layer::period);
    return std::span<const Layer>(first, std::ranges::upper_bound(layers_, period, {}, &Layer::period));
  };
  std::vector<std::size_t> depths(how_.periods.size());
  for (int period = 0; period < std::ssize(depths); ++period) depths[period] = depth_of(layers_of(period));
  const auto room = std::max<std::size_t>(std::ranges::max(depths), std::min(thread_count(), most_side_by_side));
  std::size_t deepest = 0;
  for (std::size_t depth = 0, period = 0; period < depths.size(); ++period) {
    const auto own = layers_of(static_cast<int>(period));
    if (groups_.empty() || depth + depths[period] > room) {
      groups_.push_back({static_cast<int>(period), static_cast<int>(period), own.first(0)});
      depth = 0;
    }
    Group& group = groups_.back();
    group = {group.first_period, group.end_period + 1, {group.layers.begin(), group.layers.size() + own.size()}};
    deepest = std::max(deepest, depth += depths[period]);
  }
  return deepest;
}

std::vector<Composite::Piece> Composite::read_pieces(const Group& group, const Tile& wanted) const try {
  std::vector<Piece> pieces;
  for (const Layer& layer : group.layers) {
    const Window part = intersection(layer.footprint, wanted.window);
    if (!part.empty() && any_valid(wanted, part)) pieces.push_back({&layer});
  }
  const auto read = [&](std::size_t i) {
    Tile part(intersection(pieces[i].layer->footprint, wanted.window), {});
    copy_pixels(wanted.valid.data(), wanted.window, part.valid.data(), part.window);
    pieces[i].tile = pieces[i].layer->source->read_where(part);
  };
  if (how_.shared.has_one_decoder) {
    for (std::size_t i = 0; i < pieces.size(); ++i) read(i);
  } else {
    parallel_each(pieces.size(), read);
  }
  return pieces;
} catch (const UnreadableError& error) {
  if (layers_.size() == 1) throw;
  throw UnreadableError("{}; {}", error.what(), damage_advice());
}

/// `part` is one run of a row.
void Composite::reduce(const Group& group, const std::vector<Piece>& pieces, const Window& part, Tile& result) const {
  std::vector<const Piece*> dates;
  std::vector<float*> results(how_.statistics.size());
  Scratch<float> values;
  auto next = pieces.begin();
  for (int period = group.first_period; period < group.end_period; ++period) {
    for (dates.clear(); next != pieces.end() && next->layer->period == period; ++next) {
      const Window shared = intersection(next->tile.window, part);
      if (!shared.empty() && any_valid(next->tile, shared)) dates.push_back(&*next);
    }
    values.resize(dates.size() * run_pixels);
    for (std::size_t band = 0; band < bands_; ++band) {
      int acquisitions = 0;
      for (std::size_t date = 0; date < dates.size(); ++date) {
        const Tile& tile = dates[date]->tile;
        const Window shared = intersection(tile.window, part);
        float* run = &values[static_cast<std::size_t>(acquisitions) * run_pixels];
        if (shared != part) std::fill_n(run, part.width, NAN);
        load_values(tile.bands[band], dates[date]->layer->source->info().bands[band], tile.valid.data(),
                    tile.window.offset(shared.col, shared.row), shared.width, run + (shared.col - part.col));
        const bool is_further_tile = date > 0 && dates[date]->layer->acquisition == dates[date - 1]->layer->acquisition;
        if (is_further_tile) {
          float* mosaic = run - run_pixels;
          std::transform(mosaic, mosaic + part.width, run, mosaic,
                         [](float own, float next) { return std::isnan(own) ? next : own; });
        } else {
          ++acquisitions;
        }
      }
      for (std::size_t i = 0; i < results.size(); ++i)
        results[i] = result.bands[band_at(period, i, band)].as<float>() + result.window.offset(part.col, part.row);
      reduce_dates(values.data(), acquisitions, part.width, how_.statistics, results.data());
    }
  }
}

/// Counts the gaps, fills them, and says which pixels are valid.
void Composite::complete(Tile& result, std::size_t begin, std::size_t end) const {
  const std::size_t periods = how_.periods.size();
  std::vector<std::uint64_t> missing(periods);
  std::uint64_t never_clear = 0;
  std::vector<float*> runs(periods);
  Scratch<float> scratch(2 * periods * run_pixels);
  for (std::size_t first = begin; first < end; first += run_pixels) {
    const auto count = static_cast<int>(std::min<std::size_t>(run_pixels, end - first));
    const auto run_of = [&](std::size_t band) { return result.bands[band].as<float>() + first; };
    std::uint8_t was_clear[run_pixels] = {};
    for (std::size_t period = 0; period < periods; ++period) {
      const float* run = run_of(band_at(period, 0, 0));
      for (int i = 0; i < count; ++i) was_clear[i] |= std::isnan(run[i]) ? 0 : 1;
      missing[period] += std::count_if(run, run + count, [](float value) { return std::isnan(value); });
    }
    never_clear += std::count(was_clear, was_clear + count, 0);
    std::uint8_t* __restrict valid = std::copy_n(was_clear, count, &result.valid[first]) - count;

    for (std::size_t series = 0; series < how_.statistics.size() * bands_; ++series) {
      for (std::size_t period = 0; period < periods; ++period) runs[period] = run_of(band_at(period, 0, series));
      const bool is_count = how_.statistics[series / bands_].kind == Statistic::Kind::count;
      if (how_.fills && !is_count && periods > 1) fill_gaps(runs, count, scratch.data());
      // A series that has been filled is missing in all periods or in none.
      for (float* __restrict run : std::span(runs).first(how_.fills && !is_count ? 1 : periods)) {
        for (int i = 0; is_count && i < count; ++i) run[i] = std::isnan(run[i]) && was_clear[i] ? 0 : run[i];
        for (int i = 0; how_.gaps == Gaps::hide_pixel && i < count; ++i) valid[i] &= std::isnan(run[i]) ? 0 : 1;
      }
    }
  }
  const std::scoped_lock lock(mutex_);
  clear_pixels_ += end - begin - never_clear;
  for (std::size_t period = 0; period < periods; ++period) gap_pixels_[period] += missing[period] - never_clear;
}

Tile Composite::read_where(const Tile& wanted) const {
  Tile result(wanted.window, types_of(info_.bands));
  std::vector<Window> runs;
  for (const Window& run : cut({0, 0, wanted.window.width, wanted.window.height}, {run_pixels, 1}))
    runs.push_back({wanted.window.col + run.col, wanted.window.row + run.row, run.width, 1});
  const auto runs_per_task = [](std::size_t values) { return 1 + values_per_task / run_pixels / values; };
  std::vector<Piece> next = read_pieces(groups_[0], wanted);
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    std::vector<Piece> pieces = std::exchange(next, {});
    const auto reduce_all = [&] {
      parallel_ranges(runs.size(), runs_per_task((pieces.size() + 1) * bands_),
                      [&](std::size_t begin, std::size_t end) {
                        for (std::size_t run = begin; run < end; ++run)
                          reduce(groups_[index], pieces, runs[run], result);
                      });
      pieces.clear();
    };
    const auto read_next = [&] {
      if (index + 1 < groups_.size()) next = read_pieces(groups_[index + 1], wanted);
    };
    if (how_.shared.has_one_decoder) {
      parallel_each(2, [&](std::size_t task) { task == 0 ? read_next() : reduce_all(); });
    } else {
      reduce_all();
      read_next();
    }
  }
  parallel_ranges(wanted.window.pixels(), runs_per_task(info_.bands.size()) * run_pixels,
                  [&](std::size_t begin, std::size_t end) { complete(result, begin, end); });
  return result;
}

void Composite::report(Warnings& warnings) const {
  AlikeWarnings all;
  for (const Layer& layer : layers_) {
    Warnings own;
    layer.source->report(own);
    all.add(layer.source->info().name, own);
  }
  all.report(warnings);
}

std::vector<double> Composite::gap_shares() const {
  std::vector<double> shares;
  for (const std::uint64_t pixels : clear_pixels_ > 0 ? gap_pixels_ : std::vector<std::uint64_t>())
    shares.push_back(static_cast<double>(pixels) / static_cast<double>(clear_pixels_));
  return shares;
}

void Composite::forget_gaps() {
  clear_pixels_ = 0;
  std::ranges::fill(gap_pixels_, 0);
}

}  // namespace geo
