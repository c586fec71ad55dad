#pragma once

#include "geo/core/backend.hpp"

namespace geo::cpu {

/// The CPU's back end, which has no state.
const Backend& backend();

}  // namespace geo::cpu
