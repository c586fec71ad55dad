// The dual problem of a soft-margin machine, by decomposition (Joachims 1999): each round improves the weights of a few
// samples, by SMO with the second-order choice of pairs (Fan et al. 2005), and the vectorised predictor then brings all
// the residuals up to date. LIBSVM would use one thread, and could not be interrupted.

#include <numeric>

#include "geo/learn/methods/svm/parts.hpp"

namespace geo {
namespace {

constexpr std::size_t working_set_size = 256;
/// The gap at which the weights count as the best, as in LIBSVM; and the gap at the start.
constexpr double tolerance = 1e-3;
constexpr double first_gap = 2;
/// A round ends when it has cut its own gap to this share.
constexpr double gap_per_round = 0.1;
constexpr int most_steps_per_round = 20'000;
constexpr int most_rounds = 20'000;
/// Stands in for the curvature between two samples that are the same.
constexpr double least_curvature = 1e-12;

/// What is known of one sample. Its weight has the sign of its label.
struct Variable {
  double weight = 0;
  double low = 0;
  double high = 0;
  double residual = 0;  ///< its label, 1 or -1, less its decision value without the offset

  bool can_rise() const { return weight < high; }
  bool can_fall() const { return weight > low; }
  double label() const { return high > 0 ? 1 : -1; }
};

/// The weights are the best when none that can rise has a greater residual than one that can fall.
struct Gap {
  double top = -HUGE_VAL;
  double bottom = HUGE_VAL;
  std::size_t top_index = 0;

  explicit Gap(std::span<const Variable> variables) {
    for (std::size_t i = 0; i < variables.size(); ++i) {
      const Variable& variable = variables[i];
      if (variable.can_rise() && variable.residual > top) std::tie(top, top_index) = std::pair(variable.residual, i);
      if (variable.can_fall()) bottom = std::min(bottom, variable.residual);
    }
  }
  double width() const { return top - bottom; }
};

/// Moves weight from one sample to another, again and again. `kernel` has a row and a column for each.
void optimise(std::vector<Variable>& variables, const Matrix& kernel) {
  const double enough = std::max(tolerance / 2, gap_per_round * Gap(variables).width());
  for (int step = 0; step < most_steps_per_round; ++step) {
    const Gap gap(variables);
    if (gap.width() < enough) return;
    const float* rising_row = kernel.row(gap.top_index);
    const auto full_step = [&](std::size_t i) {
      return (gap.top - variables[i].residual) / std::max(2 - 2.0 * rising_row[i], least_curvature);
    };
    std::size_t partner = 0;
    double best = 0;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      if (!variables[i].can_fall() || variables[i].residual >= gap.top) continue;
      const double gain = (gap.top - variables[i].residual) * full_step(i);
      if (gain > best) std::tie(best, partner) = std::pair(gain, i);
    }
    Variable& rising = variables[gap.top_index];
    Variable& falling = variables[partner];
    const double headroom = rising.high - rising.weight;
    const double depth = falling.weight - falling.low;
    const double moved = std::min({full_step(partner), headroom, depth});
    rising.weight = moved == headroom ? rising.high : rising.weight + moved;
    falling.weight = moved == depth ? falling.low : falling.weight - moved;
    const float* falling_row = kernel.row(partner);
    for (std::size_t i = 0; i < variables.size(); ++i)
      variables[i].residual -= moved * (rising_row[i] - falling_row[i]);
  }
}

class Solver {
 public:
  Solver(const Matrix& samples, std::size_t positives, double cost, float gamma)
      : samples_(samples), gamma_(gamma), variables_(samples.rows, {0, -cost, 0, -1}) {
    std::fill_n(variables_.begin(), positives, Variable{0, 0, cost, 1});
  }

  double gap() const { return Gap(variables_).width(); }

