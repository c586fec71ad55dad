#pragma once

#include "geo/commands/list.hpp"

namespace landsift {

using geo::commands::Command;

/// Sets the command's options from the words after its name, and from the `--config` file among them.
void parse(const std::vector<std::string>& words, Command& command);

/// Sets, from a file of `name = value` lines, the options that have not been given.
void read_config(const std::string& path, Command& command);

}  // namespace landsift
