#pragma once

#include "geo/jobs/training/validation.hpp"
#include "options/inputs.hpp"

namespace landsift {

namespace opt {

inline const Option labels{.name = "labels",
                           .kind = Kind::raster_or_vector,
                           .value_name = "FILE",
                           .help =
                               "Training labels: a raster, a colour picture, or polygons, lines or points; vector "
                               "files that are given in turn are pooled",
                           .arity = Arity::repeated,
                           .required = true};
inline const Option optional_labels = labels.optional();
inline const Option samples{.name = "samples",
                            .kind = Kind::file,
                            .value_name = "FILE",
                            .help =
                                "In place of a scene and labels: tables with a row for each sample and a column for "
                                "each band, as extract writes them",
                            .arity = Arity::many};
inline const Option group{
    .name = "group",
    .kind = Kind::text,
    .value_name = "NAME",
    .help = "The column of --samples whose rows stay within one fold; by default group, if there is one"};
inline const Option max_samples{.name = "max-samples",
                                .kind = Kind::integer,
                                .value_name = "N|all",
                                .help = "Of more labelled pixels, this many are drawn at random",
                                .fallback = "1000000",
                                .choices = {"all"},
                                .minimum = 1,
                                .maximum = geo::limits::samples};
inline const Option max_per_class{.name = "max-per-class",
                                  .kind = Kind::integer,
                                  .value_name = "N",
                                  .help = "At most this many samples of each class",
                                  .minimum = 1,
                                  .maximum = geo::limits::samples};

inline std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const geo::Method* known : geo::all_methods()) names.push_back(known->about.name);
  names.insert(names.begin() + 1, "nn");
  names.emplace_back(geo::usual_joined_methods);
  return names;
}

inline const Option method{
    .name = "method",
    .kind = Kind::choice,
    .help = "The classifier; knn is the vote of the k nearest samples. Any that give probabilities may be joined by +",
    .fallback = "knn",
    .choices = method_names(),
    .joins = true};

inline Option to_option(const geo::MethodOption& own) {
  Option option{.name = std::string(own.name),
                .letter = own.name.size() == 1 ? own.name[0] : '\0',
                .kind = Kind::choice,
                .help = std::string(own.help),
                .fallback = std::string(own.fallback),
                .choices = {own.choices.begin(), own.choices.end()}};
  if (own.kind == geo::MethodOption::Kind::choice) return option;
  const bool whole = own.kind != geo::MethodOption::Kind::number;
  option.kind = whole ? Kind::integer : Kind::number;
  option.value_name = whole ? "N" : "V";
  if (!own.choices.empty()) option.value_name += '|' + geo::join(option.choices, "|");
  if (own.kind == geo::MethodOption::Kind::integers) option.arity = Arity::list;
  option.minimum = own.minimum;
  option.maximum = own.maximum;
  return option;
}

/// An option for each of the methods' own.
inline std::vector<Option> from_methods(Option (*convert)(const geo::MethodOption&)) {
  std::vector<Option> options;
  for (const geo::MethodOption* own : geo::options_of(geo::all_methods())) options.push_back(convert(*own));
  return options;
}

inline const std::vector<Option> of_methods = from_methods(to_option);
inline const Option balance = to_option(geo::balance_option);
inline const Option denoise = window_option("denoise", "Pass the bands through a median of this size first");
inline const Option context = window_option(
    "context", "Add each band's mean and standard deviation over these windows as features, such as 5,15", Arity::list);
inline const Option search{.name = "search",
                           .kind = Kind::choice,
                           .help = "How neighbours are found; all give the same result",
                           .fallback = "auto",
                           .choices = {"auto", "packets", "screened", "brute", "kdtree"}};
inline const Option folds{.name = "folds",
                          .kind = Kind::integer,
                          .value_name = "N",
                          .help = "Folds of the cross-validation",
                          .fallback = "5",
                          .minimum = 2,
                          .maximum = 100};
inline const Option block{.name = "block",
                          .kind = Kind::integer,
                          .value_name = "PIXELS",
                          .help =
                              "Keep square blocks of this side within one fold; by default each feature, or about "
                              "eight blocks a fold of a label raster",
                          .minimum = 1,
                          .maximum = geo::limits::raster_side};

inline const Option label_dates{
    .name = "label-dates",
    .kind = Kind::text,
    .value_name = "START[,END]|none",
    .help = "The fields that say when a label of a series holds, if their names do not tell"};
inline const Options sampling{&label_dates, &max_samples, &max_per_class};
inline const Options recipe = Options{&method} + addresses(of_methods) + Options{&denoise, &context};

}  // namespace opt

/// `--labels`, with the options of `opt::label_reading` and `opt::sampling`.
jobs::TrainingOptions training_options(const Arguments& args);
/// The same, or else `--samples`, with which the options for a scene are refused.
jobs::TrainingOptions labels_or_samples(const Arguments& args);
/// What the options of `opt::recipe` ask for.
geo::Recipe given_recipe(const Arguments& args);
/// None for "auto".
std::optional<geo::SearchKind> given_search(const Arguments& args);
jobs::ValidationOptions validation_options(const Arguments& args);

}  // namespace landsift
