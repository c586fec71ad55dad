#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "geo/math/vote.hpp"
#include "geo/search/search.hpp"

namespace geo::cpu {

/// Is handed a pixel's row and its k keys, nearest first, which it may overwrite. Many threads call it.
using Found = std::function<void(std::size_t, math::Neighbour*)>;

class Search : public NeighbourSearch {
 public:
  explicit Search(const SearchSpec& spec) : spec_(spec) {}

  const SearchSpec& spec() const { return spec_; }

  /// Searches for the rows of `pixels` where `valid` is not 0, or for all if it is null, on all threads.
  virtual void find(const Matrix& pixels, const std::uint8_t* valid, const Found& found) const = 0;

  /// The same, but it may stop early with keys that are not the nearest, and yet have the same winner in `vote`.
  virtual void find_winners(const Matrix& pixels, const std::uint8_t* valid, const math::VoteRule& /*vote*/,
                            const Found& found) const {
    find(pixels, valid, found);
  }

  Buffer<math::Neighbour> neighbours(const Matrix& pixels) const final {
    Buffer<math::Neighbour> keys(pixels.rows * spec_.k);
    find(pixels, nullptr,
         [&](std::size_t row, const math::Neighbour* nearest) { std::copy_n(nearest, spec_.k, &keys[row * spec_.k]); });
    return keys;
  }

 private:
  SearchSpec spec_;
};

/// The search that `spec` names. `samples` must outlive it.
std::unique_ptr<Search> make_search(const Matrix& samples, const SearchSpec& spec);

/// Sorts the pixels so that those of one vector are alike, and walks the tree with a vector at a time.
/// Brute force has the same vectors without the sorting and the tree: every pixel meets every sample.
std::unique_ptr<Search> make_packet_search(const Matrix& samples, const SearchSpec& spec);

/// Shortlists samples by their byte codes, and scores those exactly. The few pixels for which that proves nothing go
/// to the packet search.
std::unique_ptr<Search> make_screened_search(const Matrix& samples, const SearchSpec& spec);

/// The baseline: nanoflann's kd-tree, one pixel at a time.
std::unique_ptr<Search> make_nanoflann_search(const Matrix& samples, const SearchSpec& spec, int leaf_size);

}  // namespace geo::cpu
