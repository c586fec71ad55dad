#include "geo/platform/libraries.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "geo/platform/files.hpp"

namespace geo::platform {
namespace {

/// Patterns for the folders in which pip puts packages: of the program's own installation first.
std::vector<std::filesystem::path> package_folders() {
  const std::filesystem::path program = program_path();
  std::vector<std::filesystem::path> prefixes;
  if (program.parent_path().filename() == "bin") prefixes.push_back(program.parent_path().parent_path());
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    const char* prefix = std::getenv(variable);
    if (prefix && *prefix == '/') prefixes.emplace_back(prefix);
  }
  prefixes.insert(prefixes.end(), {"~/.local", "/usr/local"});

  std::vector<std::filesystem::path> folders;
  for (std::filesystem::path folder = program; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename().string().ends_with("-packages")) folders.push_back(folder);
  }
  for (const std::filesystem::path& prefix : prefixes) folders.push_back(prefix / "lib/python3*/*-packages");
  return folders;
}

}  // namespace

void* load_library(const std::string& name, int version, const std::filesystem::path& folder) {
  const std::string file = "lib" + name + ".so." + std::to_string(version);
  if (void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  for (const std::filesystem::path& packages : package_folders()) {
    for (const std::string& path : paths_matching((packages / folder / "lib*" / file).string())) {
      if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    }
  }
  return nullptr;
}

void* symbol_in(void* library, const char* name) { return dlsym(library, name); }

void set_in_environment(const char* variable, const char* value) { setenv(variable, value, 1); }

std::filesystem::path program_path() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

}  // namespace geo::platform
