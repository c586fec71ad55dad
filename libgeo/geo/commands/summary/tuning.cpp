#include "geo/commands/summary/tuning.hpp"

#include <cstring>

#include "geo/report/accuracy_report.hpp"
#include "geo/report/model_text.hpp"
#include "geo/report/text_table.hpp"

namespace geo::commands {
namespace {

constexpr std::size_t printed_trials = 15;

/// As a POSIX shell takes it.
std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) || std::strchr("_-+.,/:=@%", letter); };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return text + "'";
}

bool chooses_samples(const Option& known) {
  const Words groups{"Bands", "Masks", "Series", "Further bands and the grid", "Labels", "Sampling"};
  const Words names{"labels", "samples", "group", "seed"};
  return std::ranges::count(groups, known.group) + std::ranges::count(names, known.name) > 0;
}

/// As it was given.
void add_words(const Option& known, Words& words) {
  if (known.is_positional) {
    for (const std::string& file : known.given) words.push_back(file.starts_with('-') ? "./" + file : file);
    return;
  }
  if (known.kind == Kind::flag) return words.push_back(flag_of(known.name));
  const Words values = known.arity == Arity::list ? Words{join(known.given, ",")} : known.given;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index == 0 || known.arity == Arity::repeated) words.push_back(flag_of(known.name));
    words.push_back(values[index]);
  }
}

std::string shell_line(Words words) {
  for (std::string& word : words) word = for_shell(without_secrets(word));
  return join(words, " ");
}

}  // namespace

void summarise_trials(Summary& summary, const std::vector<Trial>& trials) {
  TextRows rows{{"rank", "recipe", "overall", "balanced"}};
  const auto spread = [](const Score& score) { return percent(Estimate{score.value, score.deviation}); };
  std::map<std::string, int> seen;
  for (const Trial& trial : trials) {
    Json entry = recipe_json(trial.recipe);
    entry.update({{"overall_accuracy", trial.overall.value},
                  {"overall_accuracy_sd", trial.overall.deviation},
                  {"balanced_accuracy", trial.balanced.value},
                  {"balanced_accuracy_sd", trial.balanced.deviation}});
    summary.json["candidates"].push_back(entry);
    if (seen[trial.recipe.method]++ > 0 && rows.size() > printed_trials) continue;
    rows.push_back({std::to_string(summary.json["candidates"].size()), describe_recipe(trial.recipe),
                    spread(trial.overall), spread(trial.balanced)});
  }
  summary.text += fmt::format("The best of {} recipes: accuracy ± standard deviation across the folds\n{}\n",
                              trials.size(), align_columns(rows, 2));
}

void summarise_choice(Summary& summary, const std::string& name, const Options& options) {
  const Words& recipe = summary.typed_recipe;
  Words words{"landsift", name};
  for (const Option& known : options.all()) {
    const bool is_replaced = known.name == "config" || std::ranges::count(recipe, flag_of(known.name)) > 0;
    if (known.is_given && !is_replaced) add_words(known, words);
  }
  words.insert(words.end(), recipe.begin(), recipe.end());
  summary.json["command"] = shell_line(words);
  summary.text += fmt::format("Chose {}\n", shell_line(recipe));
}

std::string command_for(const Model& model, const Options& options) {
  const bool has_scene = !options.is_given("samples");
  Words words{"landsift", has_scene ? "classify" : "train"};
  for (const Option& known : options.all()) {
    if (known.is_given && (known.is_positional || chooses_samples(known))) add_words(known, words);
  }
  std::ranges::move(typed_recipe(model), std::back_inserter(words));
  words.insert(words.end(), {flag_of("o"), has_scene ? "map.tif" : "landcover.model"});
  return shell_line(words);
}

}  // namespace geo::commands
