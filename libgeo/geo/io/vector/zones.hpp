#pragma once

#include "geo/io/vector/features.hpp"

namespace geo::io {

/// Polygons in a map's pixel coordinates, and what they hold of it.
struct Zone : ZoneCovers {
  std::vector<Shape> shapes;
  Extent extent;
  std::uint64_t pixels = 0;  ///< on the map, its nodata included

  bool holds(int col, int row) const;
};

/// A layer of polygons. Features of one name are one zone, and zones may overlap.
class ZoneFile {
 public:
  /// Without a `field`, the names are in the only one, or else are the features' ids.
  ZoneFile(const VectorSpec& spec, const std::string& field, const std::string& layer_option, Warnings& warnings);

  const std::string& name() const { return table_.name; }
  std::string extent() const { return describe_extent(table_.extent(), table_.crs); }
  /// In the order of the file, with nothing counted yet.
  std::vector<Zone> place_on(const RasterInfo& map, Warnings& warnings) const;

 private:
  FeatureTable table_;  // of the polygons, each with its zone's name as its only value
};

/// Is given a tile, a zone's place in the list, and that zone's pixels in the tile. Several threads may call it at
/// once, for different zones.
using ZoneVisitor = std::function<void(const Tile&, std::size_t, std::span<const Run>)>;

/// Visits the pixels whose centres each zone holds, and counts them. It reads only what the zones touch.
void scan_zones(const RasterSource& map, std::vector<Zone>& zones, const Budget& budget, const ZoneVisitor& visit,
                const Progress& progress);

/// One without a name, that is all of the grid.
Zone zone_of_all(const Grid& grid);

/// Such a pass, that counts the classes in each zone.
void count_zones(const Labels& map, std::vector<Zone>& zones, const PixelAreas& areas, const Budget& budget,
                 const Progress& progress = {});

}  // namespace geo::io
