#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geo/catalogue/product.hpp"
#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/features/scene_recipe.hpp"
#include "geo/io/raster/raster_file.hpp"

namespace geo::io {

class RasterFile;
class StoredFile;

/// A mask that a compositor can apply by itself.
struct StoredMask {
  std::shared_ptr<const StoredFile> file;
  int offset = 0;                   ///< of its band, within a pixel
  std::vector<std::uint8_t> keeps;  ///< 1 or 0 for each code
};

class Mask {
 public:
  virtual ~Mask() = default;

  /// Clears `valid` where the mask hides a pixel. A cloud mask also sets the `sky` of the pixels that were valid.
  void apply(Tile& tile) const;

  bool is_cloud_mask() const { return is_cloud_mask_; }
  int buffer() const { return buffer_; }
  /// What it takes for each pixel of a window, and whatever the window.
  std::size_t pixel_bytes() const;
  std::size_t decoder_bytes() const;

  /// Null unless it is a product's, and each pixel's own code decides.
  virtual const StoredMask* stored() const { return nullptr; }

  /// Whether it marks out an area of interest, rather than bad pixels.
  virtual bool is_outline() const { return false; }
  /// Once the whole scene has been read, warns if the mask does not seem to do what was meant.
  virtual void report(Warnings& warnings) const = 0;
  /// Saves or restores what that goes by.
  virtual void exchange(Findings& /*findings*/) const {}

 protected:
  /// Where buffers meet, the later of these wins.
  enum Effect : std::uint8_t { kept, fill, hidden };

  explicit Mask(const Grid& scene) : scene_(scene.window()) {}

  /// The effect on each pixel of the window of `wanted`, before the buffer. Only those that are valid there matter.
  virtual Buffer<Effect> effects(const Tile& wanted) const = 0;
  virtual std::size_t code_bytes() const { return 0; }
  virtual std::size_t reader_bytes() const { return 0; }

  int buffer_ = 0;
  int margin_ = 0;  ///< how far beyond the scene `effects` may be asked for
  bool is_cloud_mask_ = false;

 private:
  Buffer<Effect> buffered_effects(const Window& window) const;

  Window scene_;
};

std::unique_ptr<Mask> open_mask(const MaskSpec& spec, const RasterInfo& scene, Readers readers, Warnings& warnings);

/// It hides what lies outside the polygons at `path`.
std::unique_ptr<Mask> open_outline(const std::string& path, const RasterInfo& scene, Warnings& warnings);

/// One band of `file`, from 0, with the codes of `spec`.
std::unique_ptr<Mask> open_mask_band(std::unique_ptr<RasterFile> file, int band, const MaskSpec& spec,
                                     const RasterInfo& scene, Readers readers, Warnings& warnings);

/// The same for a product's quality layer. One of several bands takes all of `file`.
std::unique_ptr<Mask> open_cloud_mask(std::unique_ptr<RasterFile> file, int band, const QualityLayer& layer, int buffer,
                                      const RasterInfo& scene, Readers readers, Warnings& warnings);

}  // namespace geo::io
