#include "buffers.hpp"

#include <pybind11/stl.h>

#include "geo/core/error.hpp"

namespace py = pybind11;

namespace landsift {
namespace {

using geo::PixelType;

/// Leaves room to round it up to whole tiles.
constexpr py::ssize_t most_along_side = 1 << 30;

/// `format` is as in Python's module struct. Its last letter tells the kind, but not always the size.
geo::arrays::PlaneView typed_view(const py::buffer_info& buffer) {
  const auto is = [&](std::string_view letters, py::ssize_t size) {
    return letters.find(buffer.format.back()) != std::string_view::npos && buffer.itemsize == size;
  };
  if (is("B?", 1)) return {.type = PixelType::uint8};
  if (is("b", 1)) return {.type = PixelType::int8};
  if (is("H", 2)) return {.type = PixelType::uint16};
  if (is("h", 2)) return {.type = PixelType::int16};
  if (is("IL", 4)) return {.type = PixelType::uint32};
  if (is("il", 4)) return {.type = PixelType::int32};
  if (is("lq", 8)) return {.type = PixelType::float64, .is_int64 = true};
  if (is("f", 4)) return {.type = PixelType::float32};
  if (is("d", 8)) return {.type = PixelType::float64};
  throw py::type_error("no band can have the format " + buffer.format);
}

}  // namespace

geo::arrays::PlaneView Buffers::view(py::handle buffer, bool to_write) {
  const py::buffer_info& own = held_.emplace_back(buffer.cast<py::buffer>().request(to_write));
  if (own.ndim != 2 || own.shape != held_[0].shape) throw geo::InputError("the bands are not 2-D and of one shape");
  if (std::ranges::max(own.shape) > most_along_side)
    throw geo::InputError("an array has more than the limit of {} rows", geo::with_commas(most_along_side));
  geo::arrays::PlaneView view = typed_view(own);
  view.data = static_cast<std::byte*>(own.ptr);
  view.row_stride = own.strides[0];
  view.col_stride = own.strides[1];
  return view;
}

std::vector<geo::arrays::PlaneView> Buffers::views(const py::list& buffers, bool to_write) {
  std::vector<geo::arrays::PlaneView> all;
  for (const py::handle buffer : buffers) all.push_back(view(buffer, to_write));
  return all;
}

geo::arrays::Array Buffers::array(py::handle pixels) {
  geo::arrays::Array array{.name = pixels.attr("name").cast<std::string>(),
                           .bands = views(pixels.attr("bands")),
                           .nodata = pixels.attr("nodata").cast<std::optional<double>>(),
                           .is_table = pixels.attr("is_table").cast<bool>()};
  array.size = {static_cast<int>(held_.at(0).shape[1]), static_cast<int>(held_.at(0).shape[0])};
  if (const py::object mask = pixels.attr("mask"); !mask.is_none()) array.mask = view(mask);
  return array;
}

}  // namespace landsift
