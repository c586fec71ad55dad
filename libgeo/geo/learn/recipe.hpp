#pragma once

#include <map>
#include <string>
#include <vector>

#include "geo/image/filter.hpp"
#include "geo/learn/names.hpp"

namespace geo {

/// What is done to a scene's bands before its pixels are looked at one by one.
struct Spatial {
  int denoise = 0;           ///< the side of a median's window, or 0
  std::vector<int> context;  ///< the windows whose means and standard deviations are added

  bool operator==(const Spatial&) const = default;

  /// The filters, in order, for a scene of these bands.
  std::vector<Filtering> filters(const std::vector<Band>& bands) const {
    std::vector<Filtering> stages;
    const Filter median{.kind = FilterKind::median, .size = denoise};
    const Filter moments{.kind = FilterKind::context, .windows = context};
    if (denoise > 0) stages.push_back({median, bands});
    if (!context.empty()) stages.push_back({moments, bands});
    return stages;
  }
  /// What they make of the bands, which come first.
  std::vector<Band> bands_after(const std::vector<Band>& bands) const {
    return context.empty() ? bands : filters(bands).back().output_bands();
  }
  int halo() const {
    return denoise / 2 + (context.empty() ? 0 : *std::max_element(context.begin(), context.end()) / 2);
  }
};

/// A `UsageError` that names `option`, unless a filter's window may have this side.
void check_window(const char* option, int side);

/// With the context windows in rising order, each once. A window that is not allowed is a `UsageError`.
Spatial make_spatial(int denoise, std::vector<int> context);

/// Values as they would be typed, by the option's name.
using OptionValues = std::map<std::string, std::string>;

/// The choices that shape a model.
struct Recipe {
  std::string method = "knn";
  OptionValues options;  ///< the method's own; `Method::complete` checks them and adds the defaults
  Spatial spatial;
  std::uint64_t seed = 0;

  bool operator==(const Recipe&) const = default;

  /// More than one if they are joined, as in "mlp+random-forest".
  std::vector<std::string> method_names() const;

  int integer(const std::string& option) const { return std::stoi(options.at(option)); }
  std::vector<int> integers(const std::string& option) const;
  /// None if it has a word in place of a number, or is no option of the method.
  std::optional<double> number(const std::string& option) const;

  template <class Enum>
  Enum choice(const std::string& option) const {
    return enum_from<Enum>(options.at(option)).value();
  }
};

}  // namespace geo
