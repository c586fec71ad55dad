#pragma once

// The JSON header of a model file. Only the model file's own code includes this.

#include <nlohmann/json.hpp>

#include "geo/core/error.hpp"
#include "geo/learn/model.hpp"

namespace geo {

/// What is wrong with a file whose checksum is right.
using Malformed = Failure<struct MalformedModel>;

/// All of the model but its arrays.
nlohmann::json header_of(const Model& model);
Model read_header(const nlohmann::json& header);

/// Rewrites the header of an earlier format as today's.
void upgrade_header(nlohmann::json& header, int version);

}  // namespace geo
