#include "geo/api/classifier.hpp"

#include "geo/core/error.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/classify_kernel.hpp"
#include "geo/learn/model_file.hpp"
#include "geo/pipeline/run.hpp"

namespace geo::api {
namespace {

constexpr Size tile_size{2048, 1024};

/// The caller's floats, band by band.
class ArraySource final : public RasterSource {
 public:
  ArraySource(std::span<const float> values, Size size, const std::vector<Band>& bands) : values_(values) {
    info_.grid.width = size.width;
    info_.grid.height = size.height;
    info_.bands = bands;
  }

  const RasterInfo& info() const override { return info_; }

  Tile read(const Window& window) const override {
    const Window image = info_.grid.window();
    Tile tile(window, types_of(info_.bands));
    std::ranges::fill(tile.valid, 1);
    for (std::size_t band = 0; band < tile.bands.size(); ++band) {
      Plane& plane = tile.bands[band];
      copy_pixels(reinterpret_cast<const std::uint8_t*>(&values_[band * image.pixels()]), image, plane.bytes().data(),
                  window, sizeof(float));
      for (std::size_t i = 0; i < tile.valid.size(); ++i) tile.valid[i] &= std::isfinite(plane.as<float>()[i]) ? 1 : 0;
    }
    return tile;
  }

 private:
  std::span<const float> values_;
  RasterInfo info_;
};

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
  std::vector<std::int32_t> ids(image.pixels(), nodata());
  if (image.empty()) return ids;
  const ArraySource source(values, {width, height}, bands);
  run_tiles(source, *state_->kernel, {image, tile_size}, [&](const Tile& map) {
    const Window& window = map.window;
    for (int i = 0; i < std::ssize(map.valid); ++i) {
      if (map.valid[i])
        ids[image.offset(window.col + i % window.width, window.row + i / window.width)] =
            static_cast<std::int32_t>(map.bands[0].at(i));
    }
  });
  return ids;
}

}  // namespace geo::api
