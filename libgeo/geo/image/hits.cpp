#include "geo/image/hits.hpp"

#include <cmath>
#include <tuple>

#include "geo/core/parallel.hpp"
#include "geo/image/pattern.hpp"
#include "geo/pipeline/chain.hpp"

namespace geo {
namespace {

constexpr std::array match_types{PixelType::float32, PixelType::float32, PixelType::uint8, PixelType::uint8};

/// For each row of a tile, how many invalid pixels lie left of each column, modulo 2¹⁶. Empty if there are none.
Buffer<std::uint16_t> count_gaps(const Tile& tile) {
  if (!std::memchr(tile.valid.data(), 0, tile.valid.size())) return {};
  const std::size_t width = tile.window.width;
  Buffer<std::uint16_t> gaps((width + 1) * tile.window.height);
  parallel_each(tile.window.height, [&](std::size_t row) {
    std::uint16_t* counts = &gaps[row * (width + 1)];
    counts[0] = 0;
    for (std::size_t i = 0; i < width; ++i) counts[i + 1] = counts[i] + 1 - tile.valid[row * width + i];
  });
  return gaps;
}

/// How many invalid pixels the disc touches at each of `count` positions, from the square whose corner is given on.
std::vector<std::uint16_t> gaps_under(const Buffer<std::uint16_t>& gaps, const Window& tile, int size, int left,
                                      int top, int count) {
  std::vector<std::uint16_t> touched(count);
  for (int row = 0; row < size && !gaps.empty(); ++row) {
    int margin = 0;
    while (!in_disc(size, margin, row)) ++margin;
    const std::uint16_t* line =
        &gaps[static_cast<std::size_t>(top + row - tile.row) * (tile.width + 1) + left - tile.col];
    for (int i = 0; i < count; ++i) touched[i] += line[i + size - margin] - line[i + margin];
  }
  return touched;
}

class BestOfScales final : public Kernel {
 public:
  BestOfScales(std::vector<ScaleKernel> scales, int angles) : scales_(std::move(scales)), angles_(angles) {}

  TileNeeds needs() const override {
    TileNeeds tile_needs = scales_[0].kernel->needs();
    tile_needs.bytes_per_pixel += 13;
    return tile_needs;
  }
  Window input_window(const Window& output) const override {
    return output.grown(std::ranges::max_element(scales_, {}, &ScaleKernel::size)->size / 2);
  }

  Tile run(const Tile& input, const Window& output) const override {
    Tile best(output, match_types);
    std::ranges::fill(best.valid, 0);
    const Buffer<std::uint16_t> gaps = count_gaps(input);
    for (std::size_t scale = 0; scale < scales_.size(); ++scale) {
      const int size = scales_[scale].size;
      const Window& image = input.window;
      const Window fits = intersection(
          output, {image.col + size / 2, image.row + size / 2, image.width - size + 1, image.height - size + 1});
      if (fits.empty()) continue;
      const Tile scored = scales_[scale].kernel->run(input, fits);
      parallel_each(fits.height, [&](std::size_t y) {
        const int row = fits.row + static_cast<int>(y);
        const auto touched = gaps_under(gaps, image, size, fits.col - size / 2, row - size / 2, fits.width);
        for (int x = 0; x < fits.width; ++x) {
          const std::size_t from = y * fits.width + x;
          if (touched[x] == 0)
            offer(best, output.offset(fits.col + x, row), scored.bands[0].as<float>()[from],
                  scored.bands[1].as<std::uint16_t>()[from], scale);
        }
      });
    }
    return best;
  }

 private:
  void offer(Tile& best, std::size_t pixel, float score, int step, std::size_t scale) const {
    const auto angle = static_cast<float>(360.0 * step / angles_);
    float& held_score = best.bands[match_score].as<float>()[pixel];
    float& held_angle = best.bands[match_angle].as<float>()[pixel];
    if (!std::isfinite(score) || (best.valid[pixel] && std::pair(-score, angle) >= std::pair(-held_score, held_angle)))
      return;
    held_score = score;
    held_angle = angle;
    best.bands[match_scale].bytes()[pixel] = scale;
    best.valid[pixel] = 1;
  }

  std::vector<ScaleKernel> scales_;
  int angles_;
};

class Peaks final : public Kernel {
 public:
  /// The nearest rivals come first, and settle nearly every position at once.
  explicit Peaks(double separation) : halo_(static_cast<int>(separation)) {
    for (int y = -halo_; y <= halo_; ++y) {
      for (int x = -halo_; x <= halo_; ++x) {
        if ((x != 0 || y != 0) && x * x + y * y <= separation * separation) rivals_.emplace_back(x, y);
      }
    }
    std::ranges::stable_sort(rivals_, {},
                             [](auto step) { return step.first * step.first + step.second * step.second; });
  }

  TileNeeds needs() const override { return {.best_pixels = 0, .bytes_per_pixel = 11}; }
  Window input_window(const Window& output) const override { return output.grown(halo_); }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result(output, match_types);
    paste(input, result);
    parallel_each(output.height, [&](std::size_t y) {
      std::uint8_t* hits = &result.bands[match_hit].bytes()[y * output.width];
      for (int x = 0; x < output.width; ++x)
        hits[x] = is_peak(input, output.col + x, output.row + static_cast<int>(y)) ? 1 : 0;
    });
    return result;
  }

 private:
  bool is_peak(const Tile& tile, int col, int row) const {
    const Window& area = tile.window;
    const auto* scores = tile.bands[match_score].as<float>();
    const std::size_t own = area.offset(col, row);
    return tile.valid[own] && std::ranges::none_of(rivals_, [&](auto step) {
             const int x = col + step.first;
             const int y = row + step.second;
             if (x < area.col || x >= area.end_col() || y < area.row || y >= area.end_row()) return false;
             const std::size_t rival = area.offset(x, y);
             return tile.valid[rival] && (rival < own ? scores[rival] >= scores[own] : scores[rival] > scores[own]);
           });
  }

  int halo_;
  std::vector<std::pair<int, int>> rivals_;
};

auto rank_of(const Hit& hit) { return std::tuple(-hit.score, hit.row, hit.col); }

}  // namespace

std::unique_ptr<Kernel> make_match_kernel(std::vector<ScaleKernel> scales, int angles, double separation) {
  auto chain = std::make_unique<ChainKernel>();
  chain->add(std::make_unique<BestOfScales>(std::move(scales), angles));
  chain->add(std::make_unique<Peaks>(separation));
  return chain;
}

void HitList::add(const Tile& tile) {
  const auto marks = tile.bands[match_hit].bytes();
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (!marks[i]) continue;
    const float score = tile.bands[match_score].as<float>()[i];
    if (least_score_ && score < static_cast<float>(*least_score_)) continue;
    ++found_;
    hits_.push_back({tile.window.col + static_cast<int>(i % tile.window.width),
                     tile.window.row + static_cast<int>(i / tile.window.width), score,
                     tile.bands[match_angle].as<float>()[i], tile.bands[match_scale].bytes()[i]});
    if (hits_.size() >= most_before_dropping()) drop_the_worst();
  }
}

void HitList::drop_the_worst() {
  if (hits_.size() <= most_) return;
  std::ranges::nth_element(hits_, hits_.begin() + static_cast<std::ptrdiff_t>(most_), {}, rank_of);
  hits_.resize(most_);
}

std::vector<Hit> HitList::take() {
  drop_the_worst();
  std::ranges::sort(hits_, {}, rank_of);
  return std::move(hits_);
}

}  // namespace geo
