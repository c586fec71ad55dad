#include "geo/io/output/raster_writer.hpp"

#include <cpl_string.h>

#include <filesystem>
#include <future>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/legends/band_legend.hpp"
#include "geo/io/output/block_store.hpp"
#include "geo/io/output/deflate.hpp"
#include "geo/io/output/other_formats.hpp"
#include "geo/platform/files.hpp"

namespace geo::io {
namespace {

CPLStringList options_from(const std::vector<std::string>& defaults, const std::vector<std::string>& chosen) {
  CPLStringList options;
  for (const auto* list : {&defaults, &chosen}) {
    for (const std::string& option : *list) {
      const std::size_t equals = option.find('=');
      options.SetNameValue(option.substr(0, equals).c_str(), option.substr(equals + 1).c_str());
    }
  }
  options.SetNameValue("NUM_THREADS", options.FetchNameValueDef("NUM_THREADS", std::to_string(thread_count()).c_str()));
  return options;
}

/// DEFLATE's lowest level is seven times as quick as its default, for a map about 15% larger. The last two options
/// write every block as it comes, and spare an abandoned file from being filled up when it is closed. The byte order
/// is named since the environment could change it, and a `BlockStore` swaps no bytes.
CPLStringList geotiff_options(const RasterLayout& layout, const std::vector<std::string>& chosen) {
  CPLStringList options = options_from(
      {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "INTERLEAVE=BAND", "BIGTIFF=IF_SAFER", "ENDIANNESS=NATIVE"},
      chosen);
  if (layout.bands.size() > 1 && !options.FetchNameValue("PHOTOMETRIC"))
    options.SetNameValue("PHOTOMETRIC", layout.colour ? "RGB" : "MINISBLACK");
  if (layout.bands[0].type == PixelType::int8 && to_gdal(PixelType::int8) == GDT_Byte)
    options.SetNameValue("PIXELTYPE", "SIGNEDBYTE");
  if (!options.FetchNameValue("SPARSE_OK"))
    options.AddString("SPARSE_OK=TRUE").AddString("@WRITE_EMPTY_TILES_SYNCHRONOUSLY=YES");
  return options;
}

/// `count` pixels of a band from `start` on, with `nodata` for the invalid ones.
template <class T>
void copy_row(const Tile& tile, std::size_t band, std::size_t start, int count, T nodata, Plane& block,
              std::size_t at) {
  const Plane& plane = tile.bands[band];
  const std::uint8_t* __restrict valid = tile.mask_of(band);
  T* __restrict to = block.as<T>() + at;
  if (plane.type() != block.type()) {
    for (int i = 0; i < count; ++i) to[i] = !valid || valid[start + i] ? static_cast<T>(plane.at(start + i)) : nodata;
    return;
  }
  const T* __restrict from = plane.as<T>() + start;
  if (!valid) std::copy_n(from, count, to);
  for (int i = 0; valid && i < count; ++i) {
    const T value = from[i];
    to[i] = valid[start + i] ? value : nodata;
  }
}

bool blocks_end_within(GDALRasterBandH band, std::uintmax_t file_size) {
  Size block;
  GDALGetBlockSize(band, &block.width, &block.height);
  return std::ranges::all_of(cut({0, 0, GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)}, block),
                             [&](const Window& piece) {
                               return block_end(band, piece.col / block.width, piece.row / block.height) <= file_size;
                             });
}

/// Whether the file holds all the blocks that its directory lists. Newer versions of GDAL, such as 3.13, only print
/// a line when their last write fails.
bool is_whole(const std::string& path) {
  const Dataset dataset(GDALOpen(path.c_str(), GA_ReadOnly));
  if (!dataset) return false;
  const std::uintmax_t size = std::filesystem::file_size(path);
  for (int band = 1; band <= GDALGetRasterCount(dataset.get()); ++band) {
    if (!blocks_end_within(GDALGetRasterBand(dataset.get(), band), size)) return false;
  }
  return blocks_end_within(GDALGetMaskBand(GDALGetRasterBand(dataset.get(), 1)), size);
}

/// A block that some of its pixels have reached.
struct OpenBlock {
  Window whole;
  std::vector<std::optional<Plane>> bands;
  std::vector<std::uint8_t> mask;
  std::size_t missing = 0;
};

/// One band of the part of a tile that lies in one block, in the file's pixels.
struct Piece {
  Window window;
  OpenBlock* block = nullptr;
  int band = 0;
};

/// Sends a growing file to the disk meanwhile, so that the flush at its end has little to wait for.
class EarlyFlush {
 public:
  void add(const std::string& path, std::size_t bytes) {
    constexpr std::size_t bytes_per_flush = 8 << 20;
    const bool is_busy = flush_.valid() && flush_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    if ((waiting_ += bytes) < bytes_per_flush || is_busy) return;
    waiting_ = 0;
    flush_ = std::async(std::launch::async, [path] { platform::begin_flush(path); });
  }

