// Shared libraries that a program can do without.
#pragma once

#include <filesystem>
#include <string>

namespace geo::platform {

/// Loads a library for good: from where the system looks, or else from `folder` of a package that pip has installed.
/// `name` is as in "z" for libz.so.1. Null if there is none.
void* load_library(const std::string& name, int version, const std::filesystem::path& folder);

/// Null if the library does not have it.
void* symbol_in(void* library, const char* name);

/// Sets a variable of the environment unless the user has. No other thread may have started.
void suggest_to_libraries(const char* variable, const char* value);

}  // namespace geo::platform
