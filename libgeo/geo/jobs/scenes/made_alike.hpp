#pragma once

// The steps that a composite records, and whether a scene's bands are made as a model's were.

#include "geo/io/raster/band_stack.hpp"
#include "geo/jobs/job.hpp"

namespace geo::jobs {

/// The item of a composite's metadata that holds its steps.
inline constexpr const char* steps_key = "LANDSIFT_STEPS";

/// None unless `files` are one that `composite` wrote.
std::optional<StepRecord> steps_that_made(const io::BandStack& files);

/// Whether each period of such a step had any. Empty if the step is null, or does not say.
std::vector<bool> periods_with_acquisitions(const StepRecord* composite);

/// An `InputError` if an index of one name has two formulas, if the periods are of another length, or if too many of
/// them have no acquisition. The names are for messages.
void check_made_alike(const Job& job, const StepRecord& trained, const std::string& model, const StepRecord& given,
                      const std::string& scene);

}  // namespace geo::jobs
