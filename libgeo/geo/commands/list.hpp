#pragma once

#include "geo/commands/command.hpp"

namespace geo::commands {

/// Every command, in the order in which the help lists them. NAME.cpp defines `make_NAME()`.
#define GEO_COMMANDS(COMMAND) \
  COMMAND(classify)           \
  COMMAND(train)              \
  COMMAND(search)             \
  COMMAND(composite)          \
  COMMAND(extract)            \
  COMMAND(assess)             \
  COMMAND(sample)             \
  COMMAND(tune)               \
  COMMAND(audit)              \
  COMMAND(estimate)           \
  COMMAND(cluster)            \
  COMMAND(history)            \
  COMMAND(batch)              \
  COMMAND(join)               \
  COMMAND(reclass)            \
  COMMAND(areas)              \
  COMMAND(change)             \
  COMMAND(polygons)           \
  COMMAND(draw)               \
  COMMAND(filter)             \
  COMMAND(zoom)               \
  COMMAND(match)              \
  COMMAND(info)               \
  COMMAND(describe)

#define GEO_DECLARE_COMMAND(name) std::unique_ptr<Command> make_##name();
GEO_COMMANDS(GEO_DECLARE_COMMAND)
#undef GEO_DECLARE_COMMAND

Words command_names();

/// Those that every command has.
void add_common_options(Options& options);

/// With the options that every command has, after its own. Null if there is none of that name.
std::unique_ptr<Command> make_command(const std::string& name);

}  // namespace geo::commands
