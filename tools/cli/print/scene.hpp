#pragma once

#include "geo/jobs/label_options.hpp"
#include "print/summary.hpp"

namespace landsift {

/// "× 0.0001 -0.1", or "as stored".
std::string units_text(const geo::Band& band);

/// A colon and as many of the bands' names as fit a short line, or of their files'; or nothing.
std::string band_list(const jobs::SceneSummary& scene);

/// Its name, common name, units and file.
Json band_json(const jobs::SceneSummary& scene, std::size_t band);

/// The product, the date, the units and the share of cloud; no line if it is a plain raster.
void summarise_product(Summary& summary, const jobs::SceneSummary& scene);

/// Its size and bands, and then its product and its periods.
void summarise_scene(Summary& summary, const jobs::SceneSummary& scene);

}  // namespace landsift
