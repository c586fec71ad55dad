#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geo/core/buffer.hpp"
#include "geo/math/neighbour.hpp"

namespace geo {

/// A row of byte codes for each point.
struct CodeRows {
  std::size_t count;
  int width;
  Buffer<std::uint8_t> codes;

  CodeRows(std::size_t rows, int columns) : count(rows), width(columns), codes(rows * columns) {}

  std::uint8_t* row(std::size_t index) { return codes.data() + index * width; }
  const std::uint8_t* row(std::size_t index) const { return codes.data() + index * width; }
};

/// Orders the points so that each run of `cluster_size` is compact, by splitting them in two with 2-means again and
/// again. Balls round such clusters spare twice as many samples as balls round the leaves of a kd-tree.
std::vector<std::uint32_t> cluster_order(const CodeRows& points, int cluster_size);

/// Writes the centre of a small ball round the points `members`, and returns the distance sum to the farthest of them.
int enclose(const CodeRows& points, std::span<const std::uint32_t> members, math::Metric metric, std::uint8_t* centre);

}  // namespace geo
