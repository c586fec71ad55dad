#include "geo/io/products/date_stacks.hpp"

#include <map>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/file_groups.hpp"
#include "geo/io/products/band_dates.hpp"
#include "geo/io/raster/cube_file.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/platform/paths.hpp"

namespace geo::io {
namespace {

/// The deliveries of one input, by their times. Its files add their bands to them in turn.
class DateSlices {
 public:
  DateSlices(Delivery whole, const Slicing& how) : pattern_(std::move(whole)), how_(how) { pattern_.files.clear(); }

  /// `turn` counts the earlier slices of this file that have the same time. Null if that time is not wanted.
  Delivery* at(const Moment& moment, int turn, Source source) {
    const auto [found, is_new] = slices_.try_emplace({moment, turn}, pattern_);
    Delivery& slice = found->second;
    if (is_new) {
      slice.time = {moment, source};
      slice.name = fmt::format("{} in {}", moment_text(moment), pattern_.name);
      pattern_.left_out.clear();
    }
    return how_.is_wanted(moment.date) ? &slice : nullptr;
  }

  std::vector<Delivery> take() {
    std::vector<Delivery> all;
    for (auto& [key, slice] : slices_) all.push_back(std::move(slice));
    return all;
  }

 private:
  Delivery pattern_;
  const Slicing& how_;
  std::map<std::pair<Moment, int>, Delivery> slices_;
};

void add_open_file(Delivery& delivery, BandFile file, const RasterFile& raster) {
  file.descriptions = names_of(raster.info().bands);
  file.opened = raster;
  if (!delivery.place) delivery.place.emplace(raster.info().grid);
  delivery.files.push_back(std::move(file));
}

/// What a file's own name calls its one variable.
std::string variable_of_stack(const BandFile& file) {
  const NamedFile named(file.path);
  if (named.name.role == LayerName::Role::quality) return in_capitals(named.name.word);
  if (named.name.role == LayerName::Role::band) return named.name.word;
  return "";
}

void add_slices(DateSlices& slices, const BandFile& file, const RasterFile& raster, const DatedBands& dated,
                const Slicing& how) {
  struct Slice {
    std::vector<int> bands;
    std::vector<std::string> names;
    std::optional<Product> product;
  };
  std::map<Moment, std::vector<Slice>> by_moment;
  const std::string own_name = variable_of_stack(file);
  for (const DatedBand& band : dated.bands) {
    const std::string& name = band.name.empty() ? own_name : band.name;
    std::vector<Slice>& of_moment = by_moment[band.moment];
    if (of_moment.empty() || std::ranges::count(of_moment.back().names, name) > 0) of_moment.emplace_back();
    of_moment.back().bands.push_back(band.band);
    of_moment.back().names.push_back(name);
    if (!of_moment.back().product || (band.product && band.product->reflectance))
      of_moment.back().product = band.product;
  }
  const std::shared_ptr<Cube> cube = raster.as_cube(how.cache);
  for (const auto& [moment, of_moment] : by_moment) {
    for (int turn = 0; turn < std::ssize(of_moment); ++turn) {
      Delivery* delivery = slices.at(moment, turn, dated.source);
      if (!delivery) continue;
      add_open_file(*delivery, file, RasterFile(raster, cube, of_moment[turn].bands, of_moment[turn].names));
      if (of_moment[turn].product) delivery->product = {of_moment[turn].product, Source::file};
      if (!dated.dates_file.empty()) delivery->metadata = dated.dates_file;
    }
  }
}

std::vector<Delivery> open_each_by_itself(const Delivery& whole, const Slicing& how, Warnings& warnings) {
  std::vector<Delivery> all;
  for (const BandFile& file : whole.files) {
    Delivery delivery = whole;
    delivery.name = without_secrets(file.path);
    delivery.files = {{file.path}};
    std::ranges::move(open_and_slice(std::move(delivery), how, warnings), std::back_inserter(all));
  }
  return all;
}

}  // namespace

std::vector<Delivery> open_and_slice(Delivery whole, const Slicing& how, Warnings& warnings) {
  std::vector<RasterFile> rasters;
  std::vector<DatedBands> dated;
  for (const BandFile& file : whole.files) {
    dated.push_back(find_dated_bands(rasters.emplace_back(file.path), whole, how, warnings));
    rasters.back().close(0);
  }
  // Tiles are often called B1 and B2 too.
  const auto lies_apart = [&](const RasterFile& file) {
    return Place(file.info().grid).overlap(Place(rasters[0].info().grid)) < 0.6;
  };
  const auto has_several_bands = [](const RasterFile& file) { return file.info().bands.size() > 1; };
  if (!whole.product && std::ranges::all_of(rasters, has_several_bands) && std::ranges::any_of(rasters, lies_apart))
    return open_each_by_itself(whole, how, warnings);

  const auto has_many_dates = [](const DatedBands& dated_bands) {
    return !dated_bands.dates_file.empty() ||
           (!dated_bands.bands.empty() && std::ranges::count(dated_bands.bands, dated_bands.bands[0].moment,
                                                             &DatedBand::moment) < std::ssize(dated_bands.bands));
  };
  if (std::ranges::none_of(dated, has_many_dates)) {
    if (!dated[0].bands.empty()) whole.time.fall_back_on(dated[0].bands[0].moment, Source::file);
    const std::vector<BandFile> files = std::exchange(whole.files, {});
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!how.keeps_composites) refuse_stack_without_dates(whole, rasters[i]);
      add_open_file(whole, files[i], rasters[i]);
    }
    return {std::move(whole)};
  }

  // A quality layer has the same dates, and becomes a band of each.
  std::vector<BandFile> files = whole.files;
  if (const Quality quality = std::exchange(whole.quality, {}); quality && !quality.is_taken) {
    files.push_back({quality.path});
    dated.push_back(find_dated_bands(rasters.emplace_back(quality.path), whole, how, warnings));
  }
  DateSlices slices(whole, how);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (dated[i].bands.empty())
      throw InputError("{} has no dates in its bands' names, as the files beside it have; give {}", files[i].path,
                       option("dates"));
    add_slices(slices, files[i], rasters[i], dated[i], how);
  }
  return slices.take();
}

