#pragma once

#include "command.hpp"

namespace landsift {

std::string program_help();
std::string command_help(const Command& command);

/// "landsift classify SCENE... -o FILE [options]".
std::string usage(const Command& command);

/// "-o, --output FILE".
std::string signature(const Option& option);

}  // namespace landsift
