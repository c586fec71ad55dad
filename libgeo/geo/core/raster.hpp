#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "geo/core/grid.hpp"
#include "geo/core/step_record.hpp"
#include "geo/core/tile.hpp"

namespace geo {

class Findings;
class Warnings;

/// Where a fact about an input comes from.
enum class Source : std::uint8_t {
  unknown,
  user,
  file,        ///< the raster's own header
  metadata,    ///< its product's, or a STAC Item
  name,        ///< of the file, the folder or the band
  table,       ///< of products
  wavelength,  ///< in the header or the metadata
  values,      ///< a sample of them
  model        ///< it is taken to be as the training scene was
};

struct Band {
  std::string name;  ///< may be empty
  PixelType type = PixelType::uint8;
  std::optional<double> nodata;
  double scale = 1;  ///< physical value = stored value × scale + offset
  double offset = 0;
  Source units_from = Source::unknown;
  bool has_unknown_offset = false;  ///< its product may have one, and nothing tells
  std::string common_name;          ///< STAC's name for what it measures, such as "nir"; may be empty
  Source meaning_from = Source::unknown;
  double wavelength = 0;  ///< in micrometres, if its file says
  std::string period;     ///< such as "2018-03", if it is one of a course through time
  std::string course;     ///< then what it has in common with the others of that, such as "red median"

  /// Whether its units come from its product or from the user, rather than from its file alone.
  bool is_calibrated() const {
    return units_from != Source::unknown && units_from != Source::file && units_from != Source::model;
  }
  bool has_units() const { return is_calibrated() || scale != 1 || offset != 0; }
};

inline std::vector<PixelType> types_of(const std::vector<Band>& bands) {
  std::vector<PixelType> types;
  types.reserve(bands.size());
  for (const Band& band : bands) types.push_back(band.type);
  return types;
}

inline std::vector<std::string> names_of(const std::vector<Band>& bands) {
  std::vector<std::string> names;
  names.reserve(bands.size());
  for (const Band& band : bands) names.push_back(band.name);
  return names;
}

/// Bytes in one pixel of a tile of these bands, its validity included.
inline std::size_t pixel_bytes(const std::vector<Band>& bands) {
  std::size_t bytes = 1;
  for (const Band& band : bands) bytes += size_of(band.type);
  return bytes;
}

struct RasterInfo {
  std::string name;  ///< how messages refer to it
  Grid grid;
  std::vector<Band> bands;
  Size block;                       ///< windows cut on this lattice decode nothing twice
  std::size_t decoder_bytes = 0;    ///< what its readers hold, whatever the window
  std::size_t mask_bytes = 0;       ///< what its masks take for each pixel of a window
  bool reads_overlap = false;       ///< one window has too few blocks for all threads, so several are best read at once
  std::size_t reading_bytes = 0;    ///< what it takes for each pixel of a window only while it reads that window
  bool wants_whole_blocks = false;  ///< it has too many bands for the cache, so a smaller window decodes blocks again
  std::size_t cached_bytes = 0;     ///< what its blocks take in the cache for each pixel; 0 if just its bands
  std::size_t device_bytes = 0;     ///< of a pixel's bands, those that stay on the GPU
  std::size_t most_pixels = std::numeric_limits<int>::max();  ///< of a window; more would not fit the GPU

  /// What a tile takes of the host's memory for each pixel.
  std::size_t tile_bytes() const { return pixel_bytes(bands) - device_bytes + mask_bytes; }
};

/// A size of about `pixels` whose windows keep to the blocks of `raster`: strips of its whole width if they can.
inline Size window_size(const RasterInfo& raster, std::size_t pixels) {
  const Size block{std::min(raster.block.width, raster.grid.width), std::min(raster.block.height, raster.grid.height)};
  const std::size_t across = divide_up(raster.grid.width, block.width);
  const std::size_t blocks = std::max<std::size_t>(1, pixels / block.width / block.height);
  if (blocks < across) return {static_cast<int>(blocks) * block.width, block.height};
  return {raster.grid.width,
          static_cast<int>(std::min<std::size_t>(blocks / across * block.height, raster.grid.height))};
}

class RasterSource {
 public:
  virtual ~RasterSource() = default;

  virtual const RasterInfo& info() const = 0;

  /// `window` lies within the grid. Any thread may call this, and it may use all of them.
  virtual Tile read(const Window& window) const = 0;

  /// Like `read`, but it may skip, and return as invalid, the pixels of `wanted` that are not valid there.
  virtual Tile read_where(const Tile& wanted) const { return read(wanted.window); }

  /// Warns of what reading has shown so far, such as a fill value that the file does not declare.
  virtual void report(Warnings& /*warnings*/) const {}

  /// Saves or restores all that reading has shown, its inputs' too. No thread reads meanwhile.
  virtual void exchange(Findings& /*findings*/) const {}

  /// How its values are made.
  virtual StepRecord describe() const { return {}; }

  /// The memory that reading `window` takes, the tile included.
  virtual std::size_t bytes_to_read(const Window& window) const {
    const RasterInfo& raster = info();
    return window.pixels() * (raster.tile_bytes() + raster.reading_bytes) + raster.decoder_bytes;
  }
};

}  // namespace geo
