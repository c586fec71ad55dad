#pragma once

#include "geo/jobs/steps/inputs.hpp"
#include "print/summary.hpp"

namespace landsift {

/// "× 0.0001 -0.1", or "as stored".
std::string units_text(const geo::Band& band);

/// Its name, common name, units and file.
Json band_json(const jobs::SceneSummary& scene, std::size_t band);

/// The product, the date, the units and the share of cloud; no line if it is a plain raster.
void summarise_product(Summary& summary, const jobs::SceneSummary& scene);

/// Its size and bands, and then its product.
void summarise_scene(Summary& summary, const jobs::SceneSummary& scene);

}  // namespace landsift
