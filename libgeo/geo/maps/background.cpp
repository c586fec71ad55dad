#include "geo/maps/background.hpp"

#include "geo/core/error.hpp"
#include "geo/maps/census.hpp"

namespace geo {
namespace {

constexpr Colour pale_grey = 0xe6e6e6;

/// What labels cover.
struct Reach {
  Window box;
  std::set<ClassId> ids;

  void add(const Tile& tile) {
    const Window& window = tile.window;
    for (int row = window.row; row < window.end_row(); ++row) {
      const std::span valid(&tile.valid[window.offset(window.col, row)], window.width);
      const auto first = static_cast<int>(std::ranges::find(valid, 1) - valid.begin());
      const auto end = static_cast<int>(valid.rend() - std::find(valid.rbegin(), valid.rend(), 1));
      if (first < end) box = box_round(box, {window.col + first, row, end - first, 1});
    }
    Census census;
    census.add(tile);
    for (const auto& [id, cover] : census.classes()) ids.insert(id);
  }

  static Window box_round(const Window& earlier, const Window& more) {
    if (earlier.empty()) return more;
    const int col = std::min(earlier.col, more.col);
    const int row = std::min(earlier.row, more.row);
    return {col, row, std::max(earlier.end_col(), more.end_col()) - col,
            std::max(earlier.end_row(), more.end_row()) - row};
  }
};

LandClass background_class(const std::string& name, const Legend& own, const std::set<ClassId>& used,
                           const Legend& legend) {
  if (const LandClass* same = find_class(own, name)) return *same;
  const auto is_taken = [&](ClassId id) { return used.contains(id) || own.get(id).is_named(); };
  LandClass added{.id = 1, .name = name, .colour = pale_grey, .id_is_made_up = true};
  if (const LandClass* listed = find_class(legend, name)) {
    added = overlay(added, *listed);
    added.id = listed->id;
  }
  while (is_taken(added.id)) ++added.id;
  return added;
}

class LabelsWithBackground final : public Labels {
 public:
  LabelsWithBackground(std::unique_ptr<Labels> labels, const Window& box, const LandClass& background)
      : labels_(std::move(labels)), info_(labels_->info()), legend_(labels_->legend()), box_(box), id_(background.id) {
    legend_.set(background);
    info_.reading_bytes += pixel_bytes(info_.bands);
    info_.bands = {{.type = PixelType::int32}};
  }

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const override { return legend_; }
  bool may_touch(const Window& window) const override { return !intersection(window, box_).empty(); }
  std::string explain_miss() const override { return labels_->explain_miss(); }
  void report(Warnings& warnings) const override { labels_->report(warnings); }
  std::size_t bytes_to_read(const Window& window) const override {
    return labels_->bytes_to_read(window) + window.pixels() * pixel_bytes(info_.bands);
  }

  Tile read(const Window& window) const override {
    const Tile given = labels_->read(window);
    Tile tile(window, types_of(info_.bands));
    given.bands[0].visit([&](const auto* ids) {
      for (std::size_t pixel = 0; pixel < tile.valid.size(); ++pixel)
        tile.bands[0].as<ClassId>()[pixel] = given.valid[pixel] ? static_cast<ClassId>(ids[pixel]) : id_;
    });
    std::ranges::fill(tile.valid, 0);
    const Window inside = intersection(window, box_);
    for (int row = inside.row; !inside.empty() && row < inside.end_row(); ++row)
      std::fill_n(&tile.valid[window.offset(inside.col, row)], inside.width, 1);
    for_each_run(labels_->undecided(), window, [&](std::size_t first, int length, int /*owner*/) {
      std::copy_n(&given.valid[first], length, &tile.valid[first]);
    });
    return tile;
  }

 private:
  std::unique_ptr<Labels> labels_;
  RasterInfo info_;
  Legend legend_;
  Window box_;
  ClassId id_;
};

}  // namespace

std::unique_ptr<Labels> with_background(std::unique_ptr<Labels> labels, const std::string& name, const Legend& legend,
                                        const Budget& budget, Warnings& warnings) {
  Reach reach;
  scan(scan_of(*labels), budget.without_refusal(), [&](const Window& window) {
    if (labels->may_touch(window)) reach.add(labels->read(window));
    check_class_count(reach.ids.size(), *labels);
  });
  if (reach.box.empty()) return labels;  // whoever reads them says why they miss the scene
  const LandClass background = background_class(name, labels->legend(), reach.ids, legend);
  warnings.add_reading("within the {} × {} pixels that {} spans, what it does not label is {}", reach.box.width,
                       reach.box.height, labels->info().name, background.label());
  return std::make_unique<LabelsWithBackground>(std::move(labels), reach.box, background);
}

}  // namespace geo
