#include "geo/io/labels.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/io/vector/clipping.hpp"
#include "geo/io/vector/numbers.hpp"
#include "geo/io/vector/pooling.hpp"

namespace geo::io {
namespace {

/// A plot that is too small to hold a pixel's centre has the pixel at its middle.
void add_runs_of_plot(const Feature& feature, int plot, const Window& grid, std::vector<Run>& runs) {
  const std::size_t before = runs.size();
  for (const Shape& shape : feature.shapes) rasterise(shape, grid, plot, runs);
  if (runs.size() > before || feature.shapes.empty()) return;
  const auto [low, high] = extent_of(feature.shapes[0]);
  rasterise({Shape::Kind::point, {{Point{(low.x + high.x) / 2, (low.y + high.y) / 2}}}}, grid, plot, runs);
}

class PlotLabels final : public Labels {
 public:
  PlotLabels(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings)
      : info_{spec.file.name(), target.grid, {}, target.block} {
    const PlacedFeatures placed = read_onto(spec, target, warnings);
    const QuantityFields fields = read_quantities(placed.table, spec, warnings);
    group_names_ = read_group_names(placed.table, spec);
    explain_miss_ = placed.explain_miss;
    plots_ = {.quantities = {fields.names, fields.values}, .is_complete = fields.is_complete};
    for (const Feature& feature : placed.table.features) {
      add_runs_of_plot(feature, static_cast<int>(plots_.titles.size()), target.grid.window(), plots_.runs);
      plots_.is_wanted.push_back(feature.is_wanted);
      plots_.titles.push_back(feature.title());
    }
    std::ranges::sort(plots_.runs);
  }

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const override { return no_classes_; }
  std::span<const std::string> group_names() const override { return group_names_; }
  const Plots* plots() const override { return &plots_; }
  std::string explain_miss() const override { return explain_miss_(); }
  bool may_touch(const Window& window) const override { return any_run_in(plots_.runs, window); }

  Tile read(const Window& window) const override { return covered_by(plots_.runs, window); }

 private:
  RasterInfo info_;
  Legend no_classes_;
  Plots plots_;
  std::vector<std::string> group_names_;
  std::function<std::string()> explain_miss_;
};

}  // namespace

std::unique_ptr<Labels> open_plots(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings) {
  for (const std::string& path : spec.file.paths) {
    if (!is_vector_file(path))
      throw InputError("{} is a raster; plots are points or polygons whose fields hold the values", path);
  }
  return std::make_unique<PlotLabels>(spec, target, warnings);
}

}  // namespace geo::io
