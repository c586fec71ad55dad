#pragma once

#include "geo/io/output/class_map.hpp"

namespace geo::io {

/// Whether `classify` or `estimate` made it with `--window`.
bool is_map_part(const std::string& path);

/// Maps that were made so of one scene with the same settings, and that fill a rectangle exactly.
class MapParts {
 public:
  explicit MapParts(std::vector<std::string> paths);

  RasterLayout& layout() { return layout_; }
  bool has_classes() const { return !layout_.legend.empty(); }

  /// Writes a VRT of the whole, and its style, at `path`. It refers to the parts as seen from the folder `home`, or by
  /// their absolute paths if that is empty.
  void write_vrt(const std::string& path, const std::string& home) const;

 private:
  std::vector<std::string> paths_;
  std::vector<Window> windows_;
  RasterLayout layout_;
};

}  // namespace geo::io
