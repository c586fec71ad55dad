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

/// How many letters must be added, dropped, changed or swapped with the next.
std::size_t typos_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] =
          i == 0 || j == 0
              ? i + j
              : std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

const Option* find_option(const Command& command, const std::string& name) {
  for (const Option* option : all_options(command)) {
    if (option != &opt::config && (name == option->name || name == std::string{option->letter})) return option;
  }
  return nullptr;
}

bool is_heading(const std::string& line) { return line.starts_with('[') && line.ends_with(']'); }
bool is_comment(const std::string& line) { return line.empty() || line.starts_with('#') || line.starts_with(';'); }

/// Files that were written before these commands existed may have their names as mere headings.
bool is_recent(const Command& command) {
  constexpr std::string_view names[] = {"areas",    "audit",   "change",   "composite", "draw",
                                        "estimate", "extract", "polygons", "reclass"};
  return std::ranges::count(names, command.name) > 0;
}

/// Whether it has all the options up to the next heading.
bool could_read(const Command& command, std::span<const std::string> lines) {
  return std::all_of(lines.begin(), std::ranges::find_if(lines, is_heading), [&](const std::string& line) {
    return is_comment(line) || find_option(command, read_setting(line).name);
  });
}

/// A section that is named after no command is a mere heading. `lines` are those after it.
bool is_for(const std::string& section, std::span<const std::string> lines, const Command& command) {
  if (const auto named = std::ranges::find(all_commands(), section, &Command::name); named != all_commands().end())
    return section == command.name || (is_recent(*named) && !could_read(*named, lines) && could_read(command, lines));
  constexpr std::size_t short_name = 5;
  for (const Command& other : all_commands()) {
    if (is_recent(other) && other.name != command.name) continue;
    // [extra] and [extras] are headings of their own, though near to "extract".
    if (section.size() < 2 * other.name.size() && section != "extra" && section != "extras" &&
        typos_between(section, other.name) <= (other.name.size() > short_name ? 2 : 1))
      throw geo::UsageError("[{}] is no command, and would apply to all; is [{}] meant?", section, other.name);
  }
  return true;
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
  bool applies = true;
  std::size_t number = 0;
  for (const std::string& line : lines) try {
      ++number;
      if (is_heading(line)) {
        applies = is_for(geo::casefold(line.substr(1, line.size() - 2)), std::span(lines).subspan(number), command);
        continue;
      }
      if (is_comment(line) || !applies) continue;
      const Setting setting = read_setting(line);
      const Option* found = find_option(command, setting.name);
      if (!found) throw geo::UsageError("{} has no option '{}'", command.name, setting.name);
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
