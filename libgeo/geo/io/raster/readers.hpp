#pragma once

namespace geo::io {

/// How many threads may decode a file at once. Each has a GDAL handle of its own.
struct Readers {
  int count = 1;
  bool stay_open = true;  ///< if not, the file is open only while it is being read
};

}  // namespace geo::io
