#include "options/training.hpp"

#include "geo/core/text.hpp"

namespace landsift {

jobs::TrainingOptions training_options(const Arguments& args) {
  jobs::LabelOptions labels = label_options(args, args.texts(opt::labels));
  labels.date_fields = geo::split(args.text(opt::label_dates), ",");
  return {labels, args.number<std::size_t>(opt::max_samples), args.number<std::size_t>(opt::max_per_class)};
}

jobs::TrainingOptions labels_or_samples(const Arguments& args) {
  if (args.given(opt::labels) == args.given(opt::samples))
    throw geo::UsageError("give either a scene and its --labels, or --samples");
  jobs::TrainingOptions options = training_options(args);
  if (args.given(opt::labels)) {
    args.refuse({&opt::group}, "is for --samples; the groups of --labels are its features, or blocks");
    return options;
  }
  Options for_scenes =
      opt::scene_reading + Options{&opt::scene, &opt::denoise, &opt::context, &opt::block, &opt::label_dates};
  std::erase(for_scenes, &opt::bands);
  std::erase(for_scenes, &opt::allow);
  args.refuse(for_scenes, "has no meaning with --samples, whose rows hold their own bands");
  options.labels.paths = args.texts(opt::samples);
  options.are_tables = true;
  options.group = args.text(opt::group);
  return options;
}

geo::Recipe given_recipe(const Arguments& args) {
  geo::Recipe recipe{args.text(opt::method),
                     {},
                     geo::make_spatial(args.number<int>(opt::denoise).value_or(0), args.integers(opt::context))};
  for (const Option& option : opt::of_methods) {
    if (args.given(option)) recipe.options[option.name] = geo::join(args.texts(option), ",");
  }
  return geo::with_nn_as_knn(recipe);
}

std::optional<geo::SearchKind> given_search(const Arguments& args) {
  return geo::enum_from<geo::SearchKind>(args.text(opt::search));
}

jobs::ValidationOptions validation_options(const Arguments& args) {
  return {args.number<int>(opt::folds).value(), args.number<int>(opt::block)};
}

}  // namespace landsift
