#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>

#include "geo/catalogue/moment.hpp"
#include "geo/catalogue/value_sample.hpp"
#include "geo/core/error.hpp"
#include "geo/core/legend.hpp"
#include "geo/core/raster.hpp"
#include "geo/core/stored_raster.hpp"
#include "geo/io/raster/validity.hpp"

namespace geo::io {

/// How many threads may decode a file at once. Each has a GDAL handle of its own.
struct Readers {
  int count = 1;
  bool stay_open = true;  ///< if not, the file is open only while it is being read
};

class CheckedBlocks;
class Cube;
class CubeCache;
class GdalErrors;

/// Which bands to read, and what besides their values' not being finite makes a pixel invalid.
struct BandRequest {
  std::vector<int> bands;  ///< from 0
  bool file_nodata = true;
  std::optional<double> extra_nodata;
  bool hides_integer_fill = false;  ///< that of `find_fill`, in a band that declares no nodata; a float's always is
  std::optional<double> product_nodata;

  /// The values that are not valid in `band`.
  std::vector<double> nodata_of(const Band& band) const;
  /// Whether those are all, so that no fill need be looked for.
  bool knows_nodata_of(const Band& band) const;
};

/// The sizes of one block of a file.
struct BlockBytes {
  std::size_t stored = 0;  ///< of the first; 0 if it is unknown
  std::size_t decoded = 0;
  bool compressed = false;
  bool interleaved = false;  ///< it holds several bands, pixel by pixel
  bool many_bands = false;   ///< and so many that GDAL's cache does not keep the others while it reads one

  /// GDAL hands out a long 8-bit strip row by row, as if each were a block. A reader holds all of the stored strip,
  /// and decodes it from its start.
  bool is_row_of_strip() const { return stored > 4 * decoded + 1024; }
};

/// One raster that GDAL opens, on its own grid; or one date of a file that has many.
class RasterFile {
 public:
  explicit RasterFile(const std::string& path);
  /// One layer of a variable of NetCDF or Zarr, which `info` describes.
  RasterFile(std::string path, RasterInfo info, std::shared_ptr<Cube> cube, int layer);
  /// The copy knows all that this one does, and opens the file again only if it is read.
  RasterFile(const RasterFile& other);
  RasterFile& operator=(const RasterFile&) = delete;
  ~RasterFile();

  /// For its slices to share. Null if its bands differ in type.
  std::shared_ptr<Cube> as_cube(const std::shared_ptr<CubeCache>& cache) const;
  /// A slice of only these `bands` of `whole`, under other `names`. `cube` is what its `as_cube` gave.
  RasterFile(const RasterFile& whole, std::shared_ptr<Cube> cube, const std::vector<int>& bands,
             const std::vector<std::string>& names);
  bool is_slice() const { return !layers_.empty(); }
  /// Null unless its values come from one.
  const std::shared_ptr<Cube>& cube() const { return cube_; }

  const RasterInfo& info() const { return info_; }
  /// As GDAL opens it. Its name in `info()` has no secrets.
  const std::string& path() const { return path_; }
  bool is_alpha(int band) const { return traits_.alpha[band]; }
  /// Whether an ENVI header lists it as bad.
  bool is_bad(int band) const { return traits_.bad[band]; }
  std::vector<int> bands_without_alpha() const;
  /// Imagery of four bands is often saved with its near infrared marked as alpha. From now on, an alpha band with more
  /// than two values is a band like the others.
  void take_alpha_as_data();
  /// As the file spells it; may be empty.
  std::string unit_of(int band) const;
  /// Of each band, if GDAL has made the file from NetCDF with a time axis; else none.
  std::vector<Moment> times_of_bands() const;
  /// Whether an alpha band or a mask hides pixels, rather than nodata values alone.
  bool has_mask() const;
  /// Whether the first three of `bands` are red, green and blue.
  bool is_colour(const std::vector<int>& bands) const;

  /// Its blocks are few, large and many times as slow to decode as a GeoTIFF's.
  bool is_jpeg_2000() const { return traits_.is_jpeg_2000; }

  /// Whether such a file says that it has lost nothing. Decoders may round any other differently.
  bool is_lossless() const { return traits_.is_lossless; }

  /// Its blocks hold so many bands that a tile has room for few, and its readers could decode several at once.
  bool has_deep_blocks() const { return traits_.block_bytes.many_bands && readers() > 1; }

  /// Whether it is a GeoTIFF or JPEG 2000 whose blocks can be decoded one by one, in any order.
  bool has_plain_blocks() const;
  bool is_deflate() const { return traits_.is_deflate; }
  /// Whether a block holds all its bands.
  bool is_interleaved() const { return traits_.block_bytes.interleaved; }

