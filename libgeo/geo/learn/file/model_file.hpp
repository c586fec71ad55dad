#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

#include "geo/learn/model.hpp"

// The format is described in docs/model-format.md. Arrays go straight between the stream and the model, so neither
// direction holds a second copy.
namespace geo {

inline constexpr std::string_view model_magic{"\x89LSM\r\n\x1a\n"};

/// Returns its checksum. The files that it keeps are stored as seen from `folder`, where it is to lie. Without one
/// their paths stay absolute, for a copy that stays on this machine.
std::uint32_t write_model(const Model& model, std::ostream& file, const std::filesystem::path& folder = {});

/// Tells one model from another. It is that of the file which holds the model, or would.
std::uint32_t checksum_of(const Model& model);

/// Whatever `file` holds, the result is safe to classify with, or else an `InputError` that calls the file `name`.
Model read_model(std::istream& file, const std::string& name);

/// Looks for the files that a model keeps, which has been read from `folder`.
void find_kept_files(Model& model, const std::filesystem::path& folder);

Model load_model(const std::string& path);
/// A `UsageError` if it is a model of quantities, or of parcels.
Model load_classifier(const std::string& path);

}  // namespace geo
