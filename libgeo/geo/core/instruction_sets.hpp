#pragma once

#include <string>
#include <vector>

namespace geo::cpu {

/// Those that the kernels were built for and this CPU has, the one in use first.
std::vector<std::string> instruction_sets();

/// Makes the kernels use one of `instruction_sets()`; an empty name restores the best. No kernel may be running.
void use_instruction_set(const std::string& name);

}  // namespace geo::cpu
