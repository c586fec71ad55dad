#pragma once

#include "geo/jobs/mapping/mapping.hpp"
#include "geo/report/model_text.hpp"
#include "print/scene.hpp"

namespace landsift {

void summarise_left_out(Summary& summary, const jobs::LeftOut& left_out);
/// Adds `classes`, with their areas unless `census` is null.
void summarise_classes(Summary& summary, const std::vector<geo::ClassEntry>& classes,
                       const geo::Census* census = nullptr);

/// Adds the recipe, `samples` and `classes`, with what they cover of `map` unless that is null. A model of
/// quantities has `fields` in place of classes.
void summarise_model(Summary& summary, const geo::Model& model, const std::optional<jobs::LeftOut>& left_out,
                     const jobs::MapSummary* map = nullptr);

/// Has `output`, `device`, `search` and `pixels`, the scene and the model.
Summary summarise_map(const std::string& output, const jobs::MapSummary& map, const geo::Model& model,
                      const std::optional<jobs::LeftOut>& left_out);
void conclude_map(Summary& summary, const char* work, const std::string& output, const jobs::MapSummary& map,
                  double seconds);

}  // namespace landsift
