#include "parser.hpp"

#include <boost/program_options.hpp>
#include <filesystem>

#include "geo/core/error.hpp"
#include "options/common.hpp"

namespace landsift {
namespace {

namespace po = boost::program_options;

/// Tells Boost how many words an option takes; `Arguments` checks them.
class Words final : public po::untyped_value {
 public:
  explicit Words(const Option& option) : option_(option) {}

  unsigned min_tokens() const override {
    if (option_.kind == Kind::flag) return 0;
    return option_.words();
  }
  unsigned max_tokens() const override { return option_.arity == Arity::many ? 1U << 20 : min_tokens(); }

 private:
  const Option& option_;
};

/// A word that starts with a dash but names a file, and no option, is that file.
std::vector<po::option> file_with_dash(std::vector<std::string>& words) {
  std::error_code missing;
  const std::string word = words[0];
  if (word.size() <= 2 || !word.starts_with('-') || word.find('.') == std::string::npos ||
      !std::filesystem::exists(word, missing))
    return {};
  words.erase(words.begin());
  po::option file("", {word});
  file.original_tokens = {word};
  return {file};
}

std::vector<po::option> tokenise(const Options& options, const std::vector<std::string>& words) {
  po::options_description known;
  for (const Option* option : options) {
    if (option->positional) continue;
    const std::string names = option->letter ? option->name + ',' + option->letter : option->name;
    known.add_options()(names.c_str(), new Words(*option));
  }
  const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  return po::command_line_parser(words).options(known).style(style).extra_style_parser(file_with_dash).run().options;
}

}  // namespace

Arguments parse(const Command& command, const std::vector<std::string>& words) try {
  const Options options = all_options(command);
  std::map<std::string, std::vector<std::string>> named;
  std::vector<std::string> loose;
  for (const po::option& word : tokenise(options, words)) {
    const auto option = std::ranges::find(options, word.string_key, &Option::name);
    if (option != options.end() && named.contains(word.string_key) && !(*option)->takes_several() &&
        (*option)->kind != Kind::flag) {
      throw geo::UsageError("{} is given twice", (*option)->spelling());
    }
    std::ranges::copy(word.value, std::back_inserter(option == options.end() ? loose : named[word.string_key]));
  }

  Arguments arguments(command.options);
  for (const Option* option : options) {
    if (named.contains(option->name)) arguments.set(*option, named[option->name]);
    if (!option->positional || loose.empty()) continue;
    const auto end = option->takes_several() ? loose.end() : loose.begin() + 1;
    arguments.set(*option, {loose.begin(), end});
    loose.erase(loose.begin(), end);
  }
  if (!loose.empty())
    throw geo::UsageError("'{}' is one argument too many; see landsift {} --help", loose[0], command.name);
  if (arguments.given(opt::config)) read_config(arguments.text(opt::config), command, arguments);
  for (const Option* option : options) {
    if (option->required && !arguments.given(*option))
      throw geo::UsageError("{} needs {}; for example: {}", command.name, option->spelling(), command.example);
  }
  return arguments;
} catch (const po::error& error) {
  throw geo::UsageError("{}; see landsift {} --help", error.what(), command.name);
}

}  // namespace landsift
