#include "geo/learn/network/cpu_calculator.hpp"
#include "geo/learn/network/trainer.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

using namespace network;
using Networks = OnEachDevice;

std::vector<float> downloaded(Calculator& calculator, const float* values, std::size_t count) {
  std::vector<float> host(count);
  calculator.download(values, host);
  return host;
}

/// What a product should give, from lists on the host.
std::vector<float> plain_product(const Product& whole) {
  std::vector<float> result;
  for (int part = 0; part < whole.parts(); ++part) {
    const int first = part * whole.terms_per_part;
    const int end = whole.terms_per_part > 0 ? std::min(first + whole.terms_per_part, whole.terms) : whole.terms;
    for (int cell = 0; cell < whole.rows * whole.columns; ++cell) {
      const int row = cell / whole.columns;
      const int column = cell % whole.columns;
      float sum = whole.bias ? whole.bias[column] : 0;
      for (int term = first; term < end; ++term) {
        sum = std::fma(whole.left[whole.left_rows.offset(row) + whole.left_terms.offset(term)],
                       whole.right[term * whole.columns + column], sum);
      }
      const bool is_dropped = (whole.rectifies && sum < 0) || (whole.mask && !whole.mask[row]);
      result.push_back(is_dropped ? 0 : sum);
    }
  }
  return result;
}

TEST_P(Networks, MultiplyAsFusedMultiplyAddsInOrder) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  // With 13 bits each, many sums fall exactly half way between two floats; a tiny term then decides.
  std::vector<float> values(40'000);
  std::ranges::generate(values, [&] { return static_cast<float>(up_to(16384) - 8192) * (up_to(9) == 1 ? 1e-20F : 1); });
  std::vector<std::uint8_t> mask(200);
  std::ranges::generate(mask, [&] { return up_to(4) > 1; });
  const auto calculator = backend().make_calculator();
  const auto resident_values = calculator->upload(values);
  const auto resident_mask = calculator->upload(mask);

  for (int trial = 0; trial < 80; ++trial) {
    const int channels = trial % 3 == 0 ? up_to(20) : 4 * up_to(5);
    Product product{.left_rows = {channels}, .rows = up_to(150), .terms = channels, .columns = 16 * up_to(6)};
    if (trial % 4 > 0) {
      product.left_terms = {1, 3 * channels, std::ptrdiff_t{11} * channels};
      product.terms = 9 * channels;
    }
    if (trial % 4 == 3) {
      std::swap(product.left_rows, product.left_terms);
      std::swap(product.rows, product.terms);
      product.terms_per_part = 32;
    }
    const auto placed = [&, is_layer = trial % 4 == 1](const float* numbers, const std::uint8_t* has_data) {
      Product own = product;
      own.left = numbers;
      own.right = numbers + 8000;
      own.bias = is_layer ? numbers + 160 : nullptr;
      own.mask = is_layer ? has_data : nullptr;
      own.rectifies = is_layer;
      return own;
    };
    const std::vector<float> expected = plain_product(placed(values.data(), mask.data()));
    const auto result = calculator->upload(std::vector<float>(expected.size(), -1));
    Product on_device = placed(resident_values.get(), resident_mask.get());
    on_device.result = result.get();
    calculator->multiply(on_device);
    ASSERT_EQ(downloaded(*calculator, result.get(), expected.size()), expected) << "trial " << trial;
  }
}

/// A small network with a batch for it.
struct Exercise {
  static constexpr int features = 7;
  static constexpr int outputs = 3;

  Network network{Purpose::training, features};
  Frame frame{20};
  bool has_quantities = false;

  /// A tenth of an image's pixels have no data, and a third no label.
  Batch batch(Calculator& calculator) const {
    std::mt19937 random(2);
    std::vector<float> values((frame.rows() + 2 * frame.reach()) * features);
    std::vector<std::uint8_t> mask(frame.rows());
    Matrix targets(frame.rows(), has_quantities ? outputs : 1);
    for (float& target : targets.values) target = static_cast<float>(random() % outputs);
    for (int row = 0; row < frame.rows(); ++row) {
      mask[row] = frame.reach() == 0 || (frame.holds(frame.place_of(row)) && random() % 10 > 0);
      for (int i = 0; mask[row] && i < features; ++i)
        values[(frame.reach() + row) * features + i] = std::normal_distribution<float>()(random);
      if (!mask[row] || (frame.reach() > 0 && row % 3 == 0)) targets.values[row] = unlabelled;
    }
    const auto memory = calculator.upload(values);
    const auto mask_memory = calculator.upload(mask);
    const Rows rows{memory.get() + frame.reach() * features, features, 1, mask_memory.get(), frame, features};
    return {{rows, memory, mask_memory}, upload_tensor(calculator, std::move(targets))};
  }

