#pragma once

// How a scene's bands were made, beyond what their names say, and whether a model's were made alike.

#include "geo/io/raster/band_stack.hpp"
#include "geo/jobs/job.hpp"
#include "geo/learn/model.hpp"

namespace geo::jobs {

/// The item of a composite's metadata that lists how many acquisitions each period had.
inline constexpr const char* acquisitions_key = "LANDSIFT_ACQUISITIONS";

/// What the metadata says, if `files` are one that `composite` wrote.
Provenance provenance_of(const io::BandStack& files);

/// An `InputError` if an index of one name has two formulas, if the periods are of another length, or if too many of
/// them have no acquisition. The names are for messages.
void check_provenance(const Job& job, const Provenance& trained, const std::string& model, const Provenance& given,
                      const std::string& scene);

}  // namespace geo::jobs
