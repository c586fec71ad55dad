#include "help.hpp"

#include <fmt/format.h>

#include "geo/core/text.hpp"

namespace landsift {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t help_column = 30;

using geo::commands::Command;
using geo::commands::Option;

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

std::string entries(const Command& command, bool are_common) {
  std::string text;
  for (const Option& option : command.options.all()) {
    if ((option.group == Command::common_group) != are_common) continue;
    text +=
        entry(option.signature(), option.help + (option.fallback.empty() ? "" : " (default: " + option.fallback + ")"));
  }
  return text;
}

}  // namespace

std::string program_help() {
  std::string summaries;
  std::string examples;
  for (const std::string& name : geo::commands::command_names()) {
    const Command::About about = geo::commands::make_command(name)->about;
    summaries += entry(name, about.summary);
    examples += "  " + about.example + '\n';
  }
  return fmt::format(
      "landsift turns multiband scenes and training labels into land-cover maps and accuracy reports.\n\n"
      "Usage: landsift COMMAND INPUT... [options]\n\nCommands:\n{}\nExamples:\n{}\n"
      "landsift COMMAND --help lists a command's options; landsift --version prints the version.\n",
      summaries, examples);
}

std::string command_help(const Command& command) {
  return fmt::format("{}.\n\nUsage: {}\n\nExample:\n  {}\n\n{}\nOptions of every command:\n{}", command.about.summary,
                     command.usage(), command.about.example, entries(command, false), entries(command, true));
}

}  // namespace landsift
