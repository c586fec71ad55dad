#pragma once

#include <memory>

#include "geo/maps/transitions.hpp"
#include "geo/report/context.hpp"

namespace geo {

/// How much of each class has become each other.
struct Change {
  /// Of one class.
  struct Balance {
    double before = 0;
    double after = 0;
    double gain = 0;
    double loss = 0;
  };

  /// `counted` is of the change map.
  Change(const Transitions& transitions, Census counted);

  Legend legend;  ///< of the change map
  std::map<ClassId, std::pair<ClassId, ClassId>> pairs;
  Census census;
  ErrorMatrix pixels;             ///< rows are the classes before
  ErrorMatrix areas;              ///< the same in hectares, or else in pixels
  std::vector<Balance> balances;  ///< in the order and the unit of `areas`
};

/// The matrices go into `lists`.
Json report_json(const std::shared_ptr<const Change>& change, LongLists& lists);
std::string report_text(const Change& change);
void write_csv(const Change& change, std::ostream& out);
/// The figure's panels are the map before, the map after and the change.
std::string report_html(const Change& change, const ReportContext& context);

}  // namespace geo
