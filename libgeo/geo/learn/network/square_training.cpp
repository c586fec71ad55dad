#include "geo/learn/network/square_training.hpp"

#include "geo/core/random.hpp"
#include "geo/samples/surroundings.hpp"

namespace geo::network {
namespace {

/// More costs accuracy.
constexpr float most_brightening = 0.03F;
/// Its sample lies no nearer than this to a square's edge.
constexpr int margin = square_side - Surroundings::reach;

Matrix classes_of_pixels(const Dataset& samples) {
  const Surroundings& scene = *samples.surroundings;
  Matrix classes(scene.pixels(), 1);
  std::ranges::transform(scene.valid(), classes.values.begin(),
                         [](std::uint8_t is_valid) { return is_valid ? unlabelled : without_data; });
  for (std::size_t row = 0; const Origin& place : samples.origins)
    classes.values[scene.grid().index_of(place.col, place.row)] = samples.classes().indices[row++];
  return classes;
}

/// Each feature where its band is 0 in physical units.
std::vector<float> zeros_of(const Scaling& scaling, const std::vector<Band>& bands) {
  std::vector<float> zeros;
  zeros.reserve(scaling.rules.size());
  for (const math::FeatureRule& rule : scaling.rules)
    zeros.push_back(rule(-bands[rule.band].offset / bands[rule.band].scale));
  return zeros;
}

class SquareBatches {
 public:
  SquareBatches(Calculator& calculator, const Dataset& samples, const Model& model, int batch_size)
      : calculator_(calculator),
        origins_(samples.origins),
        rows_by_cell_(rows_by_square(samples.origins, CellGrid::side)),
        seed_(random_rank(model.recipe.seed, 1)),
        frame_(Frame::of_images(batch_size, square_side, square_side)),
        cell_numbers_(calculator.upload(samples.surroundings->cell_numbers())),
        cells_(samples.surroundings->grid()),
        scene_(upload_tensor(calculator, model.scaling.apply(samples.surroundings->values()))),
        classes_(upload_tensor(calculator, classes_of_pixels(samples))),
        zeros_(calculator.upload(zeros_of(model.scaling, samples.bands))) {
    cells_.numbers = cell_numbers_.get();
  }

  Batch operator()(std::size_t step) const {
    std::vector<Square> squares(frame_.images);
    for (std::size_t index = 0; index < squares.size(); ++index)
      squares[index] = draw_square(random_rank(seed_, step * squares.size() + index));
    const std::shared_ptr<Square> resident = calculator_.upload(squares);
    Batch batch{make_tensor(calculator_, frame_, scene_.channels, scene_.channels),
                make_tensor(calculator_, {frame_.rows()}, 1, 1)};
    constexpr int effort = 8;
    calculator_.run(batch.features.extent(effort), CutSquares{cells_, scene_, classes_.values, zeros_.get(),
                                                              resident.get(), batch.features, batch.targets.values});
    return batch;
  }

 private:
  /// Each labelled cell is as likely, so that a sample is seen about as often wherever it lies.
  Square draw_square(std::uint64_t seed) const {
    std::uint64_t drawn = 0;
    const auto below = [&](std::size_t end) { return static_cast<int>(random_rank(seed, drawn++) % end); };
    const std::vector<std::uint32_t>& rows = rows_by_cell_[below(rows_by_cell_.size())];
    const Origin& sample = origins_[rows[below(rows.size())]];
    return {.col = sample.col - margin - below(square_side - 2 * margin),
            .row = sample.row - margin - below(square_side - 2 * margin),
            .mirrors_cols = below(2) == 1,
            .mirrors_lines = below(2) == 1,
            .swaps_axes = below(2) == 1,
            .brightening = most_brightening * around_zero(random_rank(seed, drawn))};
  }

  Calculator& calculator_;
  std::span<const Origin> origins_;
  std::vector<std::vector<std::uint32_t>> rows_by_cell_;
  std::uint64_t seed_;
  Frame frame_;
  std::shared_ptr<int> cell_numbers_;
  CellGrid cells_;
  Tensor scene_;
  Tensor classes_;
  std::shared_ptr<float> zeros_;
};

}  // namespace

Batches batches_of_squares(Calculator& calculator, const Dataset& samples, const Model& model, int batch_size) {
  return SquareBatches(calculator, samples, model, batch_size);
}

}  // namespace geo::network
