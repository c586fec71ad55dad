#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "geo/core/error.hpp"

namespace geo::io {

/// The files that one run writes. Each is made under its own name in a hidden folder beside its place, where its
/// sidecars land too. They appear at `commit()`, or not at all.
class Outputs {
 public:
  enum class Kind { plain, raster, class_map, virtual_map };

  /// The hidden folders go into `work_folder`, if one on the same file system is given.
  Outputs(bool overwrite, Warnings& warnings, std::filesystem::path work_folder = {})
      : overwrite_(overwrite), warnings_(warnings), work_folder_(std::move(work_folder)) {}
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// With its parents, as far as they are not there. Those that stay empty are removed again.
  void make_folder(const std::string& path);

  /// Reserves `path`, and returns where to write it meanwhile. The first output is the main one. A raster is
  /// written as a GeoTIFF, whatever its name.
  std::string add(const std::string& path, Kind kind = Kind::plain);

  /// Refuses the run if an output, or a sidecar that it replaces, is this file.
  void protect(const std::string& input) const { protect(input, entries_); }
  /// The same of the latest output alone.
  void protect_from_latest(const std::string& input) const { protect(input, {&entries_.back(), 1}); }

  /// Moves sidecars before their files, and the main output last. Sidecars of a replaced file go, but a
  /// style of the user's stays.
  void commit();

 private:
  struct Entry {
    std::filesystem::path path;
    std::filesystem::path folder;
    std::vector<std::filesystem::path> sidecars;  // that would describe it, if they were there
    std::filesystem::path draft;                  // the GeoTIFF, if it is to be converted
    bool keeps_style = false;
    bool replaces_files = false;  // or else it can be no input
  };
  static void protect(const std::string& input, std::span<const Entry> entries);
  /// Makes its files ready to be moved.
  void complete(const Entry& entry) const;

  bool overwrite_;
  Warnings& warnings_;
  std::filesystem::path work_folder_;
  std::vector<Entry> entries_;
  std::vector<std::filesystem::path> made_folders_;  // each before its parent
};

}  // namespace geo::io
