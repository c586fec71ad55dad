#include "geo/features/index/index.hpp"

#include <muParser.h>

#include <cmath>
#include <map>
#include <mutex>

#include "geo/core/error.hpp"

namespace geo {
namespace {

using Instruction = Index::Instruction;

constexpr std::size_t longest_formula = 1000;

const std::map<std::string, std::string> known_indices{
    {"ndvi", "(nir - red) / (nir + red)"},
    {"evi", "2.5 * (nir - red) / (nir + 6 * red - 7.5 * blue + 1)"},
    {"savi", "1.5 * (nir - red) / (nir + red + 0.5)"},
    {"ndwi", "(green - nir) / (green + nir)"},
    {"mndwi", "(green - swir16) / (green + swir16)"},
    {"ndmi", "(nir - swir16) / (nir + swir16)"},
    {"nbr", "(nir - swir22) / (nir + swir22)"},
    {"ndbi", "(swir16 - nir) / (swir16 + nir)"},
};

// muparser evaluates one pixel at a time. So it runs just once, with operators that record their steps instead of
// computing, and those steps are then applied to runs of pixels. A number in a formula is never negative, since its
// sign is an operator, which leaves the negative numbers to stand for steps.
std::mutex recording_mutex;
std::vector<Instruction> recorded;

double record(Instruction step) {
  recorded.push_back(step);
  return -static_cast<double>(recorded.size());
}

std::size_t step_of(double operand) {
  return static_cast<std::size_t>(-(operand < 0 ? operand : record({.value = operand}))) - 1;
}

template <Instruction::Operation Operation>
double binary(double left, double right) {
  return record({Operation, step_of(left), step_of(right)});
}

template <Instruction::Operation Operation>
double unary(double operand) {
  return binary<Operation>(operand, operand);
}

double negate(double operand) { return binary<Instruction::subtract>(0, operand); }

void define_operations(mu::Parser& parser) {
  parser.EnableBuiltInOprt(false);
  parser.EnableOptimizer(false);
  parser.ClearFun();
  parser.ClearConst();
  parser.DefineOprt("+", binary<Instruction::add>, mu::prADD_SUB);
  parser.DefineOprt("-", binary<Instruction::subtract>, mu::prADD_SUB);
  parser.DefineOprt("*", binary<Instruction::multiply>, mu::prMUL_DIV);
  parser.DefineOprt("/", binary<Instruction::divide>, mu::prMUL_DIV);
  for (const char* sign : {"^", "**"}) parser.DefineOprt(sign, binary<Instruction::power>, mu::prPOW, mu::oaRIGHT);
  parser.DefineInfixOprt("-", negate);
  parser.DefineFun("min", binary<Instruction::min>);
  parser.DefineFun("max", binary<Instruction::max>);
  parser.DefineFun("abs", unary<Instruction::abs>);
  parser.DefineFun("sqrt", unary<Instruction::sqrt>);
  parser.DefineFun("log", unary<Instruction::log>);
  parser.DefineFun("exp", unary<Instruction::exp>);
}

bool is_normalised_difference(const Instruction& step, const std::vector<Instruction>& steps) {
  if (step.operation != Instruction::divide) return false;
  const Instruction& top = steps[step.left];
  const Instruction& bottom = steps[step.right];
  return top.operation == Instruction::subtract && bottom.operation == Instruction::add &&
         std::minmax(top.left, top.right) == std::minmax(bottom.left, bottom.right);
}

}  // namespace

Index::Index(const std::string& text) {
  const std::size_t equals = text.find('=');
  const bool is_formula = equals != std::string::npos;
  name_ = is_formula ? trim(text.substr(0, equals)) : casefold(text);
  if (name_.empty() || (!is_formula && !known_indices.contains(name_))) {
    std::vector<std::string> names;
    names.reserve(known_indices.size());
    for (const auto& [known, formula] : known_indices) names.push_back(known);
    throw UsageError("{} takes one of {}, or NAME=FORMULA such as 'ratio=nir/red', not '{:.100}'", option("index"),
                     join(names), text);
  }
  if (text.size() > longest_formula)
    throw UsageError("{} is longer than the limit of {} letters", option("index", fmt::format("{:.40}", name_)),
                     with_commas(longest_formula));
  const std::string formula = is_formula ? text.substr(equals + 1) : known_indices.at(name_);
  formula_ = casefold(join(split(formula, " "), ""));
  try {
    compile(formula);
  } catch (const mu::ParserError& error) {
    throw UsageError(
        "{} is no formula: {}; it may have bands, numbers, + - * / ^, brackets, min, max, abs, sqrt, log and exp",
        option("index", fmt::format("'{}'", text)),
        trim(error.GetMsg().substr(0, error.GetMsg().find_last_not_of('.') + 1)));
  }
  if (variables_.empty()) throw UsageError("{} uses no band", option("index", fmt::format("'{}'", text)));
  text_ = is_formula ? name_ + '=' + join(split(text.substr(equals + 1), " "), "") : name_;
}

void Index::compile(const std::string& formula) {
  const std::scoped_lock lock(recording_mutex);
  recorded.clear();
  mu::Parser parser;
  define_operations(parser);
  // muparser keeps its ?: whatever is turned off, and only one branch would be recorded.
  if (formula.find_first_of("?:") != std::string::npos) throw mu::ParserError("it has a condition");
  parser.SetExpr(formula);
  for (const auto& [variable, address] : parser.GetUsedVar()) variables_.push_back(variable);
  std::vector<double> operands(variables_.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    operands[i] = record({Instruction::variable, i});
    parser.DefineVar(variables_[i], &operands[i]);
  }
  const std::size_t result = step_of(parser.Eval());
  if (parser.GetNumResults() > 1) throw mu::ParserError("a comma parts it in two, and decimals take a point");
  instructions_.assign(recorded.begin(), recorded.begin() + static_cast<std::ptrdiff_t>(result) + 1);
  for (Instruction& step : instructions_) {
    if (is_normalised_difference(step, instructions_)) step.operation = Instruction::normalise;
  }
}

bool Index::needs_reflectance() const {
  const auto is_constant_within = [&](std::size_t step, double least, double most) {
    return instructions_[step].operation == Instruction::constant && instructions_[step].value >= least &&
           instructions_[step].value <= most;
  };
  // Smaller ones only guard against dividing by 0.
  const auto is_reflectance = [&](std::size_t step) { return is_constant_within(step, 0.01, 1); };
  const auto keeps_size = [&](std::size_t step) { return is_constant_within(step, 0.1, 100); };
  std::vector<bool> is_in_band_units;
  for (const Instruction& step : instructions_) {
    const bool has_operands = step.operation != Instruction::constant && step.operation != Instruction::variable;
    const bool left = has_operands && is_in_band_units[step.left];
    const bool right = has_operands && is_in_band_units[step.right];
    const bool is_sum = step.operation == Instruction::add || step.operation == Instruction::subtract;
    if (is_sum && ((left && is_reflectance(step.right)) || (right && is_reflectance(step.left)))) return true;
    const bool is_multiple = step.operation == Instruction::multiply &&
                             ((left && keeps_size(step.right)) || (right && keeps_size(step.left)));
    is_in_band_units.push_back(step.operation == Instruction::variable || (is_sum && (left || right)) || is_multiple);
  }
  return false;
}

bool Index::is_portable() const {
  return std::ranges::all_of(instructions_, [&](const Instruction& step) {
    if (step.operation != Instruction::power)
      return step.operation != Instruction::log && step.operation != Instruction::exp;
    const Instruction& exponent = instructions_[step.right];
    return exponent.operation == Instruction::constant && exponent.value == 2;
  });
}

void Index::evaluate(std::span<const float* const> inputs, int count, float* result,
                     std::vector<double>& scratch) const {
  scratch.resize(std::max(scratch.size(), instructions_.size() * count));
  const auto values = [&](std::size_t step) { return &scratch[step * count]; };
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const Instruction& step = instructions_[i];
    if (step.operation == Instruction::variable) {
      std::copy_n(inputs[step.left], count, values(i));
    } else {
      with_operation(step, [&](auto operation) {
        std::transform(values(step.left), values(step.left) + count, values(step.right), values(i), operation);
      });
    }
  }
  std::transform(values(instructions_.size() - 1), values(instructions_.size() - 1) + count, result, [](double exact) {
    const auto value = static_cast<float>(exact);
    return std::abs(value) < HUGE_VALF ? value : NAN;
  });
}

std::vector<Index> parse_indices(const std::vector<std::string>& texts) {
  std::vector<Index> indices;
  for (const std::string& text : texts) {
    // Only a formula has commas of its own.
    for (const std::string& one : text.find('=') == std::string::npos ? split(text, ",") : std::vector{text}) {
      const Index index(one);
      if (std::ranges::count(indices, index.name(), &Index::name) > 0)
        throw UsageError("{} is given twice", option("index", index.name()));
      indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace geo
