#include "geo/core/cancel.hpp"
#include "geo/core/text.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/io/vector/pooling.hpp"
#include "geo/io/vector/sample_design.hpp"

namespace geo::io {
namespace {

bool lies_within(const Feature& feature, const Grid& grid) {
  Extent extent;
  for (const Shape& shape : feature.shapes) {
    for (const Point point : shape.paths[0]) extent.add(point);
  }
  return !extent.empty() && extent.low.x >= 0 && extent.low.y >= 0 && extent.low.x < grid.width &&
         extent.low.y < grid.height && extent.high.x <= grid.width && extent.high.y <= grid.height &&
         feature.shapes[0].kind == Shape::Kind::polygon;
}

/// Features as runs of pixels, so that reading costs in proportion to the labelled area.
class VectorLabels final : public Labels {
 public:
  VectorLabels(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings)
      : info_{spec.file.name(), target.grid, {{.type = PixelType::int32}, {.type = PixelType::int32}}, target.block},
        target_name_(target.name) {
    const auto [table, explanation] = read_onto(spec, target, warnings);
    explain_miss_ = explanation;
    classes_ = read_classes(table, spec, warnings);
    if (spec.wanted_dates) keep_wanted_classes(table, classes_);
    group_names_ = read_group_names(table, spec);
    if (spec.as_reference) design_ = read_design(table);
    add_features(table, spec.as_reference, warnings);
    std::ranges::sort(runs_);
    if (const std::size_t disputed = settle_overlaps(); disputed > 0) {
      warnings.add("{} left out where features of different classes overlap in {}",
                   counted(disputed, "pixel is", "pixels are"), info_.name);
    }
    std::ranges::sort(undecided_);
  }

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const override { return classes_.legend; }
  std::span<const LabelPoint> points() const override { return points_; }
  std::span<const std::string> group_names() const override { return group_names_; }
  const std::vector<Run>& undecided() const override { return undecided_; }
  std::span<const Stratum> strata() const override { return design_.strata; }

  bool is_stratified() const override {
    const auto has_map_class = [](const LabelPoint& point) { return point.map_class.has_value(); };
    return runs_.empty() && (!design_.strata.empty() || std::ranges::any_of(points_, has_map_class));
  }

  bool may_touch(const Window& window) const override { return any_run_in(runs_, window); }

  std::string explain_miss() const override { return explain_miss_(); }

  Tile read(const Window& window) const override {
    Tile tile(window, types_of(info_.bands));
    std::ranges::fill(tile.valid, 0);
    for_each_run(runs_, window, [&](std::size_t first, int length, int feature) {
      std::fill_n(&tile.valid[first], length, 1);
      std::fill_n(tile.bands[0].as<ClassId>() + first, length, class_of(feature));
      std::fill_n(tile.bands[1].as<std::int32_t>() + first, length, feature);
    });
    return tile;
  }

 private:
  ClassId class_of(int feature) const { return classes_.ids[feature].value_or(0); }

  void add_features(const FeatureTable& table, bool points_apart, Warnings& warnings) {
    std::size_t without_class = 0;
    std::size_t without_geometry = 0;
    std::size_t too_small = 0;
    std::size_t outside = 0;
    const auto map_class = table.find_field(design_field::map_class);
    for (int index = 0; index < std::ssize(table.features); ++index) {
      throw_if_cancelled();
      const Feature& feature = table.features[index];
      if (!feature.is_wanted) continue;
      if (feature.shapes.empty() || !classes_.ids[index]) {
        ++(feature.shapes.empty() ? without_geometry : without_class);
        for (const Shape& shape : feature.shapes) rasterise(shape, info_.grid.window(), index, undecided_);
        continue;
      }
      const std::size_t before = runs_.size() + points_.size();
      const std::size_t stratum = design_.strata.empty() ? 0 : design_.of_features[index];
      if (!design_.strata.empty()) design_.strata[stratum].points += feature.shapes.size();
      for (const Shape& shape : feature.shapes) {
        const std::size_t count = runs_.size();
        rasterise(shape, info_.grid.window(), index, runs_);
        if (points_apart && shape.kind == Shape::Kind::point && runs_.size() > count) {
          points_.push_back({runs_.back().begin, runs_.back().row, class_of(index), {}, stratum});
          if (map_class)
            points_.back().map_class = to_class_id(parse_cell_number(feature.values[*map_class]).value_or(NAN));
          runs_.pop_back();
        }
      }
      if (runs_.size() + points_.size() == before) ++(lies_within(feature, info_.grid) ? too_small : outside);
    }
    const auto report = [&](std::size_t count, const std::string& why) {
      if (count > 0) warnings.add("{} of {} left out: {}", counted(count, "feature"), info_.name, why);
    };
    report(without_geometry, "no geometry");
    report(without_class, classes_.missing.empty() ? "no class" : fmt::format("no class, or '{}'", classes_.missing));
    report(too_small, "too small to hold a pixel's centre");
    report(outside, "outside " + target_name_);
  }

  /// Makes the runs disjoint. The first feature keeps a pixel that others of its class share; one that several
  /// classes claim goes to none. Returns how many those are.
  std::size_t settle_overlaps() {
    constexpr int unclaimed = -1;
    constexpr int disputed = -2;
    std::vector<Run> settled;
    std::size_t lost = 0;
    for (std::size_t first = 0, last = 0; first < runs_.size(); first = last) {
      const int row = runs_[first].row;
      const int begin = runs_[first].begin;
      int end = runs_[first].end;
      for (last = first + 1; last < runs_.size() && runs_[last].row == row && runs_[last].begin < end; ++last) {
        end = std::max(end, runs_[last].end);
      }
      if (last == first + 1) {
        settled.push_back(runs_[first]);
        continue;
      }
      std::vector<int> owners(end - begin, unclaimed);
      for (const Run& run : std::span(runs_).subspan(first, last - first)) {
        for (int& owner : std::span(owners).subspan(run.begin - begin, run.end - run.begin)) {
          if (owner == unclaimed) owner = run.owner;
          if (owner != disputed) owner = class_of(owner) == class_of(run.owner) ? std::min(owner, run.owner) : disputed;
        }
      }
      for (int col = begin; col < end; ++col) {
        const int owner = owners[col - begin];
        if (owner == disputed) {
          ++lost;
          undecided_.push_back({row, col, col + 1});
        } else if (col > begin && owners[col - begin - 1] == owner) {
          ++settled.back().end;
        } else {
          settled.push_back({row, col, col + 1, owner});
        }
      }
    }
    runs_ = std::move(settled);
    return lost;
  }

  RasterInfo info_;
  std::string target_name_;
  std::function<std::string()> explain_miss_;
  FeatureClasses classes_;
  std::vector<std::string> group_names_;
  SampleDesign design_;
  std::vector<Run> runs_;
  std::vector<Run> undecided_;
  std::vector<LabelPoint> points_;
};

}  // namespace

std::unique_ptr<Labels> open_vector_labels(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings) {
  return std::make_unique<VectorLabels>(spec, target, warnings);
}

}  // namespace geo::io
