#include "geo/jobs/training/season_samples.hpp"

#include "geo/samples/groups.hpp"

namespace geo::jobs {
namespace {

/// Of its larger values.
double size_of_band(const Matrix& values, int band) {
  std::vector<float> sizes(values.rows);
  for (std::size_t row = 0; row < sizes.size(); ++row) sizes[row] = std::abs(values.row(row)[band]);
  const auto high = sizes.begin() + std::ssize(sizes) * 9 / 10;
  std::ranges::nth_element(sizes, high);
  return *high;
}

/// Takes the samples of another season to the grid of the first.
void move_origins(Dataset& samples, const Grid& own, const Grid& first) {
  std::vector<Point> centres;
  centres.reserve(samples.origins.size());
  for (const Origin& place : samples.origins) centres.push_back({place.col + 0.5, place.row + 0.5});
  io::PixelTransform(own, first).apply(centres);
  const auto pixel_at = [](double position) {
    return std::abs(position) < 1e9 ? static_cast<int>(std::floor(position)) : 0;
  };
  for (std::size_t row = 0; row < centres.size(); ++row) {
    samples.origins[row].col = pixel_at(centres[row].x);
    samples.origins[row].row = pixel_at(centres[row].y);
  }
}

/// One set, on the grid of the first part. A label has the same number in all of them.
Dataset pool_seasons(const std::vector<Dataset>& parts) {
  std::vector<Origin> origins;
  for (const Dataset& part : parts) origins.insert(origins.end(), part.origins.begin(), part.origins.end());
  Dataset all = pool(parts);
  all.origins = std::move(origins);
  all.sources.resize(1);
  return all;
}

class SeasonPool {
 public:
  SeasonPool(Job& job, const OpenScene& scene, const TrainingOptions& training)
      : job_(job), scene_(scene), training_(training) {}

  Dataset read_one(const SampleOptions& options, const SeasonReader& read) {
    return keep(read(scene_, labels_of(0), options), 0);
  }

  Dataset read_several(SampleOptions options, const SeasonReader& read, Warnings& warnings) {
    const std::vector<LabelledSeason>& seasons = scene_.label_seasons->seasons;
    options.is_one_of_several = true;
    std::vector<Dataset> parts;
    parts.push_back(read_one(options, read));
    const Model alike = describe_training(parts[0], scene_.origin);
    for (std::size_t season = 1; season < seasons.size(); ++season) {
      const OpenScene other = open_scene_for(job_, seasons[season].scene, alike, "the season " + seasons[0].name);
      Dataset& part = parts.emplace_back(keep(read(other, labels_of(season), options), season));
      move_origins(part, other.info().grid, scene_.info().grid);
    }

    std::map<std::string, std::size_t> counts;
    for (std::size_t season = 0; season < seasons.size(); ++season)
      counts[seasons[season].name] = parts[season].features.rows;
    std::vector<std::string> texts;
    texts.reserve(counts.size());
    for (const auto& [name, count] : counts) texts.push_back(fmt::format("{} in {}", count, name));
    warnings.add_reading("each label is sampled in its own season, which gives samples: {:.600}", join(texts));

    Dataset samples = pool_seasons(parts);
    const std::string name = scene_.label_seasons->layers->front().name;
    if (samples.features.rows == 0) throw InputError("{} labels no valid pixel in any of its seasons", name);
    check_units(parts);
    if (samples.quantities()) return samples;
    parts.clear();
    keep_drawn(samples, options, warnings);
    settle_classes(samples.classes(), classes_, name, options, warnings);
    return samples;
  }

  SampleGroups groups_of(const Dataset& samples) const {
    const bool is_by_season = casefold(training_.group) == season_word;
    if (!training_.group.empty()) {
      SampleGroups groups = group_by_name(samples.origins, group_names_.empty() ? season_names_ : group_names_);
      if (is_by_season) groups = {groups.of_sample, groups.names, season_word, true};
      return groups;
    }
    if (samples.quantities()) return group_nearby_plots(samples.origins);
    return season_count(scene_) > 1 ? group_by_shared_pixels(samples.origins) : SampleGroups();
  }

  /// Empty if the labels have no dates.
  const std::vector<std::string>& season_names() const { return season_names_; }

 private:
  io::LabelSpec labels_of(std::size_t season) const {
    return season_label_spec(job_, training_.labels, training_.group, scene_, season);
  }

  Dataset keep(SeasonSamples found, std::size_t season) {
    for (const LandClass& land_class : found.classes) classes_.set(land_class);
    group_names_ = std::move(found.group_names);
    if (season_name(scene_).empty()) return std::move(found.samples);
    for (const Origin& place : found.samples.origins) {
      season_names_.resize(std::max<std::size_t>(season_names_.size(), place.group + 1));
      season_names_[place.group] = scene_.label_seasons->seasons[season].name;
    }
    return std::move(found.samples);
  }

  void check_units(const std::vector<Dataset>& parts) const {
    const auto name_of = [&](std::size_t season) { return "the season " + scene_.label_seasons->seasons[season].name; };
    std::optional<std::size_t> first;
    for (std::size_t season = 0; season < parts.size(); ++season) {
      if (parts[season].features.rows == 0) continue;
      if (!first) first = season;
      check_same_units(job_, parts[*first].features, name_of(*first), parts[season].features, name_of(season),
                       names_of(parts[0].bands));
    }
  }

  Job& job_;
  const OpenScene& scene_;
  const TrainingOptions& training_;
  Legend classes_;
  std::vector<std::string> group_names_;   // of each label
  std::vector<std::string> season_names_;  // the same
};

}  // namespace

Dataset read_seasons(Job& job, const OpenScene& scene, const TrainingOptions& training, SampleOptions options,
                     const SeasonReader& read, Warnings& warnings) {
  SeasonPool seasons(job, scene, training);
  Dataset samples = season_count(scene) == 1 ? seasons.read_one(options, read)
                                             : seasons.read_several(std::move(options), read, warnings);
  samples.together = seasons.groups_of(samples);
  samples.season_names = seasons.season_names();
  return samples;
}

/// They may be of other classes and places, so it takes most bands to tell, or one of fractions beside thousands.
void check_same_units(const Job& job, const Matrix& first, const std::string& first_name, const Matrix& other,
                      const std::string& other_name, const std::vector<std::string>& bands) {
  int unlike = 0;
  bool is_certain = false;
  std::string example;
  for (int band = 0; band < std::ssize(bands); ++band) {
    const double in_first = size_of_band(first, band);
    const double in_other = size_of_band(other, band);
    const auto [less, more] = std::minmax(in_first, in_other);
    if (less == 0 || more < 30 * less) continue;
    ++unlike;
    is_certain |= less <= 1 && more >= 2000 * less;
    example = fmt::format("{} is about {:.4g} in one and {:.4g} in the other", bands[band], in_first, in_other);
  }
  if (!is_certain && 2 * unlike <= std::ssize(bands)) return;
  const std::string cause = fmt::format("{} and {} seem to be in different units: {}", first_name, other_name, example);
  if (job.allowed().range) return job.warnings().add("{}", cause);
  throw InputError("{}; bring them to the same, as with {}, or, if they are right, give {}", cause,
                   option("band-scale"), option("allow", "range"));
}

}  // namespace geo::jobs
