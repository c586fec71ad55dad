#pragma once

#include "geo/engine/mapper.hpp"
#include "geo/jobs/history/years.hpp"
#include "geo/maps/history/likeliest_classes.hpp"

namespace geo::jobs {

/// What the files of a history take.
struct HistoryWriting {
  std::size_t held_bytes = 0;
  std::function<void(Tile&)> write;  ///< is handed tiles with the bands of the rules
};

/// One pass over all the years at once. Each window goes through them in turn, so no probabilities are stored, and the
/// memory does not depend on the size of the scene. Returns the name of the device.
std::string map_history(Job& job, const Model& model, const std::vector<SeasonScene>& years, const HistoryRules& rules,
                        std::optional<SearchKind> search, const HistoryWriting& writing);

}  // namespace geo::jobs
