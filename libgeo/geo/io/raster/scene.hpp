#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/io/raster/mask.hpp"

namespace geo::io {

class AlignedRaster;
class RasterFile;

/// The rasters of a scene and all their bands, before any are chosen.
class BandStack {
 public:
  /// A folder among `inputs` stands for its band files, which are never one of `not_bands`.
  explicit BandStack(const std::vector<std::string>& inputs, const std::vector<std::string>& not_bands = {});
  BandStack(BandStack&&) noexcept;
  ~BandStack();

  const std::string& name() const { return name_; }
  const std::vector<Band>& bands() const { return bands_; }
  std::vector<std::string> band_names() const { return names_of(bands_); }
  const RasterInfo& first_raster() const;
  /// Its rasters, as GDAL opens them.
  std::vector<std::string> paths() const;

  /// The positions of the bands that `choice` lists by number or name; if it is empty, of all but alpha bands.
  /// A band that serves as the mask is never among them.
  std::vector<int> choose(const std::vector<std::string>& choice, const MaskSpec& mask = {}) const;
  /// Those of `positions` that are worth training on: not listed as bad, and not nodata throughout. The others are
  /// named in a warning or, if the user chose them, an empty one in an error.
  std::vector<int> usable(std::vector<int> positions, bool chosen_by_user, std::optional<double> nodata,
                          Warnings& warnings) const;

 private:
  friend class Image;
  friend class Scene;

  std::optional<int> mask_band(const MaskSpec& mask) const;

  std::string name_;
  std::vector<std::unique_ptr<RasterFile>> files_;
  std::vector<Band> bands_;
  std::vector<std::pair<int, int>> origins_;  // each band's file, and its place there
};

/// Warns of an alpha band, not among `chosen`, that has more levels than true alpha: four-band imagery is often saved
/// with its near infrared marked so.
void check_alpha(const RasterFile& file, const std::vector<int>& chosen, Warnings& warnings);

struct SceneOptions {
  std::optional<double> nodata;  ///< besides the files' own
  MaskSpec mask;
};

/// The chosen bands of a stack, on the finest of their grids.
class Scene final : public RasterSource {
 public:
  Scene(BandStack stack, const std::vector<int>& chosen, const SceneOptions& options, Warnings& warnings);
  ~Scene() override;

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;
  Tile read_where(const Tile& wanted) const override;
  void report(Warnings& warnings) const override;

  /// Null if it has none.
  const Mask* mask() const { return mask_.get(); }
  /// The raster that each band comes from.
  const std::vector<std::string>& band_sources() const { return band_sources_; }

  /// The rasters that it reads, as GDAL opens them.
  std::vector<std::string> paths() const;

 private:
  Tile fill(Tile tile) const;

  RasterInfo info_;
  std::vector<std::unique_ptr<AlignedRaster>> parts_;
  std::vector<PixelType> read_types_;  // the parts' bands, one after the other
  std::vector<int> read_order_;        // where each chosen band is among those
  std::vector<std::string> band_sources_;
  std::unique_ptr<Mask> mask_;
  mutable std::atomic<double> fill_of_all_bands_ = 0;
};

}  // namespace geo::io
