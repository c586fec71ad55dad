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

/// A command with no more options of its own than this shows them all.
constexpr std::ptrdiff_t few_options = 12;

/// Under the names of their groups, which are in the order of their first options.
std::string entries(const Command& command, bool shows_all) {
  const auto is_own = [](const Option& option) { return option.group != Command::common_group; };
  const bool has_few = std::ranges::count_if(command.options.all(), is_own) <= few_options;
  std::vector<std::pair<std::string, std::string>> groups;
  for (const Option& option : command.options.all()) {
    const bool is_shown = shows_all || option.is_essential || (has_few && is_own(option));
    if (!is_shown) continue;
    auto group = std::ranges::find(groups, option.group, &std::pair<std::string, std::string>::first);
    if (group == groups.end()) group = groups.insert(group, {option.group, ""});
    group->second +=
        entry(option.signature(), option.help + (option.fallback.empty() ? "" : " (default: " + option.fallback + ")"));
  }
  std::string text;
  for (const auto& [name, lines] : groups) text += fmt::format("\n{}:\n{}", name, lines);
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
      "landsift COMMAND --help lists a command's chief options, and --help-all the others too.\n"
      "landsift --version prints the version.\n",
      summaries, examples);
}

std::string command_help(const Command& command, bool shows_all) {
  const std::string more = fmt::format("\nlandsift {} --help-all lists all its {} options.\n", command.about.name,
                                       command.options.all().size());
  return fmt::format("{}.\n\nUsage: {}\n\nExample:\n  {}\n{}{}", command.about.summary, command.usage(),
                     command.about.example, entries(command, shows_all), shows_all ? "" : more);
}

}  // namespace landsift
