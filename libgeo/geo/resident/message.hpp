#pragma once

// What a resident process and its client say to each other. Both come from one build, so none of it is promised to
// users. tools/python/landsift/_resident.py is the client.

#include "geo/commands/parts.hpp"

namespace geo::resident {

using namespace jobs;

/// It goes out as a line of JSON, whose `bytes` says how many bytes of planes follow.
struct Reply {
  Json json = Json::object();
  std::vector<Plane> planes;
};

/// The options of a request, which are some of those of `classify`, with the same checks and messages.
struct RequestOptions final : commands::Command {
  SceneSpec scene;
  TrainingOptions training;
  Recipe recipe;

  /// `given` has a list of words for each option's name.
  explicit RequestOptions(const Json& given);

  using Command::inputs;

 private:
  void check() override;
};

/// From a list of its column, row, width and height.
Window window_from(const Json& numbers);
Json window_json(const Window& window);

}  // namespace geo::resident
