#include "geo/api/classifier.hpp"

#include <algorithm>

#include "geo/arrays/map.hpp"
#include "geo/learn/file/model_file.hpp"

namespace geo::api {
namespace {

template <class T>
arrays::PlaneView view_of(const T* values, PixelType type, int width) {
  constexpr std::ptrdiff_t size = sizeof(T);
  return {reinterpret_cast<std::byte*>(const_cast<T*>(values)), type, width * size, size};
}

}  // namespace

struct Classifier::State {
  Model model;
  Engine engine{{.device = "cpu"}};
  mutable Mapper mapper{model};

  explicit State(const std::string& model_file) : model(load_classifier(model_file)) {}
};

Classifier::Classifier(const std::string& model_file) : state_(std::make_shared<State>(model_file)) {}

std::vector<std::string> Classifier::band_names() const {
  std::vector<std::string> names(state_->model.bands.size());
  std::ranges::transform(state_->model.bands, names.begin(), &ModelBand::name);
  return names;
}

std::string Classifier::class_name(std::int32_t id) const {
  return id == nodata() ? "" : Classification{&state_->model}.map_legend().get(id).label();
}

std::int32_t Classifier::nodata() const { return Classification{&state_->model}.coding().nodata; }

std::vector<std::int32_t> Classifier::classify(std::span<const float> values, int width, int height) const {
  const std::size_t pixels = Window{0, 0, width, height}.pixels();
  const std::size_t bands = state_->model.bands.size();
  if (values.size() != pixels * bands)
    throw UsageError("{} values are not {} bands of {} × {} pixels", values.size(), bands, width, height);
  std::vector<std::int32_t> ids(pixels);
  if (pixels == 0) return ids;

  arrays::Request request{.pixels = arrays::Array{.size = {width, height}},
                          .units = {.are_as_trained = true},
                          .planes = {view_of(ids.data(), PixelType::int32, width)}};
  for (std::size_t band = 0; band < bands; ++band)
    request.pixels.bands.push_back(view_of(&values[band * pixels], PixelType::float32, width));
  Engine engine = state_->engine.sibling(nullptr, nullptr);
  engine.execute([&] { arrays::map(state_->mapper, engine, request); });
  return ids;
}

}  // namespace geo::api
