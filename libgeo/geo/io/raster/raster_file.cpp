#include "geo/io/raster/raster_file.hpp"

#include <gdal_priv.h>

#include <numeric>

#include "geo/core/error.hpp"
#include "geo/core/findings.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/raster/checked_blocks.hpp"
#include "geo/io/raster/cube.hpp"
#include "geo/io/raster/interleaved_tiff.hpp"
#include "geo/io/remote.hpp"
#include "geo/io/zip.hpp"

namespace geo::io {
namespace {

/// The next blocks then reuse their memory. Filling the cache instead doubles the peak of mapping a Landsat scene, and
/// costs page faults and a slower exit.
void drop_whole_blocks(GDALDatasetH dataset, const RasterInfo& info, const Window& window) {
  for (const Window& part : cut(window, info.block)) {
    const int col = part.col / info.block.width;
    const int row = part.row / info.block.height;
    const Window block{col * info.block.width, row * info.block.height, info.block.width, info.block.height};
    if (part != intersection(block, info.grid.window())) continue;
    for (GDALRasterBand* band : GDALDataset::FromHandle(dataset)->GetBands()) band->FlushBlock(col, row);
  }
}

}  // namespace

std::vector<double> BandRequest::nodata_of(const Band& band) const {
  std::vector<double> values;
  if (file_nodata && band.nodata) values.push_back(*band.nodata);
  if (extra_nodata) values.push_back(*extra_nodata);
  if (product_nodata && product_nodata != band.nodata) values.push_back(*product_nodata);
  return values;
}

bool BandRequest::knows_nodata_of(const Band& band) const {
  return is_integer(band.type) && (band.nodata || product_nodata || !may_have_fill(band.type));
}

struct RasterFile::Handles {
  Handles() = default;
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    readers.clear();
    if (!inflated.empty()) VSIUnlink(inflated.c_str());
  }

  struct Reader {
    Dataset dataset;
    std::unique_ptr<InterleavedTiff> tiff;
  };

  std::vector<Reader> readers = std::vector<Reader>(1);
  std::string inflated;  // the name of the copy in memory, if there is one
  std::once_flag has_checked_blocks;
  std::optional<CheckedBlocks> checked_blocks;
};

RasterFile::RasterFile(const RasterFile& other)
    : path_(other.path_),
      info_(other.info_),
      traits_(other.traits_),
      layers_(other.layers_),
      cube_(other.cube_),
      handles_(std::make_unique<Handles>()) {}

RasterFile::RasterFile(std::string path, RasterInfo info)
    : path_(std::move(path)), info_(std::move(info)), handles_(std::make_unique<Handles>()) {}

RasterFile::~RasterFile() = default;

void RasterFile::set_readers(int count) {
  // A reader of JPEG 2000 seeks through the file for each block, so there are no more than a row of blocks needs.
  if (traits_.is_jpeg_2000) count = std::min(count, divide_up(info_.grid.width, info_.block.width));
  // Each reader holds a block, and a tile has room for few so large.
  constexpr std::size_t most_decoded = std::size_t{512} << 20;
  if (traits_.block_bytes.many_bands)
    count = std::clamp<std::size_t>(most_decoded / traits_.block_bytes.decoded, 1, count);
  handles_->readers.resize(traits_.block_bytes.is_row_of_strip() ? 1 : count);
}

int RasterFile::readers() const { return static_cast<int>(handles_->readers.size()); }

bool RasterFile::is_open() const { return handles_->readers[0].dataset != nullptr; }

void RasterFile::close(int reader) const { handles_->readers[reader] = {}; }

void* RasterFile::handle(int reader) const {
  Dataset& dataset = handles_->readers[reader].dataset;
  if (!dataset) dataset = open_dataset(handles_->inflated.empty() ? path_ : handles_->inflated, GDAL_OF_RASTER);
  return dataset.get();
}

const CheckedBlocks* RasterFile::checked_blocks() const {
  const bool has_whole_blocks = !cube_ && !traits_.block_bytes.is_row_of_strip();
  if (!traits_.is_geotiff || !traits_.is_deflate || !has_whole_blocks || is_slice()) return nullptr;
  std::call_once(handles_->has_checked_blocks,
                 [&] { handles_->checked_blocks.emplace(path_, info_, is_interleaved()); });
  return &*handles_->checked_blocks;
}

