// Boost's reader of option files misreads or refuses seven of eight common ways to write a line: a '#' within a path,
// quotes, a colon, leading dashes, capitals, a bare flag, and a comment after ';'.
#include <algorithm>
#include <span>
#include <sstream>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"
#include "options/common.hpp"
#include "parser.hpp"

namespace landsift {
namespace {

struct Setting {
  std::string name;
  std::string value;
};

/// "k = 5", "k: 5", "-k 5" and "Max_Samples=all" alike.
Setting read_setting(const std::string& line) {
  const std::size_t start = std::min(line.find_first_not_of('-'), line.size());
  const std::size_t end = std::min(line.find_first_of("=: \t", start), line.size());
  Setting setting{geo::casefold(line.substr(start, end - start)), geo::trim(line.substr(end))};
  std::ranges::replace(setting.name, '_', '-');
  std::string& value = setting.value;
  if (value.starts_with('=') || value.starts_with(':')) value = geo::trim(value.substr(1));
  const std::size_t closing =
      value.starts_with('"') || value.starts_with('\'') ? value.find(value[0], 1) : std::string::npos;
  value = closing == std::string::npos ? geo::trim(value.substr(0, value.find(" # "))) : value.substr(1, closing - 1);
  return setting;
}

bool is_on(const Setting& setting) {
  const std::string value = geo::casefold(setting.value);
  if (value.empty() || value == "true" || value == "yes" || value == "on" || value == "1") return true;
  if (value == "false" || value == "no" || value == "off" || value == "0") return false;
  throw geo::UsageError("{} is true or false, not '{}'", setting.name, setting.value);
}

const Option* find_option(const Command& command, const std::string& name) {
  for (const Option* option : all_options(command)) {
    if (option != &opt::config && (name == option->name || name == std::string{option->letter})) return option;
  }
  return nullptr;
}

bool is_heading(const std::string& line) { return line.starts_with('[') && line.ends_with(']'); }
bool is_comment(const std::string& line) { return line.empty() || line.starts_with('#') || line.starts_with(';'); }

/// The command that a heading names; null for a mere heading.
const Command* command_named(const std::string& heading) {
  const auto named = std::ranges::find(all_commands(), heading, &Command::name);
  if (named != all_commands().end()) return &*named;
  constexpr std::size_t short_name = 7;
  for (const Command& other : all_commands()) {
    const std::size_t most_typos = other.name.size() > short_name ? 2 : 1;
    if (heading.size() < 2 * other.name.size() && geo::typos_between(heading, other.name) <= most_typos)
      throw geo::UsageError("[{}] is no command, and would apply to all; is [{}] meant?", heading, other.name);
  }
  return nullptr;
}

}  // namespace

void read_config(const std::string& path, const Command& command, Arguments& arguments) {
  const Arguments from_command_line = arguments;
  std::map<const Option*, std::vector<std::string>> values;
  std::string text = geo::io::read_text(path);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(geo::trim(line));
  const Command* addressed = &command;  // by the lines under the latest heading
  std::size_t number = 0;
  for (const std::string& line : lines) try {
      ++number;
      if (is_heading(line)) {
        const Command* named = command_named(geo::casefold(line.substr(1, line.size() - 2)));
        addressed = named ? named : &command;
        continue;
      }
      if (is_comment(line)) continue;
      const Setting setting = read_setting(line);
      const Option* found = find_option(*addressed, setting.name);
      if (!found) throw geo::UsageError("{} has no option '{}'", addressed->name, setting.name);
      if (addressed->name != command.name) continue;
      const Option& option = *found;
      if (from_command_line.given(option) || (option.kind == Kind::flag && !is_on(setting))) continue;
      std::vector<std::string>& words = values[&option];
      if (!words.empty() && !option.takes_several() && words[0] != setting.value)
        throw geo::UsageError("{} is given twice", option.name);
      if (option.arity == Arity::fixed) {
        words = geo::split(setting.value, " ,;\t");
      } else if (option.kind != Kind::flag && (words.empty() || option.takes_several())) {
        words.push_back(setting.value);
      }
      arguments.set(option, words);
    } catch (const geo::UsageError& error) {
      throw geo::UsageError("{}, line {}: {}", path, number, error.what());
    }
}

}  // namespace landsift
