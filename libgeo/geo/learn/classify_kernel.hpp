#pragma once

#include <memory>

#include "geo/core/kernel.hpp"
#include "geo/learn/classification.hpp"

namespace geo::cpu {

/// The job's model must outlive the kernel.
std::unique_ptr<Kernel> make_kernel(const Classification& job);

}  // namespace geo::cpu
