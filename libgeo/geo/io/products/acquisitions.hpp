#pragma once

// The inputs of a series, before any raster is opened.

#include <functional>

#include "geo/core/error.hpp"
#include "geo/io/products/delivery.hpp"

namespace geo::io {

struct Acquisition {
  std::string name;
  std::optional<Date> date;
  std::string time;                  ///< of day, if its name has one
  std::vector<Delivery> deliveries;  ///< none if its date is not wanted
  std::string damage;                ///< why it cannot be read, if that is known

  /// So that this file of its own, if it is one, is no band and hides no clouds by itself.
  void set_aside(const std::string& mask);
};

/// The date and time in the last part of `path` that has a date.
Acquisition dated_by_name(const std::string& path);

/// Each of `inputs` is one, or is a STAC ItemCollection of several. If they all have dates they come in order of time,
/// and else as they are given. One that cannot be read is an error only if its date `is_wanted`, and not even then with
/// `notes_damage`.
std::vector<Acquisition> find_acquisitions(const std::vector<std::string>& inputs,
                                           const std::vector<std::string>& overlays,
                                           const std::function<bool(Date)>& is_wanted, bool notes_damage = false);

/// If they all have dates.
void sort_by_time(std::vector<Acquisition>& acquisitions);

/// The files of a `--mask` with `*` in it: one for each acquisition.
class MaskFiles {
 public:
  static bool is_pattern(const std::string& mask);

  explicit MaskFiles(std::string pattern);

  /// The one with its date and time. None, or several, are an `InputError`.
  std::string of(const Acquisition& acquisition) const;
  /// `paths` without those that are masks, as a shell's * lists them beside the scenes.
  std::vector<std::string> others(std::vector<std::string> paths) const;

 private:
  std::string pattern_;
  std::vector<Acquisition> files_;
};

}  // namespace geo::io
