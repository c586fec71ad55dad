// One pass converts, reduces and fills each run of pixels while its values are in the core's cache.

#include <mutex>

#include "geo/core/parallel.hpp"
#include "geo/features/composite/compositor.hpp"
#include "geo/features/composite/cpu_pieces.hpp"
#include "geo/features/composite/placed_runs.hpp"
#include "geo/features/index/indexed_source.hpp"
#include "geo/features/physical_values.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/features/composite/cpu_compositor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

/// Composites some runs of a window, on one thread.
class RunCompositor {
 public:
  RunCompositor(const CompositeShape& shape, PeriodGroup group, std::span<const LayerPiece> pieces, Tile& result)
      : shape_(shape),
        group_(group),
        pieces_(pieces),
        result_(result),
        statistics_(static_cast<int>(shape.statistics.size())),
        courses_(static_cast<std::size_t>(shape.periods) * statistics_ * run_pixels),
        filling_(static_cast<std::size_t>(2) * shape.periods * run_pixels) {}

  /// It goes band by band, since the processor fetches ahead for only a few dozen streams of values.
  void compose(std::span<const Window> runs, Composed& counts) {
    list_dates(runs);
    find_repeats(runs);
    Scratch<std::uint8_t> was_clear(runs.size() * run_pixels);
    const bool is_last = group_.end == shape_.periods;
    for (int feature = 0; feature < shape_.features; ++feature) {
      for (std::size_t index = 0; index < runs.size(); ++index) {
        const Window& run = runs[index];
        if (is_last && feature > 0 && repeats_[index] && repeats_values(run, dates_[index], feature)) {
          repeat_run_above(run, feature);
          continue;
        }
        reduce(run, dates_[index], feature);
        if (is_last) {
          fetch_earlier_periods(run, feature);
          if (feature == 0) count_gaps(run, &was_clear[index * run_pixels], counts);
          complete(run, &was_clear[index * run_pixels]);
        }
        store(run, feature, is_last ? 0 : group_.first);
      }
    }
  }

 private:
  using Dates = std::vector<const LayerPiece*>;

  /// Of one statistic, period by period.
  math::Runs course(int statistic) { return math::Runs{courses_.data(), run_pixels}.slice(statistic, statistics_); }

  float* in_result(const Window& run, int period, int statistic, int feature) const {
    return result_.bands[shape_.band_at(period, statistic, feature)].as<float>() +
           result_.window.offset(run.col, run.row);
  }

  /// For each run, the pieces that have a valid pixel in it.
  void list_dates(std::span<const Window> runs) {
    std::size_t most = 0;
    for (const Window& run : runs) {
      Dates& dates = dates_.emplace_back();
      for (const LayerPiece& piece : pieces_) {
        const Window shared = intersection(piece.window, run);
        if (!shared.empty() && any_valid(piece.valid.data(), piece.window, shared)) dates.push_back(&piece);
      }
      most = std::max(most, dates.size());
    }
    values_.resize(most * run_pixels);
  }

  /// Notes the runs whose dates and valid pixels are those of an earlier run, just above. Only a course that is
  /// reduced and filled in one go is simple to repeat.
  void find_repeats(std::span<const Window> runs) {
    repeats_.assign(runs.size(), false);
    const auto is_count = [](const math::Reduction& statistic) {
      return statistic.kind == math::Reduction::Kind::count;
    };
    if (group_.first > 0 || !shape_.gaps.fills || std::ranges::any_of(shape_.statistics, is_count)) return;
    for (std::size_t index = 0, above = 0; index < runs.size(); ++index) {
      const Window& run = runs[index];
      const Window wanted{run.col, run.row - 1, run.width, 1};
      while (std::pair(runs[above].row, runs[above].col) < std::pair(wanted.row, wanted.col)) ++above;
      if (runs[above] != wanted || dates_[above] != dates_[index]) continue;
      repeats_[index] = std::ranges::all_of(dates_[index], [&](const LayerPiece* piece) {
        const Window shared = intersection(piece->window, run);
        const std::uint8_t* valid = &piece->valid[piece->window.offset(shared.col, shared.row)];
        return std::equal(valid, valid + shared.width, valid - piece->window.width);
      });
    }
  }

  /// As every other row of a band with half the resolution does.
  bool repeats_values(const Window& run, const Dates& dates, int feature) const {
    return std::ranges::all_of(dates, [&](const LayerPiece* piece) {
      return !is_index(*piece, feature) &&
             repeats_row_above(piece->rasters[piece->bands[feature].sample.raster], run.row);
    });
  }

