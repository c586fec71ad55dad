#include "geo/jobs/scenes/open_scene.hpp"

#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/composite/seasons.hpp"
#include "geo/features/context/filtered_source.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/output/raster_writer.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/zip.hpp"
#include "geo/jobs/scenes/added_steps.hpp"
#include "geo/jobs/scenes/kept_options.hpp"
#include "geo/jobs/scenes/made_alike.hpp"
#include "geo/jobs/scenes/model_order.hpp"
#include "geo/learn/checks/model_bands.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::jobs {
namespace {

/// Whether a model that knows no recipe was trained on what this one makes, by way of `composite` or `extract`.
bool has_computed_bands(const Model& model, const SceneRecipe& recipe) {
  const ModelBand& first = model.bands[0];
  const bool is_of_composite = !first.period.empty() || find_statistic(first.name.substr(first.name.rfind(' ') + 1));
  return !model.preparation && (recipe.adds_bands() || (!recipe.period.empty() && is_of_composite));
}

/// Whether the scene is one file that `composite` has made as the model's recipe would, of whatever year.
bool is_its_composite(const SceneSpec& spec, const Model& model) {
  if (spec.files.size() != 1 || spec.recipe.adds_bands() || !spec.recipe.period.empty()) return false;
  if (Kept(model).recipe.period.empty() || !io::is_raster_name(spec.files[0])) return false;
  const io::BandStack file(spec.files);
  if (file.bands().size() != model.bands.size()) return false;
  const std::string& first_name = model.bands[0].name;
  const bool has_its_statistic = file.bands()[0].name.ends_with(first_name.substr(first_name.rfind(' ') + 1));
  const auto pairs = pair_by_names(wanted_by_model(model, ""), {file, all_positions(model.bands.size())});
  return has_its_statistic && std::ranges::count(pairs, std::optional<int>()) == 0;
}

class SceneOpener {
 public:
  /// `model` may be null.
  SceneOpener(Job& job, const SceneSpec& spec, const Model* model, std::string model_name)
      : job_(job),
        model_(model),
        model_name_(std::move(model_name)),
        kept_(model && model->preparation && !is_its_composite(spec, *model) ? std::make_unique<Kept>(*model)
                                                                             : nullptr),
        spec_(complete(job, spec, kept_.get(), model_name_)),
        recipe_(spec_.recipe) {}

  OpenScene open() try { return assemble(); } catch (const UnreadableError& error) {
    const bool is_folder = io::is_folder_of_files(spec_.files[0]) && stacks_.empty();
    const bool has_others = !recipe_.period.empty() && (spec_.files.size() > 1 || stacks_.size() > 1 || is_folder);
    if (!has_others || has_acquisitions_open_ || job_.allowed().damaged) throw;
    throw UnreadableError("{}; {}", error.what(), Composite::damage_advice());
  }

 private:
  OpenScene assemble() {
    open_stacks();
    const bool selects = model_ && has_computed_bands(*model_, recipe_);
    sensors_ = model_ && !selects ? match_bands(stacks_, spec_, *model_, kept_.get(), model_name_)
                                  : choose_bands(stacks_, spec_);
    describe();
    check_or_keep_masks();
    if (scene_.series) {
      check_count(scene_.series->period_count() * recipe_.statistics.size() * feature_count());
      scene_.raster = scene_.series->compose(job_, sensors_, grid());
      scene_.paths = scene_.series->paths();
    } else {
      open_stacked();
    }
    if (spec_.checks_zips) io::check_zipped(scene_.paths);
    has_acquisitions_open_ = true;
    if (spec_.checks_zips) io::check_zipped(recipe_.added_files());
    report(stacks_, job_.warnings());
    if (model_) check_made_alike(job_, model_->steps, model_name_, steps(), scene_.info().name);
    extend();
    if (selects) select_bands();
    if (model_ && !selects) check_bands();

    TrainingScene& origin = scene_.origin;
    origin.scene = scene_.info();
    origin.steps = steps();
    scene_.band_files.resize(origin.scene.bands.size());
    if (scene_.series || recipe_.adds_bands()) {
      origin.positions = all_positions(origin.scene.bands.size());
      origin.all_bands = static_cast<int>(origin.positions.size());
    }
    return std::move(scene_);
  }

  std::size_t feature_count() const {
    std::size_t count = 0;
    for (const Sensor& sensor : sensors_) count += sensor.feature_count();
    return count;
  }

