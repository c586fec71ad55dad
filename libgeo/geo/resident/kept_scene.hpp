#pragma once

#include "geo/resident/message.hpp"

namespace geo::resident {

/// A scene or a series that stays open between requests.
class KeptScene {
 public:
  /// With `is_for_values`, it is opened as `composite` opens it. Otherwise it is opened to be classified.
  KeptScene(Engine& engine, const RequestOptions& given, bool is_for_values);

  const OpenScene& scene() const { return scene_; }
  const SceneSpec& spec() const { return spec_; }

  /// An `InputError` if one of its files has changed, since what is kept of them is then out of date.
  void check_unchanged() const { job_.check_inputs_unchanged(); }

  /// Its grid, its blocks and its bands.
  Reply describe() const;

  /// The physical values of some bands, with NaN where there is none.
  Reply read(const Window& window, const std::vector<int>& bands, Warnings& warnings) const;

 private:
  /// Float32, unless that cannot hold the stored values.
  PixelType value_type() const;

  Job job_;
  SceneSpec spec_;
  OpenScene scene_;
};

}  // namespace geo::resident
