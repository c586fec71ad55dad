#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/image/cpu/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/image/cpu/match.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_ARCH_X86
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using math::BestRotation;
using Floats = Lanes<float, GEO_VECTOR_BYTES>;
using Words = Lanes<std::int64_t, GEO_VECTOR_BYTES>;

/// The sum of the differences between the eight bytes of each word. Highway 1.0 does not offer this instruction.
HWY_INLINE Words::Vector differences(Words::Vector a, Words::Vector b) {
#if HWY_MAX_BYTES == 64
  return Words::Vector(_mm512_sad_epu8(__m512i(a), __m512i(b)));
#elif HWY_MAX_BYTES == 32
  return Words::Vector(_mm256_sad_epu8(__m256i(a), __m256i(b)));
#elif HWY_ARCH_X86
  return Words::Vector(_mm_sad_epu8(__m128i(a), __m128i(b)));
#else
  return Words::Vector(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vabdq_u8(uint8x16_t(a), uint8x16_t(b))))));
#endif
}

/// The image under a block of positions. `lines` has its rows, band by band within each.
template <class Cell>
struct ImageRows {
  std::vector<Patch<Cell>> patches;
  std::vector<const Cell*> lines;

  ImageRows(const Tile& tile, const Window& block, int size) {
    const Window area{block.col - size / 2, block.row - size / 2, round_up(block.width, GEO_VECTOR_BYTES) + size + 8,
                      block.height + size};
    for (std::size_t band = 0; band < tile.bands.size(); ++band)
      patches.emplace_back(area).fill_values(view_of(tile, band), 0);
    for (int row = area.row; row < area.end_row(); ++row) {
      for (const Patch<Cell>& patch : patches) lines.push_back(patch.at(area.col, row));
    }
  }
};

/// A vector's words serve positions eight apart, so eight shifts of it serve as many positions as it has bytes.
template <int Rotations>
HWY_NOINLINE void score_bytes(const math::RotationsView& view,
                              const RotatedTemplates::Words<std::uint64_t, Rotations>& packed,
                              const std::uint8_t* const* lines, int x, BestRotation* best) {
  constexpr int shifts = Rotations == 1 ? 8 : GEO_VECTOR_BYTES == 64 ? 2 : 1;  // as many as the registers hold
  for (int group = 0; group < view.group_count; ++group) {
    for (int first = 0; first < 8; first += shifts) {
      Words::Vector sums[shifts][Rotations] = {};
      const auto* end = packed.words.data() + packed.starts[group + 1];
      for (const auto* word = packed.words.data() + packed.starts[group]; word != end; ++word) {
        Words::Vector pixels[shifts];
        GEO_UNROLL
        for (int j = 0; j < shifts; ++j) {
          pixels[j] =
              Words::load(lines[word->line] + x + first + j + 8 * word->word) & static_cast<std::int64_t>(word->mask);
        }
        GEO_UNROLL
        for (int i = 0; i < Rotations * shifts; ++i)
          sums[i % shifts][i / shifts] +=
              differences(pixels[i % shifts], Words::Vector{} + static_cast<std::int64_t>(word->values[i / shifts]));
      }
      GEO_UNROLL
      for (int j = 0; j < shifts; ++j) {
        Words::Vector least = sums[j][0] << 4;
        GEO_UNROLL
        for (int i = 1; i < Rotations; ++i) least = math::lesser(least, sums[j][i] << 4 | i);
        const math::RotationGroup& rotation_group = view.groups[group];
        for (int lane = 0; lane < Words::count; ++lane)
          best[8 * lane + first + j].offer(view.sad_score(rotation_group, static_cast<double>(least[lane] >> 4)),
                                           rotation_group.first_angle + static_cast<int>(least[lane] & 15));
      }
    }
  }
}

template <math::MatchMeasure L, int Rotations>
HWY_NOINLINE void score_floats(const math::RotationsView& view, const Floats::Image& image, BestRotation* best) {
  for (const math::RotationGroup& group : std::span(view.groups, view.group_count)) {
    const auto sum = math::sum_group<L, Rotations, Floats::Vector>(view, group, image);
    for (int lane = 0; lane < Floats::count; ++lane)
      best[lane].offer(view.score(group, sum.least[lane], sum.spread[lane]),
                       group.first_angle + static_cast<int>(sum.rotation[lane]));
  }
}

/// `score(lines, x, best)` does as many positions as a vector has `Cell`s.
template <class Cell, class Score>
void cover(const math::RotationsView& view, const Tile& input, const Window& block, Tile& result, Score score) {
  constexpr int step = GEO_VECTOR_BYTES / sizeof(Cell);
  const ImageRows<Cell> image_rows(input, block, view.size);
  for (int y = 0; y < block.height; ++y) {
    for (int x = 0; x < block.width; x += step) {
      throw_if_cancelled();
      BestRotation best[step];
      score(&image_rows.lines[y * view.bands], x, best);
      const std::size_t first = result.window.offset(block.col + x, block.row + y);
      for (int i = 0; i < std::min(step, block.width - x); ++i) {
        result.bands[0].as<float>()[first + i] = best[i].score;
        result.bands[1].as<std::uint16_t>()[first + i] = best[i].angle;
      }
    }
  }
}

template <int Rotations>
void match_groups(const MatchJob& job, const Tile& input, const Window& block, Tile& result) {
  const math::RotationsView& view = job.view;
  if (const auto* packed = std::get_if<RotatedTemplates::Words<std::uint64_t, Rotations>>(&job.packed)) {
    return cover<std::uint8_t>(view, input, block, result, [&](const auto* lines, int x, BestRotation* best) {
      score_bytes(view, *packed, lines, x, best);
    });
  }
  const auto score = view.measure == math::MatchMeasure::sad ? score_floats<math::MatchMeasure::sad, Rotations>
                                                             : score_floats<math::MatchMeasure::zncc, Rotations>;
  cover<float>(view, input, block, result, [&](const auto* lines, int x, BestRotation* best) {
    score(view, {lines, view.bands, x}, best);
  });
}

void match_block(const MatchJob& job, const Tile& input, const Window& block, Tile& result) {
  (job.group_size == 1 ? match_groups<1> : match_groups<math::rotations_per_group>)(job, input, block, result);
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {
namespace {

HWY_EXPORT(match_block);

class MatchKernel final : public Kernel {
 public:
  explicit MatchKernel(RotatedTemplates templates)
      : templates_(std::move(templates)),
        job_{templates_.view([](const auto& array) { return array.data(); }), templates_.group_size()} {
    if (templates_.packs() && job_.group_size == 1) job_.packed = templates_.words<std::uint64_t, 1>();
    if (templates_.packs() && job_.group_size > 1)
      job_.packed = templates_.words<std::uint64_t, math::rotations_per_group>();
  }

  TileNeeds needs() const override { return {.bytes_per_pixel = 6}; }
  Window input_window(const Window& output) const override { return output.grown(templates_.size() / 2); }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result(output, RotatedTemplates::output_types);
    result.valid = Buffer<std::uint8_t>();
    const std::vector<Window> blocks = cut({0, 0, output.width, output.height}, {128, 32});
    parallel_each(blocks.size(), [&](std::size_t i) {
      const auto match = HWY_DYNAMIC_DISPATCH(match_block);
      match(job_, input, {output.col + blocks[i].col, output.row + blocks[i].row, blocks[i].width, blocks[i].height},
            result);
    });
    return result;
  }

 private:
  RotatedTemplates templates_;
  MatchJob job_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const RotatedTemplates& job) { return std::make_unique<MatchKernel>(job); }

}  // namespace geo::cpu
#endif