  /// On the CPU, and summed in doubles.
  double loss(std::vector<float> weights) const {
    cpu::Calculator calculator(cpu::Calculator::Threads::one);
    const Batch lesson = batch(calculator);
    std::vector<float> unread(weights.size());
    Pass pass{calculator, weights.data(), unread.data(), unread.data()};
    const Tensor result = network.forward(pass, lesson.features);
    double total = 0;
    for (int row = 0; row < frame.rows(); ++row) {
      const float* target = lesson.targets[row];
      double odds = 0;
      for (int i = 0; i < outputs; ++i) {
        odds += std::exp(double{result[row][i]});
        if (has_quantities) total += std::pow(double{result[row][i]} - target[i], 2) / 2;
      }
      if (!has_quantities && *target >= 0) total += std::log(odds) - result[row][static_cast<int>(*target)];
    }
    return total;
  }

  std::vector<float> gradient(const Backend& device, const std::vector<float>& weights) const {
    const auto calculator = device.make_calculator();
    const auto resident = calculator->upload(weights);
    const auto slopes = calculator->upload(std::vector<float>(weights.size()));
    const auto running = calculator->upload(std::vector<float>(weights.size()));
    Pass pass{*calculator, resident.get(), slopes.get(), running.get()};
    find_gradient(network, pass, batch(*calculator), has_quantities);
    return downloaded(*calculator, slopes.get(), weights.size());
  }
};

std::vector<Exercise> exercises() {
  std::vector<Exercise> all(4);
  for (const int index : {0, 1}) {
    all[index].network.add_hidden({.units = 21, .dropout = 0.25F});
    all[index].network.add_hidden({.units = 5});
  }
  all[1].has_quantities = true;

  Network& series = all[2].network;
  series.add_sequencing({{0, 1, 0}, {3, 2, 1}, {1, 0.5F, -1}, {SeriesCell::no_feature, 0, 1}, {2, 1, 0}, {5, 1, 0}}, 2);
  series.add_hidden({Taps::in_time, 16, true, 0.2F});
  series.add_hidden({Taps::in_time, 16, true, 0.2F});
  series.add_flattening({4, 6});
  series.add_hidden({Taps::one, 16, true, 0.3F});

  all[3].frame = Frame::of_images(3, 12, 8);
  Network& images = all[3].network;
  images.add_hidden({Taps::one, 16, true});
  for (const int width : {32, 16}) {
    images.add_pooling();
    images.add_hidden({Taps::in_space, width, true});
  }
  for (const int width : {32, 16}) {
    images.add_linear(width);
    images.add_enlarging();
    images.add_hidden({Taps::in_space, width, true});
  }
  for (Exercise& exercise : all) exercise.network.add_linear(Exercise::outputs);
  return all;
}

TEST(Gradients, AreTheFiniteDifferencesOfTheLoss) {
  constexpr float step = 1.0F / 4096;
  for (int number = 0; const Exercise& exercise : exercises()) {
    SCOPED_TRACE(number++);
    const std::vector<float> weights = exercise.network.first_weights(5);
    const std::vector<float> gradient = exercise.gradient(cpu::backend(), weights);
    const double loss = exercise.loss(weights);
    int checked = 0;
    int on_kinks = 0;
    for (std::size_t at = 0; at < weights.size(); at += at < 400 ? 2 : weights.size() / 300 | 1) {
      if (weights[at] == 0 && gradient[at] == 0) continue;  // it is idle
      const auto slope_towards = [&](float change) {
        std::vector<float> moved = weights;
        moved[at] += change;
        return (exercise.loss(moved) - loss) / change;
      };
      const double upward = slope_towards(step);
      const double downward = slope_towards(-step);
      const double tolerance = 0.02 + 0.01 * std::abs(upward);
      if (std::abs(upward - downward) > tolerance) {
        ++on_kinks;
        continue;
      }
      ASSERT_NEAR(gradient[at], (upward + downward) / 2, tolerance) << "weight " << at;
      checked += std::abs(upward) > 5 * tolerance ? 1 : 0;
    }
    EXPECT_GT(checked, std::max(30, on_kinks));
  }
}

TEST_P(Networks, FindOneGradientOnAnyDevice) {
  for (const Exercise& exercise : exercises()) {
    const std::vector<float> weights = exercise.network.first_weights(5);
    const std::vector<float> own = exercise.gradient(backend(), weights);
    cpu::use_instruction_set("");
    EXPECT_EQ(own, exercise.gradient(cpu::backend(), weights));
    if (!on_gpu()) cpu::use_instruction_set(GetParam());
  }
}

INSTANTIATE_TEST_SUITE_P(, Networks, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
