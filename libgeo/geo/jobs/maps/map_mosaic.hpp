#pragma once

#include <mutex>

#include "geo/jobs/maps/class_maps.hpp"

namespace geo::jobs {

/// Whole maps as one, on a grid that covers them all. Where they overlap, the first that is valid wins.
class MapMosaic final : public RasterSource {
 public:
  /// It reads each map once, and refuses those whose legends disagree.
  MapMosaic(Job& job, const std::vector<MapSpec>& maps);

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const { return legend_; }
  Tile read(const Window& window) const override;

 private:
  struct Part {
    MapSpec spec;
    Window footprint;
    std::unique_ptr<Labels> map;  // open only while windows touch it, since there may be hundreds
  };

  std::unique_ptr<Labels> open(const MapSpec& spec, Warnings& warnings) const;

  const Job& job_;
  RasterInfo info_;
  Legend legend_;
  mutable std::mutex mutex_;
  mutable std::vector<Part> parts_;
};

}  // namespace geo::jobs
