#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/features/composite/piece.hpp"
#include "geo/io/raster/band_stack.hpp"
#include "geo/io/raster/mask.hpp"

namespace geo::io {

class AlignedRaster;

struct SceneOptions {
  std::optional<double> nodata;  ///< besides the files' own
  MaskSpec mask;
  bool keep_clouds = false;
  std::optional<double> scale;  ///< these two replace what the bands have
  std::optional<double> offset;
  bool guesses_fills = true;       ///< or else only what is declared is nodata, as with --nodata none
  bool has_zero_fill = true;       ///< 0 in every band may be one
  bool refuses_doubts = false;     ///< a collar that may be a fill, and clouds that nothing hides
  bool is_masked_later = false;    ///< so the buffer may be meant for that mask
  std::optional<Grid> grid;        ///< in place of its own
  std::optional<Readers> readers;  ///< of each file, if it is one of many scenes that are read side by side
};

/// The chosen bands of a stack, on the finest of their grids, without their products' clouds.
class Scene final : public RasterSource, public StoredScene {
 public:
  Scene(BandStack stack, const std::vector<int>& chosen, const SceneOptions& options, Warnings& warnings);
  ~Scene() override;

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;
  Tile read_where(const Tile& wanted) const override;
  void report(Warnings& warnings) const override;
  void exchange(Findings& findings) const override;

  std::optional<std::size_t> stored_bytes(const Window& window) const override;
  LayerPiece stored_piece(const Tile& wanted, const Window& part) const override;

  /// As `StoredFile::read_ahead_in`.
  void read_ahead_in(const Window& region) const;

  /// The user's; null if there is none.
  const Mask* mask() const { return user_mask_; }
  bool has_cloud_mask() const;
  /// A tile without bands.
  Tile read_masks(const Window& window) const;
  /// Before a pass over `region`, takes up to `spare_bytes` more if that spares JPEG 2000 from being decoded or
  /// inflated twice. So many `jobs` share GDAL's cache, which keeps no finished block unless there is a halo.
  void prepare_pass(const Window& region, bool with_halo, std::size_t spare_bytes, int jobs);
  /// The same as `info().block`, or twice that if some bands have half the resolution and blocks as large.
  Size largest_block() const;
  bool has_jpeg_2000() const;
  /// As `AlignedRaster::shared_strip_bytes`, of all its bands.
  std::size_t shared_strip_bytes() const;
  /// The raster that each band comes from.
  const std::vector<std::string>& band_sources() const { return band_sources_; }

  /// The rasters and the metadata that it reads, as GDAL opens them.
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  struct QualityBand {
    std::unique_ptr<RasterFile> file;
    int band = 0;
  };
  struct MaskSources {
    std::vector<QualityBand> users;  ///< the scene's own bands or layers that the user makes masks of
    std::vector<std::pair<QualityBand, const QualityLayer*>> clouds;
    std::vector<const Delivery*> unmasked;  ///< those that have no layer whose codes are known
  };

  void open_bands(BandStack& stack, const std::vector<int>& chosen, const SceneOptions& options, Warnings& warnings);
  static QualityBand quality_band(BandStack& stack, const Quality& quality);
  static MaskSources find_masks(BandStack& stack, const std::vector<int>& chosen, const SceneOptions& options);
  void open_masks(MaskSources sources, const BandStack& stack, const SceneOptions& options, Warnings& warnings);
  void read_parts_at_once(Tile& tile) const;
  Tile fill(Tile tile) const;
  /// The values that are nodata where every band has them.
  std::vector<double> possible_fills() const;
  void note_fill(double fill) const;
  void find_stored_files();

  RasterInfo info_;
  std::vector<std::unique_ptr<AlignedRaster>> parts_;
  std::vector<PixelType> read_types_;  // the parts' bands, one after the other
  std::vector<int> read_order_;        // where each chosen band is among those
  std::vector<std::string> band_sources_;
  std::vector<std::pair<int, Coding>> coded_;              // the bands to decode
  std::vector<std::unique_ptr<StoredFile>> stored_files_;  // none unless all bands have one
  std::vector<PieceBand> stored_bands_;
  std::vector<std::string> paths_;
  std::vector<std::unique_ptr<Mask>> masks_;  // the user's comes first, so that clouds count only within it
  const Mask* user_mask_ = nullptr;
  bool reads_files_at_once_ = false;
  bool guesses_fills_;
  bool has_zero_fill_;
  mutable std::mutex mutex_;
  mutable std::set<double> fills_found_;  // in every band of a pixel
};

}  // namespace geo::io
