#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/methods/mlp/network.hpp"
#include "geo/math/probabilities.hpp"

namespace geo::gpu {
namespace {

/// Pixels go through the layers in chunks, in which each feature or unit has a plane. A layer has up to so many values.
constexpr int chunk_values = 1 << 25;
constexpr int network_threads = 128;

/// A thread holds the sums of two runs of four pixels, for 8 or 16 units.
constexpr int run_pixels = 4;
constexpr int runs_per_thread = 2;
constexpr int warp_pixels = warp_size * run_pixels * runs_per_thread;
constexpr int few_units = 8;
constexpr int many_units = 16;

using Run = PixelRun<float, run_pixels>;

struct Planes {
  float* values;
  int pixels;  ///< a multiple of `warp_pixels`
  __device__ float* operator[](int index) const { return values + index * pixels; }
};

struct Layer {
  const float* weights;  ///< [1 + input][pitch]: the biases come first
  int inputs;
  int pitch;  ///< the units, and idle ones up to a whole number of threads
  bool is_hidden;
};

/// The pixels from `first` on. Those that are beyond the tile, or invalid, are 0.
__global__ void gather(const Features features, int count, std::size_t first, Planes planes) {
  const std::size_t n = thread_index();
  const bool valid = first + n < features.pixels && features.valid[first + n];
  for (int i = 0; i < count; ++i) planes[i][n] = valid ? features[first + n][i] : 0;
}

/// Neighbouring warps take the same pixels for other units, and so find their inputs in the first cache.
template <int Units>
__global__ void __launch_bounds__(network_threads)
    apply_layer(const Layer layer, const Planes inputs, const Planes outputs) {
  const unsigned warp = thread_index() / warp_size;
  const int first_unit = warp % (layer.pitch / Units) * Units;
  const int first_pixel = warp / (layer.pitch / Units) * warp_pixels;
  if (first_pixel >= inputs.pixels) return;
  const int own = first_pixel + threadIdx.x % warp_size * run_pixels;
  const auto offset = [](int run) { return run * warp_size * run_pixels; };

  const float* weights = layer.weights + first_unit;
  Run sums[Units][runs_per_thread];
#pragma unroll
  for (int i = 0; i < Units * runs_per_thread; ++i) {
#pragma unroll
    for (float& sum : sums[i / runs_per_thread][i % runs_per_thread].at) sum = weights[i / runs_per_thread];
  }
#pragma unroll 4
  for (int input = 0; input < layer.inputs; ++input) {
    weights += layer.pitch;
    const auto factors = PixelRun<float, Units>::load(weights);
#pragma unroll
    for (int run = 0; run < runs_per_thread; ++run) {
      const Run values = Run::load(inputs[input] + own + offset(run));
#pragma unroll
      for (int i = 0; i < Units * run_pixels; ++i) {
        float& sum = sums[i / run_pixels][run].at[i % run_pixels];
        sum = fmaf(factors.at[i / run_pixels], values.at[i % run_pixels], sum);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < Units * runs_per_thread; ++i) {
    Run& result = sums[i / runs_per_thread][i % runs_per_thread];
#pragma unroll
    for (float& sum : result.at) sum = layer.is_hidden ? math::greater(sum, 0.0F) : sum;
    result.store(outputs[first_unit + i / runs_per_thread] + own + offset(i % runs_per_thread));
  }
}

__global__ void decide(const Planes outputs, int count, const float* ranges, const Features features, std::size_t first,
                       const math::Decider decider) {
  const std::size_t n = thread_index();
  if (first + n >= features.pixels || !features.valid[first + n]) return;
  math::store_outputs(decider, first + n, count,
                      Features::Pixel{outputs[0] + n, static_cast<std::size_t>(outputs.pixels)}, ranges);
}

class NetworkPredictor final : public Predictor {
 public:
  NetworkPredictor(const Model& model, const Device& device)
      : Predictor(model, device), ranges_(device.keep(model.ranges())) {
    for (const Matrix* rows : layers_of(model)) {
      const int units = static_cast<int>(rows->rows);
      const int pitch = units <= few_units ? few_units : round_up(units, many_units);
      std::vector<float> weights(static_cast<std::size_t>(rows->columns) * pitch);
      for (int unit = 0; unit < units; ++unit) {
        for (int i = 0; i < rows->columns; ++i) weights[i * pitch + unit] = rows->row(unit)[i];
      }
      layers_.push_back({weights_.add(device.keep(weights)), rows->columns - 1, pitch, true});
      widest_ = std::max({widest_, rows->columns - 1, pitch});
    }
    layers_.back().is_hidden = false;
  }

  std::size_t scratch_bytes_per_pixel() const override { return 2 * widest_ * sizeof(float); }

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    const int chunk = round_up(std::min(chunk_values / widest_, features.pixels), warp_pixels);
    const auto scratch = stream.allocate<float>(std::size_t{2} * widest_ * chunk);
    for (int first = 0; first < features.pixels; first += chunk) {
      const int pixels = round_up(std::min(chunk, features.pixels - first), warp_pixels);
      Planes inputs{scratch.get(), pixels};
      Planes outputs{scratch.get() + widest_ * chunk, pixels};
      gather<<<pixels / network_threads, network_threads, 0, stream.handle()>>>(features, model_size().features, first,
                                                                                inputs);
      for (const Layer& layer : layers_) {
        const int units = std::min(layer.pitch, many_units);
        const unsigned blocks = blocks_for(pixels / warp_pixels * (layer.pitch / units) * warp_size, network_threads);
        const auto kernel = units == few_units ? apply_layer<few_units> : apply_layer<many_units>;
        kernel<<<blocks, network_threads, 0, stream.handle()>>>(layer, inputs, outputs);
        std::swap(inputs, outputs);
      }
      decide<<<pixels / network_threads, network_threads, 0, stream.handle()>>>(
          inputs, static_cast<int>(model_size().outputs()), ranges_.get(), features, first, decider);
      check_launch();
    }
  }

 private:
  DeviceArray<float> ranges_;
  DeviceArrays weights_;
  std::vector<Layer> layers_;
  int widest_ = 0;
};

}  // namespace

std::unique_ptr<Predictor> methods::mlp(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<NetworkPredictor>(model, device);
}

}  // namespace geo::gpu
