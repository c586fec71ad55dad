#pragma once

#include <span>
#include <string>
#include <vector>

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

 private:
  void compile(const std::string& formula);

  std::string name_;
  std::string text_;
  std::string formula_;
  std::vector<std::string> variables_;
  std::vector<Instruction> instructions_;  // the last gives the result
};

/// Two of one name are a `UsageError`.
std::vector<Index> parse_indices(const std::vector<std::string>& texts);

}  // namespace geo
