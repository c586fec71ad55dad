#pragma once

#include "geo/features/composite/piece.hpp"
#include "geo/math/time_series.hpp"

namespace geo {

struct IndexPlan;

/// What a composite has for each pixel.
struct CompositeShape {
  int periods = 0;
  std::vector<math::Reduction> statistics;
  int features = 0;  ///< of an acquisition
  math::GapRule gaps;
  std::shared_ptr<const IndexPlan> indices;  ///< which come last among the features; may be null

  int bands() const { return periods * static_cast<int>(statistics.size()) * features; }
  int band_at(int period, int statistic, int feature) const {
    return (period * static_cast<int>(statistics.size()) + statistic) * features + feature;
  }
};

/// Periods whose acquisitions are in hand at once.
struct PeriodGroup {
  int first = 0;
  int end = 0;
};

/// A window of a composite, and how many of its pixels had no clear value.
struct Composed {
  Tile tile;
  std::uint64_t clear_pixels = 0;         ///< in any period
  std::vector<std::uint64_t> gap_pixels;  ///< of those, in each period
};

/// How the windows that follow will use the blocks of the acquisitions.
struct BlockPass {
  bool with_halo = false;
  bool keeps_blocks = false;   ///< for the next pass, as far as memory allows
  std::size_t row_bytes = 0;   ///< of the blocks that windows share, until the last of those has passed
  std::size_t host_bytes = 0;  ///< what all such blocks may take on the host
  int shares = 1;              ///< how many composites use the device at once
};

/// Makes windows of a composite on one device. Any thread may begin one.
class Compositor {
 public:
  /// One window that is under way.
  class Work {
   public:
    virtual ~Work() = default;

    /// Is shown each piece as soon as it is made, by several threads at once.
    virtual void take(LayerPiece& /*piece*/) {}
    /// `pieces` are those of the group, in order of time. The groups come in order, and the last completes the window.
    virtual void reduce(PeriodGroup group, std::span<LayerPiece> pieces) = 0;
    virtual Composed finish() = 0;
  };

  virtual ~Compositor() = default;

  /// `wanted` must outlive the result.
  virtual std::unique_ptr<Work> begin(const Tile& wanted) const = 0;

  /// What the blocks of a group may take for `window`, beside what the host has room for.
  virtual std::size_t room_for_blocks(const Window& window) const = 0;

  virtual void begin_pass(const BlockPass& pass) = 0;

  /// If not, its pieces must have their indices.
  virtual bool computes_indices() const { return true; }
  /// The largest window of the pass, if its tiles can stay on a GPU.
  virtual std::optional<std::size_t> most_resident_pixels() const { return std::nullopt; }
};

namespace cpu {
std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape);
}

}  // namespace geo