  /// An item that landsift has written; empty if there is none.
  std::string metadata(const std::string& name) const;

  /// The names and colours that band 1 gives its values.
  Legend legend() const;

  /// Makes room for this many readers, or fewer if no more would help. Each has a GDAL handle of its own, opened when
  /// it is first used.
  void set_readers(int count);
  int readers() const;
  bool is_open() const;
  /// Until the reader is used again.
  void close(int reader) const;

  /// If no pixel will be read twice, a block that was read whole leaves GDAL's cache at once.
  void set_reads_once(bool once) { reads_once_ = once; }

  /// What `inflate` would take; 0 if it would not help.
  std::size_t inflated_bytes() const;
  /// From now on the readers share a copy in memory. JPEG 2000 is walked from its start for each block, and within a
  /// compressed zip that would inflate it many times over.
  void inflate();

  /// What they hold together: each a block as it is stored, and decoded.
  std::size_t decoder_bytes() const;
  /// What GDAL's cache takes for each pixel when `wanted` are read. A block of all bands brings the others along.
  std::size_t cached_bytes(const std::vector<Band>& wanted) const;

  /// Reads `window` into `tile`, with its top left pixel at `offset` there and into its bands from `first_band` on,
  /// and clears `valid` where a pixel is not: the band's own, if it has one. One thread at a time may use a `reader`.
  void read(int reader, const Window& window, const BandRequest& request, Tile& tile, std::size_t first_band,
            std::size_t offset) const;

  /// Reads the `window` of one block as `layout` has it, with the bands from `first_band` on. No copy stays in a cache.
  void read_block(int reader, const Window& window, int first_band, const BlockLayout& layout,
                  std::uint8_t* values) const;

  /// An `InputError` if it is a GeoTIFF on a disk that ends before its last block, as a broken download does.
  void check_size() const;

  bool has_hidden_fill() const { return hidden_fill_ != 0; }
  /// Of a fill value that was read.
  void report(Warnings& warnings) const;
  void exchange(Findings& findings) const;

  /// Those of `request`'s bands that have no valid pixel. It reads little more than a block if there are none.
  std::vector<int> empty_bands(BandRequest request) const;

  /// All of a small band's values, nodata too, or those of some windows that are spread over a large one.
  std::vector<double> sample_values(int band) const;
  /// Of the valid values of the one band of `request`.
  ValueSample sample(const BandRequest& request, Effort effort) const;

 private:
  /// It opens nothing.
  RasterFile(std::string path, RasterInfo info);

  /// For a search that can mostly stop early: the first is small, and likely to have data.
  std::vector<Window> windows_to_search(int first_width) const;
  /// The reader's `GDALDatasetH`, which it opens if need be.
  void* handle(int reader) const;
  /// The same, for a thread that is about to decode, and has `GdalErrors`.
  void* handle_to_decode(int reader) const;
  /// Null unless it is a DEFLATE GeoTIFF that GDAL reads block by block.
  const CheckedBlocks* checked_blocks() const;
  /// `read`, without asking a server again.
  void read_once(int reader, const Window& window, const BandRequest& request, Tile& tile, std::size_t first_band,
                 std::size_t offset) const;
  /// `read`, for a window whose bands can be fetched one after another.
  void read_part(int reader, const Window& window, const BandRequest& request, Tile& tile, std::size_t first_band,
                 std::size_t offset, const GdalErrors& errors) const;
  void hide_invalid(const ValueBlock& block, const Band& band, const BandRequest& request) const;

  struct Handles;

  /// What is found out as the file is opened.
  struct Traits {
    std::vector<bool> alpha;
    std::vector<bool> bad;
    std::vector<int> mask_flags;
    BlockBytes block_bytes;
    bool is_geotiff = false;
    bool is_deflate = false;
    bool is_jpeg_2000 = false;
    bool is_lossless = false;
    bool uses_libtiff = false;
    std::uintmax_t end_of_last_block = 0;  ///< in a GeoTIFF on a disk
    std::map<std::string, std::string> own_metadata;
  };

  std::string path_;
  RasterInfo info_;
  Traits traits_;
  std::vector<int> layers_;  // of a slice: where each of its bands is in the file
  std::shared_ptr<Cube> cube_;
  bool reads_once_ = false;
  mutable std::atomic<double> hidden_fill_ = 0;
  mutable std::atomic<double> kept_fill_ = 0;
  std::unique_ptr<Handles> handles_;
};

}  // namespace geo::io
