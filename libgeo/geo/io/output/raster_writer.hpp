#pragma once

#include <map>
#include <memory>

#include "geo/core/legend.hpp"
#include "geo/core/raster.hpp"

namespace geo::io {

struct RasterFormat {
  bool cloud_optimised = false;
  std::vector<std::string> creation_options;  ///< NAME=VALUE, over the defaults

  /// A `UsageError` for an option that GDAL does not know, or that would change the pixels of a class map, and for
  /// any if `path` names another format than GeoTIFF.
  void check(bool for_classes, const std::string& path = {}) const;

  /// What GDAL holds to write pixels of this size, if the format keeps their bands together.
  std::size_t scratch_bytes(std::size_t pixel_bytes) const;
};

using Metadata = std::map<std::string, std::string>;

/// The item that holds the warnings of the run that wrote a raster, one to a line.
inline constexpr const char* warnings_key = "LANDSIFT_WARNINGS";

std::string to_lines(const std::vector<std::string>& warnings);

struct RasterLayout {
  Grid grid;
  Window region;            ///< the part of the grid that the file holds
  std::vector<Band> bands;  ///< of one type and nodata value
  Metadata metadata;
  Legend legend;        ///< empty unless it is a class map
  bool masked = false;  ///< a mask band marks the pixels at which any band is invalid
  bool colour = false;  ///< the first bands are red, green and blue
};

/// Writes tiles, in any order and of any size, to a GeoTIFF. Blocks are compressed on all threads as they fill.
class RasterWriter {
 public:
  RasterWriter(const std::string& path, RasterLayout layout, const RasterFormat& format);
  RasterWriter(RasterWriter&&) noexcept;
  ~RasterWriter();

  /// Takes the tile's bands from `first_band` on, in the file's type. Invalid pixels become nodata.
  void write(const Tile& tile, std::size_t first_band = 0);

  /// The file is whole only if this returns. It keeps `warnings` in its metadata.
  void finish(const std::vector<std::string>& warnings = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace geo::io
