#include "geo/features/physical_values.hpp"

#include "geo/math/time_series.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/features/physical_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::HWY_NAMESPACE {

void load(const Plane& stored, double scale, double offset, const std::uint8_t* valid, std::size_t first, int count,
          float* to) {
  stored.visit([=]<class T>(const T* all) {
    const T* __restrict from = all + first;
    const std::uint8_t* __restrict is_valid = valid + first;
    float* __restrict values = to;
    for (int i = 0; i < count; ++i) values[i] = math::physical_value(from[i], scale, offset, is_valid[i] != 0);
  });
}

}  // namespace geo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo {

HWY_EXPORT(load);

void load_values(const Plane& stored, const Band& units, const std::uint8_t* valid, std::size_t first, int count,
                 float* to) {
  HWY_DYNAMIC_DISPATCH(load)(stored, units.scale, units.offset, valid, first, count, to);
}

}  // namespace geo
#endif
