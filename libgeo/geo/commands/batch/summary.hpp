#pragma once

// The two files that sum up a batch.

#include "geo/commands/batch/batch.hpp"

namespace geo::commands {

Json record_json(const MapRecord& record);
Json scenes_json(const std::vector<SceneOutcome>& scenes);
/// The column of zones is empty in the rows of a whole scene.
std::string scenes_csv(const std::vector<SceneOutcome>& scenes, bool with_zones);

/// A `UsageError` if the .csv or the .json of that name exists, and no batch wrote it.
void refuse_foreign_summary(const std::string& stem);

}  // namespace geo::commands
