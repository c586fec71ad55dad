#pragma once

#include "geo/io/labels.hpp"

namespace geo::io {

/// Gives the features the dates that their fields state, if there are such fields. A cell that is no date, or an end
/// before the start, is an `InputError` that names the feature.
void read_label_dates(FeatureTable& table, const LabelSpec& spec);

/// Of a reference that has features of the map's season and of others, only the first stay wanted.
void keep_season_of_map(std::vector<FeatureTable>& layers, const LabelSpec& spec, Warnings& warnings);

}  // namespace geo::io
