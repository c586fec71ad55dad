#pragma once

#include "arguments.hpp"
#include "command.hpp"

namespace landsift {

/// Reads the words after the command's name, and the `--config` file among them.
Arguments parse(const Command& command, const std::vector<std::string>& words);

/// Fills in, from a file of `name = value` lines, the options that `arguments` lacks.
void read_config(const std::string& path, const Command& command, Arguments& arguments);

}  // namespace landsift
