#pragma once

#include <mutex>

#include "geo/arrays/bands.hpp"
#include "geo/engine/engine.hpp"
#include "geo/learn/classification.hpp"

namespace geo::arrays {

/// What is wanted of each pixel of an array.
struct Request {
  /// A prediction is a class id, or the model's quantities.
  enum class Output { prediction, probabilities, neighbours };

  Array pixels;  ///< its bands are the model's
  GivenUnits units;
  Output output = Output::prediction;
  std::vector<PlaneView> planes;  ///< one for each value; for neighbours, their distances and then their numbers
  int majority = 0;
  std::optional<SearchKind> search;
  std::size_t all_pixels = 0;  ///< of the whole that `pixels` is a part of; they decide whether a GPU pays
  bool checks_range = false;   ///< compare the values with the training data
  bool allows_range = false;   ///< and only warn, however far off they are
};

/// Applies a model to arrays. It keeps its latest kernel, so a further call need not index the samples again.
/// Several threads may use it at once, each with an engine of its own on the same devices. The model and those devices
/// must outlive it.
class Mapper {
 public:
  explicit Mapper(const Model& model) : model_(model) {}

  /// To be called within `Engine::execute`.
  void map(Engine& engine, const Request& request);

 private:
  /// All that a kernel of the model depends on.
  struct KernelKey {
    const Backend* backend = nullptr;
    SearchKind search{};
    Request::Output output{};
    std::size_t planes = 0;
    int majority = 0;
    std::vector<std::tuple<PixelType, double, double>> bands;  ///< type, scale and offset

    bool operator==(const KernelKey&) const = default;
  };

  std::shared_ptr<const Kernel> kernel_for(Engine& engine, const Request& request, Classification job);

  const Model& model_;
  std::mutex mutex_;
  KernelKey key_;
  std::shared_ptr<const Kernel> kernel_;
};

}  // namespace geo::arrays
