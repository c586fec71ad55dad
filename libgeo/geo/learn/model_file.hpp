#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "geo/learn/model.hpp"

// The format is described in docs/model-format.md. Arrays go straight between the stream and the model, so neither
// direction holds a second copy.
namespace geo {

inline constexpr std::string_view model_magic{"\x89LSM\r\n\x1a\n"};

void write_model(const Model& model, std::ostream& file);

struct StoredModel {
  Model model;
  std::uint32_t checksum = 0;  ///< tells the file of one model from another's
};

/// Whatever `file` holds, the result is safe to classify with, or else an `InputError` that calls the file `name`.
StoredModel read_model(std::istream& file, const std::string& name);

StoredModel load_model(const std::string& path);

}  // namespace geo
