#include "plain_gdal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/stopwatch.hpp"
#include "geo/core/window.hpp"
#include "geo/io/gdal.hpp"

namespace bench {
namespace {

/// Calls `visit(column, row, bytes)` for each block of a band.
template <class Visit>
void for_each_block(GDALRasterBandH band, Visit visit) {
  geo::Size block;
  GDALGetBlockSize(band, &block.width, &block.height);
  const std::size_t bytes =
      geo::Window{0, 0, block.width, block.height}.pixels() * GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band));
  for (const geo::Window& part : geo::cut({0, 0, GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)}, block))
    visit(part.col / block.width, part.row / block.height, bytes);
}

void check(CPLErr result) {
  if (result != CE_None) throw geo::InputError("{}", CPLGetLastErrorMsg());
}

}  // namespace

double decoding_seconds(const std::vector<std::string>& files) {
  const geo::io::GdalSettings registered;
  const geo::Stopwatch watch;
  geo::parallel_each(files.size(), [&](std::size_t file) {
    const geo::io::Dataset dataset = geo::io::open_dataset(files[file], GDAL_OF_RASTER);
    std::vector<char> block;
    for (int number = 1; number <= GDALGetRasterCount(dataset.get()); ++number) {
      GDALRasterBandH band = GDALGetRasterBand(dataset.get(), number);
      for_each_block(band, [&](int col, int row, std::size_t bytes) {
        block.resize(bytes);
        check(GDALReadBlock(band, col, row, block.data()));
      });
    }
  });
  return watch.seconds();
}

double writing_seconds(const std::string& source, const std::string& target) {
  const geo::io::Dataset model = geo::io::open_dataset(source, GDAL_OF_RASTER);
  std::vector<std::vector<std::vector<char>>> bands(GDALGetRasterCount(model.get()));
  geo::parallel_each(bands.size(), [&](std::size_t index) {
    const geo::io::Dataset own = geo::io::open_dataset(source, GDAL_OF_RASTER);
    GDALRasterBandH band = GDALGetRasterBand(own.get(), static_cast<int>(index) + 1);
    for_each_block(band, [&](int col, int row, std::size_t bytes) {
      check(GDALReadBlock(band, col, row, bands[index].emplace_back(bytes).data()));
    });
  });

  const geo::Stopwatch watch;
  const std::string threads = "NUM_THREADS=" + std::to_string(geo::thread_count());
  const char* options[] = {"TILED=YES",        "COMPRESS=DEFLATE", "ZLEVEL=1", "INTERLEAVE=BAND",
                           "BIGTIFF=IF_SAFER", threads.c_str(),    nullptr};
  geo::io::Dataset copy(GDALCreate(GDALGetDriverByName("GTiff"), target.c_str(), GDALGetRasterXSize(model.get()),
                                   GDALGetRasterYSize(model.get()), static_cast<int>(bands.size()),
                                   GDALGetRasterDataType(GDALGetRasterBand(model.get(), 1)), options));
  for (std::size_t index = 0; index < bands.size(); ++index) {
    GDALRasterBandH band = GDALGetRasterBand(copy.get(), static_cast<int>(index) + 1);
    auto block = bands[index].begin();
    for_each_block(band,
                   [&](int col, int row, std::size_t) { check(GDALWriteBlock(band, col, row, block++->data())); });
  }
  copy.reset();
  const int descriptor = open(target.c_str(), O_WRONLY | O_CLOEXEC);
  fsync(descriptor);
  close(descriptor);
  return watch.seconds();
}

}  // namespace bench
