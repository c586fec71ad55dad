#include "geo/learn/network/layers.hpp"

#include "geo/core/random.hpp"
#include "geo/math/feature.hpp"

namespace geo::network {
namespace {

/// Its weights are the gains and then the biases. Beside those it notes the running means and variances.
class Normalisation final : public Layer {
 public:
  Normalisation(int channels, std::size_t first) : channels_(channels), gains_(first), biases_(first + channels) {}

  Tensor forward(Pass& pass, Tensor inputs) const override {
    constexpr float least_batch_weight = 0.1F;
    Calculator& calculator = pass.calculator;
    const Tensor parts = make_partial_sums(calculator, inputs, Moments::lists * channels_);
    calculator.run({parts.frame.rows(), channels_, rows_per_sum}, SumMoments{inputs, parts});
    const Tensor sums = make_tensor(calculator, {}, parts.channels, parts.channels);
    sum_rows(calculator, parts, sums.values);
    const Moments moments(sums.values, channels_);
    const float weight = std::max(least_batch_weight, 1 / static_cast<float>(pass.step + 1));
    calculator.run({1, channels_}, FinishMoments{moments, pass.running + gains_, pass.running + biases_, weight});

    Tensor outputs = make_tensor_like(calculator, inputs, channels_);
    calculator.run(outputs.extent(),
                   Normalise{inputs, moments, pass.weights + gains_, pass.weights + biases_, outputs});
    pass.keep(inputs);
    pass.keep(sums);
    return outputs;
  }

  Tensor backward(Pass& pass, Tensor slopes) const override {
    Calculator& calculator = pass.calculator;
    const Tensor sums = Pass::take_last(pass.kept);
    const Tensor inputs = Pass::take_last(pass.kept);
    const Moments moments(sums.values, channels_);
    const Tensor parts = make_partial_sums(calculator, inputs, 2 * channels_);
    calculator.run({parts.frame.rows(), channels_, rows_per_sum}, SumNormalisedSlopes{inputs, moments, slopes, parts});
    sum_rows(calculator, parts, pass.gradient + gains_);
    calculator.run(slopes.extent(), NormaliseBack{inputs, moments, pass.weights + gains_, pass.gradient + gains_,
                                                  pass.gradient + biases_, slopes});
    return slopes;
  }

  void initialise(std::span<float> weights, std::uint64_t /*seed*/) const override {
    std::ranges::fill(weights.subspan(gains_, channels_), 1);
  }

  void save(std::span<const float> weights, std::span<const float> running, std::vector<Matrix>& saved) const override {
    Matrix& convolution = saved.back();
    for (int unit = 0; unit < channels_; ++unit) {
      const double factor = weights[gains_ + unit] / std::sqrt(double{running[biases_ + unit]} + least_variance);
      const std::span row(convolution.row(unit), convolution.columns);
      for (float& weight : row) weight = math::bounded(weight * factor);
      row[0] = math::bounded(weights[biases_ + unit] - running[gains_ + unit] * factor);
    }
  }

 private:
  int channels_;
  std::size_t gains_;
  std::size_t biases_;
};

class Rectifier final : public Layer {
 public:
  explicit Rectifier(float dropout)
      : dropped_in_256_(std::lround(256 * dropout)), gain_(256 / static_cast<float>(256 - dropped_in_256_)) {}

  Tensor forward(Pass& pass, Tensor inputs) const override {
    const auto key = static_cast<std::uint32_t>(random_rank(random_rank(pass.seed, pass.step), pass.kept.size()));
    pass.calculator.run(inputs.extent(), Rectify{inputs, key, dropped_in_256_, gain_});
    pass.keep(inputs);
    return inputs;
  }

  Tensor backward(Pass& pass, Tensor slopes) const override {
    pass.calculator.run(slopes.extent(), RectifyBack{Pass::take_last(pass.kept), slopes, gain_});
    return slopes;
  }

