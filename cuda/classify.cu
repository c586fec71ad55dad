#include "cuda/gpu.hpp"
#include "cuda/search.cuh"
#include "cuda/tile_kernel.cuh"

namespace geo::gpu {
namespace {

struct FeatureSource {
  math::FeatureRule rule;
  PixelType type;
  const void* plane;

  __device__ float operator()(std::size_t pixel) const {
    switch (type) {
      case PixelType::uint8: return rule(static_cast<const std::uint8_t*>(plane)[pixel]);
      case PixelType::uint16: return rule(static_cast<const std::uint16_t*>(plane)[pixel]);
      case PixelType::int16: return rule(static_cast<const std::int16_t*>(plane)[pixel]);
      case PixelType::int32: return rule(static_cast<const std::int32_t*>(plane)[pixel]);
      case PixelType::uint32: return rule(static_cast<const std::uint32_t*>(plane)[pixel]);
      case PixelType::int8: return rule(static_cast<const std::int8_t*>(plane)[pixel]);
      case PixelType::float32: return rule(static_cast<const float*>(plane)[pixel]);
      default: return rule(static_cast<const double*>(plane)[pixel]);
    }
  }
};

__global__ void make_features(const FeatureSource* sources, int count, int width, std::size_t pixels, float* features) {
  const std::size_t pixel = thread_index();
  if (pixel >= pixels) return;
  for (int i = 0; i < width; ++i) features[pixel * width + i] = i < count ? sources[i](pixel) : 0;
}

class ClassifyKernel final : public TileKernel {
 public:
  ClassifyKernel(const Classification& job, int device)
      : TileKernel(device),
        job_(job),
        rules_(job.feature_rules()),
        bands_(job.output_bands()),
        search_(job.model->samples, job.search_spec(), device) {
    const BorrowedLane lane = borrow_lane(device);
    ids_ = lane->upload(job.class_ids());
    classes_ = lane->upload(job.model->classes);
    lane->wait();
  }

  Appetite appetite() const override {
    const std::size_t on_device = pixel_bytes(job_.scene_bands) + pixel_bytes(bands_) +
                                  search_.width() * sizeof(float) + search_.scratch_bytes_per_pixel();
    return {.best_pixels = std::size_t{1} << 22,
            .most_pixels = pixels_that_fit(on_device),
            .bytes_per_pixel = pixel_bytes(bands_)};
  }

 private:
  DeviceArray<float> features_of(const DeviceTile& tile, Lane& lane) const {
    std::vector<FeatureSource> sources;
    for (const math::FeatureRule& rule : rules_) {
      sources.push_back({rule, tile.bands[rule.band].type, tile.bands[rule.band].bytes.get()});
    }
    const std::size_t pixels = tile.window.pixels();
    const auto resident = lane.upload(sources);
    auto features = lane.allocate<float>(pixels * search_.width());
    make_features<<<blocks_for(pixels, 256), 256, 0, lane.stream()>>>(resident.get(), static_cast<int>(sources.size()),
                                                                      search_.width(), pixels, features.get());
    check_launch();
    return features;
  }

  DeviceTile compute(const DeviceTile& input, const Window& output, Lane& lane) const override {
    DeviceTile result(output, types_of(bands_), lane);
    const std::size_t pixels = output.pixels();
    check(cudaMemcpyAsync(result.valid.get(), input.valid.get(), pixels, cudaMemcpyDeviceToDevice, lane.stream()));
    std::vector<void*> planes;
    std::vector<float*> shares;
    for (const DevicePlane& plane : result.bands) {
      check(cudaMemsetAsync(plane.bytes.get(), 0, pixels * size_of(plane.type), lane.stream()));
      if (planes.size() >= job_.first_probability()) shares.push_back(reinterpret_cast<float*>(plane.bytes.get()));
      planes.push_back(plane.bytes.get());
    }
    const auto resident_shares = lane.upload(shares);
    const auto features = features_of(input, lane);
    const Recipe& recipe = job_.model->recipe;
    search_.find({.features = features.get(),
                  .valid = input.valid.get(),
                  .pixels = static_cast<int>(pixels),
                  .ballot = {recipe.k, recipe.metric, recipe.weights, classes_.get()},
                  .verdicts = job_.verdict_planes(planes, ids_.get(), resident_shares.get())},
                 lane);
    return result;
  }

  Classification job_;
  std::vector<math::FeatureRule> rules_;
  std::vector<Band> bands_;
  Search search_;
  DeviceArray<std::int32_t> ids_;
  DeviceArray<std::uint16_t> classes_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Classification& job, int device) {
  return std::make_unique<ClassifyKernel>(job, device);
}

}  // namespace geo::gpu