void* RasterFile::handle_to_decode(int reader) const {
  void* dataset = handle(reader);
  // OpenJPEG would start a thread for each core for each block, and the readers use all cores already.
  if (traits_.is_jpeg_2000 && !CPLGetConfigOption("GDAL_NUM_THREADS", nullptr))
    CPLSetThreadLocalConfigOption("GDAL_NUM_THREADS", "1");
  return dataset;
}

std::size_t RasterFile::inflated_bytes() const {
  const GdalSettings settings;
  VSIStatBufL about;
  return traits_.is_jpeg_2000 && !has_mask() && is_deflated(path_) && VSIStatL(path_.c_str(), &about) == 0
             ? about.st_size
             : 0;
}

void RasterFile::inflate() {
  const GdalErrors errors;
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  if (!VSIIngestFile(nullptr, path_.c_str(), &bytes, &size, -1)) fail_to_read(path_, errors);
  handles_->inflated = fmt::format("/vsimem/{}.jp2", fmt::ptr(this));
  VSIFCloseL(VSIFileFromMemBuffer(handles_->inflated.c_str(), bytes, size, TRUE));
  for (int reader = 0; reader < readers(); ++reader) close(reader);
  handle(0);
}

std::size_t RasterFile::decoder_bytes() const {
  if (cube_) return 0;  // its series counts those once for all dates
  if (traits_.block_bytes.is_row_of_strip()) return traits_.block_bytes.stored;
  const std::size_t blocks = static_cast<std::size_t>(divide_up(info_.grid.width, info_.block.width)) *
                             divide_up(info_.grid.height, info_.block.height);
  // Other blocks than the first may not compress at all.
  const std::size_t stored =
      blocks == 1 && traits_.block_bytes.stored > 0 ? traits_.block_bytes.stored : traits_.block_bytes.decoded;
  const std::size_t one_band = size_of(info_.bands[0].type) * info_.block.width * info_.block.height;
  const std::size_t all_bands = traits_.block_bytes.interleaved ? traits_.block_bytes.decoded : 0;
  return std::min<std::size_t>(readers(), blocks) *
         ((traits_.block_bytes.compressed ? stored : 0) + all_bands + one_band);
}

std::size_t RasterFile::cached_bytes(const std::vector<Band>& wanted) const {
  const bool keeps_all_bands = traits_.block_bytes.interleaved && !traits_.block_bytes.many_bands;
  return pixel_bytes(keeps_all_bands ? info_.bands : wanted);
}

void RasterFile::read(int reader, const Window& window, const BandRequest& request, Tile& tile, std::size_t first_band,
                      std::size_t offset) const {
  // A try that fails has cleared `valid` only by the bands that it has read whole, as the next would too.
  retry_if_cut(
      path_, [&] { read_once(reader, window, request, tile, first_band, offset); }, [&] { close(reader); });
}

void RasterFile::read_block(int reader, const Window& window, int first_band, const BlockLayout& layout,
                            std::uint8_t* values) const {
  std::vector<int> numbers(layout.samples);
  std::iota(numbers.begin(), numbers.end(), first_band + 1);
  const auto value_bytes = static_cast<GSpacing>(size_of(layout.type));
  const auto read = [&] {
    const GdalErrors errors;
    GDALDatasetH dataset = handle_to_decode(reader);
    const CPLErr result = GDALDatasetRasterIOEx(dataset, GF_Read, window.col, window.row, window.width, window.height,
                                                values, window.width, window.height, to_gdal(layout.type),
                                                layout.samples, numbers.data(), value_bytes * layout.samples,
                                                static_cast<GSpacing>(layout.row_bytes()), value_bytes, nullptr);
    if (result != CE_None || errors.failed()) fail_to_read(path_, errors);
    drop_whole_blocks(dataset, info_, window);
  };
  retry_if_cut(path_, read, [&] { close(reader); });
}

void RasterFile::read_once(int reader, const Window& window, const BandRequest& request, Tile& tile,
                           std::size_t first_band, std::size_t offset) const {
  const GdalErrors errors;
  if (cube_) return read_part(reader, window, request, tile, first_band, offset, errors);
  GDALDatasetH dataset = handle_to_decode(reader);
  // Going back to a block for the next band would decode it again, or the whole strip of which it is a row.
  const bool by_blocks =
      traits_.block_bytes.many_bands || (traits_.block_bytes.interleaved && traits_.block_bytes.is_row_of_strip());
  for (const Window& part : by_blocks ? cut(window, info_.block) : std::vector{window}) {
    const std::size_t rows_down = part.row - window.row;
    read_part(reader, part, request, tile, first_band, offset + rows_down * tile.window.width + (part.col - window.col),
              errors);
  }
  if (reads_once_ && !traits_.uses_libtiff) drop_whole_blocks(dataset, info_, window);
}

