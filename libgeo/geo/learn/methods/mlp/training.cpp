// Minimises a loss by AdamW (Loshchilov and Hutter 2019), with dropout.
// A batch is cut into pieces of a fixed size, whose gradients are added in order. Nothing here calls the C library's
// exp or cos, which differ between CPUs.

#include "geo/learn/methods/mlp/training.hpp"

#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/methods/common/softmax.hpp"
#include "geo/learn/methods/mlp/product.hpp"

namespace geo {
namespace {

constexpr int piece_samples = 64;
/// A batch has a piece for every so many samples, up to the most.
constexpr std::size_t samples_for_piece = 256;
constexpr std::size_t most_pieces = 8;
constexpr std::size_t weights_per_task = 4096;

constexpr float peak_rate = 0.01F;
/// The rate rises over this share of the steps, and falls to 0 over the rest.
constexpr float warm_up = 0.3F;
constexpr float weight_decay = 0.2F;
constexpr float gradient_memory = 0.9F;
constexpr float square_memory = 0.999F;
/// Less than this counts as 0, since subnormal floats are slow.
constexpr float negligible = 1e-15F;

/// From -1 to 1.
float uniform(std::uint64_t rank) { return static_cast<float>(rank >> 40) * 0x1p-23F - 1; }

/// Where a layer lies among all the weights.
struct Layer {
  int inputs;  ///< the first is a constant 1, whose weight is the bias
  int units;
  int pitch;
  std::size_t first;

  std::size_t end() const { return first + static_cast<std::size_t>(units) * pitch; }
};

std::vector<Layer> lay_out(const std::vector<int>& widths) {
  std::vector<Layer> layers;
  for (std::size_t i = 1; i < widths.size(); ++i) {
    const int inputs = widths[i - 1] + 1;
    layers.push_back(
        {inputs, widths[i], round_up(inputs, cpu::Product::column_multiple), i > 1 ? layers.back().end() : 0});
  }
  return layers;
}

/// Silences 3 in 8 of a layer's units for each sample, or fewer in a layer of less than 128, which cannot spare them.
struct Dropout {
  int units;
  unsigned in_256 = std::min(units, 128) * 3 / 4;
  float gain = 256 / static_cast<float>(256 - in_256);  ///< of the other units, to make up for those

  explicit Dropout(int count) : units(count) {}

  void apply(float* outputs, std::uint64_t seed) const {
    std::uint64_t ranks[piece_samples / sizeof(std::uint64_t)];
    const auto* draws = reinterpret_cast<const std::uint8_t*>(ranks);
    const Dropout dropout = *this;  // which the outputs cannot overwrite, so that the loop is vectorised
    for (int unit = 0; unit < units; ++unit, outputs += piece_samples) {
      for (std::size_t i = 0; i < std::size(ranks); ++i) ranks[i] = random_rank(seed, unit * std::size(ranks) + i);
      for (int n = 0; n < piece_samples; ++n) outputs[n] *= draws[n] < dropout.in_256 ? 0 : dropout.gain;
    }
  }
};

/// Finds the gradient for some samples. Its matrices have a row for each unit, and a column for each sample.
class Piece {
 public:
  explicit Piece(const std::vector<Layer>& layers) : gradient(layers.back().end()), layers_(layers) {
    int widest = layers.back().units;
    for (const Layer& layer : layers) {
      values_.emplace_back(layer.inputs * piece_samples, 1.0F);
      widest = std::max(widest, layer.pitch);
    }
    for (auto* scratch : {&errors_, &earlier_errors_, &transposed_}) scratch->resize(widest * piece_samples);
  }

  void take_samples(const Matrix& samples, const std::uint32_t* rows) {
    for (int n = 0; n < piece_samples; ++n) {
      for (int i = 0; i < samples.columns; ++i) values_[0][(1 + i) * piece_samples + n] = samples.row(rows[n])[i];
    }
  }

