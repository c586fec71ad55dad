#pragma once

#include <memory>

#include "geo/core/kernel.hpp"
#include "geo/image/filter.hpp"
#include "geo/image/matching.hpp"
#include "geo/image/zoom.hpp"

namespace geo::cpu {

std::unique_ptr<Kernel> make_kernel(const Filtering& job);
std::unique_ptr<Kernel> make_kernel(const Zoom& job);
std::unique_ptr<Kernel> make_kernel(const RotatedTemplates& job);

}  // namespace geo::cpu