 private:
  std::uint32_t dropped_in_256_;
  float gain_;
};

Tensor coarsened(Calculator& calculator, const Tensor& fine, float factor) {
  Tensor coarse = make_tensor(calculator, fine.frame.halved(), fine.channels, fine.channels);
  calculator.run(coarse.extent(), Coarsen{fine, coarse, factor});
  return coarse;
}

class Pooling final : public Layer {
 public:
  Tensor forward(Pass& pass, Tensor inputs) const override {
    pass.skips.push_back(inputs);
    return coarsened(pass.calculator, inputs, quarter);
  }

  Tensor backward(Pass& pass, Tensor slopes) const override {
    Tensor through_skip = Pass::take_last(pass.skips);
    pass.calculator.run(through_skip.extent(), AddCoarse{through_skip, slopes, through_skip, quarter});
    return through_skip;
  }

 private:
  static constexpr float quarter = 0.25F;
};

class Enlarging final : public Layer {
 public:
  Tensor forward(Pass& pass, Tensor inputs) const override {
    const Tensor skip = Pass::take_last(pass.skips);
    const bool is_skip_kept = pass.gradient != nullptr;
    Tensor sums = is_skip_kept ? make_tensor_like(pass.calculator, skip, skip.channels) : skip;
    pass.calculator.run(sums.extent(), AddCoarse{skip, inputs, sums, 1});
    return sums;
  }

  Tensor backward(Pass& pass, Tensor slopes) const override {
    pass.skips.push_back(slopes);
    return coarsened(pass.calculator, slopes, 1);
  }
};

class Sequencing final : public Layer {
 public:
  Sequencing(std::vector<SeriesCell> cells, int bands) : cells_(std::move(cells)), bands_(bands) {}

  Tensor forward(Pass& pass, Tensor inputs) const override {
    const Frame frame = Frame::of_series(inputs.frame.rows(), static_cast<int>(cells_.size()) / bands_);
    Tensor series = make_tensor(pass.calculator, frame, bands_, bands_);
    pass.calculator.run(series.extent(), MakeSeries{inputs, pass.calculator.upload(cells_).get(), series});
    pass.features = std::move(inputs);
    return series;
  }

  Tensor backward(Pass& /*pass*/, Tensor /*slopes*/) const override { return {}; }

 private:
  std::vector<SeriesCell> cells_;
  int bands_;
};

class Flattening final : public Layer {
 public:
  explicit Flattening(std::vector<int> undated) : undated_(std::move(undated)) {}

  Tensor forward(Pass& pass, Tensor inputs) const override {
    const int channels = inputs.frame.width * inputs.channels + static_cast<int>(undated_.size());
    pass.keep(inputs);
    if (undated_.empty()) {  // its periods follow each other already
      const int pitch = inputs.frame.image_rows() * inputs.channels;
      return {rows_at(inputs.values, inputs.frame.images, channels, pitch), inputs.memory};
    }
    Tensor flat = make_tensor(pass.calculator, {inputs.frame.images}, channels, padded(channels));
    pass.calculator.run(flat.extent(), Flatten{inputs, pass.features, pass.calculator.upload(undated_).get(), flat});
    return flat;
  }

  Tensor backward(Pass& pass, Tensor slopes) const override {
    const Tensor inputs = Pass::take_last(pass.kept);
    Tensor series = make_tensor_like(pass.calculator, inputs, inputs.channels);
    pass.calculator.run(series.extent(), FlattenBack{slopes, series});
    return series;
  }

 private:
  std::vector<int> undated_;
};

}  // namespace

std::unique_ptr<Layer> make_normalisation(int channels, std::size_t first_weight) {
  return std::make_unique<Normalisation>(channels, first_weight);
}

std::unique_ptr<Layer> make_rectifier(float dropout) { return std::make_unique<Rectifier>(dropout); }

std::unique_ptr<Layer> make_pooling() { return std::make_unique<Pooling>(); }

std::unique_ptr<Layer> make_enlarging() { return std::make_unique<Enlarging>(); }

std::unique_ptr<Layer> make_sequencing(std::vector<SeriesCell> cells, int bands) {
  return std::make_unique<Sequencing>(std::move(cells), bands);
}

std::unique_ptr<Layer> make_flattening(std::vector<int> undated) {
  return std::make_unique<Flattening>(std::move(undated));
}

}  // namespace geo::network
