#pragma once

#include <mutex>

#include "geo/engine/engine.hpp"
#include "geo/engine/held_out_kernel.hpp"
#include "geo/learn/classification.hpp"
#include "geo/learn/model.hpp"
#include "geo/pipeline/resume.hpp"
#include "geo/pipeline/thumbnail.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// The search for so many pixels, and the device that suits it.
SearchChoice place_search(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                          std::size_t pixels);

/// Starts the GPU in the background, if such work would go there.
void anticipate_mapping(Engine& engine, const Recipe& recipe, std::optional<SearchKind> wanted, const ModelSize& size,
                        std::size_t pixels);

/// What is made of the pixels that a model is given.
enum class PixelCheck : std::uint8_t {
  none,
  fills,        ///< it was trained on them, so only a fill value is worth a warning
  range_warns,  ///< they are also compared with its samples
  range_stops   ///< and it is an `InputError` if they are far from those
};

/// A part of some features, and what is wanted of it.
struct MapWork {
  const RasterSource& features;  ///< with the bands that stand for the model's, in its order
  Window region;
  MapRules rules;
  int neighbours = 0;  ///< in place of a prediction, the distances and then the numbers of so many nearest samples
  std::optional<SearchKind> search;
  std::size_t all_pixels = 0;  ///< of the whole that the region is a part of; they decide whether a GPU pays
  PixelCheck check = PixelCheck::none;
  SceneThumbnail* thumbnail = nullptr;  ///< is shown the tiles of the features, if they are checked
  std::size_t output_bytes = 0;         ///< of one pixel, in all the files that are written
  std::size_t held_bytes = 0;           ///< of the budget, by all but the tiles
  Resuming resuming;
  const HeldOutModels* held_out = nullptr;  ///< for the pixels that lie in their folds
  bool is_filtered = false;                 ///< the features have been through the recipe's filters already
};

/// How it was done.
struct Mapped {
  std::string device = "cpu";
  std::optional<SearchKind> search;  ///< if the method has one
  double setup_seconds = 0;
  StageSeconds stages;
  std::size_t resumed_pixels = 0;  ///< that an earlier run had finished
};

/// Applies a model to files and to arrays, on the device that suits the work. It keeps its latest kernel, so a further
/// call need not index the samples again. Several threads may use it at once, each with an engine of its own on the
/// same devices. The model and those devices must outlive it.
class Mapper {
 public:
  explicit Mapper(const Model& model) : model_(model) {}

  const Model& model() const { return model_; }

  /// Of its latest kernel.
  std::string device() const { return key_.backend ? key_.backend->name() : "cpu"; }

  /// Hands the tiles to `sink`, one at a time. To be called within `Engine::execute`.
  Mapped apply(Engine& engine, const MapWork& work, const std::function<void(Tile&)>& sink);
  /// The kernel that `apply` would run, and its search, for a caller that reads the tiles itself.
  std::pair<std::shared_ptr<const Kernel>, SearchChoice> kernel_for(Engine& engine, const MapWork& work);

 private:
  /// All that a kernel of the model depends on.
  struct KernelKey {
    const Backend* backend = nullptr;
    SearchKind search{};
    MapRules rules;
    int neighbours = 0;
    const HeldOutModels* held_out = nullptr;
    bool is_filtered = false;
    std::vector<std::tuple<PixelType, double, double>> bands;  ///< type, scale and offset

    bool operator==(const KernelKey&) const = default;
  };

  const Model& model_;
  std::mutex mutex_;
  KernelKey key_;
  std::shared_ptr<const Kernel> kernel_;
};

}  // namespace geo