 private:
  std::size_t waiting_ = 0;
  std::future<void> flush_;
};

}  // namespace

std::string to_lines(const std::vector<std::string>& warnings) {
  std::vector<std::string> lines;
  lines.reserve(warnings.size());
  for (const std::string& warning : warnings) lines.push_back(printable(warning));
  return join(lines, "\n");
}

void RasterFormat::check(bool for_classes, const std::string& path) const {
  if ((cloud_optimised || !creation_options.empty()) && is_other_format(path))
    throw UsageError("{} and {} are for a GeoTIFF, and {} is none", option("format"), option("co"), path);
  const GdalErrors errors;
  for (const std::string& setting : creation_options) {
    if (setting.find('=') == std::string::npos)
      throw UsageError("{} takes NAME=VALUE, not '{}'", option("co"), setting);
    const char* one[] = {setting.c_str(), nullptr};
    if (!GDALValidateCreationOptions(GDALGetDriverByName(cloud_optimised ? "COG" : "GTiff"), one)) {
      throw UsageError("{}: {}", option("co", setting), errors.warnings());
    }
    for (const char* lossy : {"compress=jpeg", "compress=webp", "compress=jxl", "nbits=", "discard_lsb=",
                              "max_z_error=", "pixeltype=", "overview_compress=jpeg", "overview_compress=webp"}) {
      if (for_classes && casefold(setting).starts_with(lossy))
        throw UsageError("{} could change the classes of a map", option("co", setting));
    }
  }
}

std::size_t RasterFormat::scratch_bytes(std::size_t pixel_bytes) const {
  const auto interleaves = [](const std::string& option) { return casefold(option) == "interleave=pixel"; };
  if (!cloud_optimised && std::ranges::none_of(creation_options, interleaves)) return 0;
  // Each thread has a block and its compressed form, and GDAL a few more.
  const std::size_t side = cloud_optimised ? 512 : 256;
  return side * side * pixel_bytes * (2 * thread_count() + 4);
}

struct RasterWriter::State {
  std::string path;
  RasterLayout layout;
  RasterFormat format;
  Dataset dataset;  // null if there is a store
  std::optional<BlockStore> store;
  Size block;
  std::map<std::pair<int, int>, OpenBlock> open_blocks;  // by their first row and column
  EarlyFlush early_flush;

  std::string first_path() const { return format.cloud_optimised ? path + ".plain.tif" : path; }
  std::string name() const { return std::filesystem::path(path).filename().string(); }

  void check(const GdalErrors& errors, bool succeeded = true) const {
    if (succeeded && !errors.failed()) return;
    throw OutputError("cannot write {}: {}", name(), errors.failure());
  }

  void check_whole(const std::string& file) const {
    if (is_whole(file)) return;
    throw OutputError("cannot write {}; is the disk full?", name());
  }

  std::vector<Piece> pieces_of(const Tile& tile) {
    const Window& region = layout.region;
    std::vector<Piece> pieces;
    for (const Window& part :
         cut({tile.window.col - region.col, tile.window.row - region.row, tile.window.width, tile.window.height},
             block)) {
      const Window whole{part.col - part.col % block.width, part.row - part.row % block.height, block.width,
                         block.height};
      OpenBlock& target = open_blocks[{whole.row, whole.col}];
      if (target.bands.empty()) {
        target = {whole, std::vector<std::optional<Plane>>(layout.bands.size()),
                  std::vector<std::uint8_t>(layout.masked ? whole.pixels() : 0, 255),
                  intersection(whole, {0, 0, region.width, region.height}).pixels()};
      }
      target.missing -= part.pixels();
      for (int band = 0; band < std::ssize(layout.bands); ++band) pieces.push_back({part, &target, band});
    }
    return pieces;
  }

  std::size_t offset_in(const Tile& tile, int col, int row) const {
    return tile.window.offset(col + layout.region.col, row + layout.region.row);
  }