void RasterFile::read_part(int reader, const Window& window, const BandRequest& request, Tile& tile,
                           std::size_t first_band, std::size_t offset, const GdalErrors& errors) const {
  const auto fetch = [&](GDALRasterBandH band, PixelType type, void* to, std::size_t pitch) {
    const CPLErr result = GDALRasterIOEx(band, GF_Read, window.col, window.row, window.width, window.height, to,
                                         window.width, window.height, to_gdal(type), 0,
                                         static_cast<GSpacing>(pitch) * static_cast<int>(size_of(type)), nullptr);
    if (result != CE_None || errors.failed()) fail_to_read(path_, errors);
  };
  const auto band_at = [&](int index) {
    return GDALGetRasterBand(handle(reader), (is_slice() ? layers_[index] : index) + 1);
  };
  const Size size{window.width, window.height};
  const std::size_t pitch = tile.window.width;
  const auto keep_unmasked = [&](GDALRasterBandH mask, std::uint8_t* valid) {
    Buffer<std::uint8_t> levels(window.pixels());
    fetch(mask, PixelType::uint8, levels.data(), window.width);
    for (std::size_t row = 0, width = size.width; row < static_cast<std::size_t>(size.height); ++row) {
      const std::uint8_t* __restrict from = levels.data() + row * width;
      std::uint8_t* __restrict to = valid + offset + row * pitch;
      for (std::size_t col = 0; col < width; ++col) to[col] &= from[col] != 0 ? 1 : 0;
    }
  };

  std::unique_ptr<InterleavedTiff>& tiff = handles_->readers[reader].tiff;
  if (traits_.uses_libtiff && !tiff) tiff = std::make_unique<InterleavedTiff>(path_, info_, checked_blocks());
  const bool has_values =
      tiff && tiff->read(window, request.bands, std::span(tile.bands).subspan(first_band), offset, pitch);
  if (!has_values && checked_blocks()) checked_blocks()->fill_cache(handle(reader), window, request.bands);
  for (std::size_t i = 0; i < request.bands.size(); ++i) {
    const int index = request.bands[i];
    const Band& band = info_.bands[index];
    Plane& plane = tile.bands[first_band + i];
    std::uint8_t* valid = (plane.valid.empty() ? tile.valid : plane.valid).data();
    if (cube_) {
      cube_->read(layers_[index], window, plane.bytes().data() + offset * size_of(band.type), pitch);
    } else if (!has_values) {
      plane.visit([&](auto* values) { fetch(band_at(index), band.type, values + offset, pitch); });
    }
    const int flags = traits_.mask_flags[index];
    const bool shared_mask = (flags & GMF_PER_DATASET) && !(flags & GMF_ALPHA);
    if (flags == 0) keep_unmasked(GDALGetMaskBand(band_at(index)), valid);
    if (shared_mask && i == 0) keep_unmasked(GDALGetMaskBand(band_at(index)), tile.valid.data());
    hide_invalid({plane, valid, offset, pitch, size}, band, request);
  }
  // An alpha band that is asked for as data masks nothing.
  for (int index = 0; index < std::ssize(traits_.alpha); ++index) {
    if (traits_.alpha[index] && std::ranges::find(request.bands, index) == request.bands.end())
      keep_unmasked(band_at(index), tile.valid.data());
  }
}

void RasterFile::hide_invalid(const ValueBlock& block, const Band& band, const BandRequest& request) const {
  for (const double nodata : request.nodata_of(band)) hide_nodata(block, nodata);
  if (request.knows_nodata_of(band)) return;
  const bool hide = request.hides_integer_fill || !is_integer(band.type);
  if (const auto fill = find_fill(block, hide)) (hide ? hidden_fill_ : kept_fill_) = *fill;
}

void RasterFile::exchange(Findings& findings) const {
  findings.exchange(hidden_fill_);
  findings.exchange(kept_fill_);
}

void RasterFile::report(Warnings& warnings) const {
  if (const double fill = hidden_fill_; fill != 0)
    warnings.add_reading("{} holds {:.10g}, the extreme of its type; it is taken as nodata, though not declared so",
                         info_.name, fill);
  if (const double fill = kept_fill_; fill != 0)
    warnings.add("{0} holds {1:.10g}, the extreme of its type; if that is a fill, give {2}", info_.name, fill,
                 option("nodata", fmt::format("{:.10g}", fill)));
}

}  // namespace geo::io