  /// Those of which bands are read, in order of time.
  Stacks used_stacks() const {
    Stacks used = stacks_;
    std::erase_if(used, [](const auto& stack) { return stack->positions.empty(); });
    return used;
  }

  void open_stacks() {
    // Whoever chooses among the bands of one scene has seen them all, so one that is called a mask then stops nothing.
    const bool has_chosen = model_ || spec_.reading.keep_clouds || (!spec_.bands.empty() && recipe_.period.empty());
    const bool seeks_unknown_quality = !has_chosen || spec_.own_mask().has_codes() || spec_.reading.mask.has_codes();
    if (!recipe_.period.empty()) {
      scene_.series = std::make_unique<Series>(job_, spec_, kept_.get());
      stacks_ = scene_.series->open_stacks(job_, seeks_unknown_quality);
      return;
    }
    std::vector<std::string> overlays = job_.not_bands();
    if (const std::string pattern = spec_.own_mask().path; io::MaskFiles::is_pattern(pattern)) {
      const Delivery scene = io::find_deliveries({spec_.files[0]}, overlays).at(0);
      overlays.push_back(own_mask_ = io::MaskFiles(pattern).of(scene));
    }
    io::BandStack files(spec_.files, overlays);
    files.take_alpha_as_data();
    files.find_quality_bands(seeks_unknown_quality);
    job_.depend_on(files.paths());
    job_.depend_on({own_mask_});
    job_.repeat_warnings(files.name(), split(files.metadata(io::warnings_key), "\n"));
    stacks_.push_back(std::make_shared<Stack>(Stack{files.name(), std::move(files)}));
  }

  /// All that is to be learnt from the stacks, before their files are taken.
  void describe() {
    Stack& first = *sensors_[0].stacks[0];
    std::vector<std::string> products;
    for (const auto& stack : used_stacks()) {
      const std::string product = stack->files.product();
      if (!product.empty() && std::ranges::count(products, product) == 0) products.push_back(product);
    }
    scene_.origin = {{}, first.positions, static_cast<int>(first.files.bands().size()), join(products, " and ")};
    if (!scene_.series) {
      const Delivery& delivery = first.files.delivery_of(first.positions[0]);
      scene_.date = first.files.date();
      scene_.known = {delivery.product.source(), delivery.time.source()};
      if (delivery.quality.layer && !spec_.reading.keep_clouds) scene_.known.quality = delivery.quality.layer->name;
    }
    steps_of_files_ = steps_that_made(first.files);
    for (const int position : spec_.bands.empty() ? first.files.on_request() : std::vector<int>())
      scene_.on_request.push_back(first.files.bands()[position]);
    if (model_ || recipe_ == SceneRecipe()) return;

    Preparation& kept = scene_.origin.preparation.emplace(to_keep(spec_));

    describe_inputs(sensors_, kept);
  }

  void check_or_keep_masks() {
    std::vector<std::string> masks = scene_.series ? scene_.series->masks() : std::vector{own_mask_};
    std::erase(masks, "");
    if (spec_.has_masks_of_model) check_masks_unchanged(masks, *kept_, model_name_);
    if (auto& kept = scene_.origin.preparation) kept->mask_checksums = checksums_of_masks(masks);
  }

  /// Those so far, on top of those that made the files.
  StepRecord steps() const {
    StepRecord all = scene_.raster->describe();
    if (steps_of_files_) all.scene_reader().inputs = {*steps_of_files_};
    return all;
  }

  const Grid& first_grid() const {
    const Stack& first = *used_stacks()[0];
    return first.files.finest(first.positions).grid;
  }

  /// With the size of the model's pixels, unless the user gives another.
  SceneRecipe grid_recipe() const {
    SceneRecipe recipe = recipe_;
    if (!kept_ || !(recipe.grid + recipe.resolution).empty()) return recipe;
    recipe.resolution = kept_resolution(*kept_, recipe.crs.empty() ? first_grid().crs : io::parse_crs(recipe.crs));
    return recipe;
  }

  Grid grid() {
    if (spec_.grid) return *spec_.grid;
    std::vector<RasterInfo> rasters;
    for (const auto& stack : used_stacks())
      rasters.push_back({stack->name, stack->files.finest(stack->positions).grid});
    Grid common = io::common_grid(rasters, grid_recipe(), job_.warnings());
    if (auto& kept = scene_.origin.preparation) kept->pixel_metres = pixel_size_to_keep(recipe_, common, first_grid());
    return common;
  }