  void copy_values(const Tile& tile, std::size_t first_band, const Piece& piece) const {
    const Band& band = layout.bands[piece.band];
    const Window& whole = piece.block->whole;
    std::optional<Plane>& stored = piece.block->bands[piece.band];
    const bool has_gaps = !stored && piece.window != whole;
    Plane& plane = stored ? *stored : stored.emplace(band.type, whole.pixels());
    plane.visit([&]<class T>(T* pixels) {
      const auto nodata = static_cast<T>(band.nodata.value_or(0));
      if (has_gaps) std::fill_n(pixels, whole.pixels(), nodata);
      for (int row = piece.window.row; row < piece.window.end_row(); ++row) {
        copy_row(tile, first_band + piece.band, offset_in(tile, piece.window.col, row), piece.window.width, nodata,
                 plane, whole.offset(piece.window.col, row));
      }
    });
  }

  void copy_mask(const Tile& tile, std::size_t first_band, const Piece& piece) const {
    const std::uint8_t* valid = layout.masked ? tile.mask_of(first_band + piece.band) : nullptr;
    const Window& part = piece.window;
    for (int row = part.row; valid && row < part.end_row(); ++row) {
      std::uint8_t* mask = &piece.block->mask[piece.block->whole.offset(part.col, row)];
      std::transform(mask, mask + part.width, valid + offset_in(tile, part.col, row), mask, std::multiplies());
    }
  }

  /// Whole blocks go straight to the compressor. In GDAL's cache, a reading thread might be the one to flush them.
  void write_if_complete(const Piece& piece, const GdalErrors& errors) {
    OpenBlock& target = *piece.block;
    if (target.missing > 0) return;
    const auto write = [&](GDALRasterBandH band, void* values) {
      check(errors,
            GDALWriteBlock(band, target.whole.col / block.width, target.whole.row / block.height, values) == CE_None);
    };
    Plane full = std::exchange(target.bands[piece.band], std::nullopt).value();
    write(GDALGetRasterBand(dataset.get(), piece.band + 1), full.bytes().data());
    if (layout.masked && piece.band + 1 == std::ssize(target.bands))
      write(GDALGetMaskBand(GDALGetRasterBand(dataset.get(), 1)), target.mask.data());
  }

  void write_by_gdal(const Tile& tile, std::size_t first_band, std::span<const Piece> pieces) {
    parallel_each(pieces.size(), [&](std::size_t i) { copy_values(tile, first_band, pieces[i]); });
    const GdalErrors errors;
    for (const Piece& piece : pieces) {
      copy_mask(tile, first_band, piece);
      write_if_complete(piece, errors);
    }
  }

  /// Each block is compressed while it is in the cache of the core that copied it.
  void write_to_store(const Tile& tile, std::size_t first_band, std::span<const Piece> pieces) {
    std::vector<CompressedBlock> blocks(pieces.size());
    parallel_each(pieces.size(), [&](std::size_t i) {
      const auto& [window, target, band] = pieces[i];
      copy_values(tile, first_band, pieces[i]);
      if (target->missing == 0)
        blocks[i] = {target->whole, band, deflate_block(std::exchange(target->bands[band], std::nullopt).value())};
    });
    std::erase_if(blocks, [](const CompressedBlock& compressed_block) { return compressed_block.bytes.empty(); });
    store->add(std::move(blocks));
  }

  /// Most are known only once all pixels have been read, so the file's directory is written anew.
  void keep_warnings(const std::vector<std::string>& warnings) const {
    const GdalErrors errors;
    Dataset file = open_dataset(first_path(), GDAL_OF_RASTER | GDAL_OF_UPDATE);
    GDALSetMetadataItem(file.get(), warnings_key, to_lines(warnings).c_str(), nullptr);
    file.reset();
    check(errors);
    check_whole(first_path());
  }

