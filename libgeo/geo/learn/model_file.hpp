#pragma once

#include <string>
#include <string_view>

#include "geo/learn/model.hpp"

// The format is described in docs/model-format.md.
namespace geo {

inline constexpr std::string_view model_magic{"\x89LSM\r\n\x1a\n"};

std::string encode_model(const Model& model);

/// Whatever `bytes` hold, the result is safe to classify with, or else an `InputError` that calls the file `name`.
Model decode_model(std::string_view bytes, const std::string& name);

/// What tells the file of one model from another's.
std::uint32_t model_checksum(std::string_view bytes);

}  // namespace geo
