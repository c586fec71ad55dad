#include "geo/jobs/training/chosen_recipe.hpp"

#include "geo/io/crs.hpp"
#include "geo/learn/automatic/choice.hpp"
#include "geo/learn/methods.hpp"

namespace geo::jobs {
namespace {

automatic::Scene facts_of(const TrainingData& data) {
  const Grid& grid = data.origin().scene.grid;
  automatic::Scene scene{.pixels = grid.window().pixels(), .is_of_one_season = data.is_of_one_season()};
  if (const std::optional<io::Bearings> bearings = io::bearings_of(grid)) scene.pixel_metres = bearings->pixel_metres.x;
  return scene;
}

/// Turns a lesson of `auto` into one of a method.
void choose_for_scene(Job& job, const TrainingData& data, Lesson& lesson) {
  Spatial in_hand = lesson.recipe.spatial;
  const auto read = [&](const Recipe& recipe) -> const Dataset& {
    if (std::exchange(in_hand, recipe.spatial) == recipe.spatial) return lesson.samples;
    MemoryForecast memory(job.budget());
    data.forecast(memory, recipe);
    memory.check();
    Warnings repeated;
    lesson.samples = {};
    return lesson.samples = data.read(recipe.spatial, repeated);
  };

  const automatic::Scene scene = facts_of(data);
  const Task task = job.engine().begin_task("choosing a method");
  if (const std::optional<Recipe> unet = automatic::worthwhile_unet(lesson.recipe, lesson.samples, scene, task)) {
    lesson.recipe = *unet;
    return;
  }
  const std::vector<Recipe> likely = automatic::likely_recipes(lesson.recipe, lesson.samples, &scene);
  lesson.recipe = automatic::best_of(likely, lesson.samples, read, task);
  read(lesson.recipe);
}

}  // namespace

Lesson read_lesson(Job& job, const TrainingData& data, const Recipe& asked) {
  Lesson lesson{asked, data.read(asked.spatial, job.warnings())};
  lesson.recipe.seed = job.seed();
  if (asked.method == auto_word && data.labels()) choose_for_scene(job, data, lesson);
  data.add_surroundings(lesson.samples, lesson.recipe);
  return lesson;
}

}  // namespace geo::jobs
