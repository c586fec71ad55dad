#pragma once

#include <string>

namespace geo {

/// The instrument that the name of an acquisition, without its folders, tells of, such as "Landsat ETM+"; empty if it
/// tells of none.
std::string instrument_named_in(const std::string& name);

}  // namespace geo
