#include "geo/maps/reclass.hpp"

#include "geo/maps/class_lookup.hpp"

namespace geo {
namespace {

ClassLookup::Entries entries_of(const Reclassing& reclassing) {
  ClassLookup::Entries entries;
  for (std::size_t place = 0; place < reclassing.ids.size(); ++place) entries[place] = reclassing.ids[place];
  return entries;
}

class ReclassedLabels final : public Labels {
 public:
  ReclassedLabels(std::unique_ptr<Labels> raster, const Reclassing& reclassing)
      : raster_(std::move(raster)),
        info_(raster_->info()),
        legend_(reclassing.to),
        lookup_({reclassing.from}, entries_of(reclassing), choose_coding(legend_, false).type) {
    info_.reading_bytes += pixel_bytes(info_.bands);
    info_.bands = {{.type = choose_coding(legend_, false).type}};
  }

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const override { return legend_; }
  bool may_touch(const Window& window) const override { return raster_->may_touch(window); }
  std::string explain_miss() const override { return raster_->explain_miss(); }
  std::uint64_t zeros_left_out() const override { return raster_->zeros_left_out(); }
  void report(Warnings& warnings) const override { raster_->report(warnings); }

  std::size_t bytes_to_read(const Window& window) const override {
    return raster_->bytes_to_read(window) + window.pixels() * pixel_bytes(info_.bands);
  }

  Tile read(const Window& window) const override {
    const Tile tile = raster_->read(window);
    return lookup_.apply({&tile, 1});
  }

 private:
  std::unique_ptr<Labels> raster_;
  RasterInfo info_;
  Legend legend_;
  ClassLookup lookup_;
};

}  // namespace

std::unique_ptr<Labels> reclassed(std::unique_ptr<Labels> raster, const Reclassing& reclassing) {
  return std::make_unique<ReclassedLabels>(std::move(raster), reclassing);
}

}  // namespace geo
