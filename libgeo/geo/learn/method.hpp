#pragma once

#include <functional>

#include "geo/core/limits.hpp"
#include "geo/core/progress.hpp"
#include "geo/core/task.hpp"
#include "geo/learn/cpu/predictor.hpp"
#include "geo/learn/method_option.hpp"
#include "geo/samples/dataset.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// Bounds on the host memory that a method takes, in bytes, by which jobs keep to a limit.
struct MethodMemory {
  std::size_t model = 0;
  std::size_t fitting = 0;    ///< beside the samples and the model
  std::size_t predictor = 0;  ///< on the CPU, beside the model
  std::size_t per_pixel = 0;  ///< of a tile that the predictor scores
};

/// A way to classify. It has no state: what it learns is in a `Model`. docs/architecture.md shows how to add one.
class Method {
 public:
  struct About {
    std::string name;
    std::vector<const MethodOption*> options{&scale_option};
    bool quantities = false;     ///< it can learn those too
    bool deviations = false;     ///< and then tells how far its neighbours or trees disagree
    bool probabilities = false;  ///< it gives them, and with them a confidence
    bool distance = false;       ///< it gives one
    bool chi_square = false;     ///< its squared distances have that distribution
    bool abstains = false;       ///< it leaves some pixels Unclassified unasked
    bool searches = false;       ///< it finds neighbours, so the choice of search matters
    bool physical = false;       ///< its features are the bands in physical units, rather than as stored
    bool needs_periods = false;
    bool needs_surroundings = false;  ///< it looks round each pixel, and so has a `halo`
    bool trains_on_gpu = false;
  };
  const About about;

  explicit Method(About facts);
  virtual ~Method() = default;

  /// Null if it has no such option.
  const MethodOption* find_option(std::string_view name) const;

  /// `given` with every option of the method, in standard spelling, for a model of this size.
  /// An option that the method does not have, or a value that it does not take, is a `UsageError`.
  Recipe complete(Recipe given, const ModelSize& size = {limits::samples, 1, 1}) const;

  /// An `InputError` if it cannot learn so much. It is asked before any method is fitted.
  virtual void check_size(const Recipe& /*recipe*/, const ModelSize& /*size*/) const {}

  /// Adds the model's arrays. The rest of it is there already. `features` are the samples' values after scaling.
  /// A method that takes long tells the task of its progress, from one thread at a time.
  virtual void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const = 0;

  /// Whether the arrays of a model from a file are safe to predict with.
  virtual bool accepts(const Model& model) const = 0;

  /// For the CPU, without balancing. Its CUDA file makes the one for the GPU.
  virtual std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind search) const = 0;

  /// About how long one core takes for a pixel, by which a job chooses its device. A factor of two does no harm.
  virtual double seconds_per_pixel(const Recipe& recipe, SearchKind search, const ModelSize& size) const = 0;
  /// And to fit the model, by which tuning tells its time.
  virtual double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const = 0;
  virtual MethodMemory memory(const Recipe& recipe, const ModelSize& size) const = 0;

  /// The default of an option, if it depends on the samples.
  virtual std::string fallback(const MethodOption& option, const ModelSize& /*size*/) const {
    return std::string(option.fallback);
  }

  /// The scaling that it uses when asked for `wanted`.
  virtual ScaleKind scale_for(ScaleKind wanted) const { return wanted; }

  /// Whether tuning tries this scaling unasked. Unscaled, the mean of a window would drown its deviation.
  virtual bool tunes_scale(ScaleKind scale, const Spatial& spatial) const {
    return scale != ScaleKind::none || spatial.context.empty();
  }

  /// How many pixels it looks to each side. The recipe is complete.
  virtual int halo(const Recipe& /*recipe*/) const { return 0; }

  virtual std::size_t fewest_samples(const Recipe& /*recipe*/) const { return 1; }

  /// Is handed a recipe's place in the list, and its scores of the test rows. Several threads may call it at once.
  using Tested = std::function<void(std::size_t, const Scores&)>;

  /// Trains each recipe on `training`, and scores the samples of `held_out`. The recipes have one `shared_work`.
  virtual void test(const Dataset& training, const Dataset& held_out, std::span<const Recipe> recipes,
                    const SearchChoice& search, const Tested& tested, const Progress& progress) const;

  /// Each sample's estimates, quantities × samples, from all the samples of other groups. None unless the method can
  /// tell them from a model of all the samples, without fitting one for each group.
  virtual std::optional<Matrix> estimate_without_groups(const Model& /*model*/, std::span<const int> /*groups*/,
                                                        const SearchChoice& /*search*/,
                                                        const Progress& /*progress*/) const {
    return std::nullopt;
  }

  /// The part of a recipe that decides whether `test` can serve it together with another.
  virtual Recipe shared_work(Recipe recipe) const;
};

}  // namespace geo
