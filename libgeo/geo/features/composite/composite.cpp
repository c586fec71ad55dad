#include "geo/features/composite/composite.hpp"

#include <set>

#include "geo/core/findings.hpp"
#include "geo/core/kernel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/alike_warnings.hpp"

namespace geo {
namespace {

/// More acquisitions than this are read at once only if one period has them.
constexpr int most_side_by_side = 16;
/// A layer's blocks may take so many times what its pixels do, or those of a usual block.
constexpr std::size_t most_blocks_for_one = 4;
constexpr std::size_t pixels_of_usual_block = 1 << 20;

/// The most footprints that lie on one pixel.
std::size_t depth_of(std::span<const Layer> layers) {
  std::set<int> columns;
  for (const Layer& layer : layers) columns.insert(layer.footprint.col);
  int deepest = 0;
  for (const int column : columns) {
    std::vector<std::pair<int, int>> edges;
    for (const Layer& layer : layers) {
      const Window& window = layer.footprint;
      if (window.col <= column && column < window.end_col())
        edges.insert(edges.end(), {{window.row, 1}, {window.end_row(), -1}});
    }
    std::ranges::sort(edges);
    for (int depth = 0; const auto& [row, change] : edges) deepest = std::max(deepest, depth += change);
  }
  return deepest;
}

/// What reading a pixel of it takes.
std::size_t reading_bytes_of(const Layer& layer) {
  const RasterInfo& raster = layer.source->info();
  return raster.tile_bytes() + raster.reading_bytes;
}

CompositeShape shape_of(const Compositing& how, std::size_t features) {
  CompositeShape shape{.periods = static_cast<int>(how.periods.size()),
                       .features = static_cast<int>(features),
                       .gaps = {how.fills, how.gaps == Gaps::hide_pixel},
                       .indices = how.indices};
  for (const Statistic& statistic : how.statistics) shape.statistics.push_back(statistic.reduction);
  return shape;
}

}  // namespace

Composite::Composite(const RasterInfo& frame, std::vector<Layer> layers, Compositing how)
    : Step({.name = frame.name, .grid = frame.grid, .block = frame.block}),
      layers_(std::move(layers)),
      how_(std::move(how)),
      shape_(shape_of(how_, frame.bands.size())),
      compositor_(cpu::make_compositor(shape_)),
      gap_pixels_(how_.periods.size()) {
  for (const std::string& period : how_.periods) {
    for (const Statistic& statistic : how_.statistics) {
      for (const Band& band : frame.bands) {
        const std::string course = band.name + ' ' + statistic.name;
        Band& made = info_.bands.emplace_back(computed_band(trim(fmt::format("{} {}", period, course))));
        if (!period.empty()) std::tie(made.period, made.course) = std::tie(period, course);
      }
    }
  }
  std::size_t busiest_period = 0;
  std::size_t all_periods = 0;
  for (int period = 0; period < shape_.periods; ++period) {
    const std::size_t depth = depth_of(layers_of(period));
    busiest_period = std::max(busiest_period, depth);
    all_periods += depth;
  }
  const std::size_t side_by_side = std::min(thread_count(), most_side_by_side);
  const std::size_t group_depth = std::max(busiest_period, std::min(side_by_side, all_periods));
  const std::size_t groups_in_hand = how_.shared.has_one_decoder ? 2 : 1;
  const std::size_t depth = group_depth * groups_in_hand;
  // A tile's steps wait for each other, which would leave a third of 16 threads idle.
  info_.reads_overlap = thread_count() > tiles_in_flight;
  for (const Layer& layer : layers_) {
    const RasterInfo& raster = layer.source->info();
    group_pixel_bytes_ = std::max(group_pixel_bytes_, group_depth * reading_bytes_of(layer));
    info_.decoder_bytes = std::max(info_.decoder_bytes, raster.decoder_bytes);
    info_.reads_overlap &= raster.block.height > 1;  // the rows of one large strip must be read in order
  }
  info_.decoder_bytes *= std::min<std::size_t>(depth * (info_.reads_overlap ? tiles_in_flight : 1), thread_count());
  info_.decoder_bytes += how_.shared.fixed_bytes;
  info_.reading_bytes = groups_in_hand * group_pixel_bytes_ + how_.shared.pixel_bytes;
  info_.wants_whole_blocks = true;
}

std::span<const Layer> Composite::layers_of(int period) const {
  const auto first = std::ranges::lower_bound(layers_, period, {}, &Layer::period);
  return {first, std::ranges::upper_bound(layers_, period, {}, &Layer::period)};
}

void Composite::read_blocks(const std::optional<BlockPass>& pass) {
  reads_blocks_ = pass.has_value();
  compositor_->begin_pass(pass.value_or(BlockPass()));
}

bool Composite::read_blocks_on(const Backend& device, const BlockPass& pass) {
  std::unique_ptr<Compositor> compositor = device.make_compositor(shape_);
  compositor->begin_pass(pass);
  // Smaller windows would decode each block many times, and a device so full has no room to keep them.
  const Window one_block = intersection(info_.grid.window(), {0, 0, info_.block.width, info_.block.height});
  if (compositor->most_resident_pixels() < one_block.pixels()) return false;
  for (int period = 0; period < shape_.periods; ++period) {
    const std::span<const Layer> layers = layers_of(period);
    if (layers.empty()) continue;
    const Window& footprint = layers[0].footprint;
    const Window block = intersection(footprint, {footprint.col, footprint.row, info_.block.width, info_.block.height});
    const std::size_t bytes = depth_of(layers) * block.pixels() * reading_bytes_of(layers[0]);
    if (bytes > 2 * compositor->room_for_blocks(block)) return false;
  }
  compositor_ = std::move(compositor);
  reads_blocks_ = true;
  return true;
}

std::optional<ResidentNeeds> Composite::resident_needs() const {
  const std::optional<std::size_t> most_pixels = compositor_->most_resident_pixels();
  if (!most_pixels) return std::nullopt;
  // Blocks only pass through the host. What stays there is a few masks.
  constexpr std::size_t mask_bytes = 24;
  const bool is_all_stored = std::ranges::all_of(
      layers_, [&](const Layer& layer) { return stored_bytes(layer, layer.footprint).has_value(); });
  const std::size_t saved = is_all_stored ? info_.reading_bytes - std::min(mask_bytes, info_.reading_bytes - 1) : 0;
  return ResidentNeeds{shape_.bands() * sizeof(float), *most_pixels, saved};
}

/// None if the layer is read as a source. So is one whose blocks are mostly not needed, such as wide strips under a
/// narrow window: all of them would be held at once.
std::optional<std::size_t> Composite::stored_bytes(const Layer& layer, const Window& part) const {
  if (!reads_blocks_ || !layer.stored || !compositor_->computes_indices()) return std::nullopt;
  const std::optional<std::size_t> bytes = layer.stored->stored_bytes(part);
  const std::size_t pixels = std::max(part.pixels(), pixels_of_usual_block);
  if (bytes > most_blocks_for_one * pixels * reading_bytes_of(layer)) return std::nullopt;
  return bytes;
}

std::vector<Composite::Group> Composite::form_groups(const Tile& wanted) const {
  std::vector<Group> groups(1);
  std::size_t room = wanted.window.pixels() * group_pixel_bytes_;
  std::size_t taken = 0;
  for (int period = 0; period < shape_.periods; ++period) {
    std::vector<Group::Member> members;
    std::size_t bytes = 0;
    for (const Layer& layer : layers_of(period)) {
      const Window part = intersection(layer.footprint, wanted.window);
      if (part.empty() || !any_valid(wanted, part)) continue;
      const std::optional<std::size_t> of_blocks = stored_bytes(layer, part);
      members.push_back({&layer, part, of_blocks.has_value()});
      bytes += of_blocks.value_or(part.pixels() * reading_bytes_of(layer));
      if (of_blocks) room = std::max(room, compositor_->room_for_blocks(wanted.window));
    }
    if (taken > 0 && taken + bytes > room) {
      groups.push_back({{period, period}});
      taken = 0;
    }
    taken += bytes;
    groups.back().periods.end = period + 1;
    std::ranges::copy(members, std::back_inserter(groups.back().members));
  }
  return groups;
}

std::vector<LayerPiece> Composite::read_pieces(const Group& group, const Tile& wanted, Compositor::Work& work) const {
  std::vector<LayerPiece> pieces(group.members.size());
  const auto read = [&](std::size_t i) {
    const auto& [layer, part, is_stored] = group.members[i];
    LayerPiece& piece = pieces[i];
    piece = is_stored ? layer->stored->stored_piece(wanted, part)
                      : piece_of(layer->source->read_where(wanted_part(wanted, part)), layer->source->info().bands);
    piece.period = layer->period;
    piece.acquisition = layer->acquisition;
    if (!piece.window.empty()) work.take(piece);
  };
  if (how_.shared.has_one_decoder) {
    for (std::size_t i = 0; i < pieces.size(); ++i) read(i);
  } else {
    parallel_each(pieces.size(), read);
  }
  std::erase_if(pieces, [](const LayerPiece& piece) { return piece.window.empty(); });
  return pieces;
}

Tile Composite::read_where(const Tile& wanted) const try {
  const std::vector<Group> groups = form_groups(wanted);
  const std::unique_ptr<Compositor::Work> work = compositor_->begin(wanted);
  std::vector<LayerPiece> next = read_pieces(groups[0], wanted, *work);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    std::vector<LayerPiece> pieces = std::exchange(next, {});
    const auto reduce = [&] {
      work->reduce(groups[index].periods, pieces);
      pieces.clear();
    };
    const auto read_next = [&] {
      if (index + 1 < groups.size()) next = read_pieces(groups[index + 1], wanted, *work);
    };
    if (how_.shared.has_one_decoder) {
      parallel_each(2, [&](std::size_t task) { task == 0 ? read_next() : reduce(); });
    } else {
      reduce();
      read_next();
    }
  }
  Composed composed = work->finish();
  const std::scoped_lock lock(mutex_);
  clear_pixels_ += composed.clear_pixels;
  std::ranges::transform(gap_pixels_, composed.gap_pixels, gap_pixels_.begin(), std::plus());
  return std::move(composed.tile);
} catch (const UnreadableError& error) {
  if (layers_.size() == 1) throw;
  throw UnreadableError("{}; {}", error.what(), damage_advice());
}

void Composite::exchange(Findings& findings) const {
  for (const Layer& layer : layers_) layer.source->exchange(findings);
  findings.exchange(clear_pixels_);
  findings.exchange(gap_pixels_);
}

void Composite::report(Warnings& warnings) const {
  AlikeWarnings all;
  for (const Layer& layer : layers_) {
    Warnings own;
    layer.source->report(own);
    all.add(layer.source->info().name, own);
  }
  all.report(warnings);
}

std::vector<double> Composite::gap_shares() const {
  std::vector<double> shares;
  for (const std::uint64_t pixels : clear_pixels_ > 0 ? gap_pixels_ : std::vector<std::uint64_t>())
    shares.push_back(static_cast<double>(pixels) / static_cast<double>(clear_pixels_));
  return shares;
}

void Composite::forget_gaps() {
  clear_pixels_ = 0;
  std::ranges::fill(gap_pixels_, 0);
}

}  // namespace geo
