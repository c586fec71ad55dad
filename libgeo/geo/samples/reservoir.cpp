#include "geo/samples/reservoir.hpp"

#include <algorithm>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/math/feature.hpp"

namespace geo {
namespace {

/// Marks a slot that is still a pixel of the tile.
constexpr std::uint32_t in_tile = 1U << 31;

constexpr std::size_t piece_pixels = 1 << 15;
constexpr std::size_t bytes_worth_pruning = std::size_t{8} << 20;

/// A candidate, its values, and its rank again while pruning.
std::size_t row_bytes(std::size_t bands) {
  return sizeof(Reservoir::Candidate) + bands * sizeof(float) + sizeof(std::uint64_t);
}

/// It prunes whenever it has more than this, so that pruning takes a constant time for each candidate.
std::size_t most_rows(std::size_t samples, std::size_t bands) {
  return std::max(2 * samples, bytes_worth_pruning / row_bytes(bands));
}

std::uint64_t nth_rank(std::vector<std::uint64_t>& ranks, std::size_t n) {
  std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(n - 1));
  return ranks[n - 1];
}

}  // namespace

Reservoir::Reservoir(const RasterInfo& scene, const SampleOptions& options)
    : options_(options),
      source_{scene.name, scene.grid.transform.value_or(Affine{})},
      width_(scene.grid.width),
      bands_(scene.bands.size()) {
  const std::size_t rows = std::min(most_rows(options.most.value_or(limits::samples), bands_), options.most_labelled);
  values_.reserve(rows * bands_);
}

std::size_t Reservoir::bytes_for(std::size_t samples, std::size_t labelled, std::size_t bands) {
  // While the list of candidates grows, it is there twice.
  return std::min(most_rows(samples, bands), labelled) * (row_bytes(bands) + sizeof(Candidate));
}

void Reservoir::add(const Tile& labels, const Tile& scene) {
  // Until the first pruning every pixel is a candidate, so a tile is taken in lots.
  const std::size_t lot_pixels = std::max<std::size_t>(piece_pixels * 4 * thread_count(), after_pruning_);
  for (std::size_t first = 0; first < labels.valid.size(); first += lot_pixels) {
    const std::size_t pixels = std::min(lot_pixels, labels.valid.size() - first);
    std::vector<Piece> pieces((pixels + piece_pixels - 1) / piece_pixels);
    parallel_ranges(pixels, piece_pixels, [&](std::size_t begin, std::size_t end) {
      pieces[begin / piece_pixels] = look_at(labels, scene, first + begin, first + end);
    });
    for (const Piece& piece : pieces) {
      for (const auto& [id, count] : piece.counts) {
        counts_[id].valid += count.valid;
        counts_[id].invalid += count.invalid;
      }
      if (counts_.size() > limits::classes) return;
      kept_.insert(kept_.end(), piece.candidates.begin(), piece.candidates.end());
    }
    if (kept_.size() > most_rows(after_pruning_, bands_)) prune();
  }
  copy_values(scene);
}

Dataset Reservoir::finish(const Legend& known) {
  prune();
  const auto row_by_row = [](const Candidate& c) { return std::pair(c.place.row, c.place.col); };
  if (!std::ranges::is_sorted(kept_, {}, row_by_row)) std::ranges::sort(kept_, {}, row_by_row);
  Dataset samples{.features = Matrix(kept_.size(), static_cast<int>(bands_)), .sources = {source_}};
  samples.classes().indices.reserve(kept_.size());
  samples.origins.reserve(kept_.size());
  for (const Candidate& candidate : kept_) {
    if (!samples.classes().legend.find(candidate.id)) samples.classes().legend.set(known.get(candidate.id));
  }
  for (const Candidate& candidate : kept_) {
    std::copy_n(&values_[candidate.slot * bands_], bands_, samples.features.row(samples.origins.size()));
    samples.classes().indices.push_back(samples.classes().legend.index_of(candidate.id));
    samples.origins.push_back(candidate.place);
  }
  samples.classes().legend = with_natural_colours(samples.classes().legend);
  for (const LandClass& land_class : samples.classes().legend)
    samples.classes().labelled.push_back(counts_[land_class.id].valid);
  for (const auto& [id, count] : counts_) samples.on_nodata += count.invalid;
  return samples;
}

