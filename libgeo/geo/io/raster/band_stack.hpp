#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geo/io/products/delivery.hpp"
#include "geo/io/raster/mask.hpp"

namespace geo::io {

class RasterFile;

/// The rasters of a scene and all their bands, before any are chosen. The assets of a STAC Item are opened only when
/// they are chosen; until then their bands have no type.
class BandStack {
 public:
  /// `inputs` are as `find_deliveries` takes them.
  explicit BandStack(const std::vector<std::string>& inputs, const std::vector<std::string>& not_bands = {});
  BandStack(std::string name, std::vector<Delivery> deliveries);
  BandStack(BandStack&&) noexcept;
  ~BandStack();

  const std::string& name() const { return name_; }
  const std::vector<Band>& bands() const { return bands_; }
  std::vector<std::string> band_names() const { return names_of(bands_); }
  const RasterInfo& first_raster();
  /// Its rasters, quality layers and metadata, as GDAL opens them.
  std::vector<std::string> paths() const;
  /// An item of its metadata, if it is one file that is open; else empty.
  std::string metadata(const std::string& name) const;
  /// The names of its products; empty if none is known.
  std::string product() const;
  /// None if it is unknown, or if its files have several.
  std::optional<Date> date() const;

  /// The positions of the bands that `choice` lists by number, name, common name or range. If it is empty, of all but
  /// alpha bands and those `on_request`. A band that serves as the mask is never among them.
  std::vector<int> choose(const std::vector<std::string>& choice, const MaskSpec& mask = {}) const;
  std::vector<int> on_request() const;
  /// The bands that metadata lists, and that are not there; and the names of their files.
  std::pair<std::vector<Band>, std::vector<std::string>> missing() const;
  /// For a run that wants all the usual bands: an `InputError` if one seems to be lost, or else a warning.
  void check_complete(Warnings& warnings) const;
  /// Those of `positions` that are worth training on: not listed as bad, and not nodata throughout. The others are
  /// named in a warning or, if the user chose them, an empty one in an error.
  std::vector<int> usable(std::vector<int> positions, bool chosen_by_user, std::optional<double> nodata,
                          Warnings& warnings);

  /// As `RasterFile::take_alpha_as_data`, in the files that are open.
  void take_alpha_as_data();

  void open(const std::vector<int>& positions);
  /// Gives back its files' descriptors. The bands stay open, in that all is known of them.
  void close_files() const;

  // These are for bands that are open.
  /// The raster with the smallest pixels; of those that are much alike, the first.
  const RasterInfo& finest(const std::vector<int>& positions) const;
  void check_sizes(const std::vector<int>& positions) const;
  void set_units(int position, Units units, UnitsFrom source);
  /// With what the user gives, if anything.
  void override_units(const std::vector<int>& positions, std::optional<double> scale, std::optional<double> offset);
  /// Takes the values as the file holds them: without units, and not decoded.
  void keep_stored(int position);
  /// As its file spells it; may be empty.
  std::string unit_of(int position) const;
  /// The median of some of its positive values, if it has any.
  std::optional<double> typical_value(int position) const;

 private:
  friend class Image;
  friend class Scene;

  struct File {
    std::string path;
    int delivery = 0;
    std::unique_ptr<RasterFile> raster;
  };

  struct Origin {
    int file = 0;
    int band = 0;  ///< in that file
    BandFacts facts;
    bool is_embedding = false;  ///< its bytes are to be decoded
  };

  void add_file(int delivery, const BandFile& source, std::unique_ptr<RasterFile> opened);
  void name_bands_by_files();
  void identify_stacks();
  void describe(int position);
  const RasterFile& file_of(int position) const { return *files_[origins_[position].file].raster; }
  const Delivery& delivery_of(int position) const { return deliveries_[files_[origins_[position].file].delivery]; }
  std::optional<int> find(const std::string& word) const;
  std::vector<int> find_all(const std::string& word) const;
  /// An `InputError` if files of `chosen` are tiles of one sensor, which would be mapped only where they overlap.
  void check_stacking(const std::vector<int>& chosen, Warnings& warnings) const;
  /// Of the rasters that are left out, and of units that are in doubt.
  void report(const std::vector<int>& chosen, Warnings& warnings) const;
  std::optional<int> mask_band(const MaskSpec& mask) const;
  /// The delivery whose quality layer is the mask's band, as in --mask-band SCL.
  std::optional<int> mask_layer(const MaskSpec& mask) const;

  std::string name_;
  std::vector<Delivery> deliveries_;
  std::vector<File> files_;
  std::vector<Band> bands_;
  std::vector<Origin> origins_;  // of each band
};

}  // namespace geo::io
