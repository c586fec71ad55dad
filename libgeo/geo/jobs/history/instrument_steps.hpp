#pragma once

// Where one instrument follows another, the values may step. That error lasts, so a history would take it for change.

#include "geo/jobs/history/years.hpp"

namespace geo::jobs {

/// Takes the scenes from the years of each instrument whose values step away from those of the instrument that had
/// `training_year`. If that year is not among `years`, such a step is an `InputError`.
void leave_out_unlike_instruments(std::vector<SeasonScene>& years, const Model& model, std::optional<int> training_year,
                                  Warnings& warnings);

}  // namespace geo::jobs