  void run_round() {
    renew_working_set();
    std::vector<Variable> own(working_.size());
    std::ranges::transform(working_, own.begin(), [&](std::size_t row) { return variables_[row]; });
    optimise(own, kernel_matrix());

    MachineBlocks changes(samples_.columns, 2, gamma_);
    for (std::size_t i = 0; i < own.size(); ++i) {
      const auto change =
          static_cast<float>(own[i].weight - std::exchange(variables_[working_[i]].weight, own[i].weight));
      if (change != 0) changes.add(samples_.row(working_[i]), &change, 0);
    }
    const std::vector<float> rises = cpu::decision_values(changes.view(), cpu::Features(samples_));
    for (std::size_t row = 0; row < rises.size(); ++row) variables_[row].residual -= rises[row];
  }

  PairSolution solution() const {
    const Gap gap(variables_);
    const double offset = (gap.top + gap.bottom) / 2;
    const double slope = log_odds_slope(offset);
    PairSolution result{.offset = static_cast<float>(slope * offset), .converged = gap.width() < tolerance};
    for (const Variable& variable : variables_) result.weights.push_back(static_cast<float>(slope * variable.weight));
    return result;
  }

 private:
  /// The newer half stays, or the same weights would be pushed to and fro. The others are the farthest from the best.
  void renew_working_set() {
    if (working_.size() > working_set_size / 2) working_.erase(working_.begin(), working_.end() - working_set_size / 2);
    const std::size_t each_way = (working_set_size - working_.size()) / 2;
    std::vector<bool> is_taken(variables_.size());
    for (const bool rising : {true, false}) {
      for (const std::size_t row : working_) is_taken[row] = true;
      std::vector<std::pair<double, std::size_t>> order;
      for (std::size_t row = 0; row < variables_.size(); ++row) {
        const Variable& variable = variables_[row];
        if (!is_taken[row] && (rising ? variable.can_rise() : variable.can_fall()))
          order.emplace_back(rising ? -variable.residual : variable.residual, row);
      }
      const std::size_t count = std::min(each_way, order.size());
      std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count));
      for (std::size_t i = 0; i < count; ++i) working_.push_back(order[i].second);
    }
  }

  Matrix kernel_matrix() const {
    MachineBlocks blocks(samples_.columns, 1, gamma_);
    for (const std::size_t row : working_) blocks.add(samples_.row(row), nullptr, 0);
    const Machines machine = blocks.view();
    Matrix kernel(working_.size(), machine.block_count * block_vectors);
    for (std::size_t i = 0; i < working_.size(); ++i) {
      for (int index = 0; index < machine.block_count; ++index) {
        float values[block_vectors];
        machine.kernel_values(machine.block(index), samples_.row(working_[i]), values);
        std::ranges::copy(values, kernel.row(i) + index * block_vectors);
      }
    }
    return kernel;
  }

  /// The factor that best makes the samples' decision values into log odds, after Platt (1999). It has no intercept,
  /// so that the likelier class is the one that the machine chooses.
  double log_odds_slope(double offset) const {
    constexpr int halvings = 12;
    const double doubt = 2 / (static_cast<double>(variables_.size()) + 4);
    double low = 1;
    double high = 16;
    for (int i = 0; i < halvings; ++i) {
      const double slope = (low + high) / 2;
      double derivative = 0;
      for (const Variable& variable : variables_) {
        const double margin = variable.label() * (variable.label() - variable.residual + offset);
        const double surer = 1 / (1 + math::exp_of_negative(slope * std::abs(margin)));
        derivative += margin * (1 - doubt - (margin > 0 ? surer : 1 - surer));
      }
      (derivative > 0 ? low : high) = slope;
    }
    return low;
  }

  const Matrix& samples_;
  float gamma_;
  std::vector<Variable> variables_;
  std::vector<std::size_t> working_;  // rows, the newest last
};

}  // namespace

PairSolution solve_pair(const Matrix& samples, std::size_t positives, double cost, float gamma,
                        const Progress& progress) {
  Solver solver(samples, positives, cost, gamma);
  for (int round = 0; round < most_rounds && solver.gap() >= tolerance; ++round) {
    solver.run_round();
    progress(std::clamp(std::log(first_gap / std::max(solver.gap(), tolerance)) / std::log(first_gap / tolerance), 0.0,
                        1.0));
  }
  return solver.solution();
}

}  // namespace geo