  void repeat_run_above(const Window& run, int feature) {
    for (int period = 0; period < shape_.periods; ++period) {
      for (int statistic = 0; statistic < statistics_; ++statistic) {
        float* values = in_result(run, period, statistic, feature);
        std::copy_n(values - result_.window.width, run.width, values);
      }
    }
    if (!shape_.gaps.hides_pixel) return;
    std::uint8_t* __restrict valid = &result_.valid[result_.window.offset(run.col, run.row)];
    for (int statistic = 0; statistic < statistics_; ++statistic) {
      const float* __restrict values = in_result(run, 0, statistic, feature);
      for (int i = 0, count = run.width; i < count; ++i) valid[i] &= std::isnan(values[i]) ? 0 : 1;
    }
  }

  static void load_band(const LayerPiece& piece, const PieceBand& band, const Window& run, float* __restrict to) {
    const PlacedRaster& raster = piece.rasters[band.sample.raster];
    const std::uint8_t* __restrict valid = &piece.valid[piece.window.offset(run.col, run.row)];
    with_type(raster.type, [&, scale = band.scale, offset = band.offset, count = run.width]<class T>(T) {
      T scratch[run_pixels];
      const T* __restrict stored = stored_run(raster, band.sample.offset, run, scratch);
      for (int i = 0; i < count; ++i) to[i] = math::physical_value(stored[i], scale, offset, valid[i] != 0);
    });
  }

  bool is_index(const LayerPiece& piece, int feature) const {
    return !piece.has_indices && shape_.indices && std::cmp_greater_equal(feature, shape_.indices->features);
  }

  void load_index(const LayerPiece& piece, std::size_t index, const Window& run, float* to) {
    const std::vector<int>& operands = shape_.indices->operands[index];
    operand_values_.resize(operands.size() * run_pixels);
    std::vector<const float*> inputs;
    for (const int band : operands) {
      float* values = &operand_values_[inputs.size() * run_pixels];
      load_band(piece, piece.bands[band], run, values);
      inputs.push_back(values);
    }
    shape_.indices->indices[index].evaluate(inputs, run.width, to, index_steps_);
    const std::uint8_t* valid = &piece.valid[piece.window.offset(run.col, run.row)];
    for (int i = 0, count = run.width; i < count; ++i) to[i] = math::physical_value(to[i], 1, 0, valid[i] != 0);
  }

  void load(const LayerPiece& piece, int feature, const Window& run, float* to) {
    const Window shared = intersection(piece.window, run);
    if (shared != run) std::fill_n(to, run.width, NAN);
    to += shared.col - run.col;
    if (is_index(piece, feature)) return load_index(piece, feature - shape_.indices->features, shared, to);
    load_band(piece, piece.bands[feature], shared, to);
  }

  void reduce(const Window& run, const Dates& dates, int feature) {
    const math::Runs values{values_.data(), run_pixels};
    auto next = dates.begin();
    for (int period = group_.first; period < group_.end; ++period) {
      int acquisitions = 0;
      for (; next != dates.end() && (*next)->period == period; ++next) {
        float* __restrict loaded = values[acquisitions];
        load(**next, feature, run, loaded);
        const bool is_further_tile = acquisitions > 0 && (*next)->acquisition == next[-1]->acquisition;
        if (is_further_tile) {
          float* __restrict mosaic = values[acquisitions - 1];
          for (int i = 0; i < run.width; ++i) mosaic[i] = math::or_else(mosaic[i], loaded[i]);
        } else {
          ++acquisitions;
        }
      }
      math::Dates<run_pixels>(values, acquisitions, run.width)
          .reduce(shape_.statistics, {course(0)[period], run_pixels});
    }
  }

  void fetch_earlier_periods(const Window& run, int feature) {
    for (int period = 0; period < group_.first; ++period) {
      for (int statistic = 0; statistic < statistics_; ++statistic)
        std::copy_n(in_result(run, period, statistic, feature), run.width, course(statistic)[period]);
    }
  }

  void count_gaps(const Window& run, std::uint8_t* __restrict was_clear, Composed& counts) {
    std::fill_n(was_clear, run.width, 0);
    for (int period = 0; period < shape_.periods; ++period) {
      const float* __restrict values = course(0)[period];
      for (int i = 0; i < run.width; ++i) was_clear[i] |= std::isnan(values[i]) ? 0 : 1;
    }
    const auto never_clear = std::count(was_clear, was_clear + run.width, 0);
    counts.clear_pixels += run.width - never_clear;
    for (int period = 0; period < shape_.periods; ++period)
      counts.gap_pixels[period] += math::count_missing(course(0)[period], run.width) - never_clear;
    std::copy_n(was_clear, run.width, &result_.valid[result_.window.offset(run.col, run.row)]);
  }