  /// Leaves the outputs in `errors_`.
  void run_forward(const float* weights, std::uint64_t seed) {
    for (std::size_t index = 0; index < layers_.size(); ++index) {
      const Layer& layer = layers_[index];
      const bool is_hidden = index + 1 < layers_.size();
      float* outputs = is_hidden ? &values_[index + 1][piece_samples] : errors_.data();
      cpu::multiply({weights + layer.first, layer.pitch, 1, values_[index].data(), outputs, layer.units, layer.inputs,
                     piece_samples, is_hidden});
      if (is_hidden) Dropout(layer.units).apply(outputs, random_rank(seed, index));
    }
  }

  /// Turns the outputs into the slopes of the loss.
  void compare(const Loss& loss, const std::uint32_t* rows) {
    for (int n = 0; n < piece_samples; ++n) loss(rows[n], &errors_[n], layers_.back().units, piece_samples);
  }

  void run_backward(const float* weights) {
    for (std::size_t index = layers_.size(); index-- > 0;) {
      const Layer& layer = layers_[index];
      const float* inputs = values_[index].data();
      for (int n = 0; n < piece_samples; ++n) {
        float* row = &transposed_[n * layer.pitch];
        for (int i = 0; i < layer.inputs; ++i) row[i] = inputs[i * piece_samples + n];
        std::fill(row + layer.inputs, row + layer.pitch, 0);
      }
      cpu::multiply({errors_.data(), piece_samples, 1, transposed_.data(), &gradient[layer.first], layer.units,
                     piece_samples, layer.pitch});
      if (index == 0) return;
      cpu::multiply({weights + layer.first + 1, 1, layer.pitch, errors_.data(), earlier_errors_.data(),
                     layer.inputs - 1, layer.units, piece_samples});
      const float gain = Dropout(layer.inputs - 1).gain;
      for (int cell = 0; cell < (layer.inputs - 1) * piece_samples; ++cell)
        errors_[cell] = earlier_errors_[cell] * (inputs[piece_samples + cell] > 0 ? gain : 0);
    }
  }

  std::vector<float> gradient;

 private:
  const std::vector<Layer>& layers_;
  std::vector<Scratch<float>> values_;  // each layer's inputs
  Scratch<float> errors_;
  Scratch<float> earlier_errors_;
  Scratch<float> transposed_;
};

class AdamW {
 public:
  explicit AdamW(std::size_t count) : means_(count), squares_(count) {}

  /// Adds the pieces' gradients to the first one's, and moves the weights against it.
  void step(float* weights, std::span<Piece> pieces, float rate) {
    // The running means start at 0, and so fall short by these shares.
    mean_shortfall_ *= gradient_memory;
    square_shortfall_ *= square_memory;
    const auto gain = static_cast<float>(rate * std::sqrt(1 - square_shortfall_) / (1 - mean_shortfall_));
    const float per_sample = 1 / static_cast<float>(pieces.size() * piece_samples);
    parallel_ranges(means_.size(), weights_per_task, [&](std::size_t begin, std::size_t end) {
      float* sums = pieces[0].gradient.data();
      for (const Piece& piece : pieces.subspan(1)) {
        for (std::size_t i = begin; i < end; ++i) sums[i] += piece.gradient[i];
      }
      for (std::size_t i = begin; i < end; ++i) {
        const float slope = sums[i] * per_sample;
        const float mean = gradient_memory * means_[i] + (1 - gradient_memory) * slope;
        means_[i] = std::abs(mean) < negligible ? 0 : mean;
        squares_[i] = square_memory * squares_[i] + (1 - square_memory) * (slope * slope + negligible);
        const float weight = weights[i] * (1 - rate * weight_decay) - gain * means_[i] / std::sqrt(squares_[i]);
        weights[i] = std::abs(weight) < negligible ? 0 : weight;
      }
    });
  }

