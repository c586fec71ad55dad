// The commands that have not moved to the library yet, in its form.

#include "commands.hpp"

#include "arguments.hpp"
#include "command.hpp"
#include "options/common.hpp"

namespace landsift {
namespace {

class ProgramCommand final : public geo::commands::Command {
 public:
  explicit ProgramCommand(const landsift::Command& old)
      : geo::commands::Command({old.name, "", "", old.summary, old.example}), old_(old) {
    for (const landsift::Option* from : old.options) {
      geo::commands::Option& to = options.add(from->name, static_cast<geo::commands::Kind>(from->kind), from->help);
      to.value(from->value_name)
          .by_default(from->fallback)
          .range(from->minimum, from->maximum)
          .takes(static_cast<geo::commands::Arity>(from->arity));
      std::tie(to.letter, to.choices, to.is_positional, to.is_required, to.is_odd, to.joins, to.by_class) = std::tie(
          from->letter, from->choices, from->positional, from->required, from->odd, from->joins, from->by_class);
    }
  }

 private:
  Summary run(geo::jobs::Job& /*job*/) const override { return {}; }

  Summary run_jobs(geo::Engine& engine) const override {
    Arguments arguments(old_.options);
    for (const landsift::Option* old : all_options(old_)) {
      const auto given = std::ranges::find(options.all(), old->name, &geo::commands::Option::name);
      if (given->is_given) arguments.set(*old, given->given);
    }
    return old_.run(engine, arguments);
  }

  const landsift::Command& old_;
};

}  // namespace

std::vector<std::string> command_names() {
  return geo::split(
      "classify train search composite extract assess sample tune audit estimate cluster batch join reclass areas "
      "change polygons draw filter zoom match info describe",
      " ");
}

std::unique_ptr<geo::commands::Command> make_command(const std::string& name) {
#define GEO_MAKE_COMMAND(known) \
  if (name == #known) return with_common_options(make_##known());
  GEO_COMMANDS(GEO_MAKE_COMMAND)
  const auto old = std::ranges::find(all_commands(), name, &landsift::Command::name);
  return old == all_commands().end() ? nullptr : with_common_options(std::make_unique<ProgramCommand>(*old));
}

}  // namespace landsift
