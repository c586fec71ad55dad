#include "geo/core/checksum.hpp"

#include <fmt/format.h>
#include <zlib.h>

namespace geo {

std::string hash_of(std::string_view text) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

}  // namespace geo
