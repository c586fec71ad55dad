#include "geo/core/step_record.hpp"

#include <algorithm>

namespace geo {

const StepRecord* StepRecord::find(const std::string& wanted_kind) const {
  if (kind == wanted_kind) return this;
  return inputs.empty() ? nullptr : inputs[0].find(wanted_kind);
}

StepRecord& StepRecord::scene_reader() { return kind == read || inputs.empty() ? *this : inputs[0].scene_reader(); }

StepRecord StepRecord::since_reading() const {
  StepRecord recent{kind, settings};
  if (kind == read) return recent;
  for (const StepRecord& input : inputs) recent.inputs.push_back(input.since_reading());
  return recent;
}

StepSettings StepRecord::all_settings() const {
  StepSettings all;
  const auto add = [&](const StepSettings& more) {
    for (const auto& [name, values] : more) {
      for (const std::string& value : values) {
        if (std::ranges::count(all[name], value) == 0) all[name].push_back(value);
      }
    }
  };
  for (const StepRecord& input : inputs) add(input.all_settings());
  add(settings);
  return all;
}

std::string StepRecord::setting(const std::string& name) const {
  const auto found = settings.find(name);
  return found == settings.end() || found->second.empty() ? "" : found->second[0];
}

}  // namespace geo
