#pragma once

#include "geo/image/filter.hpp"

// Each does one block of a job's window, with the best instruction set of this CPU.
namespace geo::cpu {

void median_block(const PlaneJob& job, const Window& block);
void moments_block(const PlaneJob& job, const Window& block);
void gradient_block(const PlaneJob& job, const Window& block);
void log_block(const PlaneJob& job, const Window& block);
void majority_block(const PlaneJob& job, const Window& block);

}  // namespace geo::cpu
