#include "geo/core/instruction_sets.hpp"

#include <hwy/highway.h>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"

namespace geo::cpu {

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_instruction_set(const std::string& name) {
  hwy::SetSupportedTargetsForTest(0);
  if (name.empty()) return;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    if (casefold(hwy::TargetName(target)) == casefold(name)) return hwy::SetSupportedTargetsForTest(target);
  }
  throw UsageError("this CPU has no instruction set {}; it has {}", name, join(instruction_sets()));
}

}  // namespace geo::cpu
