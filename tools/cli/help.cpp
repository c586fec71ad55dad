#include "help.hpp"

#include <fmt/format.h>

#include "geo/core/text.hpp"
#include "options/common.hpp"

namespace landsift {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t help_column = 30;

std::string value_of(const Option& option) {
  const std::string name = option.value_name.empty() ? geo::join(option.choices, "|") : option.value_name;
  if (option.arity == Arity::list) return name + ",...";
  return option.arity == Arity::many ? name + "..." : name;
}

std::string entry(const std::string& head, const std::string& text) {
  std::string lines = "  " + head;
  std::size_t used = lines.size() + 1 < help_column ? lines.size() : page_width;
  for (const std::string& word : geo::split(text, " ")) {
    if (used + 1 + word.size() > page_width) {
      lines += '\n';
      used = 0;
    }
    const std::size_t gap = used < help_column ? help_column - used : 1;
    lines += std::string(gap, ' ') + word;
    used += gap + word.size();
  }
  return lines + '\n';
}

std::string entries(const Options& options) {
  std::string text;
  for (const Option* option : options) {
    text += entry(signature(*option),
                  option->help + (option->fallback.empty() ? "" : " (default: " + option->fallback + ")"));
  }
  return text;
}

}  // namespace

std::string signature(const Option& option) {
  if (option.positional) return value_of(option);
  const std::string letter = option.letter && option.name.size() > 1 ? fmt::format("-{}, ", option.letter) : "";
  return geo::trim(letter + option.spelling() + ' ' + value_of(option));
}

std::string usage(const Command& command) {
  std::string text = "landsift " + command.name;
  for (const Option* option : command.options) {
    if (option->positional) {
      text += option->required ? ' ' + value_of(*option) : " [" + value_of(*option) + ']';
    } else if (option->required) {
      text += fmt::format(" {} {}", option->letter ? fmt::format("-{}", option->letter) : option->spelling(),
                          value_of(*option));
    }
  }
  return text + " [options]";
}

std::string program_help() {
  std::string text =
      "landsift turns multiband scenes and training labels into land-cover maps and accuracy reports.\n\n"
      "Usage: landsift COMMAND INPUT... [options]\n\nCommands:\n";
  for (const Command& command : all_commands()) text += entry(command.name, command.summary);
  text += "\nExamples:\n";
  for (const Command& command : all_commands()) text += "  " + command.example + '\n';
  return text + "\nlandsift COMMAND --help lists a command's options; landsift --version prints the version.\n";
}

std::string command_help(const Command& command) {
  return fmt::format("{}.\n\nUsage: {}\n\nExample:\n  {}\n\n{}\nOptions of every command:\n{}", command.summary,
                     usage(command), command.example, entries(command.options), entries(opt::every_command));
}

}  // namespace landsift
