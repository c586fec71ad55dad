#include "geo/io/raster/band_stack.hpp"

#include <map>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/library.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/waiters.hpp"

namespace geo::io {
namespace {

/// Whether the pixels of `grid` are clearly smaller than those of `other`.
bool is_finer(const Grid& grid, const Grid& other) {
  if (!grid.georeferenced() || !other.georeferenced()) return grid.georeferenced();
  if (grid.transform && other.transform && grid.crs == other.crs)
    return std::abs(grid.transform->determinant() / other.transform->determinant()) < 0.99;
  return std::pow(PixelTransform(grid, other).pixel_side({grid.width / 2.0, grid.height / 2.0}), 2) < 0.99;
}

/// Two dates of one path and row differ a little at their edges, and neighbouring tiles share half at most.
bool are_tiles(const RasterInfo& one, const RasterInfo& other) {
  if (!one.grid.georeferenced() || !other.grid.georeferenced()) return false;
  const auto is_mostly_within = [](const RasterInfo& inner, const RasterInfo& outer) {
    return 4 * footprint_on(inner.grid, outer).pixels() >= 3 * inner.grid.window().pixels();
  };
  return !is_mostly_within(one, other) && !is_mostly_within(other, one);
}

/// Whether it is an asset of a STAC Item that says enough of it, so that it is opened only if it is chosen.
bool can_wait(const Delivery& delivery, const BandFile& source) {
  const bool is_described = source.bands.size() > 1 || (!source.bands.empty() && !source.bands[0].common_name.empty());
  return delivery.form == Delivery::Form::item && is_described;
}

}  // namespace

BandStack::BandStack(const std::vector<std::string>& inputs, const std::vector<std::string>& not_bands)
    : BandStack(
          inputs.size() == 1 ? inputs[0] : fmt::format("the scene ({} and {} more)", inputs[0], inputs.size() - 1),
          find_deliveries(inputs, not_bands)) {}

BandStack::BandStack(std::string name, std::vector<Delivery> deliveries)
    : BandCatalogue(std::move(name), std::move(deliveries)) {
  for (int delivery = 0; delivery < std::ssize(deliveries_); ++delivery) {
    std::vector<BandFile>& sources = deliveries_[delivery].files;
    std::vector<std::unique_ptr<RasterFile>> opened(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (const auto* known = std::any_cast<RasterFile>(&sources[i].opened))
        opened[i] = std::make_unique<RasterFile>(*known);
      sources[i].opened.reset();
    }
    // Opening JPEG 2000 in a compressed archive inflates all of it.
    const bool is_on_server = is_remote(sources[0].path);
    if ((is_on_server || is_in_archive(sources[0].path)) && !opened[0] && sources.size() <= limits::bands) {
      each_from_files(sources.size(), is_on_server, [&](std::size_t i) {
        if (!can_wait(deliveries_[delivery], sources[i])) opened[i] = std::make_unique<RasterFile>(sources[i].path);
      });
    }
    for (std::size_t i = 0; i < sources.size(); ++i) add_file(delivery, sources[i], std::move(opened[i]));
  }
  complete();
}

BandStack::BandStack(BandStack&&) noexcept = default;
BandStack::~BandStack() = default;

void BandStack::add_file(int delivery, const BandFile& source, std::unique_ptr<RasterFile> opened) {
  const Delivery::Form form = deliveries_[delivery].form;
  const bool waits = !opened && can_wait(deliveries_[delivery], source);
  if (!opened && !waits) opened = std::make_unique<RasterFile>(source.path);
  const File& file = files_.emplace_back(File{source.path, std::move(opened)});
  const std::size_t count = waits ? source.bands.size() : file.raster->info().bands.size();
  if (entries_.size() + count > limits::bands)
    throw InputError("{} has {} bands or more; the limit is {}", name(), entries_.size() + count,
                     with_commas(limits::bands));
  for (std::size_t band = 0; band < count; ++band) {
    Entry entry{delivery, static_cast<int>(files_.size() - 1), static_cast<int>(band)};
    if (count == source.bands.size()) entry.facts = source.bands[band];
    entry.facts.on_request &= form != Delivery::Form::rasters;
    if (!waits) enter_what_file_says(entry);
    entries_.push_back(std::move(entry));
  }
}

void BandStack::enter_what_file_says(Entry& entry) const {
  const RasterFile& file = *files_[entry.file].raster;
  const RasterInfo& info = file.info();
  if (entry.band >= std::ssize(info.bands))
    throw InputError("{} has fewer bands than {} lists for it", info.name, deliveries_[entry.delivery].name);
  entry.stored = info.bands[entry.band];
  entry.is_alpha = file.is_alpha(entry.band);
  if (info.bands.size() == 1 && !file.is_slice()) entry.stem = stem_or_variable(info.name);
}

void BandStack::open(const std::vector<int>& positions) {
  std::set<int> closed;
  for (const int position : positions) {
    if (!files_[entries_[position].file].raster) closed.insert(entries_[position].file);
  }
  const std::vector<int> list(closed.begin(), closed.end());
  const bool is_on_server = !list.empty() && is_remote(files_[list[0]].path);
  each_from_files(list.size(), is_on_server,
                  [&](std::size_t i) { files_[list[i]].raster = std::make_unique<RasterFile>(files_[list[i]].path); });
  for (int position = 0; position < std::ssize(entries_); ++position) {
    if (!closed.contains(entries_[position].file)) continue;
    enter_what_file_says(entries_[position]);
    describe(position);
  }
}

void BandStack::take_alpha_as_data() {
  for (const File& file : files_) {
    if (file.raster) file.raster->take_alpha_as_data();
  }
  for (Entry& entry : entries_) entry.is_alpha = entry.is_alpha && files_[entry.file].raster->is_alpha(entry.band);
}

ValueSample BandStack::sample(int position, Effort effort) {
  const Entry& entry = entries_[position];
  const bool was_open = files_[entry.file].raster && files_[entry.file].raster->is_open();
  open({position});
  const BandRequest request{.bands = {entry.band}, .hides_integer_fill = true, .product_nodata = entry.facts.nodata};
  ValueSample values = file_of(position).sample(request, effort);
  if (!was_open) file_of(position).close(0);  // a series may have thousands
  return values;
}

std::vector<std::shared_ptr<Cube>> BandStack::cubes(const std::vector<int>& positions) const {
  std::vector<std::shared_ptr<Cube>> all;
  for (const int position : positions) {
    if (const auto& file = files_[entries_[position].file].raster; file && file->cube()) all.push_back(file->cube());
  }
  return all;
}

std::string BandStack::unit_of(int position) const { return file_of(position).unit_of(entries_[position].band); }

void BandStack::close_files() const {
  for (const File& file : files_) {
    if (file.raster) file.raster->close(0);
  }
}

const RasterInfo& BandStack::finest(const std::vector<int>& positions) const {
  const RasterInfo* best = &file_of(std::ranges::min(positions)).info();
  for (const int position : std::set(positions.begin(), positions.end())) {
    const RasterInfo& other = file_of(position).info();
    if (&other != best && is_finer(other.grid, best->grid)) best = &other;
  }
  return *best;
}

void BandStack::check_sizes(const std::vector<int>& positions) const {
  std::set<const RasterFile*> checked;
  for (const int position : positions) {
    if (checked.insert(&file_of(position)).second) file_of(position).check_size();
  }
}

void BandStack::report(Warnings& warnings) const {
  for (const Delivery& delivery : deliveries_) {
    if (!delivery.left_out.empty()) {
      warnings.add_reading("{} of {} not taken as bands; to use any, give the files themselves: {:.200}",
                           counted(delivery.left_out.size(), "raster"), delivery.name, join(delivery.left_out));
    }
    if (!delivery.coarser.empty())
      warnings.add("{} lacks {}; a coarser copy is used", delivery.name, join(delivery.coarser));
  }
}

void BandStack::check_stacking(const std::vector<int>& chosen, Warnings& warnings) const {
  std::map<std::pair<std::vector<std::string>, PixelType>, const RasterInfo*> by_bands;
  std::set<const RasterInfo*> seen;
  bool has_told = false;
  for (const int position : chosen) {
    const RasterInfo& file = file_of(position).info();
    if (!seen.insert(&file).second || file_of(position).is_slice()) continue;
    const auto names =
        file.bands.size() > 1 ? names_of(file.bands) : std::vector{LayerName(stem_or_variable(file.name)).word};
    const RasterInfo* first = by_bands.emplace(std::pair(names, file.bands[0].type), &file).first->second;
    if (first == &file) continue;
    if (are_tiles(*first, file)) {
      throw InputError("{} and {} have the same bands in different places; to mosaic such tiles, give {}", first->name,
                       file.name, option("period", "all"));
    }
    if (names == std::vector<std::string>{""} || std::exchange(has_told, true)) continue;
    warnings.add_reading("{} and {} have the same bands, and are stacked as further features; {} composites dates",
                         first->name, file.name, option("period"));
  }
}

const RasterInfo& BandStack::first_raster() {
  open({0});
  return file_of(0).info();
}

std::vector<std::string> BandStack::paths() const {
  std::vector<std::string> all;
  for (const File& file : files_) all.push_back(file.raster ? file.raster->path() : file.path);
  for (const Delivery& delivery : deliveries_) all.insert(all.end(), {delivery.quality.path, delivery.metadata});
  std::erase(all, "");
  return all;
}

std::string BandStack::metadata(const std::string& name) const {
  return files_.size() == 1 && files_[0].raster ? files_[0].raster->metadata(name) : "";
}

std::vector<int> BandStack::usable(std::vector<int> positions, bool chosen_by_user, std::optional<double> nodata,
                                   Warnings& warnings) {
  open(positions);
  const auto leave_out = [&](const char* why, auto test) {
    std::vector<std::string> names;
    for (const int position : positions) {
      if (test(entries_[position].file, entries_[position].band))
        names.push_back(band_label(bands()[position].name, position));
    }
    if (names.empty() || names.size() == positions.size()) return;
    const std::string some = counted(names.size(), "band");
    if (chosen_by_user)
      throw InputError("{} takes {} of {} that are {}: {:.300}", option("bands"), some, name(), why, join(names));
    warnings.add("{} of {} left out as {}: {:.300}", some, name(), why, join(names));
    std::erase_if(positions, [&](int position) { return test(entries_[position].file, entries_[position].band); });
  };
  if (!chosen_by_user)
    leave_out("bad, by its header's bbl", [&](int file, int band) { return files_[file].raster->is_bad(band); });
  if (positions.size() == 1) return positions;

  std::vector<std::vector<int>> empty(files_.size());
  for (const int position : positions) empty[entries_[position].file].push_back(entries_[position].band);
  parallel_each(files_.size(), [&](std::size_t file) {
    if (!empty[file].empty()) empty[file] = files_[file].raster->empty_bands({empty[file], true, nodata, true});
  });
  leave_out("nodata throughout", [&](int file, int band) { return std::ranges::count(empty[file], band) > 0; });
  return positions;
}

}  // namespace geo::io