Reservoir::Piece Reservoir::look_at(const Tile& labels, const Tile& scene, std::size_t begin, std::size_t end) const {
  Piece piece;
  const Window& window = labels.window;
  std::vector<ClassId> ids(end - begin);
  labels.bands[0].visit([&](const auto* stored) { std::copy(stored + begin, stored + end, ids.begin()); });
  // Labels come in runs of one class along a row, and most pixels of a run need only their rank.
  for (std::size_t first = begin, last = begin; first < end && piece.counts.size() <= limits::classes; first = last) {
    const auto* labelled = static_cast<const std::uint8_t*>(std::memchr(&labels.valid[first], 1, end - first));
    if (!labelled) break;
    first = labelled - labels.valid.data();
    const ClassId id = ids[first - begin];
    const int row = window.row + static_cast<int>(first) / window.width;
    const int first_col = window.col + static_cast<int>(first) % window.width;
    const std::size_t end_of_row = std::min<std::size_t>(end, first + (window.end_col() - first_col));
    const auto [entry, is_new] = piece.counts.try_emplace(id);
    auto& count = entry->second;
    if (is_new && counts_.contains(id)) count.highest_rank = counts_.at(id).highest_rank;
    const std::uint64_t highest_rank = std::min(highest_rank_, count.highest_rank);
    std::size_t valid = 0;
    for (last = first; last < end_of_row && labels.valid[last] && ids[last - begin] == id; ++last) {
      if (!scene.valid[last]) continue;
      ++valid;
      const int col = first_col + static_cast<int>(last - first);
      const std::uint64_t rank = random_rank(options_.seed, row * width_ + col);
      if (rank > highest_rank) continue;
      const Origin place{col, row, labels.bands.size() > 1 ? labels.bands[1].as<std::int32_t>()[last] : -1};
      piece.candidates.push_back({rank, place, id, in_tile | static_cast<std::uint32_t>(last)});
    }
    count.valid += valid;
    count.invalid += last - first - valid;
  }
  return piece;
}

void Reservoir::copy_values(const Tile& scene) {
  const std::size_t first = values_.size() / bands_;
  values_.resize(kept_.size() * bands_);
  parallel_ranges(kept_.size() - first, 2048, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> pixels;
    for (std::size_t row = first + begin; row < first + end; ++row)
      pixels.push_back(std::exchange(kept_[row].slot, row) & ~in_tile);
    const std::vector<Plane> picked = pick(scene, pixels);
    for (std::size_t band = 0; band < bands_; ++band) {
      picked[band].visit([&](const auto* stored) {
        for (std::size_t i = 0; i < pixels.size(); ++i)
          values_[(first + begin + i) * bands_ + band] = math::bounded<double>(stored[i]);
      });
    }
  });
}

void Reservoir::prune() {
  if (const auto most = options_.most_per_class) {
    std::map<ClassId, std::vector<std::uint64_t>> ranks;
    for (const Candidate& candidate : kept_) ranks[candidate.id].push_back(candidate.rank);
    for (auto& [id, list] : ranks) {
      if (list.size() >= *most) counts_[id].highest_rank = nth_rank(list, *most);
    }
    std::erase_if(kept_, [&](const Candidate& c) { return c.rank > counts_[c.id].highest_rank; });
  }
  if (const auto most = options_.most; most && kept_.size() > *most) {
    std::vector<std::uint64_t> ranks(kept_.size());
    std::ranges::transform(kept_, ranks.begin(), &Candidate::rank);
    highest_rank_ = nth_rank(ranks, *most);
    std::erase_if(kept_, [&](const Candidate& c) { return c.rank > highest_rank_; });
  }
  std::size_t row = 0;
  for (; row < kept_.size() && (kept_[row].slot & in_tile) == 0; ++row) {
    if (kept_[row].slot != row) std::copy_n(&values_[kept_[row].slot * bands_], bands_, &values_[row * bands_]);
    kept_[row].slot = row;
  }
  values_.resize(row * bands_);
  after_pruning_ = kept_.size();
}

}  // namespace geo
