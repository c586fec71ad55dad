#include "geo/api/classifier.hpp"

#include "geo/arrays/array.hpp"
#include "geo/core/error.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/classify_kernel.hpp"
#include "geo/learn/model_file.hpp"
#include "geo/pipeline/run.hpp"

namespace geo::api {
namespace {

constexpr Size tile_size{2048, 1024};

template <class T>
arrays::PlaneView view_of(const T* values, PixelType type, int width) {
  constexpr std::ptrdiff_t size = sizeof(T);
  return {reinterpret_cast<std::byte*>(const_cast<T*>(values)), type, width * size, size};
}

}  // namespace

struct Classifier::State {
  Model model;
  Classification job;
  std::unique_ptr<Kernel> kernel;
};

Classifier::Classifier(const std::string& model_file) {
  const auto state = std::make_shared<State>();
  state->model = load_classifier(model_file);
  state->job = {&state->model, state->model.inputs()};
  state->job.scene_bands.resize(state->model.bands.size());
  state->kernel = cpu::make_kernel(state->job);
  state_ = state;
}

std::vector<std::string> Classifier::band_names() const {
  std::vector<std::string> names(state_->model.bands.size());
  std::ranges::transform(state_->model.bands, names.begin(), &ModelBand::name);
  return names;
}

std::string Classifier::class_name(std::int32_t id) const {
  return id == nodata() ? "" : state_->job.map_legend().get(id).label();
}

std::int32_t Classifier::nodata() const { return state_->job.coding().nodata; }

std::vector<std::int32_t> Classifier::classify(std::span<const float> values, int width, int height) const {
  const Window image{0, 0, width, height};
  const std::vector<Band>& bands = state_->job.scene_bands;
  if (values.size() != image.pixels() * bands.size())
    throw UsageError("{} values are not {} bands of {} × {} pixels", values.size(), bands.size(), width, height);
  std::vector<std::int32_t> ids(image.pixels());
  if (image.empty()) return ids;
  arrays::Array pixels{.size = {width, height}};
  for (std::size_t band = 0; band < bands.size(); ++band)
    pixels.bands.push_back(view_of(&values[band * image.pixels()], PixelType::float32, width));
  const arrays::PlaneView map = view_of(ids.data(), PixelType::int32, width);
  run_tiles(arrays::ArraySource(pixels, bands), *state_->kernel, {image, tile_size}, [&](const Tile& tile) {
    arrays::write_tile(tile, 0, {&map, 1}, nodata());
  });
  return ids;
}

}  // namespace geo::api
