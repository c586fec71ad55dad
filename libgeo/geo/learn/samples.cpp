#include "geo/learn/samples.hpp"

#include <map>
#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/core/text.hpp"
#include "geo/math/feature.hpp"
#include "geo/pipeline/census.hpp"
#include "geo/scene/band_names.hpp"

namespace geo {
namespace {

constexpr std::uint64_t any_rank = ~std::uint64_t{0};
constexpr std::size_t suspiciously_many_classes = 100;
constexpr std::size_t window_bytes = std::size_t{32} << 20;

struct Candidate {
  std::uint64_t rank;
  SamplePlace place;
  ClassId id;
  std::uint32_t slot;  // its row among the values kept, or its pixel in the tile being read
};

struct ClassCount {
  std::uint64_t valid = 0;
  std::uint64_t invalid = 0;
  std::uint64_t highest_rank = any_rank;  // that can still be drawn
};
using ClassCounts = std::map<ClassId, ClassCount>;

/// Calls `visit(labels, scene)` with the tiles of each part of the scene that has labels.
template <class Visit>
void for_each_labelled(const RasterSource& scene, const Labels& labels, const Budget& budget, Visit visit) {
  scan(sampling_scan(scene, &labels), budget, [&](const Window& window) {
    if (!labels.may_touch(window)) return;
    const Tile labelled = labels.read(window);
    if (std::memchr(labelled.valid.data(), 1, labelled.valid.size())) visit(labelled, scene.read_where(labelled));
  });
}

void refuse_too_many(const RasterSource& scene, const Labels& labels, const Budget& budget) {
  std::size_t count = 0;
  for_each_labelled(scene, labels, budget, [&](const Tile& labelled, const Tile& pixels) {
    for (std::size_t i = 0; i < labelled.valid.size(); ++i) count += labelled.valid[i] & pixels.valid[i];
    if (count <= limits::samples) return;
    throw InputError("{} labels more pixels than the limit of {} samples; give --max-samples a number",
                     labels.info().name, with_commas(limits::samples));
  });
}

/// Keeps the pixels of lowest random rank: in each class, and then in all.
class Reservoir {
 public:
  Reservoir(const RasterInfo& scene, const SampleOptions& options)
      : options_(options), width_(scene.grid.width), bands_(scene.bands.size()) {}

  const ClassCounts& counts() const { return counts_; }

  void add(const Tile& labels, const Tile& scene) {
    constexpr std::size_t piece_pixels = 1 << 15;
    std::vector<Piece> pieces((labels.valid.size() + piece_pixels - 1) / piece_pixels);
    parallel_ranges(labels.valid.size(), piece_pixels, [&](std::size_t begin, std::size_t end) {
      pieces[begin / piece_pixels] = look_at(labels, scene, begin, end);
    });
    const std::size_t before = kept_.size();
    for (const Piece& piece : pieces) {
      kept_.insert(kept_.end(), piece.candidates.begin(), piece.candidates.end());
      for (const auto& [id, count] : piece.counts) {
        counts_[id].valid += count.valid;
        counts_[id].invalid += count.invalid;
      }
      if (counts_.size() > limits::classes) return;
    }
    copy_values(scene, before);
    if (kept_.size() > std::max<std::size_t>(2 * after_pruning_, 1 << 18)) prune();
  }

  Samples finish(const Legend& known) {
    prune();
    const auto row_by_row = [](const Candidate& c) { return std::pair(c.place.row, c.place.col); };
    if (!std::ranges::is_sorted(kept_, {}, row_by_row)) std::ranges::sort(kept_, {}, row_by_row);
    Samples samples{.values = Matrix(kept_.size(), static_cast<int>(bands_))};
    for (const Candidate& candidate : kept_) {
      if (!samples.legend.find(candidate.id)) samples.legend.set(known.get(candidate.id));
    }
    for (const Candidate& candidate : kept_) {
      std::copy_n(&values_[candidate.slot * bands_], bands_, samples.values.row(samples.places.size()));
      samples.classes.push_back(samples.legend.index_of(candidate.id));
      samples.places.push_back(candidate.place);
    }
    samples.legend = with_natural_colours(samples.legend);
    for (const LandClass& land_class : samples.legend) samples.labelled.push_back(counts_[land_class.id].valid);
    for (const auto& [id, count] : counts_) samples.on_nodata += count.invalid;
    return samples;
  }

