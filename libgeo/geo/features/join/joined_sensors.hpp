#pragma once

#include "geo/features/composite/composite.hpp"

namespace geo {

/// The composites of several sensors, on one grid and with the same periods. Its bands go period by period, and within
/// a period sensor by sensor. A pixel needs a value from each.
class JoinedSensors final : public Step {
 public:
  JoinedSensors(std::string name, std::vector<std::unique_ptr<Composite>> sensors, std::size_t periods);

  Tile read_where(const Tile& wanted) const override;
  StepRecord describe() const override;
  void report(Warnings& warnings) const override;
  void exchange(Findings& findings) const override;

 private:
  std::vector<std::unique_ptr<Composite>> sensors_;
  std::vector<std::pair<std::size_t, std::size_t>> origins_;  // of each band: its sensor, and its place there
};

}  // namespace geo