  void open_stacked() {
    Stack& stack = *stacks_[0];
    io::SceneOptions reading = spec_.reading;
    if (spec_.mask_of_model) reading.mask = *spec_.mask_of_model;
    if (!own_mask_.empty()) reading.mask.path = own_mask_;
    const SceneRecipe for_grid = grid_recipe();
    const bool sets_pixels = !for_grid.crs.empty() || !for_grid.resolution.empty();
    const bool sets_extent = !for_grid.grid.empty() || !for_grid.crop.empty();
    if (sets_pixels || sets_extent) reading.grid = grid();
    if (const RasterInfo& raster = stack.files.finest(stack.positions);
        reading.grid && io::footprint_on(*reading.grid, raster).empty()) {
      throw InputError("{} ({}) does not overlap the grid ({})", stack.name, io::describe_extent(raster.grid),
                       io::describe_extent(*reading.grid));
    }
    const IndexPlan& plan = sensors_[0].plan;
    feature_names(sensors_[0]);  // refuses an index that has a band's name
    auto files = std::make_unique<io::Scene>(std::move(stack.files), stack.positions, reading, stack.warnings);
    scene_.stacked = files.get();
    scene_.mask = files->mask();
    scene_.paths = files->paths();
    if (!own_mask_.empty()) scene_.paths.push_back(own_mask_);
    scene_.band_files = files->band_sources();
    scene_.band_files.resize(plan.features);
    scene_.raster = std::move(files);
    if (!plan.indices.empty())
      scene_.raster =
          std::make_unique<IndexedSource>(std::move(scene_.raster), std::make_shared<IndexPlan>(plan), spec_.gaps);
  }

  /// Adds what is the same on every date: further rasters, the crop, and a series' common mask.
  void extend() {
    const RasterInfo info = scene_.info();
    const io::Readers readers{thread_count()};
    std::vector<std::shared_ptr<const io::Mask>> masks;
    if ((scene_.series || spec_.mask_of_model) && !spec_.common_mask().empty())
      scene_.mask = masks.emplace_back(io::open_mask(spec_.reading.mask, info, readers, job_.warnings())).get();
    scene_.is_cropped = !recipe_.crop.empty();
    if (scene_.is_cropped) masks.push_back(io::open_outline(recipe_.crop, info, job_.warnings()));
    std::ranges::copy(recipe_.files(), std::back_inserter(scene_.paths));
    std::vector<ExtendedSource::Extra> extras = open_added_steps(job_, recipe_, info, kept_ ? model_ : nullptr);
    if (masks.empty() && extras.empty()) return check_count(info.bands.size());

    std::size_t bytes = 0;
    for (const auto& mask : masks) bytes += mask->pixel_bytes();
    const auto hide = [masks](Tile& tile) {
      for (const auto& mask : masks) mask->apply(tile);
    };
    auto extended =
        std::make_unique<ExtendedSource>(std::move(scene_.raster), std::move(extras), hide, bytes, spec_.gaps);
    const bool loses_pixels = spec_.gaps == Gaps::hide_pixel && !spec_.is_only_looked_at;
    if (loses_pixels && !job_.allowed().partial) extended->refuse_partial_extras(spread_windows(info.grid.window()));
    scene_.raster = std::move(extended);
    extra_bands_ = scene_.info().bands.size() - info.bands.size();
    check_count(scene_.info().bands.size());
  }

  void check_count(std::size_t features) const {
    if (features <= limits::bands) return;
    const std::string product =
        scene_.series
            ? fmt::format(" ({} × {} × {} bands and indices)", counted(scene_.series->period_count(), "period"),
                          counted(recipe_.statistics.size(), "statistic"), feature_count())
            : "";
    throw UsageError("there would be {} features{}, and the limit is {}; take fewer {}{}",
                     with_commas(static_cast<double>(features)), product, with_commas(limits::bands), option("bands"),
                     scene_.series ? " or statistics, or longer periods" : "");
  }

  void take(const std::vector<int>& positions) {
    if (positions == all_positions(scene_.info().bands.size())) return;
    scene_.band_files.clear();
    scene_.raster = std::make_unique<SelectedBands>(std::move(scene_.raster), positions);
  }

  ModelOrder model_order() const { return {*model_, model_name_, scene_.info(), job_.warnings()}; }