 private:
  struct Piece {
    ClassCounts counts;
    std::vector<Candidate> candidates;
  };

  Piece look_at(const Tile& labels, const Tile& scene, std::size_t begin, std::size_t end) const {
    Piece piece;
    auto current = piece.counts.end();
    for (std::size_t i = begin; i < end && piece.counts.size() <= limits::classes; ++i) {
      if (!labels.valid[i]) continue;
      const auto id = static_cast<ClassId>(labels.bands[0].at(i));
      if (current == piece.counts.end() || current->first != id) {
        const auto [entry, is_new] = piece.counts.try_emplace(id);
        if (is_new && counts_.contains(id)) entry->second.highest_rank = counts_.at(id).highest_rank;
        current = entry;
      }
      ++(scene.valid[i] ? current->second.valid : current->second.invalid);
      if (!scene.valid[i]) continue;
      const Window& window = labels.window;
      const SamplePlace place{window.col + static_cast<int>(i) % window.width,
                              window.row + static_cast<int>(i) / window.width,
                              labels.bands.size() > 1 ? labels.bands[1].as<std::int32_t>()[i] : -1};
      const std::uint64_t rank = random_rank(options_.seed, place.row * width_ + place.col);
      if (rank > std::min(highest_rank_, current->second.highest_rank)) continue;
      piece.candidates.push_back({rank, place, id, static_cast<std::uint32_t>(i)});
    }
    return piece;
  }

  void copy_values(const Tile& scene, std::size_t first) {
    values_.resize(kept_.size() * bands_);
    parallel_ranges(kept_.size() - first, 2048, [&](std::size_t begin, std::size_t end) {
      for (std::size_t band = 0; band < bands_; ++band) {
        scene.bands[band].visit([&](const auto* stored) {
          for (std::size_t i = first + begin; i < first + end; ++i)
            values_[i * bands_ + band] = math::bounded<double>(stored[kept_[i].slot]);
        });
      }
      for (std::size_t i = first + begin; i < first + end; ++i) kept_[i].slot = i;
    });
  }

  static std::uint64_t nth_rank(std::vector<std::uint64_t>& ranks, std::size_t n) {
    std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(n - 1));
    return ranks[n - 1];
  }

  void prune() {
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
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      if (kept_[i].slot != i) std::copy_n(&values_[kept_[i].slot * bands_], bands_, &values_[i * bands_]);
      kept_[i].slot = i;
    }
    after_pruning_ = kept_.size();
  }

  SampleOptions options_;
  std::uint64_t width_;
  std::size_t bands_;
  ClassCounts counts_;
  std::vector<Candidate> kept_;
  std::vector<float> values_;
  std::uint64_t highest_rank_ = any_rank;
  std::size_t after_pruning_ = 0;
};

}  // namespace

Scan sampling_scan(const RasterSource& scene, const Labels* labels) {
  // Every pixel may be a candidate, which is listed and then appended to a list that grows by doubling.
  Scan pass{scene.info(), {&scene}, 3 * sizeof(Candidate), window_bytes / (pixel_bytes(scene.info().bands) + 8)};
  if (labels) pass.sources.push_back(labels);
  return pass;
}

