#include "geo/maps/patches.hpp"

#include <memory>
#include <tuple>
#include <utility>

namespace geo {
namespace {

/// A vertical side of a patch, from corner to corner. The horizontal ones follow from these.
struct Edge {
  int x = 0;
  int top = 0;
  int bottom = 0;
  bool is_right = false;  // the patch lies left of it
};

/// Along a row of corners, the ends of the edges pair off into the horizontal sides. Where a patch touches itself at a
/// corner two ends coincide, and taking the left side's first keeps each ring to one hole, or to the outside.
std::vector<std::vector<Point>> link(const std::vector<Edge>& edges) {
  struct End {
    int y = 0;
    int x = 0;
    std::uint32_t edge = 0;
    bool is_right = false;
    bool is_exit = false;  // rings run down the left sides and up the right ones
  };
  std::vector<End> ends;
  ends.reserve(2 * edges.size());
  for (std::uint32_t i = 0; i < edges.size(); ++i) {
    const auto& [x, top, bottom, is_right] = edges[i];
    ends.push_back({top, x, i, is_right, is_right});
    ends.push_back({bottom, x, i, is_right, !is_right});
  }
  std::ranges::sort(ends, {}, [](const End& end) { return std::tuple(end.y, end.x, end.is_right); });
  constexpr std::uint32_t visited = ~0U;
  std::vector<std::uint32_t> next(edges.size());
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (ends[i].is_exit) next[ends[i].edge] = ends[i ^ 1].edge;
  }

  std::vector<std::vector<Point>> rings;
  for (const End& start : ends) {  // the first is on the outline
    if (next[start.edge] == visited) continue;
    std::vector<Point>& ring = rings.emplace_back();
    for (std::uint32_t i = start.edge; next[i] != visited; i = std::exchange(next[i], visited)) {
      const auto& [x, top, bottom, is_right] = edges[i];
      for (const int y : {is_right ? bottom : top, is_right ? top : bottom}) ring.push_back({1.0 * x, 1.0 * y});
    }
  }
  return rings;
}

/// A patch whose last row may be still to come.
struct OpenPatch {
  std::shared_ptr<OpenPatch> joined;  // the one that it has become part of
  std::vector<Edge> edges;
  Cover cover;
  int last_row = 0;
};

/// Pixels [begin, end) of a row, of one class.
struct Span {
  static constexpr int goes_on = -1;

  int begin = 0;
  int end = 0;
  ClassId id = 0;
  int left_top = 0;  // the row in which that side began, or `goes_on` if the next row has taken it over
  int right_top = 0;
  std::shared_ptr<OpenPatch> part_of;

  OpenPatch& patch() {
    while (part_of->joined) part_of = part_of->joined;
    return *part_of;
  }
};

class Tracer {
 public:
  Tracer(const PixelAreas& areas, const std::function<void(Patch&)>& found) : areas_(areas), found_(found) {}

  /// A row may come in several tiles, from left to right.
  void add(const Tile& tile, int row) {
    const Window& window = tile.window;
    const std::uint8_t* valid = &tile.valid[window.offset(window.col, row)];
    tile.bands[0].visit([&](const auto* all) {
      const auto* ids = all + window.offset(window.col, row);
      for (int i = 0, next = 0; i < window.width; i = next) {
        for (next = i + 1; next < window.width && valid[next] == valid[i] && ids[next] == ids[i];) ++next;
        if (!valid[i]) continue;
        const auto id = static_cast<ClassId>(ids[i]);
        if (spans_.empty() || spans_.back().end < window.col + i || spans_.back().id != id)
          spans_.push_back({window.col + i, 0, id, row, row});
        spans_.back().end = window.col + next;
      }
    });
  }

  void end_row(int row) {
    auto first = above_.begin();
    for (Span& span : spans_) {
      while (first != above_.end() && first->end <= span.begin) ++first;
      for (auto other = first; other != above_.end() && other->begin < span.end; ++other) {
        if (other->id == span.id) join(span, *other);
      }
      if (!span.part_of) span.part_of = std::make_shared<OpenPatch>();
      OpenPatch& patch = span.patch();
      patch.last_row = row;
      areas_.split(row, span.begin, span.end, [&](int from, int to, double area) {
        patch.cover += {static_cast<std::uint64_t>(to - from), (to - from) * area};
      });
    }
    for (Span& span : above_) {
      std::vector<Edge>& edges = span.patch().edges;
      if (span.left_top != Span::goes_on) edges.push_back({span.begin, span.left_top, row, false});
      if (span.right_top != Span::goes_on) edges.push_back({span.end, span.right_top, row, true});
    }
    for (Span& span : above_) {
      OpenPatch& patch = span.patch();
      if (patch.last_row == row || patch.edges.empty()) continue;
      Patch whole{span.id, patch.cover, link(std::exchange(patch.edges, {}))};
      found_(whole);
    }
    above_.swap(spans_);
    spans_.clear();
  }

 private:
  static void join(Span& span, Span& above) {
    if (above.begin == span.begin) span.left_top = std::exchange(above.left_top, Span::goes_on);
    if (above.end == span.end) span.right_top = std::exchange(above.right_top, Span::goes_on);
    if (!span.part_of) span.part_of = above.part_of;
    if (&span.patch() == &above.patch()) return;
    // The smaller joins the larger, so that no edge is copied often.
    const bool is_larger = span.patch().edges.size() >= above.patch().edges.size();
    const std::shared_ptr<OpenPatch>& large = is_larger ? span.part_of : above.part_of;
    OpenPatch& small = (is_larger ? above : span).patch();
    std::ranges::copy(std::exchange(small.edges, {}), std::back_inserter(large->edges));
    large->cover += small.cover;
    small.joined = large;
  }

  const PixelAreas& areas_;
  const std::function<void(Patch&)>& found_;
  std::vector<Span> above_;
  std::vector<Span> spans_;
};

}  // namespace

void trace_patches(const Labels& map, const PixelAreas& areas, const Budget& budget,
                   const std::function<void(Patch&)>& found, const Progress& progress) {
  // As if it were stored row by row, so that a window is whole rows, or a part of one.
  RasterInfo rows = map.info();
  const Window strip{0, 0, rows.grid.width, std::max(rows.block.height, 64)};
  rows.block = {rows.grid.width, 1};
  Tracer tracer(areas, found);
  const auto add = [&](const Window& window) {
    const Tile tile = map.read(window);
    for (int row = window.row; row < window.end_row(); ++row) {
      tracer.add(tile, row);
      if (window.end_col() == rows.grid.width) tracer.end_row(row);
    }
  };
  scan({rows, {&map}, 0, strip.pixels()}, budget, add, progress);
  tracer.end_row(rows.grid.height);
}

}  // namespace geo
