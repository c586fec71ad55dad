#include "geo/api/classifier.hpp"

#include "geo/core/error.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/classify_kernel.hpp"
#include "geo/learn/model_file.hpp"

namespace geo::api {

struct Classifier::State {
  Model model;
  Classification job;
  std::unique_ptr<Kernel> kernel;
};

Classifier::Classifier(const std::string& model_file) {
  const auto state = std::make_shared<State>();
  state->model = load_model(model_file).model;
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
  std::vector<std::int32_t> ids(image.pixels(), nodata());
  for (const Window& window : cut(image, {2048, 1024})) {
    Tile tile(intersection(state_->kernel->input_window(window), image), types_of(bands));
    std::ranges::fill(tile.valid, 1);
    for (std::size_t band = 0; band < bands.size(); ++band) {
      Plane& plane = tile.bands[band];
      copy_pixels(reinterpret_cast<const std::uint8_t*>(&values[band * image.pixels()]), image, plane.bytes().data(),
                  tile.window, sizeof(float));
      for (std::size_t i = 0; i < tile.valid.size(); ++i) tile.valid[i] &= std::isfinite(plane.as<float>()[i]) ? 1 : 0;
    }
    const Tile map = state_->kernel->run(tile, window);
    for (int i = 0; i < std::ssize(map.valid); ++i) {
      if (map.valid[i])
        ids[image.offset(window.col + i % window.width, window.row + i / window.width)] =
            static_cast<std::int32_t>(map.bands[0].at(i));
    }
  }
  return ids;
}

}  // namespace geo::api
