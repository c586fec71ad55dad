#include "geo/resident/message.hpp"

namespace geo::resident {

RequestOptions::RequestOptions(const Json& given) : Command({.name = "classify"}) {
  using namespace commands;
  add_scene(options, scene);
  add_scene_reading(options, scene);
  add_labels(options, training.labels);
  add_label_reading(options, training.labels);
  add_sampling(options, training);
  add_recipe(options, recipe, method_names());
  add_common_options(options);
  for (const auto& [name, words] : given.items()) options[name].set(words.get<Words>());
  settle();
}

void RequestOptions::check() { recipe = commands::settled(recipe); }

Window window_from(const Json& numbers) { return {numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3)}; }

Json window_json(const Window& window) { return {window.col, window.row, window.width, window.height}; }

}  // namespace geo::resident
