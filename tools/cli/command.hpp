#pragma once

#include <string>
#include <vector>

#include "geo/commands/summary/summary.hpp"
#include "option.hpp"

namespace geo {
class Engine;
namespace jobs {}
}  // namespace geo

namespace landsift {

namespace jobs = geo::jobs;

class Arguments;
using namespace geo::commands;
using geo::Json;
using geo::to_text;

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  Options options;  ///< its own; `all_options` adds those of every command
  Summary (*run)(geo::Engine&, const Arguments&) = nullptr;
};

/// Every command, in the order in which the help lists them. commands/NAME.cpp defines `commands::NAME::command()`.
#define LANDSIFT_COMMANDS(COMMAND) \
  COMMAND(batch)                   \
  COMMAND(info)                    \
  COMMAND(describe)

#define LANDSIFT_DECLARE(name) \
  namespace commands::name {   \
  Command command();           \
  }
LANDSIFT_COMMANDS(LANDSIFT_DECLARE)

inline const std::vector<Command>& all_commands() {
#define LANDSIFT_MAKE(name) commands::name::command(),
  static const std::vector<Command> all{LANDSIFT_COMMANDS(LANDSIFT_MAKE)};
  return all;
}

}  // namespace landsift
