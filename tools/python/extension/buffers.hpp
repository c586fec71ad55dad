#pragma once

#include <pybind11/pybind11.h>

#include "geo/arrays/array.hpp"

namespace landsift {

/// Views of Python's 2-D buffers, all of one shape. Python can neither free nor resize those while this lives.
/// It uses the buffer protocol and not NumPy's own interface, so one build serves every version of NumPy.
class Buffers {
 public:
  /// The first buffer sets the shape.
  geo::arrays::PlaneView view(pybind11::handle buffer, bool to_write = false);
  std::vector<geo::arrays::PlaneView> views(const pybind11::list& buffers, bool to_write = false);

  /// Of a `_arrays.Pixels`.
  geo::arrays::Array array(pybind11::handle pixels);

 private:
  std::vector<pybind11::buffer_info> held_;
};

}  // namespace landsift
