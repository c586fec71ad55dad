#include "workload.hpp"

#include "geo/engine/cpu_backend.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/output/raster_writer.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/io/text_file.hpp"
#include "geo/samples/folds.hpp"
#include "geo/samples/gather.hpp"
#include "mosaic.hpp"

namespace bench {
namespace {

std::unique_ptr<geo::RasterSource> open_scene(const std::string& path) {
  geo::Warnings unheard;
  geo::io::BandStack stack({path});
  const std::vector<int> bands = stack.choose({});
  return std::make_unique<geo::io::Scene>(std::move(stack), bands, geo::io::SceneOptions{}, unheard);
}

std::unique_ptr<geo::Labels> open_labels(const std::string& path, const geo::RasterInfo& scene) {
  geo::Warnings unheard;
  return geo::io::open_labels({.file = {{path}}}, scene, {}, unheard);
}

}  // namespace

Workload::Workload(const std::string& scene, const std::string& labels, const std::string& pixels, geo::Size size)
    : scene_(open_scene(scene)),
      labels_(open_labels(labels, scene_->info())),
      pixels_(pixels.empty() ? std::make_unique<Mosaic>(*scene_, size) : open_scene(pixels)) {}

geo::Dataset Workload::samples(std::size_t count) const {
  geo::Warnings unheard;
  return geo::gather(*scene_, *labels_, {.most = count}, unheard);
}

geo::Model Workload::model(std::size_t count, const geo::Recipe& recipe) const {
  geo::Warnings unheard;
  const std::size_t bands = scene_->info().bands.size();
  return geo::fit(samples(count), {scene_->info(), std::vector<int>(bands), static_cast<int>(bands)}, recipe,
                  geo::Task::on(geo::cpu::backend(), unheard));
}

void Workload::write(const std::string& path, std::vector<std::string> creation_options) const {
  const geo::RasterInfo& info = pixels_->info();
  creation_options.insert(creation_options.begin(), {"ZLEVEL=6", "INTERLEAVE=PIXEL"});
  geo::io::RasterWriter writer(path, {info.grid, info.grid.window(), info.bands}, {false, creation_options});
  for (const geo::Window& strip : geo::cut(info.grid.window(), {info.grid.width, 256}))
    writer.write(pixels_->read(strip));
  writer.finish();
}

void Workload::write_folds(const std::string& path, std::size_t count) const {
  geo::Warnings unheard;
  const geo::Dataset drawn = samples(count);
  const geo::Folds folds = geo::make_folds(drawn, {}, unheard);
  std::string text;
  for (std::size_t row = 0; row < drawn.features.rows; ++row) {
    text += fmt::format("{},{}", folds.of_sample[row], drawn.classes().legend[drawn.classes().indices[row]].id);
    for (int band = 0; band < drawn.features.columns; ++band) text += fmt::format(",{}", drawn.features.row(row)[band]);
    text += '\n';
  }
  geo::io::write_bytes(path, text);
}

}  // namespace bench
