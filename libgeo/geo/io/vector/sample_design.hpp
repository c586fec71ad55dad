#pragma once

// The fields that say how a reference's points were drawn.

#include "geo/core/labels.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {

namespace design_field {
inline constexpr const char* map_class = "map_class";
inline constexpr const char* stratum = "stratum";
inline constexpr const char* stratum_pixels = "stratum_pixels";
inline constexpr const char* stratum_hectares = "stratum_ha";
inline constexpr const char* sampling = "sampling";
}  // namespace design_field

/// What `sampling` holds for points that were chosen for their low confidence.
inline constexpr const char* uncertain_sampling = "uncertain";

struct SampleDesign {
  std::vector<Stratum> strata;           ///< with no points counted yet
  std::vector<std::size_t> of_features;  ///< each one's stratum
};

/// Empty unless the table gives strata. Points that were chosen for their low confidence are an `InputError`.
SampleDesign read_design(const FeatureTable& table);

}  // namespace geo::io
