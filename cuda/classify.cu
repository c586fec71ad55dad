#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/classification.hpp"
#include "geo/pipeline/chain.hpp"

namespace geo::gpu {
namespace {

struct FeatureSource {
  math::FeatureRule rule;
  PlaneView plane;
  __device__ float operator()(std::size_t pixel) const { return rule(plane.at(pixel)); }
};

/// `axes` may be null. Features from `count` to `width` are 0.
__global__ void make_features(const FeatureSource* sources, int rules, const float* axes, int count, int width,
                              const Features features) {
  constexpr int at_once = 8;
  const std::size_t pixel = thread_index();
  if (pixel >= features.pixels) return;
  for (int i = axes ? count : 0; i < width; ++i) features[pixel][i] = i < count ? sources[i](pixel) : 0;
  for (int first = 0; axes && first < count; first += at_once) {
    float sums[at_once] = {};
    for (int rule = 0; rule < rules; ++rule) {
      const float value = sources[rule](pixel);
#pragma unroll
      for (int i = 0; i < at_once; ++i) sums[i] += axes[min(first + i, count - 1) * rules + rule] * value;
    }
#pragma unroll
    for (int i = 0; i < at_once; ++i) {
      if (first + i < count) features[pixel][first + i] = math::bounded(sums[i]);
    }
  }
}

class ClassifyKernel final : public TileKernel {
 public:
  ClassifyKernel(const Classification& job, const Device& device)
      : TileKernel(device),
        job_(job),
        scaling_(job.scaling()),
        bands_(job.output_bands()),
        predictor_(make_predictor(*job.model, job.search, device)),
        ids_(device.keep(job.class_ids())),
        axes_(device.keep(scaling_.axes)) {}

  Footprint footprint() const override {
    return {pixel_bytes(job_.input_bands()) + pixel_bytes(bands_) + width() * sizeof(float) +
                predictor_->scratch_bytes_per_pixel(),
            pixel_bytes(bands_)};
  }

  Window input_window(const Window& output) const override { return output.grown(job_.method_halo()); }

  DeviceTile compute(const DeviceTile& input, const Window& output, Stream& stream) const override {
    DeviceTile result = predict(input, stream);
    if (input.window != output) {
      const DeviceTile whole = std::exchange(result, DeviceTile(output, types_of(bands_), stream));
      for (std::size_t band = 0; band < bands_.size(); ++band) {
        copy_pixels(whole.bands[band].bytes.get(), whole.window, result.bands[band].bytes.get(), output,
                    size_of(bands_[band].type), stream);
      }
    }
    result.valid = crop_mask(input.valid, input.window, output, stream);
    return result;
  }

 private:
  /// Of every pixel, and without a mask.
  DeviceTile predict(const DeviceTile& input, Stream& stream) const {
    DeviceTile result(input.window, types_of(bands_), stream);
    const std::size_t pixels = input.window.pixels();
    std::vector<float*> listed;
    for (std::size_t band = 0; band < bands_.size(); ++band) {
      std::uint8_t* plane = result.bands[band].bytes.get();
      check(cudaMemsetAsync(plane, 0, pixels * size_of(bands_[band].type), stream.handle()));
      if (band >= job_.first_listed_band()) listed.push_back(reinterpret_cast<float*>(plane));
    }
    std::vector<FeatureSource> sources;
    for (const math::FeatureRule& rule : scaling_.rules) sources.push_back({rule, input.view(rule.band)});
    const auto resident_listed = stream.upload(listed);
    const auto resident_sources = stream.upload(sources);

    const auto values = stream.allocate<float>(pixels * width());
    const bool in_rows = predictor_->row_width() > 0;
    const Features features{values.get(),      in_rows ? width() : 1, in_rows ? 1 : pixels, static_cast<int>(pixels),
                            input.valid.get(), input.window};
    make_features<<<blocks_for(pixels, 256), 256, 0, stream.handle()>>>(
        resident_sources.get(), static_cast<int>(sources.size()), axes_.get(), scaling_.features(),
        static_cast<int>(width()), features);
    check_launch();
    predictor_->queue(features, job_.decider(result.planes(), ids_.get(), resident_listed.get()), stream);
    return result;
  }

  std::size_t width() const { return std::max(predictor_->row_width(), scaling_.features()); }

  Classification job_;
  Scaling scaling_;
  std::vector<Band> bands_;
  std::unique_ptr<Predictor> predictor_;
  DeviceArray<std::int32_t> ids_;
  DeviceArray<float> axes_;
};

/// A chain whose tiles stay on the device from stage to stage.
class DeviceChain final : public TileKernel {
 public:
  using TileKernel::TileKernel;

  void add(std::unique_ptr<TileKernel> stage) {
    bytes_ = {bytes_.device + stage->footprint().device, stage->footprint().host};
    chain_.add(std::move(stage));
  }

  Window input_window(const Window& output) const override { return chain_.input_window(output); }
  Footprint footprint() const override { return bytes_; }
  DeviceTile compute(const DeviceTile& input, const Window& output, Stream& stream) const override {
    return chain_.run(input, output, [&](const TileKernel& stage, const DeviceTile& tile, const Window& window) {
      return stage.compute(tile, window, stream);
    });
  }

 private:
  Chain<TileKernel> chain_;
  Footprint bytes_{};
};

}  // namespace

std::unique_ptr<TileKernel> make_kernel(const Classification& job, const Device& device) {
  auto chain = std::make_unique<DeviceChain>(device);
  for (const Filtering& filter : job.filters_before()) chain->add(make_kernel(filter, device));
  chain->add(std::make_unique<ClassifyKernel>(job, device));
  for (const Filtering& filter : job.filters_after()) chain->add(make_kernel(filter, device));
  return chain;
}

}  // namespace geo::gpu
