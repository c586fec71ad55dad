#pragma once

#include "geo/jobs/scenes/kept_options.hpp"
#include "geo/jobs/scenes/series.hpp"
#include "print/summary.hpp"

namespace landsift {

/// Adds `periods`, each with its acquisitions and the share of it that was filled. With `in_detail` the text lists the
/// acquisitions too.
void summarise_series(Summary& summary, const jobs::SeriesSummary& series, bool in_detail);

/// The options that a model keeps for making its bands, as `kept_options`.
void summarise_preparation(Summary& summary, const jobs::Kept& kept);

}  // namespace landsift
