#include "cuda/predictor.hpp"

#include <algorithm>

#include "cuda/padding.hpp"
#include "geo/core/error.hpp"
#include "geo/learn/blend.hpp"
#include "geo/learn/methods.hpp"

namespace geo::gpu {
namespace {

constexpr std::size_t fewest_rows = 1024;
constexpr std::size_t most_rows = std::size_t{1} << 22;

std::unique_ptr<Predictor> predictor_of_method(const Model& model, SearchKind search, const Device& device) {
#define GEO_MAKE_PREDICTOR(name) \
  if (&method_of(model.recipe) == &geo::methods::name()) return methods::name(model, search, device);
  GEO_METHODS(GEO_MAKE_PREDICTOR)
  throw DeviceError("{} does not run on the GPU", model.recipe.method);
}

}  // namespace

Scores Predictor::predict(const Matrix& features, bool with_probabilities) const {
  Scores scores(size_, features.rows, with_probabilities);
  const std::size_t planes = scores.values.rows;
  const std::size_t width = std::max(row_width(), features.columns);
  const std::size_t row_bytes = (width + planes + 1) * sizeof(float) + scratch_bytes_per_pixel();
  const auto stream = device_.borrow_stream();
  const std::size_t chunk = std::clamp(device_.free_memory() / 2 / row_bytes, fewest_rows, most_rows);

  for (std::size_t first = 0; first < features.rows; first += chunk) {
    const std::size_t count = std::min(chunk, features.rows - first);
    const auto values = stream->upload(padded_rows(features, first, count, static_cast<int>(width)).values);
    const auto valid = stream->upload(std::vector<std::uint8_t>(count, 1));
    const auto best = stream->allocate<std::uint16_t>(count);
    const auto shares = stream->upload(std::vector<float>(planes * count));
    std::vector<float*> starts(planes);
    for (std::size_t index = 0; index < planes; ++index) starts[index] = shares.get() + index * count;
    const auto resident_starts = stream->upload(starts);

    queue({values.get(), width, 1, static_cast<int>(count), valid.get()},
          scores_decider(size_, best.get(), resident_starts.get()), *stream);
    if (!scores.best.empty()) stream->download(best.get(), std::span(scores.best).subspan(first, count));
    for (std::size_t index = 0; index < planes; ++index)
      stream->download(starts[index], std::span(scores.values.row(index) + first, count));
  }
  return scores;
}

std::unique_ptr<Predictor> make_predictor(const Model& model, SearchKind search, const Device& device) {
  if (!is_blended(model.recipe)) return predictor_of_method(model, search, device);
  std::vector<std::unique_ptr<Predictor>> parts;
  for (const Model* part : parts_of(model)) parts.push_back(predictor_of_method(*part, search, device));
  return make_blend(model, std::move(parts), device);
}

}  // namespace geo::gpu