  /// A COG's overviews come before its pixels, so it can only be copied from a finished file.
  void copy_as_cog() {
    const GdalErrors errors;
    const CPLStringList options = options_from(
        {"COMPRESS=DEFLATE", "BIGTIFF=IF_SAFER", layout.legend.empty() ? "RESAMPLING=AVERAGE" : "RESAMPLING=NEAREST"},
        format.creation_options);
    const GDALProgressFunc go_on = [](double, const char*, void*) -> int { return is_cancelled() ? FALSE : TRUE; };
    GDALDriverH driver = GDALGetDriverByName("COG");
    const bool copied = Dataset(GDALCreateCopy(driver, path.c_str(), open_dataset(first_path(), GDAL_OF_RASTER).get(),
                                               FALSE, options.List(), go_on, nullptr)) != nullptr;
    throw_if_cancelled();
    check(errors, copied);
    check_whole(path);
    GDALDeleteDataset(GDALGetDriverByName("GTiff"), first_path().c_str());
  }
};

RasterWriter::RasterWriter(const std::string& path, RasterLayout layout, const RasterFormat& format)
    : state_(new State{path, std::move(layout), format}) {
  const GdalErrors errors;
  const RasterLayout& raster_layout = state_->layout;
  const CPLStringList options =
      geotiff_options(raster_layout, format.cloud_optimised ? std::vector<std::string>{} : format.creation_options);
  state_->dataset.reset(GDALCreate(GDALGetDriverByName("GTiff"), state_->first_path().c_str(),
                                   raster_layout.region.width, raster_layout.region.height,
                                   static_cast<int>(raster_layout.bands.size()), to_gdal(raster_layout.bands[0].type),
                                   options.List()));
  GDALDatasetH dataset = state_->dataset.get();
  state_->check(errors, dataset != nullptr);
  write_grid(dataset, raster_layout.grid.crop(raster_layout.region));
  for (const auto& [name, value] : raster_layout.metadata)
    GDALSetMetadataItem(dataset, name.c_str(), value.c_str(), nullptr);
  for (int i = 0; i < std::ssize(raster_layout.bands); ++i) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, i + 1);
    GDALSetDescription(band, raster_layout.bands[i].name.c_str());
    if (const auto nodata = raster_layout.bands[i].nodata) GDALSetRasterNoDataValue(band, *nodata);
    if (raster_layout.bands[i].scale != 1) GDALSetRasterScale(band, raster_layout.bands[i].scale);
    if (raster_layout.bands[i].offset != 0) GDALSetRasterOffset(band, raster_layout.bands[i].offset);
  }
  if (raster_layout.masked) GDALCreateDatasetMaskBand(dataset, GMF_PER_DATASET);
  if (!raster_layout.legend.empty()) embed_legend(GDALGetRasterBand(dataset, 1), raster_layout.legend);
  GDALGetBlockSize(GDALGetRasterBand(dataset, 1), &state_->block.width, &state_->block.height);
  state_->check(errors);
  if (raster_layout.masked || !(format.cloud_optimised || format.creation_options.empty())) return;
  state_->dataset.reset();
  state_->check(errors);
  state_->check_whole(state_->first_path());
  state_->store.emplace(state_->first_path(), state_->name());
}

RasterWriter::RasterWriter(RasterWriter&&) noexcept = default;
RasterWriter::~RasterWriter() = default;

void RasterWriter::write(const Tile& tile, std::size_t first_band) {
  State& state = *state_;
  const std::vector<Piece> pieces = state.pieces_of(tile);
  // A few at a time, since with thousands of bands the blocks of them all would take gigabytes.
  constexpr std::size_t pixels_at_once = 1 << 21;
  const std::size_t block_pixels = Window{0, 0, state.block.width, state.block.height}.pixels();
  const std::size_t at_once = std::max<std::size_t>(1, pixels_at_once / block_pixels);
  for (std::size_t first = 0; first < pieces.size(); first += at_once) {
    const auto some = std::span(pieces).subspan(first, std::min(at_once, pieces.size() - first));
    state.store ? state.write_to_store(tile, first_band, some) : state.write_by_gdal(tile, first_band, some);
    state.early_flush.add(state.first_path(), some.size() * block_pixels * size_of(state.layout.bands[0].type));
  }
  std::erase_if(state.open_blocks, [](const auto& entry) { return entry.second.missing == 0; });
}

void RasterWriter::finish(const std::vector<std::string>& warnings) {
  const GdalErrors errors;  // GDAL 3.6 reports a failure to close in no other way
  state_->dataset.reset();
  state_->check(errors, state_->open_blocks.empty());
  state_->store ? state_->store->finish() : state_->check_whole(state_->first_path());
  if (!warnings.empty()) state_->keep_warnings(warnings);
  if (state_->format.cloud_optimised) state_->copy_as_cog();
}

}  // namespace geo::io
