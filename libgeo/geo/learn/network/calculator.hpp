#pragma once

#include <memory>
#include <span>
#include <variant>

#include "geo/core/buffer.hpp"
#include "geo/learn/network/layer_operations.hpp"
#include "geo/learn/network/mapping_operations.hpp"
#include "geo/learn/network/normalising_operations.hpp"
#include "geo/learn/network/product.hpp"
#include "geo/learn/network/training_operations.hpp"

namespace geo::network {

using Operation =
    std::variant<Clear, SumRows, TurnWeights, Rectify, RectifyBack, Coarsen, AddCoarse, MakeSeries, Flatten,
                 FlattenBack, SumMoments, FinishMoments, Normalise, SumNormalisedSlopes, NormaliseBack, PickRows,
                 CutSquares, CrossEntropy, SquaredError, MoveWeights, MakeImage, Decide>;

/// How much an operation has to do.
struct Extent {
  int rows = 0;
  int channels = 0;
  int effort = 1;  ///< for each value, beside that of copying it
};

/// All that networks need of a device. Its work is done in the order in which it is given, but maybe later. One
/// thread uses it at a time.
class Calculator {
 public:
  virtual ~Calculator() = default;

  /// The memory may be let go while work on it is still to be done.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  virtual std::shared_ptr<void> upload_bytes(std::span<const std::byte> host) = 0;
  /// The same for values that the host needs no longer.
  virtual std::shared_ptr<float> take(Buffer<float>&& host) { return upload(host); }
  /// Returns when `host` is filled.
  virtual void download(const float* values, std::span<float> host) = 0;

  virtual void multiply(const Product& product) = 0;
  virtual void run(const Extent& extent, const Operation& operation) = 0;

  template <class Range>
  std::shared_ptr<typename Range::value_type> upload(const Range& host) {
    return std::static_pointer_cast<typename Range::value_type>(upload_bytes(std::as_bytes(std::span(host))));
  }
};

}  // namespace geo::network
