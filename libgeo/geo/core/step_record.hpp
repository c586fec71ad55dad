#pragma once

#include <map>
#include <string>
#include <vector>

namespace geo {

/// The values of options, by their names, as they would be typed.
using StepSettings = std::map<std::string, std::vector<std::string>>;

/// A node of the tree of steps that makes features, as models and composites store it. It names no folder or place.
struct StepRecord {
  /// The kind of a leaf, which reads the files. If landsift wrote those, it has their steps as its input.
  static constexpr const char* read = "read";

  std::string kind = read;
  StepSettings settings;
  std::vector<StepRecord> inputs;  ///< the first leads to the scene

  /// The nearest to the root along the first inputs. Null if there is none.
  const StepRecord* find(const std::string& wanted_kind) const;

  /// The step that reads the scene.
  StepRecord& scene_reader();

  /// Without the steps that had made its files.
  StepRecord since_reading() const;

  /// Those of all its steps, from the leaves to the root, with each value once.
  StepSettings all_settings() const;

  /// The first value of one of its settings; empty if there is none.
  std::string setting(const std::string& name) const;
};

}  // namespace geo
