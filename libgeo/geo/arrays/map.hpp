#pragma once

#include "geo/arrays/bands.hpp"
#include "geo/engine/mapper.hpp"

namespace geo::arrays {

/// What is wanted of each pixel of an array.
struct Request {
  /// A prediction is a class id, or the model's quantities.
  enum class Output { prediction, probabilities, neighbours };

  Array pixels;  ///< its bands are the model's
  GivenUnits units;
  Output output = Output::prediction;
  std::vector<PlaneView> planes;  ///< one for each value; for neighbours, their distances and then their numbers
  int majority = 0;
  std::optional<SearchKind> search;
  std::size_t all_pixels = 0;  ///< of the whole that `pixels` is a part of; they decide whether a GPU pays
  PixelCheck check = PixelCheck::none;
};

/// To be called within `Engine::execute`.
void map(Mapper& mapper, Engine& engine, const Request& request);

}  // namespace geo::arrays
