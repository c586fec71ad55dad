#pragma once

#include <string>
#include <vector>

namespace geo::io {

/// The rasters of a folder or an archive, by their extensions.
std::vector<std::string> rasters_in(const std::string& container);

struct BandFiles {
  std::vector<std::string> bands;
  std::vector<std::string> others;  ///< the rasters that are left out
};

/// The spectral band files of the one scene in a folder or an archive, in the sensor's order: without quality, cloud
/// and panchromatic files, nor any of `not_bands`. Of a band at several resolutions it takes the finest.
BandFiles band_files_in(const std::string& folder, const std::vector<std::string>& not_bands);

}  // namespace geo::io
