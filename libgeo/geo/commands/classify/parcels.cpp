#include "geo/commands/classify/classify.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/jobs/mapping/parcel_classes.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/area_table.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {
namespace {

/// With few labels, a model of nine tenths of them is clearly better than one of four fifths.
int parcel_folds(std::size_t samples) {
  constexpr std::size_t many_samples = 10'000;
  constexpr int folds_of_few = 10;
  return samples < many_samples ? folds_of_few : FoldOptions().count;
}

class ParcelJob {
 public:
  ParcelJob(Job& job, const ClassifyOptions& call)
      : job_(job),
        call_(call),
        staged_(job.stage(call.map.files.map)),
        staged_model_(job.stage(call.saved_model)),
        reports_(job, call.reports) {}

  Summary run() {
    if (!call_.trains()) load();
    const Parcels parcels(job_, call_.parcels, call_.parcels_layer,
                          call_.trains() ? call_.recipe.spatial : model_.recipe.spatial);
    const bool is_measured = call_.trains() && train(parcels);
    if (!is_measured) {
      measured_ = parcels.measure(scene_);
      check_parcel_range(job_, measured_, scene_.info(), model_);
    }
    check_legend(job_, call_.training.labels.legend, model_.legend);
    const ParcelClasses classes = classify_parcels(job_.engine(), {&model_, scene_.info().bands, call_.map.rules()},
                                                   call_.map.search, measured_, std::move(held_out_));
    write_parcels(job_, staged_, parcels.table(), measured_, classes, call_.trains());
    if (assessment_) reports_.write(assessment_, std::move(report_context_));
    return summarise(classes);
  }

 private:
  void load() {
    model_ = load_model(call_.model);
    if (!model_.recipe.is_of_parcels) {
      throw UsageError("{} is a model of pixels; train one with {} and {}", call_.model, option("parcels"),
                       option("save-model"));
    }
    model_ = adjusted(std::move(model_), job_.legend(call_.training.labels.legend), call_.adjustments());
    call_.map.rules().check(model_.recipe, false);
    scene_ = open_scene_for(job_, call_.scene, model_, call_.model);
  }

  /// Returns whether the parcels have been measured too, as they are unless their season has no labels.
  bool train(const Parcels& parcels) {
    call_.map.rules().check(method_of(call_.recipe).complete(call_.recipe), false);
    scene_ = open_labelled_scene(job_, call_.scene, call_.training.labels);
    const bool is_mapped = !scene_.label_seasons || !scene_.label_seasons->unlabelled;
    const Dataset samples = parcels.read_samples(scene_, call_.training, is_mapped ? &measured_ : nullptr);
    const ValidationOptions validation{call_.validation.folds.value_or(parcel_folds(samples.features.rows))};
    check_memory(samples.size(), validation.fold_count());

    model_ = train_model(job_, samples, scene_.origin, call_.recipe, call_.training.labels.paths[0]);
    if (!staged_model_.empty()) save_model(model_, staged_model_, call_.saved_model);
    held_out_ = hold_out_parcels(job_, samples, model_, validation.fold_count(), measured_);
    if (call_.validates) {
      assessment_ = std::make_shared<const Assessment>(validate(job_, samples, model_, validation, call_.map.search));
      report_context_ = training_context("Accuracy of " + call_.map.files.map, job_, model_, samples);
    }
    return turn_to_mapped_season(job_, scene_, model_);
  }

  void check_memory(const ModelSize& size, int folds) const {
    const Recipe recipe = method_of(call_.recipe).complete(call_.recipe);
    const MethodMemory of_model = method_of(recipe).memory(recipe, size);
    MemoryForecast memory(job_.budget());
    memory.add_stage({scene_.info().decoder_bytes}, cross_validation_bytes(recipe, size, folds) +
                                                        folds * (of_model.model + of_model.predictor) +
                                                        measured_.features.values.size() * sizeof(float));
    memory.check();
  }

  Summary summarise(const ParcelClasses& classes) const {
    Covers covers;
    std::map<ClassId, std::size_t> counts;
    std::size_t checked = 0;
    std::size_t disagree = 0;
    for (std::size_t parcel = 0; parcel < classes.ids.size(); ++parcel) {
      const std::optional<ClassId> id = classes.ids[parcel];
      if (!id) continue;
      covers[*id] += {measured_.pixels[parcel], measured_.hectares[parcel]};
      ++counts[*id];
      if (!measured_.declared[parcel]) continue;
      ++checked;
      if (measured_.declared[parcel] != id) ++disagree;
    }
    const std::size_t classified =
        std::ranges::count_if(classes.ids, [](const std::optional<ClassId>& id) { return id.has_value(); });
    Summary summary{{{"output", call_.map.files.map},
                     {"device", classes.device},
                     {"search", classes.search ? Json(enum_name(*classes.search)) : Json()},
                     {"parcels", classes.ids.size()},
                     {"classified", classified},
                     {"checked", checked},
                     {"disagree", disagree}}};
    summarise_scene(summary, scene_.summary({}));
    summarise_recipe(summary, model_);
    summarise_classes(summary, classes.legend, covers, counts);
    if (checked > 0) {
      summary.text +=
          fmt::format("Of {} that are labels, {} got another class from a model that had not seen them.\n\n",
                      counted(checked, "parcel"), with_commas(static_cast<double>(disagree)));
    }
    summarise_assessment(summary, assessment_);
    summary.end_with(call_.map.files.map, counted(classes.ids.size(), "parcel"));
    summary.device = classes.device;
    return summary;
  }

  void summarise_classes(Summary& summary, const Legend& legend, Covers covers,
                         std::map<ClassId, std::size_t> counts) const {
    const bool knows_areas = total_of(covers).hectares > 0;
    for (const LandClass& land_class : legend) covers.try_emplace(land_class.id);
    Json& entries = summary.json["classes"] = covers_json(covers, legend, knows_areas);
    TextRows rows{{"id", "class", "samples", "parcels", knows_areas ? "area, ha" : ""}};
    for (std::size_t index = 0; const LandClass& land_class : legend) {
      const std::size_t samples =
          model_.legend.find(land_class.id) ? model_.class_sizes[model_.legend.index_of(land_class.id)] : 0;
      entries[index++].update({{"samples", samples}, {"parcels", counts[land_class.id]}});
      rows.push_back({std::to_string(land_class.id), land_class.name, with_commas(static_cast<double>(samples)),
                      with_commas(static_cast<double>(counts[land_class.id])),
                      knows_areas ? with_commas(covers[land_class.id].hectares, 1) : ""});
    }
    summary.text += '\n' + align_columns(rows, 2) + '\n';
  }

  Job& job_;
  const ClassifyOptions& call_;
  std::string staged_;
  std::string staged_model_;
  Reports reports_;

  OpenScene scene_;
  Model model_;
  MeasuredParcels measured_;
  HeldOutParcels held_out_;
  std::shared_ptr<const Assessment> assessment_;  // null if none was asked for
  ReportContext report_context_;
};

}  // namespace

Summary classify_by_parcel(Job& job, const ClassifyOptions& call) {
  if (ending_of(call.map.files.map).starts_with(".tif"))
    throw UsageError("{} writes the parcels, so give {} a name such as checked.gpkg", option("parcels"), option("o"));
  io::check_vector_format(call.map.files.map);
  return ParcelJob(job, call).run();
}

}  // namespace geo::commands
