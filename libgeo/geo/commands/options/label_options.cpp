#include "geo/commands/options/label_options.hpp"

#include "geo/commands/options/map_options.hpp"
#include "geo/commands/options/scene_options.hpp"
#include "geo/core/limits.hpp"
#include "geo/learn/methods.hpp"

namespace geo::commands {

Option& add_labels(Options& options, LabelOptions& labels) {
  return options
      .add("labels", labels.paths,
           "Training labels: a raster, a colour picture, or polygons, lines or points; vector files that are given in "
           "turn are pooled")
      .is(Kind::raster_or_vector)
      .takes(Arity::repeated)
      .essential();
}

Option& add_reference(Options& options, Words& paths) {
  return options.add("reference", paths, "What is truly there: a raster, polygons or points, in any CRS")
      .is(Kind::raster_or_vector)
      .takes(Arity::one)
      .essential();
}

Option& add_area_adjusted(Options& options, bool& is_wanted) {
  return options.add("area-adjusted", is_wanted,
                     "Weigh random points by the map's classes, and estimate areas with 95% intervals; points with "
                     "strata are weighed anyway");
}

void add_samples(Options& options, TrainingOptions& training) {
  options
      .add("samples", training.labels.paths,
           "In place of a scene and labels: tables with a row for each sample and a column for each band, as extract "
           "writes them")
      .is(Kind::file)
      .takes(Arity::many)
      .read_as(InputRole::overlay)
      .also([&](const Words& /*paths*/) { training.are_tables = true; });
}

Option& add_group(Options& options, TrainingOptions& training) {
  return options
      .add("group", training.group,
           "The field whose features or rows are tested together, or season for each season of dated labels; "
           "by default a table's column group")
      .excludes("block", fmt::format("is in place of {}", option("block")))
      .excludes("background", fmt::format("has no field for the {}; give {}", option("background"), option("block")));
}

void add_training(Options& options, SceneSpec& scene, TrainingOptions& training) {
  add_samples(options, training);
  add_group(options, training);
  add_scene_reading(options, scene);
  add_label_reading(options, training.labels);
  add_sampling(options, training);
}

void add_rules_of_samples(Options& options) {
  options.need_one_of({"labels", "samples"},
                      fmt::format("give either a scene and its {}, or {}", option("labels"), option("samples")));
  std::vector<Option*> for_scenes = scene_reading_options(options);
  for (const char* also_for_tables : {"bands", "allow", "fill"}) std::erase(for_scenes, &options[also_for_tables]);
  for (const char* name : {"scene", "denoise", "context", "block", "label-dates", "label-year", "background"})
    for_scenes.push_back(&options[name]);
  for (Option* known : for_scenes) exclude_samples(*known);
}

void exclude_samples(Option& known) {
  known.excludes("samples", fmt::format("has no meaning with {}, whose rows hold their own bands", option("samples")));
}

void exclude_model(Option& known) {
  known.excludes("model", fmt::format("belongs to training, and {} is trained already", option("model")));
}

void add_where(Options& options, LabelOptions& labels) {
  options.add("where", labels.where, "Keep only the features or rows that meet this condition, such as \"year = 2024\"")
      .value("SQL");
}

void add_xy(Options& options, LabelOptions& labels) {
  options.add("xy", Kind::text, "The columns of a table that hold its coordinates, if their names do not tell")
      .value("X,Y")
      .also([&](const Words& words) { labels.xy = split(words[0], ","); });
}

void add_label_crs(Options& options, LabelOptions& labels) {
  options.add("label-crs", labels.crs, "The CRS of points or polygons whose file has none, such as EPSG:4326")
      .is(Kind::crs);
}

void add_label_dates(Options& options, LabelOptions& labels) {
  options
      .add("label-dates", Kind::text, "The fields that say when a label of a series holds, if their names do not tell")
      .value("START[,END]|none")
      .also([&](const Words& words) { labels.date_fields = split(words[0], ","); });
  options
      .add("label-year", Kind::choice,
           "Whether a label's year is that of its season's start or of its end, as with a year of harvest")
      .among({"start", "end"})
      .also([&](const Words& words) {
        labels.year_of_season = words[0] == "start" ? YearOfSeason::start : YearOfSeason::end;
      });
}

void add_label_reading(Options& options, LabelOptions& labels) {
  options.begin_group("Labels");
  options.add("field", labels.field, "The field that holds the classes, if there are several fields")
      .is(Kind::field)
      .essential();
  add_layer(options, labels.layer);
  add_where(options, labels);
  add_xy(options, labels);
  options
      .add("label-nodata", labels.nodata,
           "The value that means unlabelled; by default a raster's nodata value, or else a fill such as 255, or else 0")
      .value("V|none")
      .or_word("none")
      .also([&](const Words& words) { labels.no_nodata = words[0] == "none"; });
  options
      .add("background", labels.background,
           "Make a class of this name of all that is unlabelled within the labels' extent, as for footprints alone")
      .value("NAME");
  add_label_crs(options, labels);
  options
      .add("reclass", labels.reclass,
           "Merge, rename or drop the classes of labels and references as they are read, by a table as for reclass")
      .is(Kind::file);
  add_legend(options, labels.legend);
}

void add_sampling(Options& options, TrainingOptions& training) {
  options.begin_group("Sampling");
  add_label_dates(options, training.labels);
  options.add("max-samples", training.max_samples, "Of more labelled pixels, this many are drawn at random")
      .value("N|all")
      .or_word("all")
      .range(1, limits::samples)
      .by_default("1000000");
  options.add("max-per-class", training.max_per_class, "At most this many samples of each class")
      .range(1, limits::samples);
}

Option& add_method_option(Options& options, const MethodOption& known, OptionValues& values) {
  using enum MethodOption::Kind;
  const std::string name(known.name);
  Option& added = options.add(name,
                              known.kind == choice   ? Kind::choice
                              : known.kind == number ? Kind::number
                                                     : Kind::integer,
                              std::string(known.help));
  added.by_default(std::string(known.fallback)).takes(known.kind == integers ? Arity::list : Arity::one);
  added.with_varying_default(known.fallback_varies);
  for (const Method* method : all_methods()) {
    if (method->find_option(name)) added.methods.push_back(method->about.name);
  }
  added.choices = {known.choices.begin(), known.choices.end()};
  if (known.kind != choice) added.range(known.minimum, known.maximum);
  if (known.kind != choice && !known.choices.empty()) added.value_name += '|' + join(added.choices, "|");
  return added.also([&added, &values](const Words& words) {
    if (added.is_given) values[added.name] = join(words, ",");
  });
}

Words method_names() {
  Words names;
  for (const Method* known : all_methods()) names.push_back(known->about.name);
  names.insert(names.begin() + 1, "nn");
  names.emplace_back(usual_joined_methods);
  return names;
}

Words method_names_with_auto() {
  Words names = method_names();
  names.emplace_back(auto_word);
  return names;
}

void add_filters(Options& options, Spatial& spatial) {
  as_filter_window(options.add("denoise", spatial.denoise, "Pass the bands through a median of this size first"));
  as_filter_window(
      options.add("context", spatial.context,
                  "Add each band's mean and standard deviation over these windows as features, such as 5,15"))
      .suggests({"3", "5", "7", "15", "31"})
      .essential();
}

void add_recipe(Options& options, Recipe& recipe, const Words& methods) {
  options.begin_group("Method");
  options
      .add("method", recipe.method,
           fmt::format("The classifier; knn is the vote of the k nearest samples{}. Any that give probabilities may be "
                       "joined by +",
                       methods.back() == auto_word ? ", and auto chooses for you" : ""))
      .among(methods)
      .by_default("knn")
      .essential()
      .joins = true;
  for (const MethodOption* known : options_of(all_methods())) add_method_option(options, *known, recipe.options);
  add_filters(options, recipe.spatial);
}

Recipe settled(Recipe recipe) {
  recipe.spatial = make_spatial(recipe.spatial.denoise, recipe.spatial.context);
  recipe = with_nn_as_knn(recipe);
  method_of(recipe).complete(recipe);
  return recipe;
}

void add_search(Options& options, std::optional<SearchKind>& search) {
  options.add("search", Kind::choice, "How neighbours are found; all give the same result")
      .among({"auto", "packets", "screened", "brute", "kdtree"})
      .by_default("auto")
      .also([&](const Words& words) { search = enum_from<SearchKind>(words[0]); });
}

Option& add_folds(Options& options, std::optional<int>& folds) {
  return options.add("folds", folds, "Folds of the cross-validation").range(2, 100).by_default("5");
}

Option& add_block(Options& options, std::optional<int>& side) {
  return options
      .add("block", side,
           "Keep square blocks of this side within one fold; by default each feature, or about eight blocks a fold of "
           "a label raster")
      .value("PIXELS")
      .range(1, limits::raster_side);
}

}  // namespace geo::commands
