#pragma once

// What `info` says of where each fact about a scene comes from.

#include "geo/commands/summary/summary.hpp"
#include "geo/jobs/scenes/open_scene.hpp"

namespace geo::commands {

/// Such as "metadata"; empty for a fact that is not known.
std::string source_name(Source source);

/// Adds where a band's meaning and units come from.
void add_sources(Json& json, const Band& band);
std::string sources_text(const Band& band);

void summarise_sources(Summary& summary, const SceneSummary& scene);

/// A few lines for each kind of acquisition.
void summarise_kinds(Summary& summary, const SeriesSummary& series);

}  // namespace geo::commands
