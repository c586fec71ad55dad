#pragma once

#include <memory>
#include <mutex>

#include "geo/core/backend.hpp"
#include "geo/core/error.hpp"
#include "geo/features/composite/compositor.hpp"
#include "geo/features/composite/resident_source.hpp"
#include "geo/features/composite/statistic.hpp"
#include "geo/features/step.hpp"

namespace geo {

/// One tile of an acquisition, on the grid of its composite.
struct Layer {
  std::unique_ptr<RasterSource> source;
  Window footprint;  ///< it has no pixel outside
  int period = 0;
  int acquisition = 0;                  ///< its tiles follow each other, and the first that has a value counts
  const StoredScene* stored = nullptr;  ///< what `source` reads, before its indices; may be null
};

/// What the layers take between them, beside what each says of itself.
struct SharedMemory {
  std::size_t fixed_bytes = 0;
  std::size_t pixel_bytes = 0;   ///< for each pixel of a window
  bool has_one_decoder = false;  ///< so a group is best read by one thread, while the others reduce the group before
};

struct Compositing {
  std::vector<std::string> periods;  ///< their names
  std::vector<Statistic> statistics;
  bool fills = true;
  Gaps gaps = Gaps::hide_pixel;
  SharedMemory shared;
  std::shared_ptr<const IndexPlan> indices;  ///< those of the layers; may be null
  StepSettings settings;  ///< the options that ask for it, and how many "acquisitions" each period has
};

/// Statistics of each pixel's clear values, period by period. Only a few periods' acquisitions are in hand at once, so
/// memory follows the busiest period, and not the length of the series.
class Composite final : public Step {
 public:
  /// What follows the message of an acquisition that cannot be read.
  static std::string damage_advice() { return option("allow", "damaged") + " leaves that acquisition out"; }

  /// `frame` has the name, the grid, and the names of the bands that all `layers` have. Those are in order of time.
  Composite(const RasterInfo& frame, std::vector<Layer> layers, Compositing how);

  Tile read_where(const Tile& wanted) const override;
  StepRecord describe() const override { return {"composite", how_.settings, {layers_[0].source->describe()}}; }
  void report(Warnings& warnings) const override;
  void exchange(Findings& findings) const override;

  /// From now on it takes the layers' blocks as they are stored, where it can. Without a `pass` it reads each layer as
  /// a source, and needs just the memory that its `info` says.
  void read_blocks(const std::optional<BlockPass>& pass);

  /// The same on another device, if that has room for a window of one block, and for the blocks of each period. Returns
  /// whether it has.
  bool read_blocks_on(const Backend& device, const BlockPass& pass);
  /// None on the CPU.
  std::optional<ResidentNeeds> resident_needs() const;

  /// For each period, the share of the pixels that had no clear value in it, among those that had one in any.
  /// It is of what has been read since `forget_gaps`, and is empty if that is nothing.
  std::vector<double> gap_shares() const;
  void forget_gaps();

 private:
  /// Periods whose acquisitions are read side by side.
  struct Group {
    struct Member {
      const Layer* layer = nullptr;
      Window part;
      bool is_stored = false;
    };

    PeriodGroup periods;
    std::vector<Member> members;
  };

  std::span<const Layer> layers_of(int period) const;
  std::optional<std::size_t> stored_bytes(const Layer& layer, const Window& part) const;
  std::vector<Group> form_groups(const Tile& wanted) const;
  std::vector<LayerPiece> read_pieces(const Group& group, const Tile& wanted, Compositor::Work& work) const;

  std::vector<Layer> layers_;
  Compositing how_;
  CompositeShape shape_;
  std::size_t group_pixel_bytes_ = 0;  // what the pieces of a group may take for each pixel
  std::unique_ptr<Compositor> compositor_;
  bool reads_blocks_ = false;
  mutable std::mutex mutex_;
  mutable std::uint64_t clear_pixels_ = 0;
  mutable std::vector<std::uint64_t> gap_pixels_;
};

}  // namespace geo
