#pragma once

#include "geo/features/step.hpp"

namespace geo {

/// What reading takes while composites leave their tiles on the GPU.
struct ResidentNeeds {
  std::size_t device_bytes = 0;         ///< of a pixel's bands
  std::size_t most_pixels = 0;          ///< of a window
  std::size_t saved_reading_bytes = 0;  ///< of those that the composites' `info` has
};

/// Features whose composites stay on the GPU, for a pass whose kernel runs there, or which only picks some pixels.
/// They take little of the host's memory, so its windows are large, as the GPU's decoders need them.
class ResidentSource final : public RasterSource {
 public:
  ResidentSource(const RasterSource& features, const ResidentNeeds& needs)
      : features_(features), info_(features.info()) {
    info_.device_bytes = std::min(needs.device_bytes, pixel_bytes(info_.bands) - 1);
    info_.most_pixels = needs.most_pixels;
    info_.reading_bytes -= std::min(info_.reading_bytes, needs.saved_reading_bytes);
    info_.reads_overlap |= needs.saved_reading_bytes > 0;
  }

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override { return read_resident(all_of(window)); }
  Tile read_where(const Tile& wanted) const override { return read_resident(wanted_part(wanted, wanted.window)); }
  void report(Warnings& warnings) const override { features_.report(warnings); }
  void exchange(Findings& findings) const override { features_.exchange(findings); }
  StepRecord describe() const override { return features_.describe(); }

 private:
  Tile read_resident(Tile wanted) const {
    wanted.may_stay_on_device = true;
    return features_.read_where(wanted);
  }

  const RasterSource& features_;
  RasterInfo info_;
};

}  // namespace geo
