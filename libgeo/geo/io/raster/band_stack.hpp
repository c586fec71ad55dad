#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geo/io/raster/mask.hpp"

namespace geo::io {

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

  void name_bands_by_files();
  /// Of the rasters in its folders that are left out, and of tiles or dates among the files of `chosen`.
  void report(const std::vector<int>& chosen, Warnings& warnings) const;
  std::optional<int> mask_band(const MaskSpec& mask) const;

  std::string name_;
  std::vector<std::unique_ptr<RasterFile>> files_;
  std::vector<std::string> left_out_;
  std::vector<Band> bands_;
  std::vector<std::pair<int, int>> origins_;  // each band's file, and its place there
};

}  // namespace geo::io