  void complete(const Window& run, const std::uint8_t* was_clear) {
    std::uint8_t* valid = &result_.valid[result_.window.offset(run.col, run.row)];
    for (int statistic = 0; statistic < statistics_; ++statistic) {
      math::complete_course<run_pixels>(course(statistic), shape_.periods, run.width, shape_.statistics[statistic].kind,
                                        shape_.gaps, {filling_.data(), run_pixels}, was_clear, valid);
    }
  }

  void store(const Window& run, int feature, int first_period) {
    for (int period = first_period; period < group_.end; ++period) {
      for (int statistic = 0; statistic < statistics_; ++statistic)
        std::copy_n(course(statistic)[period], run.width, in_result(run, period, statistic, feature));
    }
  }

  const CompositeShape& shape_;
  PeriodGroup group_;
  std::span<const LayerPiece> pieces_;
  Tile& result_;
  int statistics_;
  std::vector<Dates> dates_;  // for each run
  std::vector<bool> repeats_;
  Scratch<float> values_;   // of one period's dates
  Scratch<float> courses_;  // [period][statistic]
  Scratch<float> filling_;
  Scratch<float> operand_values_;
  std::vector<double> index_steps_;
};

void compose_runs(const CompositeShape& shape, PeriodGroup group, std::span<const LayerPiece> pieces,
                  std::span<const Window> runs, Tile& result, Composed& counts) {
  RunCompositor(shape, group, pieces, result).compose(runs, counts);
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(compose_runs);

namespace {

/// The values that one task reduces.
constexpr std::size_t values_per_task = 1 << 23;

class CpuWork final : public Compositor::Work {
 public:
  CpuWork(const CompositeShape& shape, const Tile& wanted, BlockCache& cache, bool with_halo)
      : shape_(shape),
        wanted_(wanted),
        cache_(cache),
        with_halo_(with_halo),
        runs_(runs_of(wanted.window, run_pixels)),
        composed_{Tile(wanted.window, std::vector(shape.bands(), PixelType::float32)), 0,
                  std::vector<std::uint64_t>(shape.periods)} {
    std::ranges::fill(composed_.tile.valid, 0);
    std::erase_if(runs_, [&](const Window& run) { return !any_valid(wanted, run); });
  }

  void reduce(PeriodGroup group, std::span<LayerPiece> pieces) override {
    decode_pieces(pieces, wanted_, cache_, with_halo_);
    const std::size_t values_per_run = (pieces.size() * shape_.features + shape_.bands()) * run_pixels;
    parallel_ranges(runs_.size(), 1 + values_per_task / values_per_run, [&](std::size_t begin, std::size_t end) {
      Composed counts{.gap_pixels = std::vector<std::uint64_t>(shape_.periods)};
      const std::span<const Window> runs(&runs_[begin], end - begin);
      HWY_DYNAMIC_DISPATCH(compose_runs)(shape_, group, pieces, runs, composed_.tile, counts);
      const std::scoped_lock lock(mutex_);
      composed_.clear_pixels += counts.clear_pixels;
      std::ranges::transform(composed_.gap_pixels, counts.gap_pixels, composed_.gap_pixels.begin(), std::plus());
    });
  }

  Composed finish() override { return std::move(composed_); }

 private:
  const CompositeShape& shape_;
  const Tile& wanted_;
  BlockCache& cache_;
  bool with_halo_;
  std::vector<Window> runs_;  // those with a pixel that is wanted
  std::mutex mutex_;
  Composed composed_;
};

class CpuCompositor final : public Compositor {
 public:
  explicit CpuCompositor(CompositeShape shape) : shape_(std::move(shape)) {}

  std::unique_ptr<Work> begin(const Tile& wanted) const override {
    return std::make_unique<CpuWork>(shape_, wanted, cache_, with_halo_);
  }

  /// As much as the result takes. A year is then mostly one group, whose values are written just once.
  std::size_t room_for_blocks(const Window& window) const override {
    return window.pixels() * shape_.bands() * sizeof(float);
  }

  void begin_pass(const BlockPass& pass) override {
    with_halo_ = pass.with_halo;
    const std::size_t for_windows = std::min(pass.row_bytes, pass.host_bytes);
    cache_.begin_pass({for_windows, pass.keeps_blocks ? pass.host_bytes - for_windows : 0});
  }

 private:
  CompositeShape shape_;
  mutable BlockCache cache_;
  bool with_halo_ = false;
};

}  // namespace

std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape) {
  return std::make_unique<CpuCompositor>(shape);
}

}  // namespace geo::cpu
#endif
