#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace geo {

/// The integer types are in order of preference for a class map.
enum class PixelType : std::uint8_t { uint8, uint16, int16, int32, uint32, int8, float32, float64 };

/// Calls `body` with a zero of the C++ type that holds such pixels.
template <class Body>
constexpr decltype(auto) with_type(PixelType type, Body&& body) {
  switch (type) {
    case PixelType::uint8: return body(std::uint8_t{});
    case PixelType::uint16: return body(std::uint16_t{});
    case PixelType::int16: return body(std::int16_t{});
    case PixelType::int32: return body(std::int32_t{});
    case PixelType::uint32: return body(std::uint32_t{});
    case PixelType::int8: return body(std::int8_t{});
    case PixelType::float32: return body(float{});
    default: return body(double{});
  }
}

constexpr std::size_t size_of(PixelType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}
constexpr bool is_integer(PixelType type) { return type < PixelType::float32; }
constexpr double lowest_of(PixelType type) {
  return with_type(type, [](auto zero) -> double { return std::numeric_limits<decltype(zero)>::lowest(); });
}
constexpr double largest_of(PixelType type) {
  return with_type(type, [](auto zero) -> double { return std::numeric_limits<decltype(zero)>::max(); });
}

/// Whether a band of whole numbers can hold it.
constexpr bool is_value_of(PixelType type, double value) {
  return value >= lowest_of(type) && value <= largest_of(type) &&
         value == static_cast<double>(static_cast<long long>(value));
}

inline const char* name_of(PixelType type) {
  constexpr const char* names[] = {"Byte", "UInt16", "Int16", "Int32", "UInt32", "Int8", "Float32", "Float64"};
  return names[static_cast<int>(type)];
}

}  // namespace geo
