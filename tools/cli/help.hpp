#pragma once

#include "commands.hpp"

namespace landsift {

std::string program_help();
std::string command_help(const geo::commands::Command& command);

}  // namespace landsift
