#pragma once

#include <string>
#include <vector>

#include "geo/core/legend.hpp"

namespace geo {

/// The spectrum of each class: its samples' mean and standard deviation in each band.
struct Signatures {
  struct Spectrum {
    LandClass land_class;
    std::vector<double> mean;
    std::vector<double> deviation;
  };

  std::vector<std::string> bands;
  std::vector<Spectrum> classes;
  std::vector<std::pair<std::string, std::string>> periods_and_courses;  ///< of each band, if any has them
};

}  // namespace geo
