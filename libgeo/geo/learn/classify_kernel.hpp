#pragma once

#include <memory>

#include "geo/core/kernel.hpp"
#include "geo/learn/classification.hpp"

namespace geo::cpu {

/// The job's model must outlive the kernel.
std::unique_ptr<Kernel> make_kernel(const Classification& job);

/// One that has the same needs and halo, but cannot run. The model need not have its arrays.
std::unique_ptr<Kernel> make_outline_kernel(const Classification& job);

}  // namespace geo::cpu
