#include "geo/platform/paths.hpp"

#include <cstdlib>

namespace geo::platform {

std::string without_end_separators(const std::string& path) {
  const std::size_t last = path.find_last_not_of('/');
  return path.substr(0, last == std::string::npos ? 1 : last + 1);
}

std::string with_home_folder(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home && path.starts_with("~/") ? home + path.substr(1) : path;
}

}  // namespace geo::platform
