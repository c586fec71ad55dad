#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "help.hpp"
#include "options/common.hpp"

namespace landsift::commands::describe {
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
  return {{"name", option.name},
          {"flag", option.positional ? Json() : Json(option.spelling())},
          {"signature", signature(option)},
          {"type", kinds[static_cast<int>(option.kind)]},
          {"arity", arities[static_cast<int>(option.arity)]},
          {"required", option.required},
          {"default", option.fallback.empty() ? Json() : Json(option.fallback)},
          {"choices", option.choices},
          {"joins", option.joins},
          {"by_class", option.by_class},
          {"minimum", bound(option.minimum)},
          {"maximum", bound(option.maximum)},
          {"common", std::ranges::count(opt::every_command, &option) > 0},
          {"help", option.help}};
}

Summary describe(geo::Engine& /*engine*/, const Arguments& /*args*/) {
  Json description = {{"version", jobs::version()}};
  for (const Command& command : all_commands()) {
    Json entry = {
        {"name", command.name}, {"summary", command.summary}, {"usage", usage(command)}, {"example", command.example}};
    for (const Option* option : all_options(command)) entry["options"].push_back(describe_option(*option));
    description["commands"].push_back(entry);
  }
  return {description, to_text(description)};
}

}  // namespace

Command command() { return {"describe", "Print every command and option as JSON", "landsift describe", {}, describe}; }

}  // namespace landsift::commands::describe
