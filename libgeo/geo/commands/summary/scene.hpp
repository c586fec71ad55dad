#pragma once

#include "geo/commands/summary/summary.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/jobs/scenes/kept_options.hpp"
#include "geo/jobs/scenes/open_scene.hpp"
#include "geo/jobs/scenes/series.hpp"

namespace geo::commands {

/// "× 0.0001 -0.1", or "as stored".
std::string units_text(const Band& band);

/// A colon and as many of the bands' names as fit a short line, or of their files'; or nothing.
std::string band_list(const SceneSummary& scene);

/// Its name, common name, units and file.
Json band_json(const SceneSummary& scene, std::size_t band);

/// The product, the date, the units and the share of cloud; no line if it is a plain raster.
void summarise_product(Summary& summary, const SceneSummary& scene);

/// Its size and bands, and then its product and its periods.
void summarise_scene(Summary& summary, const SceneSummary& scene);

/// Such as "metadata"; empty for a fact that is not known.
std::string source_name(Source source);

/// Adds where a band's meaning and units come from.
void add_sources(Json& json, const Band& band);
std::string sources_text(const Band& band);

void summarise_sources(Summary& summary, const SceneSummary& scene);

/// A few lines for each kind of acquisition.
void summarise_kinds(Summary& summary, const SeriesSummary& series);

/// Adds `periods`, each with its acquisitions and the share of it that was filled. With `in_detail` the text lists the
/// acquisitions too.
void summarise_series(Summary& summary, const SeriesSummary& series, bool in_detail);

/// The options that a model keeps for making its bands, as `kept_options`.
void summarise_preparation(Summary& summary, const Kept& kept);

}  // namespace geo::commands
