#pragma once

#include "geo/commands/list.hpp"

namespace landsift {

std::string program_help();
/// With the options that matter most, or with all.
std::string command_help(const geo::commands::Command& command, bool shows_all);

}  // namespace landsift
