#include "geo/resident/live_map.hpp"

#include <sstream>

#include "geo/features/context/filtered_source.hpp"
#include "geo/io/vector/label_dates.hpp"
#include "geo/jobs/training/auditing.hpp"
#include "geo/resident/like_pixels.hpp"
#include "geo/samples/gather.hpp"

namespace geo::resident {
namespace {

constexpr std::size_t most_cached_bytes = std::size_t{3} << 30;
constexpr std::size_t draft_samples_per_class = 100;
constexpr std::size_t most_prepared_pixels = std::size_t{1} << 18;
/// A pixel of a view is a byte, and 0 is nodata.
constexpr std::size_t most_live_classes = 255;
/// The bands' spread is taken from so far round a click, so that it is that of several kinds of land.
constexpr int reach_of_spread = 64;

std::size_t cache_capacity(const Budget& budget) {
  return budget.is_limit ? budget.bytes / 2 : std::min(budget.spare_bytes(), most_cached_bytes);
}

/// Its layers are read once, here.
io::LabelSpec read_label_file(const Job& job, const LabelOptions& labels, bool is_for_series) {
  io::LabelSpec spec = label_spec(job, labels);
  std::vector<io::FeatureTable> layers = io::read_layers(spec.file);
  if (is_for_series) {
    for (io::FeatureTable& layer : layers) io::read_label_dates(layer, spec);
  }
  spec.layers = std::make_shared<const std::vector<io::FeatureTable>>(std::move(layers));
  return spec;
}

bool has_dated_feature(const io::FeatureTable& layer) {
  return std::ranges::any_of(layer.features, [](const io::Feature& feature) { return feature.dates.has_value(); });
}

}  // namespace

LiveMap::LiveMap(const KeptScene& scene, const Spatial& spatial, const Budget& budget)
    : kept_(scene),
      spatial_(spatial),
      filtered_(spatial == Spatial() ? nullptr : std::make_unique<FilteredSource>(*scene.scene().raster, spatial)),
      features_(filtered_ ? *filtered_ : *scene.scene().raster),
      cache_(features_, budget, cache_capacity(budget)) {}

/// Each is sampled in its own season, as `classify` does. Those seasons are not kept, so this takes longer.
Dataset LiveMap::read_dated_samples(Job& job, const TrainingOptions& training) const {
  const OpenScene labelled = open_labelled_scene(job, kept_.spec(), training.labels);
  const bool maps_kept_season = names_of(labelled.info().bands) == names_of(kept_.scene().info().bands);
  if (!maps_kept_season) {
    throw InputError("the labels are of {}, and the series is of {}; choose their season with {} and {}",
                     labelled.dates(), kept_.scene().dates(), option("from"), option("to"));
  }
  return TrainingData(job, labelled, training).read(spatial_, job.warnings());
}

Dataset LiveMap::read_samples(Job& job, const TrainingOptions& training, bool is_draft) {
  const OpenScene& scene = kept_.scene();
  const io::LabelSpec spec = read_label_file(job, training.labels, scene.series != nullptr);
  if (std::ranges::any_of(*spec.layers, has_dated_feature)) {
    if (is_draft) throw UsageError("labels with dates have no draft");
    return read_dated_samples(job, training);
  }

  const std::unique_ptr<Labels> labels = io::open_vector_labels(spec, scene.info(), job.warnings());
  SampleOptions drawing{training.max_samples, training.max_per_class, job.seed(), job.budget()};
  if (is_draft) {
    drawing.most_per_class = draft_samples_per_class;
    return gather(FeaturesAtHand(cache_, latest_step_), *labels, drawing, job.warnings());
  }
  const Progress progress = job.engine().begin_task("sampling").progress;
  std::vector<Window> cells = cache_.cells_under(1, scene.info().grid.window());
  std::erase_if(cells, [&](const Window& cell) { return !labels->may_touch(cell); });
  // They may take half of the cache, and leave the rest to the view.
  if (!cache_.has_room_for(2 * cells.size())) {
    drawing.progress = progress;
    return gather(features_, *labels, drawing, job.warnings());
  }
  cache_.load(1, cells, progress);
  const CachedFeatures cached(cache_, {.most_pixels = FeatureCache::cell_pixels});
  return gather(cached, *labels, drawing, job.warnings());
}

Reply LiveMap::train(Job& job, const RequestOptions& given, bool is_draft) try {
  auto lesson = std::make_unique<Trained>();
  lesson->asked = given.recipe;
  lesson->asked.spatial = spatial_;
  lesson->samples = read_samples(job, given.training, is_draft);
  if (lesson->samples.classes().legend.size() > most_live_classes)
    throw InputError("a live map shows up to {} classes; map the whole scene for more", most_live_classes);
  lesson->model =
      train_model(job, lesson->samples, kept_.scene().origin, lesson->asked, given.training.labels.paths[0]);
  trained_ = std::move(lesson);

  commands::Summary summary;
  commands::summarise_model(summary, trained_->model, std::nullopt);
  return {summary.json};
} catch (const Cancelled&) {
  throw;  // and the draft stays
} catch (...) {
  trained_.reset();
  throw;
}

Reply LiveMap::prepare(const Json& request) {
  const Window window = intersection(window_from(request.at("window")), cache_.info().grid.window());
  if (window.pixels() <= most_prepared_pixels) cache_.load(1, cache_.cells_under(1, window));
  return {};
}

LiveMap::Trained& LiveMap::trained() const {
  if (!trained_) throw UsageError("no model has been trained");
  return *trained_;
}

View LiveMap::view_of(Job& job, const Json& request) {
  View view = load_view(job, cache_, window_from(request.at("window")), request.at("screen_pixels"));
  latest_step_ = view.step;
  features_.report(job.warnings());
  return view;
}

Reply LiveMap::map(Job& job, const Json& request) {
  const MapWanted wanted{request.at("thinning"), request.at("shows_uncertainty")};
  MapRules{.confidence = wanted.shows_uncertainty}.check(trained().model.recipe, false);
  return map_view(job, trained().mapper, cache_, view_of(job, request), wanted);
}

Reply LiveMap::paint(Job& job, const Json& request) {
  const std::string period = request.at("period");
  return paint_view(view_of(job, request), kept_.scene().info().bands, period, stretches_[period]);
}

Reply LiveMap::validate(Job& job) const {
  commands::Summary summary;
  const Assessment assessment = jobs::validate(job, trained().samples, trained().model, {}, {});
  commands::summarise_assessment(summary, std::make_shared<Assessment>(assessment));
  std::ostringstream text;
  summary.lists.write(summary.json, text);
  return {Json::parse(text.str())};
}

Reply LiveMap::audit(Job& job) const {
  const Dataset& samples = trained().samples;
  const Audit found = audit_samples(job, samples, trained().asked, {}).audit;
  Json suspects = Json::array();
  for (const AuditedFeature& feature : std::span(found.features).first(found.suspects())) {
    suspects.push_back({{"place", samples.origins[feature.rows[0]].group},
                        {"class", found.legend[feature.own].label()},
                        {"agreement", or_null(feature.agreement)},
                        {"likelier", feature.likelier ? Json(found.legend[*feature.likelier].label()) : Json()}});
  }
  return {{{"suspects", suspects}}};
}

Reply LiveMap::grow(const Json& request) {
  const Window clicked{request.at("col"), request.at("row"), 1, 1};
  const Window grid = cache_.info().grid.window();
  if (intersection(clicked, grid).empty()) throw InputError("that place is outside {}", cache_.info().name);
  const Tile surroundings = CachedFeatures(cache_, {}).read(intersection(clicked.grown(reach_of_spread), grid));
  Json runs = Json::array();
  for (const Window& run : like_pixels(surroundings, clicked.col, clicked.row, request.at("tolerance")))
    runs.push_back(window_json(run));
  if (runs.empty()) throw InputError("that pixel of {} is nodata or masked", cache_.info().name);
  return {{{"runs", runs}}};
}

}  // namespace geo::resident
