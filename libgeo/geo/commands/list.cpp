#include "geo/commands/list.hpp"

#include "geo/core/limits.hpp"

namespace geo::commands {

void add_common_options(Options& options) {
  options.begin_group(Command::common_group);
  options.add("device", options.engine.device, "Where to compute; auto takes whichever will finish first")
      .value("auto|cpu|gpu|gpu:N")
      .by_default("auto");
  options.add("threads", options.engine.threads, "CPU threads; by default all that this process may use")
      .range(1, 1024);
  options
      .add("memory", options.engine.megabytes,
           "Memory for samples, tiles and caches, the model not counted; by default it fits the machine")
      .value("MB")
      .range(1, 1 << 24);
  options.add("tile", options.engine.tile, "Side of the tiles; it changes no result")
      .value("PIXELS")
      .range(1, limits::raster_side);
  options.add("seed", options.job.seed, "Seed of whatever is random").by_default("0").range(0, 4294967295.0);
  options.add("overwrite", options.job.overwrite, "Replace outputs that exist").essential();
  // These are for the program, which reads them by name.
  options.add("config", Kind::file, "Read options from lines of 'name = value'; the command line takes precedence");
  options.add("json", Kind::flag, "Print one JSON object in place of the summary");
  options.add("quiet", Kind::flag, "No progress and no summary").letter = 'q';
  options
      .add("progress", Kind::choice,
           "How progress, warnings and errors go to standard error: as text, or as a JSON object on each line")
      .among({"text", "json"})
      .by_default("text");
}

Words command_names() {
#define GEO_COMMAND_NAME(name) #name,
  return {GEO_COMMANDS(GEO_COMMAND_NAME)};
}

std::unique_ptr<Command> make_command(const std::string& name) {
  std::unique_ptr<Command> command;
#define GEO_MAKE_COMMAND(known) \
  if (name == #known) command = make_##known();
  GEO_COMMANDS(GEO_MAKE_COMMAND)
  if (command) add_common_options(command->options);
  return command;
}

}  // namespace geo::commands