  void select_bands() {
    const std::size_t of_files = scene_.series ? scene_.info().bands.size() : sensors_[0].plan.features;
    take(model_order().among_computed(of_files));
  }

  /// The bands were made as the model's were, but from files that the user may have given anew.
  void check_bands() {
    const std::size_t count = scene_.info().bands.size();
    if (count != model_->bands.size()) {
      const bool lacks_periods = scene_.series && (!kept_ || kept_->recipe.period.empty());
      const std::string advice =
          lacks_periods
              ? fmt::format("it knows no periods, so it takes only {}, with one statistic", option("period", "all"))
              : fmt::format("give {} the same bands as then", option("extra"));
      throw UsageError("{} was trained on {}, and these options make {}; {}", model_name_,
                       counted(model_->bands.size(), "band"), count, advice);
    }
    take(model_order().of_extras(extra_bands_));
    if (scene_.series && kept_) take(model_order().of_sensors(sensors_.size()));
  }

  Job& job_;
  const Model* model_;
  std::string model_name_;
  std::unique_ptr<const Kept> kept_;
  const SceneSpec spec_;
  const SceneRecipe& recipe_;
  Stacks stacks_;
  std::optional<StepRecord> steps_of_files_;
  bool has_acquisitions_open_ = false;
  std::string own_mask_;  // of a single scene, among those of a pattern
  std::vector<Sensor> sensors_;
  std::size_t extra_bands_ = 0;
  OpenScene scene_;
};

}  // namespace

SceneSummary OpenScene::summary(const CloudCount& clouds) const {
  SceneSummary summary{info().grid.size(), info().bands, band_files, origin.product, date, clouds.share()};
  summary.known = known;
  if (series) summary.series = series->summary();
  return summary;
}

std::optional<std::pair<Date, Date>> OpenScene::first_and_last_day() const {
  std::set<Date> all;
  if (date) all.insert(*date);
  for (const SeriesSummary known = series ? series->summary() : SeriesSummary(); const auto& period : known.periods) {
    for (const SeriesSummary::Acquisition& acquisition : period.acquisitions) {
      if (acquisition.date) all.insert(*acquisition.date);
    }
  }
  if (all.empty()) return std::nullopt;
  return std::pair(*all.begin(), *all.rbegin());
}

std::string OpenScene::dates() const {
  const auto days = first_and_last_day();
  if (!days) return "";
  if (days->first == days->second) return date_text(days->first);
  const std::vector<SeriesSummary::Period> periods = series->summary().periods;
  return DaySpan{periods.front().from.value_or(days->first), periods.back().to.value_or(days->second)}.text();
}

CloudCount OpenScene::count_clouds(const Budget& budget) const {
  CloudCount count;
  if (stacked && stacked->has_cloud_mask())
    scan({stacked->info(), {stacked}}, budget.without_refusal(),
         [&](const Window& window) { count.add(stacked->read_masks(window)); });
  return count;
}

void OpenScene::prepare_pass(Job& job, const Window& region, bool with_halo) const {
  if (series) series->prepare_pass(job, {.region = region, .with_halo = with_halo, .reads_all = true});
  if (stacked) stacked->prepare_pass(region, with_halo, job.budget().spare_bytes(), job.budget().shares);
}

void OpenScene::prepare_sampling(Job& job, bool with_halo, bool is_map_next) const {
  if (series) series->prepare_pass(job, {info().grid.window(), with_halo, is_map_next});
}

std::unique_ptr<RasterSource> OpenScene::resident() const {
  const std::optional<ResidentNeeds> needs = series ? series->resident_needs() : std::nullopt;
  return needs ? std::make_unique<ResidentSource>(*raster, *needs) : nullptr;
}

std::unique_ptr<RasterSource> OpenScene::features(const Spatial& spatial) const {
  return spatial == Spatial() ? resident() : std::make_unique<FilteredSource>(*raster, spatial);
}

io::BandStack open_stack(Job& job, const std::vector<std::string>& files) {
  io::BandStack stack(files, job.not_bands());
  job.depend_on(stack.paths());
  return stack;
}

OpenScene open_scene(Job& job, const SceneSpec& spec) { return SceneOpener(job, spec, nullptr, "").open(); }

OpenScene open_scene_for(Job& job, const SceneSpec& spec, const Model& model, const std::string& model_name) {
  return SceneOpener(job, spec, &model, model_name).open();
}

}  // namespace geo::jobs
