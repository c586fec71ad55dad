#pragma once

#include "geo/jobs/training/training.hpp"

namespace geo::jobs {

/// A recipe with the samples that it learns from.
struct Lesson {
  Recipe recipe;
  Dataset samples;
};

/// The recipe is the one that was `asked` for or, for `auto` on a scene, the one that suits the data.
Lesson read_lesson(Job& job, const TrainingData& data, const Recipe& asked);

}  // namespace geo::jobs