 private:
  std::vector<float> means_;
  std::vector<float> squares_;
  double mean_shortfall_ = 1;
  double square_shortfall_ = 1;
};

/// The samples' rows without end, shuffled anew for each epoch.
class Shuffler {
 public:
  Shuffler(std::size_t rows, std::uint64_t seed) : rows_(rows), seed_(seed) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  std::uint32_t next() {
    const std::size_t at = drawn_ % rows_.size();
    std::swap(rows_[at], rows_[at + random_rank(seed_, drawn_++) % (rows_.size() - at)]);
    return rows_[at];
  }

 private:
  std::vector<std::uint32_t> rows_;
  std::uint64_t seed_;
  std::size_t drawn_ = 0;
};

Buffer<float> first_weights(const std::vector<Layer>& layers, std::uint64_t seed) {
  Buffer<float> weights(layers.back().end());
  for (const Layer& layer : layers) {
    const float bound = 1 / std::sqrt(static_cast<float>(layer.inputs));
    for (std::size_t at = layer.first; at < layer.end(); ++at)
      weights[at] = static_cast<int>((at - layer.first) % layer.pitch) < layer.inputs
                        ? bound * uniform(random_rank(seed, at))
                        : 0;
  }
  return weights;
}

/// When this share of the training is done.
float rate_at(float share) {
  const float height = share < warm_up ? share / warm_up : (1 - share) / (1 - warm_up);
  return peak_rate * height * height * (3 - 2 * height);
}

}  // namespace

std::size_t batch_size(std::size_t samples) {
  return piece_samples * std::clamp<std::size_t>(samples / samples_for_piece, 1, most_pieces);
}

Loss cross_entropy(std::span<const std::uint16_t> classes) {
  return [classes](std::uint32_t row, float* logits, int count, int step) {
    softmax(logits, count, step);
    logits[classes[row] * step] -= 1;
  };
}

Loss squared_error(const Matrix& values) {
  return [&values](std::uint32_t row, float* estimates, int count, int step) {
    for (int quantity = 0; quantity < count; ++quantity) estimates[quantity * step] -= values.row(quantity)[row];
  };
}

void train_network(Model& model, const Matrix& samples, const Loss& loss, const Progress& progress) {
  const std::uint64_t seed = model.recipe.seed;
  const std::vector<Layer> layers = lay_out(network_widths(model.recipe, model.size()));
  Buffer<float> weights = first_weights(layers, random_rank(seed, 0));
  Shuffler shuffler(samples.rows, random_rank(seed, 1));
  AdamW optimiser(weights.size());
  std::vector<std::uint32_t> batch(batch_size(samples.rows));
  std::vector<Piece> pieces(batch.size() / piece_samples, Piece(layers));

  const std::size_t steps = (model.recipe.integer("epochs") * samples.rows + batch.size() - 1) / batch.size();
  for (std::size_t step = 0; step < steps; ++step) {
    std::ranges::generate(batch, [&] { return shuffler.next(); });
    parallel_each(pieces.size(), [&](std::size_t index) {
      const std::uint32_t* rows = &batch[index * piece_samples];
      pieces[index].take_samples(samples, rows);
      pieces[index].run_forward(weights.data(), random_rank(random_rank(seed, 2 + step), index));
      pieces[index].compare(loss, rows);
      pieces[index].run_backward(weights.data());
    });
    optimiser.step(weights.data(), pieces, rate_at((static_cast<float>(step) + 0.5F) / static_cast<float>(steps)));
    progress(static_cast<double>(step + 1) / static_cast<double>(steps));
  }

  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    Matrix& rows = model.arrays[layer_name(index)].emplace<Matrix>(layer.units, layer.inputs);
    for (std::size_t unit = 0; unit < rows.rows; ++unit)
      std::copy_n(&weights[layer.first + unit * layer.pitch], layer.inputs, rows.row(unit));
  }
}

std::size_t network_training_bytes(const std::vector<int>& widths, std::size_t samples) {
  const std::size_t weights = lay_out(widths).back().end();
  const std::size_t values =
      4 * (std::reduce(widths.begin(), widths.end()) + cpu::Product::column_multiple) * piece_samples;
  return (3 * weights + (most_pieces + 1) * (weights + values) + samples) * sizeof(float);
}

}  // namespace geo
