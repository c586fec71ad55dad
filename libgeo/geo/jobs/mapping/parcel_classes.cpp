#include "geo/jobs/mapping/parcel_classes.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/output/layer_copy.hpp"
#include "geo/jobs/training/held_out.hpp"
#include "geo/learn/checks/range_check.hpp"

namespace geo::jobs {
namespace {

constexpr int parcels_at_once = 1 << 14;

/// The parcels of `part` as a row of pixels.
Tile as_pixels(const MeasuredParcels& parcels, const Window& part) {
  Tile tile(part, std::vector(parcels.features.columns, PixelType::float32));
  parallel_ranges(part.width, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t pixel = begin; pixel < end; ++pixel) {
      const std::size_t parcel = part.col + pixel;
      const bool has_pixels = parcels.pixels[parcel] > 0;
      tile.valid[pixel] = has_pixels ? 1 : 0;
      for (int band = 0; band < parcels.features.columns; ++band)
        tile.bands[band].as<float>()[pixel] = has_pixels ? parcels.features.row(parcel)[band] : 0;
    }
  });
  return tile;
}

}  // namespace

HeldOutParcels hold_out_parcels(Job& job, const Dataset& samples, const Model& model, int fold_count,
                                const MeasuredParcels& parcels) {
  if (parcels.labels.empty()) return {};
  const Folds folds = make_held_out_folds(job, samples, {.count = fold_count, .seed = job.seed()});
  std::map<int, int> of_label;
  for (std::size_t row = 0; row < samples.origins.size(); ++row)
    of_label[samples.origins[row].group] = folds.of_sample[row];
  HeldOutParcels held_out{train_without_folds(job, samples, folds, model),
                          std::vector(parcels.pixels.size(), HeldOutModels::no_fold)};
  for (const auto& [parcel, label] : parcels.labels) {
    if (const auto fold = of_label.find(label); fold != of_label.end()) held_out.folds[parcel] = fold->second;
  }
  const Legend untestable = untestable_classes(samples, folds);
  for (std::size_t parcel = 0; parcel < parcels.declared.size(); ++parcel) {
    const std::optional<ClassId> declared = parcels.declared[parcel];
    if (declared && untestable.find(*declared)) held_out.folds[parcel] = HeldOutModels::untestable;
  }
  return held_out;
}

void check_parcel_range(const Job& job, const MeasuredParcels& parcels, const RasterInfo& scene, const Model& model) {
  constexpr std::size_t parcels_to_watch = 4000;
  const std::size_t with_pixels = parcels.pixels.size() - std::ranges::count(parcels.pixels, 0);
  Matrix means(0, static_cast<int>(scene.bands.size()));
  for (std::size_t parcel = 0, seen = 0; parcel < parcels.pixels.size(); ++parcel) {
    if (parcels.pixels[parcel] == 0) continue;
    if (seen++ % (with_pixels / parcels_to_watch + 1) == 0) means.append(parcels.features.row(parcel));
  }
  if (!job.allowed().range && is_out_of_range(means, scene, model)) refuse_range(means, scene, model);
  warn_if_unlike(means, scene, model, job.warnings());
}

ParcelClasses classify_parcels(Engine& engine, Classification job, std::optional<SearchKind> wanted_search,
                               const MeasuredParcels& parcels, HeldOutParcels held_out) {
  const Model& model = *job.model;
  const Method::About& method = method_of(model.recipe).about;
  const SearchChoice search = place_search(engine, model.recipe, wanted_search, model.size(), parcels.pixels.size());
  job.scene_bands = with_deviations(job.input_bands());
  job.is_filtered = true;
  job.search = search.kind;
  job.rules.confidence = method.probabilities;
  held_out.folds.resize(parcels.pixels.size(), HeldOutModels::no_fold);
  const HeldOutModels models{std::move(held_out.models), [&](const Window& part) {
                               return std::vector(held_out.folds.begin() + part.col,
                                                  held_out.folds.begin() + part.end_col());
                             }};
  const auto kernel = make_held_out_kernel(job, models, *search.backend);

  ParcelClasses classes{.legend = job.map_legend(), .device = search.backend->name()};
  if (method.searches) classes.search = search.kind;
  const Window all{0, 0, static_cast<int>(parcels.pixels.size()), 1};
  const Progress progress = engine.begin_task("classifying").progress;
  for (const Window& part : cut(all, {parcels_at_once, 1})) {
    const Tile result = kernel->run(as_pixels(parcels, part), part);
    for (int pixel = 0; pixel < part.width; ++pixel) {
      classes.ids.push_back(result.valid[pixel] ? to_class_id(result.bands[0].at(pixel)) : std::nullopt);
      if (method.probabilities) classes.confidences.push_back(result.bands[1].as<float>()[pixel]);
    }
    progress(static_cast<double>(part.end_col()) / all.width);
  }
  return classes;
}

void write_parcels(Job& job, const std::string& path, const io::FeatureTable& table, const MeasuredParcels& parcels,
                   const ParcelClasses& classes, bool has_labels) {
  using enum io::Column::Type;
  using Value = io::Record::Value;
  std::vector<io::Column> columns{
      {"map_class", integer}, {"map_name", text}, {"confidence", real}, {"pixels", integer}};
  if (has_labels) columns.push_back({"agrees", integer});
  const auto values_of = [&](std::size_t parcel) {
    const auto pixels = static_cast<double>(parcels.pixels[parcel]);
    Value map_class;
    Value map_name;
    Value confidence;
    Value agrees;
    if (const std::optional<ClassId> id = classes.ids[parcel]) {
      map_class = static_cast<double>(*id);
      map_name = classes.legend.get(*id).label();
      constexpr double steps = 1e6;  // so that 0.7 is not shown as 0.699999988
      if (!classes.confidences.empty()) confidence = std::round(classes.confidences[parcel] * steps) / steps;
      if (parcels.declared[parcel]) agrees = parcels.declared[parcel] == id ? 1.0 : 0.0;
    }
    std::vector<Value> values{map_class, map_name, confidence, pixels};
    if (has_labels) values.push_back(agrees);
    return values;
  };
  io::copy_layer(table, job.encoding(), path, {columns, values_of}, job.warnings());
}

}  // namespace geo::jobs
