// Boost's reader of option files misreads or refuses seven of eight common ways to write a line: a '#' within a path,
// quotes, a colon, leading dashes, capitals, a bare flag, and a comment after ';'.
#include <algorithm>
#include <set>
#include <span>
#include <sstream>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"
#include "parser.hpp"

namespace landsift {
namespace {

using geo::commands::Arity;
using geo::commands::Kind;
using geo::commands::Option;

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

Option& option_named(const std::string& name, Command& command) {
  std::vector<std::string> names;
  for (Option& option : command.options.all()) {
    if (option.name == "config") continue;
    if (name == option.name || name == std::string{option.letter}) return option;
    names.push_back(option.name);
  }
  throw geo::UsageError("{} has no option '{}'{}", command.about.name, name,
                        geo::commands::suggestion(name, names, std::identity()));
}

bool is_heading(const std::string& line) { return line.starts_with('[') && line.ends_with(']'); }
bool is_comment(const std::string& line) { return line.empty() || line.starts_with('#') || line.starts_with(';'); }

/// The command that a heading names; null for a mere heading.
std::unique_ptr<Command> command_named(const std::string& heading) {
  if (std::unique_ptr<Command> named = geo::commands::make_command(heading)) return named;
  constexpr std::size_t short_name = 7;
  for (const std::string& name : geo::commands::command_names()) {
    const std::size_t most_typos = name.size() > short_name ? 2 : 1;
    if (heading.size() < 2 * name.size() && geo::typos_between(heading, name) <= most_typos)
      throw geo::UsageError("[{}] is no command, and would apply to all; is [{}] meant?", heading, name);
  }
  return nullptr;
}

/// Adds a line's value to the `words` that earlier lines have given the option.
void add_setting(const Setting& setting, Option& option, std::vector<std::string>& words) {
  if (option.kind == Kind::flag) {
    if (is_on(setting)) option.set({});
    return;
  }
  if (!words.empty() && !option.takes_several() && words[0] != setting.value)
    throw geo::UsageError("{} is given twice", option.name);
  if (option.arity == Arity::fixed) {
    words = geo::split(setting.value, " ,;\t");
  } else if (words.empty() || option.takes_several()) {
    words.push_back(setting.value);
  }
  option.set(words);
}

}  // namespace

void read_config(const std::string& path, Command& command) {
  std::set<std::string> on_command_line;
  for (const Option& option : command.options.all()) {
    if (option.is_given) on_command_line.insert(option.name);
  }
  std::string text = geo::io::read_text(path);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream stream(text);

  std::map<std::string, std::vector<std::string>> values;
  std::unique_ptr<Command> addressed;  // by the latest heading, if that names one
  std::size_t number = 0;
  for (std::string line; std::getline(stream, line);) try {
      ++number;
      line = geo::trim(line);
      if (is_heading(line)) addressed = command_named(geo::casefold(line.substr(1, line.size() - 2)));
      if (is_heading(line) || is_comment(line)) continue;
      const Setting setting = read_setting(line);
      const bool is_for_another = addressed && addressed->about.name != command.about.name;
      Option& option = option_named(setting.name, is_for_another ? *addressed : command);
      if (!is_for_another && !on_command_line.contains(option.name)) add_setting(setting, option, values[option.name]);
    } catch (const geo::UsageError& error) {
      throw geo::UsageError("{}, line {}: {}", path, number, error.what());
    }
}

}  // namespace landsift
