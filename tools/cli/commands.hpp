#pragma once

#include "geo/commands/list.hpp"

namespace landsift {

std::vector<std::string> command_names();

/// Null if there is none of that name.
std::unique_ptr<geo::commands::Command> make_command(const std::string& name);

}  // namespace landsift
