#pragma once

// An installed header: what it declares stays in every later release.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace geo::api {

/// A saved model, applied to pixels in memory on all the CPU's cores. Failures are `std::runtime_error`s.
class __attribute__((visibility("default"))) Classifier {
 public:
  explicit Classifier(const std::string& model_file);

  /// One for each band that the model takes, in order; empty if the band has no name.
  std::vector<std::string> band_names() const;

  /// The name of a value that `classify` returns, or the value as text; empty for `nodata()`.
  std::string class_name(std::int32_t id) const;
  std::int32_t nodata() const;

  /// The class of each pixel of an image, row by row. `values` holds the image band by band, in the units of the
  /// training scene, with NaN for nodata. Several threads may call this at once.
  std::vector<std::int32_t> classify(std::span<const float> values, int width, int height) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace geo::api
