#include "geo/commands/summary/model.hpp"

#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {

namespace {

constexpr std::size_t printed_importances = 10;

std::string count_text(std::uint64_t count) { return with_commas(static_cast<double>(count)); }

void summarise_forest(Summary& summary, const Model& model) {
  if (model.quantities.empty()) {
    summary.json["out_of_bag_accuracy"] = or_null(model.out_of_bag);
    summary.text +=
        fmt::format("Out of bag: {} right; neighbouring samples make this optimistic\n", percent(model.out_of_bag));
  }
  std::vector<std::string> first;
  for (const auto& [name, share] : importances_of(model)) {
    summary.json["importances"].push_back({{"name", name}, {"importance", share}});
    if (first.size() < printed_importances) first.push_back(name + ' ' + percent(share));
  }
  summary.text += fmt::format("Importance: {}\n", join(first));
}

std::string class_table(const std::vector<ClassEntry>& classes, const Census* census) {
  TextRows rows{{"id", "class", "samples"}};
  if (census) rows[0].insert(rows[0].end(), {"pixels", "share", census->knows_areas() ? "area, ha" : ""});
  const auto mapped = static_cast<double>(census ? census->pixels() : 0);
  for (const ClassEntry& entry : classes) {
    auto& row = rows.emplace_back(
        std::vector{std::to_string(entry.land_class.id), entry.land_class.name, count_text(entry.samples)});
    if (!census) continue;
    const Cover cover = census->of(entry.land_class.id);
    row.insert(row.end(), {count_text(cover.pixels), percent(ratio(static_cast<double>(cover.pixels), mapped)),
                           census->knows_areas() ? with_commas(cover.hectares, 1) : ""});
  }
  return align_columns(rows, 2);
}

}  // namespace

void summarise_left_out(Summary& summary, const LeftOut& left_out) {
  summary.json["left_out"] = {{"on_nodata", left_out.on_nodata}, {"not_drawn", left_out.not_drawn}};
  summary.json["zeros_left_out"] = left_out.zeros;
  std::vector<std::string> reasons;
  if (left_out.zeros > 0) reasons.push_back(counted(left_out.zeros, "pixel") + " of 0 in the labels");
  if (left_out.on_nodata > 0) reasons.push_back(counted(left_out.on_nodata, "labelled pixel") + " on nodata or masked");
  if (left_out.not_drawn > 0) reasons.push_back(counted(left_out.not_drawn, "labelled pixel") + " not drawn");
  if (!reasons.empty()) summary.text += fmt::format("Left out: {}\n", join(reasons));
}

void summarise_classes(Summary& summary, const std::vector<ClassEntry>& classes, const Census* census) {
  summary.json["classes"] = classes_json(classes);
  summary.text += (summary.text.ends_with("\n\n") ? "" : "\n") + class_table(classes, census) + '\n';
}

void summarise_recipe(Summary& summary, const Model& model) {
  summary.json.update(recipe_json(model.recipe));
  summary.typed_recipe = typed_recipe(model);
  summary.json["samples"] = model.sample_count();
  summary.text +=
      fmt::format("Model:    {}; {}\n", describe_recipe(model.recipe), counted(model.sample_count(), "sample"));
  if (!model.importances.empty()) summarise_forest(summary, model);
}

ReportContext training_context(const std::string& title, const Job& job, const Model& model, const Dataset& samples) {
  return {.frame = {title, settings_with(job, model)},
          .signatures = in_physical_units(signatures_of(samples, samples.bands), samples.bands),
          .out_of_bag = model.out_of_bag,
          .importances = importances_of(model)};
}

void summarise_model(Summary& summary, const Model& model, const std::optional<LeftOut>& left_out,
                     const MapSummary* map) {
  summarise_recipe(summary, model);
  if (left_out) summarise_left_out(summary, *left_out);

  if (!model.quantities.empty()) {
    summary.json["fields"] = model.quantities;
    summary.text += fmt::format("Fields:   {}\n\n", join(model.quantities));
    return;
  }
  const Census* census = map ? &map->census : nullptr;
  summarise_classes(summary, class_entries(model, map ? map->legend : model.legend, census), census);
}

Summary summarise_map(const std::string& output, const MapSummary& map, const Model& model,
                      const std::optional<LeftOut>& left_out) {
  Summary summary{{{"output", path_or_null(output)},
                   {"device", map.run.device},
                   {"search", map.run.search ? Json(enum_name(*map.run.search)) : Json()},
                   {"pixels", map.pixels},
                   {"resumed_pixels", map.run.resumed_pixels}}};
  if (!map.fingerprint.empty()) summary.json["fingerprint"] = map.fingerprint;
  summarise_scene(summary, map.scene);
  summarise_model(summary, model, left_out, &map);
  summary.end_with(output, output.empty() ? "" : counted(map.pixels, "pixel"));
  summary.device = map.run.search ? map.run.device + ", " + enum_name(*map.run.search) : map.run.device;
  if (!output.empty()) summary.add_stages(model.quantities.empty() ? "classify" : "estimate", map.run.stages);
  return summary;
}

void summarise_assessment(Summary& summary, const std::shared_ptr<const Assessment>& assessment) {
  if (!assessment) return;
  summary.json["assessment"] = report_json(assessment, summary.lists);
  summary.text += report_text(*assessment) + '\n';
}

}  // namespace geo::commands
