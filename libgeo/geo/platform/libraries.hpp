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

/// Only replacing a variable that is there already is safe while other threads run.
void set_in_environment(const char* variable, const char* value);

/// The file of the running program; empty if it is unknown.
std::filesystem::path program_path();

}  // namespace geo::platform
