#pragma once

#include "geo/jobs/job.hpp"
#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/maps/class_maps.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {

using namespace jobs;

/// Every `count`-th scene, from the `index`-th on, counted from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;

  /// Of "I/N". Anything else is a `UsageError`.
  static Shard parse(const std::string& text);
};

struct BatchOptions {
  JobOptions job;    ///< a map is made again if the typed options that shape it have changed
  SceneSpec scenes;  ///< each of its files, or each line of its list, is one scene
  std::optional<Shard> shard;
  std::string model;
  std::string legend;
  Adjustments adjustments;
  MapRules cleaning;
  std::optional<SearchKind> search;
  io::RasterFormat format;
  std::string out_dir;
  bool confidence = false;  ///< these two are written beside each map
  bool preview = false;
  ZoneSpec zones;  ///< they shape no map, and are counted anew in every run
};

/// What is recorded of a scene's map.
struct MapRecord {
  std::uint64_t pixels = 0;
  std::vector<ClassEntry> classes;
  std::vector<std::string> warnings;
  std::vector<std::string> fields;    ///< of a model of quantities, in place of classes
  std::optional<double> clear_share;  ///< if clouds are hidden
};

struct SceneOutcome {
  enum class Status { done, skipped, failed };

  std::string scene;
  Status status = Status::failed;
  std::string output;
  MapRecord record;
  std::optional<Date> date;
  std::optional<Areas> by_zone;  ///< if zones are given: those that hold some of the map
  FailureReport failure;

  const char* status_name() const {
    return status == Status::done ? "done" : status == Status::skipped ? "skipped" : "failed";
  }
};

struct BatchScene {
  std::string path;
  std::string name;  ///< of its map, without the extension
};

/// The scenes of this shard. Two scenes with the same name are a `UsageError`, whichever shards they fall to.
std::vector<BatchScene> list_scenes(const BatchOptions& options);

}  // namespace geo::commands
