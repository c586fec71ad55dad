#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "geo/math/portable.hpp"

namespace geo {

/// A spectral index: a formula of a scene's bands, in physical units.
class Index {
 public:
  /// `text` is a known index, such as "ndvi", or NAME=FORMULA. Anything else is a `UsageError` that says what is wrong.
  explicit Index(const std::string& text);

  const std::string& name() const { return name_; }
  /// As it would be typed, without spaces.
  const std::string& text() const { return text_; }
  /// In lower case and without spaces, also of a known index.
  const std::string& formula() const { return formula_; }
  /// Whether it adds a constant of up to 1 to its bands, as EVI does, which means nothing unless they are reflectances.
  bool needs_reflectance() const;
  /// The names of the bands that it reads.
  const std::vector<std::string>& variables() const { return variables_; }

  /// `inputs` has a run of `count` values for each variable. The result is NaN where it is not finite. `scratch` is
  /// the caller's, to use again.
  void evaluate(std::span<const float* const> inputs, int count, float* result, std::vector<double>& scratch) const;

  /// One operation of the formula. `left` and `right` are earlier steps; for a variable, `left` is its number.
  struct Instruction {
    /// `normalise` divides a difference by the sum, and holds the result within ±1.
    enum Operation {
      constant,
      variable,
      add,
      subtract,
      multiply,
      divide,
      normalise,
      power,
      min,
      max,
      abs,
      sqrt,
      log,
      exp
    };

    Operation operation = constant;
    std::size_t left = 0;
    std::size_t right = 0;
    double value = 0;  ///< of a constant
  };

  /// The last gives the result.
  const std::vector<Instruction>& instructions() const { return instructions_; }
  /// Whether all devices give the same bits for it. Their logarithms and powers differ.
  bool is_portable() const;

 private:
  void compile(const std::string& formula);

  std::string name_;
  std::string text_;
  std::string formula_;
  std::vector<std::string> variables_;
  std::vector<Instruction> instructions_;
};

/// Calls `body` with the function of two doubles that `step` stands for. A variable has none.
template <class Body>
GEO_INLINE decltype(auto) with_operation(const Index::Instruction& step, Body body) {
  using Instruction = Index::Instruction;
  switch (step.operation) {
    case Instruction::add: return body([](double a, double b) { return a + b; });
    case Instruction::subtract: return body([](double a, double b) { return a - b; });
    case Instruction::multiply: return body([](double a, double b) { return a * b; });
    case Instruction::divide: return body([](double a, double b) { return a / b; });
    // Over dark water a reflectance may be a little below 0, so that the sum is next to nothing.
    case Instruction::normalise:
      return body([](double a, double b) { return b == 0 ? NAN : std::clamp(a / b, -1.0, 1.0); });
    case Instruction::power: return body([](double a, double b) { return b == 2 ? a * a : std::pow(a, b); });
    case Instruction::min: return body([](double a, double b) { return std::isnan(b) ? b : std::min(a, b); });
    case Instruction::max: return body([](double a, double b) { return std::isnan(b) ? b : std::max(a, b); });
    case Instruction::abs: return body([](double a, double) { return std::abs(a); });
    case Instruction::sqrt: return body([](double a, double) { return std::sqrt(a); });
    case Instruction::log: return body([](double a, double) { return std::log(a); });
    case Instruction::exp: return body([](double a, double) { return std::exp(a); });
    default: return body([value = step.value](double, double) { return value; });
  }
}

/// Two of one name are a `UsageError`.
std::vector<Index> parse_indices(const std::vector<std::string>& texts);

}  // namespace geo
