#include "geo/commands/list.hpp"
#include "geo/core/captions.hpp"

namespace geo::commands {
namespace {

Json describe_option(const Option& option) {
  constexpr const char* kinds[] = {
      "flag",  "integer", "number", "text", "choice",        "raster",        "raster_or_vector", "file",
      "field", "layer",   "band",   "crs",  "raster_output", "vector_output", "file_output",      "folder_output"};
  constexpr const char* arities[] = {"one", "list", "many", "repeated", "fixed"};
  const auto bound = [](double value) {
    return !std::isfinite(value)        ? Json()
           : value == std::floor(value) ? Json(static_cast<std::int64_t>(value))
                                        : Json(value);
  };
  Json rules = Json::array();
  for (const Rule& rule : option.rules) rules.push_back({{rule.needs_one ? "needs_one_of" : "excludes", rule.others}});
  return {{"name", option.name},
          {"flag", option.is_positional ? Json() : Json(flag_of(option.name))},
          {"signature", option.signature()},
          {"caption", caption_of(option.name)},
          {"type", kinds[static_cast<int>(option.kind)]},
          {"arity", arities[static_cast<int>(option.arity)]},
          {"required", option.is_required},
          {"default", option.fallback.empty() ? Json() : Json(option.fallback)},
          {"choices", option.choices},
          {"suggestions", option.suggestions},
          {"default_varies", option.default_varies},
          {"methods", option.methods},
          {"joins", option.joins},
          {"by_class", option.by_class},
          {"minimum", bound(option.minimum)},
          {"maximum", bound(option.maximum)},
          {"common", option.group == Command::common_group},
          {"help", option.help},
          {"group", option.group},
          {"essential", option.is_essential},
          {"rules", rules}};
}

struct DescribeCommand final : Command {
  DescribeCommand()
      : Command({"describe", "Information", "Describe the commands", "Print every command and option as JSON",
                 "landsift describe"}) {}

  Summary run(Job& /*job*/) const override {
    Json description = {{"version", version()}};
    for (const std::string& name : command_names()) {
      const auto command = make_command(name);
      Json entry = {{"name", name},
                    {"group", command->about.group},
                    {"title", command->about.title},
                    {"summary", command->about.summary},
                    {"usage", command->usage()},
                    {"example", command->about.example}};
      for (const Option& option : command->options.all()) entry["options"].push_back(describe_option(option));
      description["commands"].push_back(entry);
    }
    return {description, to_text(description)};
  }
};

}  // namespace

std::unique_ptr<Command> make_describe() { return std::make_unique<DescribeCommand>(); }

}  // namespace geo::commands
