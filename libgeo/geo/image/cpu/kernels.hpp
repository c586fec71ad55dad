#pragma once

#include <memory>
#include <variant>

#include "geo/core/kernel.hpp"
#include "geo/image/filter.hpp"
#include "geo/image/matching.hpp"
#include "geo/image/zoom.hpp"

namespace geo::cpu {

std::unique_ptr<Kernel> make_kernel(const Filtering& job);
std::unique_ptr<Kernel> make_kernel(const Zoom& job);
std::unique_ptr<Kernel> make_kernel(const RotatedTemplates& job);

/// A `RotatedTemplates` as the kernels of every instruction set read it.
struct MatchJob {
  math::RotationsView view;
  int group_size = 1;
  std::variant<std::monostate, RotatedTemplates::Words<std::uint64_t, 1>,
               RotatedTemplates::Words<std::uint64_t, math::rotations_per_group>>
      packed;
};

// Each of these does one block of a job's window, with the best instruction set of this CPU.
void median_block(const PlaneJob& job, const Window& block);
void moments_block(const PlaneJob& job, const Window& block);
void gradient_block(const PlaneJob& job, const Window& block);
void log_block(const PlaneJob& job, const Window& block);
void majority_block(const PlaneJob& job, const Window& block);

}  // namespace geo::cpu