std::vector<Delivery> slice_cube(const std::string& path, const Slicing& how, Warnings& warnings) {
  const std::vector<CubeVariable> variables = read_cube(path, how.dates_file.empty(), how.cache, warnings);
  const NamedFile named(platform::without_end_separators(path));
  Delivery whole{
      .name = without_secrets(path), .product = {identify_product(named.stem), Source::name}, .version = named.stem};
  whole.metadata = how.dates_file;
  whole.baseline = baseline_in_name(named.stem);
  DateSlices slices(whole, how);
  for (const CubeVariable& variable : variables) {
    const std::vector<Moment>& times = how.dates_file.empty() ? variable.times : how.dates;
    if (times.empty() && variable.layers == 1) {
      add_open_file(whole, {path}, RasterFile(path, variable.info, variable.values, 0));
      continue;
    }
    if (times.empty()) throw InputError("the time axis of {} has no values; give {}", path, option("dates"));
    if (std::ssize(times) != variable.layers)
      refuse_count_of_dates(how.dates_file, times.size(), path, variable.layers);
    std::map<Moment, int> turns;
    for (int layer = 0; layer < variable.layers; ++layer) {
      Delivery* slice =
          slices.at(times[layer], turns[times[layer]]++, how.dates_file.empty() ? Source::file : Source::user);
      if (slice) add_open_file(*slice, {path}, RasterFile(path, variable.info, variable.values, layer));
    }
  }
  std::vector<Delivery> all = slices.take();
  whole.time = {named.moment, Source::name};
  if (!whole.files.empty()) all.push_back(std::move(whole));
  return all;
}

}  // namespace geo::io
