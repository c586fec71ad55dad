#pragma once

#include "geo/jobs/maps/zone_areas.hpp"
#include "options/common.hpp"

namespace landsift {

namespace opt {

inline const Option zones{.name = "zones",
                          .kind = Kind::raster_or_vector,
                          .value_name = "FILE",
                          .help = "Polygons, in any CRS, in each of which to measure the classes; they may overlap"};
inline const Option zone_field{.name = "zone-field",
                               .kind = Kind::field,
                               .value_name = "NAME",
                               .help = "The field that names the zones; polygons of one name are one zone"};
inline const Options zone_reading{&zones, &zone_field, &layer};

}  // namespace opt

inline jobs::ZoneSpec zone_spec(const Arguments& args) {
  if (!args.given(opt::zones)) args.refuse(opt::zone_reading, "needs --zones");
  return {args.text(opt::zones), args.text(opt::zone_field), args.text(opt::layer)};
}

}  // namespace landsift
