#pragma once

#include <functional>

#include "geo/catalogue/value_checks.hpp"
#include "geo/io/raster/band_stack.hpp"

namespace geo::jobs {

/// Calls `work` with each number below `count`, on as many threads as may have an acquisition's files open at once.
/// If they `are_remote`, many wait for their servers at once.
void for_each_acquisition(std::size_t count, bool are_remote, const std::function<void(std::size_t)>& work);

/// The files of a scene, or of one delivery of a series, while its bands are being chosen.
struct Stack {
  std::string name;
  io::BandStack files;
  std::vector<int> positions;  ///< of the bands to read
  Warnings warnings;
  std::string mask;  ///< its own among those of a pattern; may be empty
};

using Stacks = std::vector<std::shared_ptr<Stack>>;

/// Side by side. The files of a series are closed again afterwards, since there may be thousands.
void for_each_stack(const Stacks& stacks, const std::function<void(Stack&)>& work);

/// As the catalogue takes them. The result refers to `stacks`.
std::vector<ChosenBands> chosen_bands_of(const Stacks& stacks);

/// Passes their warnings on, those that many have in common only once.
void report(const Stacks& stacks, Warnings& warnings);

/// Going by the first.
bool are_remote(const std::vector<Delivery>& deliveries);

}  // namespace geo::jobs
