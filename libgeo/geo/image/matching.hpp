#pragma once

#include "geo/core/raster.hpp"
#include "geo/image/pattern.hpp"
#include "geo/math/match.hpp"

namespace geo {

/// The turns of a template at one size, as plain data from which each device makes its kernel. The kernel's bands are
/// the best score at each position and its angle's index. It takes no notice of nodata or of the image's edges.
class RotatedTemplates {
 public:
  /// `range` is the R of `sad`'s score.
  RotatedTemplates(const Pattern& pattern, int angles, math::MatchMeasure measure, double range,
                   std::vector<Band> image_bands);

  static constexpr std::array output_types{PixelType::float32, PixelType::uint16};

  int size() const { return view_.size; }
  const std::vector<Band>& bands() const { return bands_; }
  /// `math::rotations_per_group`, or 1 if each turn has a shape of its own or there are few.
  int group_size() const { return group_size_; }
  /// Whether `words()` serves: the sums are of differences between bytes, and fit 32 bits.
  bool packs() const { return packs_; }

  /// `place` gives the address at which each array will be read.
  template <class Place>
  math::RotationsView view(Place place) const {
    math::RotationsView placed = view_;
    placed.groups = place(groups_);
    placed.runs = place(runs_);
    placed.values = place(values_);
    return placed;
  }

  template <class Word, int Rotations>
  struct Words {
    std::vector<math::RotationWord<Word, Rotations>> words;
    std::vector<int> starts{0};  ///< of each group, and the end of the last
  };

  template <class Word, int Rotations>
  Words<Word, Rotations> words() const {
    Words<Word, Rotations> packed;
    for (const math::RotationGroup& group : groups_) {
      const float* values = &values_[group.first_value];
      for (int band = 0; band < view_.bands; ++band) {
        for (int index = group.first_run; index < group.end_run; ++index) {
          const math::CellRun& run = runs_[index];
          for (int col = run.col; col < run.col + run.length; ++col) {
            const int byte = col % sizeof(Word);
            if (byte == 0 || col == run.col)
              packed.words.push_back({{}, 0, run.row * view_.bands + band, col / static_cast<int>(sizeof(Word))});
            packed.words.back().mask |= Word{255} << 8 * byte;
            for (Word& word : packed.words.back().values) word |= static_cast<Word>(*values++) << 8 * byte;
          }
        }
      }
      packed.starts.push_back(static_cast<int>(packed.words.size()));
    }
    return packed;
  }

 private:
  void add_group(const Pattern& pattern, int first_angle, int angles);

  std::vector<Band> bands_;
  math::RotationsView view_;
  int group_size_;
  bool packs_;
  std::vector<math::RotationGroup> groups_;
  std::vector<math::CellRun> runs_;
  Buffer<float> values_;
};

/// The R of `sad`'s score: 255 for 8-bit images, and otherwise the template's range.
double score_range(const Pattern& pattern, const std::vector<Band>& image_bands);

}  // namespace geo
