#include "geo/jobs/maps/map_mosaic.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/raster/common_grid.hpp"

namespace geo::jobs {
namespace {

/// Adds the classes of the map `name` to those of the maps before it.
void merge(const Legend& classes, const std::string& name, Legend& all) {
  const auto is_shared = [&](const LandClass& land_class) { return all.find_name(land_class.name) != nullptr; };
  const auto refuse = [&](const std::string& why) {
    throw InputError("{} has another legend than the maps before it: {}; make them alike with landsift reclass", name,
                     why);
  };
  if (std::ranges::any_of(classes, &LandClass::is_named) && std::ranges::any_of(all, &LandClass::is_named) &&
      std::ranges::none_of(classes, is_shared))
    refuse(fmt::format("{}, against {}", list_classes(classes), list_classes(all)));
  for (const LandClass& land_class : classes) {
    const LandClass same_id = all.get(land_class.id);
    if (!land_class.is_named() || casefold(same_id.name) == casefold(land_class.name)) continue;
    if (same_id.is_named()) refuse(fmt::format("its {} is {}, not {}", land_class.id, land_class.name, same_id.name));
    if (const LandClass* namesake = all.find_name(land_class.name); namesake && !classes.find(namesake->id))
      refuse(fmt::format("its {} is {}, not {}", land_class.name, land_class.id, namesake->id));
  }
  for (const LandClass& land_class : classes) all.set(overlay(land_class, all.get(land_class.id)));
}

void fill_gaps(const Tile& from, Tile& to) {
  const Window& window = from.window;
  parallel_ranges(window.height, 32, [&](std::size_t begin, std::size_t end) {
    to.bands[0].visit([&]<class T>(T* ids) {
      from.bands[0].visit([&](const auto* own) {
        for (int row = window.row + static_cast<int>(begin); row < window.row + static_cast<int>(end); ++row) {
          std::size_t source = window.offset(window.col, row);
          for (std::size_t i = to.window.offset(window.col, row), last = i + window.width; i < last; ++i, ++source) {
            if (to.valid[i]) continue;
            ids[i] = static_cast<T>(own[source]);
            to.valid[i] = from.valid[source];
          }
        }
      });
    });
  });
}

}  // namespace

MapMosaic::MapMosaic(Job& job, const std::vector<MapSpec>& maps) : job_(job) {
  std::vector<RasterInfo> rasters;
  for (const MapSpec& spec : maps) {
    const auto map = spec.open(job);
    const RasterInfo& raster = rasters.emplace_back(map->info());
    if (!raster.grid.georeferenced())
      throw InputError("{} has no georeferencing, so its place is unknown", raster.name);
    merge(with_named(classes_in(take_census(*map, job.budget().without_refusal()), *map), map->legend()), raster.name,
          legend_);
    map->report(job.warnings());
  }
  if (legend_.empty()) throw InputError("{} and the other maps are nodata throughout", rasters[0].name);
  check_class_count(legend_.size(), *maps[0].open(job));
  constexpr int output_block = 256;
  info_ = {rasters[0].name,
           io::common_grid(rasters, {}, job.warnings()),
           {{.type = choose_coding(legend_, false).type}},
           {output_block, output_block}};
  std::size_t most_decoder_bytes = 0;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    const auto map = open(maps[i], job.warnings());
    most_decoder_bytes = std::max(most_decoder_bytes, map->info().decoder_bytes);
    info_.reading_bytes = std::max(info_.reading_bytes, pixel_bytes(map->info().bands));
    parts_.push_back({maps[i], io::footprint_on(info_.grid, rasters[i])});
  }
  for (const Part& part : parts_) {
    const auto touches = [&](const Part& other) {
      return !intersection(part.footprint.grown(1), other.footprint).empty();
    };
    info_.decoder_bytes = std::max(info_.decoder_bytes, most_decoder_bytes * std::ranges::count_if(parts_, touches));
  }
}

std::unique_ptr<Labels> MapMosaic::open(const MapSpec& spec, Warnings& warnings) const {
  return io::open_map(spec.path, job_.legend(spec.legend), warnings, spec.nodata, &info_);
}

Tile MapMosaic::read(const Window& window) const {
  Tile tile(window, types_of(info_.bands));
  std::ranges::fill(tile.valid, 0);
  const std::scoped_lock lock(mutex_);
  for (Part& part : parts_) {
    const Window common = intersection(window, part.footprint);
    if (common.empty()) {
      part.map.reset();
      continue;
    }
    if (Warnings repeated; !part.map) part.map = open(part.spec, repeated);
    fill_gaps(part.map->read(common), tile);
  }
  return tile;
}

}  // namespace geo::jobs
