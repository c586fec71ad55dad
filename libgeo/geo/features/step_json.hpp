#pragma once

// Steps as they lie in a model's header and in a composite's metadata. docs/model-format.md describes them.

#include <nlohmann/json.hpp>

#include "geo/core/step_record.hpp"

namespace geo {

/// The nesting of JSON that the deepest tree of steps takes, with room to spare.
inline constexpr int deepest_steps = 48;

inline void to_json(nlohmann::json& json, const StepRecord& step) {
  json = {{"step", step.kind}, {"settings", step.settings}, {"inputs", step.inputs}};
}

inline void from_json(const nlohmann::json& json, StepRecord& step) {
  step = {json.at("step"), json.at("settings").get<StepSettings>(), json.at("inputs").get<std::vector<StepRecord>>()};
}

inline std::string steps_to_text(const StepRecord& steps) {
  return nlohmann::json(steps).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace geo
