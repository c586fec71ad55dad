#pragma once

#include <memory>
#include <type_traits>

namespace geo {

template <auto Free>
struct Freer {
  template <class T>
  void operator()(T* handle) const {
    Free(handle);
  }
};

/// Owns a handle of a C library.
template <class Pointer, auto Free>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Freer<Free>>;

}  // namespace geo
