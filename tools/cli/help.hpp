#pragma once

#include "geo/commands/list.hpp"

namespace landsift {

std::string program_help();
std::string command_help(const geo::commands::Command& command);

}  // namespace landsift
