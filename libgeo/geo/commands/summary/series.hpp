#pragma once

#include "geo/commands/summary/summary.hpp"
#include "geo/jobs/scenes/kept_options.hpp"
#include "geo/jobs/scenes/series.hpp"

namespace geo::commands {

/// Adds `periods`, each with its acquisitions and the share of it that was filled. With `in_detail` the text lists the
/// acquisitions too.
void summarise_series(Summary& summary, const SeriesSummary& series, bool in_detail);

/// The options that a model keeps for making its bands, as `kept_options`.
void summarise_preparation(Summary& summary, const Kept& kept);

}  // namespace geo::commands