Samples collect_samples(const RasterSource& scene, const Labels& labels, const SampleOptions& options,
                        Warnings& warnings) {
  const std::string& name = labels.info().name;
  if (!options.most && !options.most_per_class && scene.info().grid.window().pixels() > limits::samples)
    refuse_too_many(scene, labels, options.budget);

  SampleOptions bounded = options;
  bounded.most = options.most.value_or(limits::samples + 1);
  Reservoir reservoir(scene.info(), bounded);
  for_each_labelled(scene, labels, options.budget, [&](const Tile& labelled, const Tile& pixels) {
    reservoir.add(labelled, pixels);
    check_class_count(reservoir.counts().size(), labels);
  });
  if (reservoir.counts().empty()) throw InputError("{}", labels.explain_miss());

  Samples samples = reservoir.finish(labels.legend());
  if (samples.values.rows > limits::samples)
    throw InputError("{} gives more than the limit of {} samples", name, with_commas(limits::samples));
  if (samples.legend.empty())
    throw InputError("every pixel that {} labels is nodata or masked in {}", name, scene.info().name);
  if (samples.legend.size() == 1) {
    throw InputError("{} gives samples of only one class, {}; it takes at least two", name, samples.legend[0].label());
  }
  if (samples.legend.size() > suspiciously_many_classes && labels.info().bands.size() == 1) {
    warnings.add("{} has {} classes; is it a continuous raster?", name, samples.legend.size());
  }
  const std::uint64_t labelled = std::reduce(samples.labelled.begin(), samples.labelled.end());
  if (samples.values.rows == options.most && labelled > samples.values.rows) {
    warnings.add("{} of the {} were drawn at random; --max-samples changes that",
                 counted(samples.values.rows, "sample"), counted(labelled, "labelled pixel"));
  }
  std::vector<std::string> lost;
  for (const auto& [id, count] : reservoir.counts()) {
    if (!samples.legend.find(id)) lost.push_back(labels.legend().get(id).label());
  }
  // A raster's legend lists values that it does not use; that of features does not.
  for (const LandClass& drawn : labels.info().bands.size() > 1 ? labels.legend() : Legend()) {
    if (!reservoir.counts().contains(drawn.id)) lost.push_back(drawn.label());
  }
  if (!lost.empty())
    warnings.add("{} no samples, and will not be mapped: {:.300}", counted(lost.size(), "class has", "classes have"),
                 join(lost));
  return samples;
}

Samples draw_pixels(const RasterSource& scene, const SampleOptions& options) {
  Reservoir reservoir(scene.info(), options);
  scan(sampling_scan(scene, nullptr), options.budget, [&](const Window& window) {
    Tile everywhere(window, {{PixelType::uint8}});
    std::ranges::fill(everywhere.valid, 1);
    std::ranges::fill(everywhere.bands[0].bytes(), 1);
    reservoir.add(everywhere, scene.read(window));
  });
  Samples samples = reservoir.finish({});
  if (samples.legend.empty()) throw InputError("every pixel of {} is nodata or masked", scene.info().name);
  return samples;
}

Signatures signatures_of(const Samples& samples, const std::vector<Band>& bands) {
  Signatures signatures;
  for (int band = 0; band < std::ssize(bands); ++band) signatures.bands.push_back(band_label(bands[band].name, band));
  const std::vector<double> zeros(bands.size());
  for (const LandClass& land_class : samples.legend) signatures.classes.push_back({land_class, zeros, zeros});
  std::vector<double> counts(samples.legend.size());
  for (std::size_t row = 0; row < samples.values.rows; ++row) {  // Welford's running mean and squared deviation
    Signatures::Spectrum& spectrum = signatures.classes[samples.classes[row]];
    const double count = ++counts[samples.classes[row]];
    for (std::size_t band = 0; band < bands.size(); ++band) {
      const double step = samples.values.row(row)[band] - spectrum.mean[band];
      spectrum.mean[band] += step / count;
      spectrum.deviation[band] += step * step * (count - 1) / count;
    }
  }
  for (std::size_t index = 0; index < counts.size(); ++index) {
    for (double& deviation : signatures.classes[index].deviation) deviation = std::sqrt(deviation / counts[index]);
  }
  return signatures;
}

}  // namespace geo
