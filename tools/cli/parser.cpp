#include "parser.hpp"

#include <boost/program_options.hpp>
#include <filesystem>

#include "geo/core/error.hpp"

namespace landsift {
namespace {

namespace po = boost::program_options;
using geo::commands::Arity;
using geo::commands::Kind;
using geo::commands::Option;
using geo::commands::Options;

/// Tells Boost how many words an option takes; the option checks them.
class WordCount final : public po::untyped_value {
 public:
  explicit WordCount(const Option& option) : option_(option) {}

  unsigned min_tokens() const override {
    if (option_.kind == Kind::flag) return 0;
    return option_.word_count();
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
  for (const Option& option : options.all()) {
    if (option.is_positional) continue;
    const std::string names = option.letter ? option.name + ',' + option.letter : option.name;
    known.add_options()(names.c_str(), new WordCount(option));
  }
  const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  return po::command_line_parser(words).options(known).style(style).extra_style_parser(file_with_dash).run().options;
}

}  // namespace

void parse(const std::vector<std::string>& words, Command& command) try {
  Options& options = command.options;
  std::map<std::string, std::vector<std::string>> named;
  std::vector<std::string> loose;
  for (const po::option& word : tokenise(options, words)) {
    const Option* option = options.find(word.string_key);
    const bool takes_one_value = option && !option->takes_several() && option->kind != Kind::flag;
    if (takes_one_value && named.contains(word.string_key))
      throw geo::UsageError("{} is given twice", option->spelling());
    std::ranges::copy(word.value, std::back_inserter(option ? named[word.string_key] : loose));
  }

  for (Option& option : options.all()) {
    if (named.contains(option.name)) option.set(named[option.name]);
    if (!option.is_positional || loose.empty()) continue;
    const auto end = option.takes_several() ? loose.end() : loose.begin() + 1;
    option.set({loose.begin(), end});
    loose.erase(loose.begin(), end);
  }
  if (!loose.empty())
    throw geo::UsageError("'{}' is one argument too many; see landsift {} --help", loose[0], command.about.name);
  if (options.is_given("config")) read_config(options["config"].given[0], command);
} catch (const po::unknown_option& error) {
  const std::string typed = error.get_option_name().substr(0, error.get_option_name().find('='));
  const std::string meant = command.options.suggest(typed.substr(std::min(typed.find_first_not_of('-'), typed.size())));
  const std::string& name = command.about.name;
  throw geo::UsageError("{} has no option '{}'{}", name, typed,
                        meant.empty() ? "; see landsift " + name + " --help-all" : meant);
} catch (const po::error& error) {
  throw geo::UsageError("{}; see landsift {} --help", error.what(), command.about.name);
}

}  // namespace landsift
