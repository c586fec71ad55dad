#include "geo/jobs/history/history_pass.hpp"

#include "geo/learn/checks/range_check.hpp"
#include "geo/learn/checks/scene_watch.hpp"
#include "geo/learn/methods.hpp"

namespace geo::jobs {
namespace {

/// What gives the probabilities of one year. All are null if it has no data.
struct YearReader {
  std::unique_ptr<RasterSource> resident;  ///< null unless the composites stay on the GPU
  std::unique_ptr<SceneWatch> features;
  std::shared_ptr<const Kernel> kernel;
};

/// Its pixels are the history. To the plan it looks like its widest year, with a kernel that also keeps the paths.
class HistorySource final : public RasterSource, public KernelNeeds {
 public:
  HistorySource(const std::vector<YearReader>& years, const HistoryRules& rules)
      : years_(years), rules_(rules), info_(years[0].features->info()) {
    info_.reads_overlap = true;
    info_.decoder_bytes = 0;
    for (const YearReader& year : years) {
      if (!year.features) continue;
      const RasterInfo& of_year = year.features->info();
      info_.decoder_bytes += of_year.decoder_bytes;
      info_.reading_bytes = std::max(info_.reading_bytes, of_year.reading_bytes);
      info_.mask_bytes = std::max(info_.mask_bytes, of_year.mask_bytes);
      info_.device_bytes = std::min(info_.device_bytes, of_year.device_bytes);
      info_.most_pixels = std::min(info_.most_pixels, of_year.most_pixels);
    }
  }

  const RasterInfo& info() const override { return info_; }
  Window input_window(const Window& output) const override { return years_[0].kernel->input_window(output); }

  TileNeeds needs() const override {
    TileNeeds all = years_[0].kernel->needs();
    all.bytes_per_pixel += LikeliestClasses::bytes_per_pixel(rules_);
    return all;
  }

  Tile read(const Window& window) const override {
    LikeliestClasses paths(rules_, window);
    const Window with_halo = intersection(input_window(window), info_.grid.window());
    for (const YearReader& year : years_) {
      throw_if_cancelled();
      if (!year.features) {
        paths.add_season(nullptr);
        continue;
      }
      const Tile mapped = year.kernel->run(year.features->read(with_halo), window);
      paths.add_season(&mapped);
    }
    return paths.finish();
  }

 private:
  const std::vector<YearReader>& years_;
  const HistoryRules& rules_;
  RasterInfo info_;
};

/// Says which year an error or a warning is about, since their series have much the same names.
template <class Work>
void for_year(int year, Warnings& warnings, Work work) try {
  Warnings of_year;
  work(of_year);
  for (const std::string& text : of_year.texts()) warnings.add("in {}, {}", year, text);
  for (const std::string& text : of_year.readings()) warnings.add_reading("{}", text);
} catch (const InputError& error) {
  throw InputError("in {}, {}", year, error.what());
}

}  // namespace

std::string map_history(Job& job, const Model& model, const std::vector<SeasonScene>& years, const HistoryRules& rules,
                        std::optional<SearchKind> search, const HistoryWriting& writing) {
  const Window region = years[0].scene->info().grid.window();
  const std::size_t all_pixels = region.pixels() * years.size();
  const bool may_refuse = !job.allowed().range;
  anticipate_mapping(job.engine(), model.recipe, search, model.size(), all_pixels);

  Mapper mapper(model);
  std::string device;
  std::vector<YearReader> readers;
  for (const auto& [season, scene] : years) {
    YearReader& reader = readers.emplace_back();
    if (!scene) continue;
    scene->prepare_pass(job, region, halo_of(model.recipe) > 0);
    const RasterSource& on_host = *scene->raster;
    if (may_refuse && is_worth_early_check(region))
      for_year(season.year(), job.warnings(), [&](Warnings& /*of_year*/) { check_range_early(on_host, model, true); });
    if (search != SearchKind::kdtree) reader.resident = scene->resident();
    reader.features = std::make_unique<SceneWatch>(reader.resident ? *reader.resident : on_host, region);
    const auto [kernel, choice] = mapper.kernel_for(job.engine(), {.features = *reader.features,
                                                                   .region = region,
                                                                   .rules = {.probabilities = true},
                                                                   .search = search,
                                                                   .all_pixels = all_pixels});
    reader.kernel = kernel;
    device = choice.backend->name();
  }

  const HistorySource history(readers, rules);
  const std::size_t predictor_bytes = method_of(model.recipe).memory(model.recipe, model.size()).predictor;
  const TilePlan plan = plan_tiles({history.info(), region, history, pixel_bytes(rules.bands())},
                                   job.budget().holding(predictor_bytes + writing.held_bytes));
  run_tiles(history, Identity(), plan, writing.write, job.engine().begin_task("classifying").progress);
  for (std::size_t index = 0; index < years.size(); ++index) {
    const SceneWatch* features = readers[index].features.get();
    if (!features) continue;
    for_year(years[index].season.year(), job.warnings(), [&](Warnings& of_year) {
      features->report(of_year);
      features->compare(model, may_refuse, of_year);
    });
  }
  return device;
}

}  // namespace geo::jobs
