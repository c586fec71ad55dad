#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "geo/learn/names.hpp"

namespace geo {

/// An option of one or more methods. The command line, tuning, the summaries and the model file all go by this.
struct MethodOption {
  enum class Kind { choice, integer, number, integers };
  static constexpr std::size_t most_items = 4;  ///< of `integers`, which lie between commas

  std::string_view name;
  Kind kind = Kind::choice;
  std::string_view help;
  std::string_view fallback;  ///< the default, as it would be typed; empty if `Method::fallback` always chooses it
  std::span<const std::string_view> choices;  ///< for a number, the words allowed in its place
  double minimum = 0;
  double maximum = 0;
  int multiple = 1;             ///< of which a whole number must be one
  std::string_view tuned_over;  ///< the values that tuning tries by default, between commas; none if it takes just one
  std::string_view tuning_help;
  bool fallback_varies = false;  ///< `Method::fallback` may choose another than `fallback`

  /// `value` in its standard spelling; a `UsageError` if the option does not take it.
  std::string checked(const std::string& value) const;
};

/// Every method has this one.
inline constexpr MethodOption scale_option{
    .name = "scale",
    .help =
        "Standardise each band by the samples' mean and standard deviation; leave it; or also project on the linear "
        "discriminants",
    .fallback = "standard",
    .choices = enum_names<ScaleKind>,
    .tuned_over = "standard,none,lda",
    .tuning_help = "The scalings to try"};

/// Every method that gives probabilities has this one.
inline constexpr MethodOption balance_option{
    .name = "balance",
    .kind = MethodOption::Kind::number,
    .help = "Favour rare classes: divide each probability by its class's share of the samples to this power",
    .fallback = "0",
    .minimum = 0,
    .maximum = 1,
    .tuned_over = "0",
    .tuning_help = "The balancings to try; to optimise the balanced accuracy, by default 0, 0.5 and 1"};

}  // namespace geo
