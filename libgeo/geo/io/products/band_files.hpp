#pragma once

#include <optional>
#include <string>
#include <vector>

namespace geo::io {

/// Whether it has the extension of a raster.
bool is_raster_name(const std::string& path);

/// The rasters of a folder or an archive.
std::vector<std::string> rasters_in(const std::string& container);

/// Whether a word of the name marks a layer that products have beside their bands, such as a mask or a preview.
bool is_other_layer(const std::string& name);

/// What the paths of one scene's band files have in common; none if this one is not named as a band.
std::optional<std::string> band_family(const std::string& path);

struct BandFiles {
  std::vector<std::string> bands;
  std::vector<std::string> others;  ///< the rasters that are left out
};

/// The spectral band files of the one scene among the rasters of `container`, in the sensor's order: without quality,
/// cloud and panchromatic files. Of a band at several resolutions it takes the finest.
BandFiles band_files_among(std::vector<std::string> paths, const std::string& container);

}  // namespace geo::io
