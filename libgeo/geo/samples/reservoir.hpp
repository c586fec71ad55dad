#pragma once

#include <map>

#include "geo/samples/gather.hpp"

namespace geo {

/// Keeps the pixels of lowest random rank, in each class and then in all, of the tiles that it is shown. No order or
/// size of tiles changes which those are.
class Reservoir {
 public:
  static constexpr std::uint64_t any_rank = ~std::uint64_t{0};

  struct Candidate {
    std::uint64_t rank;
    Origin place;
    ClassId id;
    std::uint32_t slot;  ///< its row among the values kept; until those are copied, its pixel in the tile
  };

  struct ClassCount {
    std::uint64_t valid = 0;
    std::uint64_t invalid = 0;
    std::uint64_t highest_rank = any_rank;  ///< that can still be drawn
  };
  using ClassCounts = std::map<ClassId, ClassCount>;

  Reservoir(const RasterInfo& scene, const SampleOptions& options);

  /// The most that it holds between tiles.
  static std::size_t bytes_for(std::size_t samples, std::size_t labelled, std::size_t bands);

  /// It stops early once it has seen more classes than the limit.
  void add(const Tile& labels, const Tile& scene);
  const ClassCounts& counts() const { return counts_; }
  Dataset finish(const Legend& known);

 private:
  struct Piece {
    ClassCounts counts;
    std::vector<Candidate> candidates;
  };

  Piece look_at(const Tile& labels, const Tile& scene, std::size_t begin, std::size_t end) const;
  void copy_values(const Tile& scene);
  void prune();

  SampleOptions options_;
  SampleSource source_;
  std::uint64_t width_;
  std::size_t bands_;
  ClassCounts counts_;
  std::vector<Candidate> kept_;
  Buffer<float> values_;  // a row for each of the first candidates
  std::uint64_t highest_rank_ = any_rank;
  std::size_t after_pruning_ = 0;
};

}  // namespace geo
