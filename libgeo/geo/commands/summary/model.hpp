#pragma once

#include "geo/commands/summary/scene.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/jobs/mapping/mapping.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/context.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {

void summarise_left_out(Summary& summary, const LeftOut& left_out);
/// Adds `classes`, with their areas unless `census` is null.
void summarise_classes(Summary& summary, const std::vector<ClassEntry>& classes, const Census* census = nullptr);

/// Adds the recipe and `samples`, and what a forest tells of itself.
void summarise_recipe(Summary& summary, const Model& model);

/// For a report on a model that has just been trained on `samples`.
ReportContext training_context(const std::string& title, const Job& job, const Model& model, const Dataset& samples);

/// Adds the recipe, `samples` and `classes`, with what they cover of `map` unless that is null. A model of
/// quantities has `fields` in place of classes.
void summarise_model(Summary& summary, const Model& model, const std::optional<LeftOut>& left_out,
                     const MapSummary* map = nullptr);

/// Has `output`, `device`, `search` and `pixels`, the scene, the model and the ending. `output` may be empty.
Summary summarise_map(const std::string& output, const MapSummary& map, const Model& model,
                      const std::optional<LeftOut>& left_out);
/// Adds `assessment`, unless it is null.
void summarise_assessment(Summary& summary, const std::shared_ptr<const Assessment>& assessment);

}  // namespace geo::commands
