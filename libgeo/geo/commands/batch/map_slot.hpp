#pragma once

#include <filesystem>

#include "geo/commands/batch/batch.hpp"
#include "geo/platform/files.hpp"

namespace geo::commands {

/// What follows a scene's name in the names of the files that may go with its map.
inline constexpr std::string_view confidence_suffix = "-confidence.tif";
inline constexpr std::string_view preview_suffix = "-preview.png";

/// What a map is made from.
struct MapSource {
  Json typed;        ///< the model, the options as they were typed, and the stamps of the files
  StepRecord steps;  ///< that make the scene's features

  /// What a record keeps in its place, since it names the user's folders. The steps stand for the options that
  /// build them, however those were typed and whether the user or the model gave them.
  std::string hash() const;
};

/// What a batch keeps of one map in the hidden folder `.landsift` beside it: a lock, a place to work, and a record of
/// what the map was made from. The record's format is described in docs/batch.md.
class MapSlot {
 public:
  MapSlot(const BatchOptions& options, const std::string& name, bool has_classes);
  MapSlot(const MapSlot&) = delete;
  MapSlot& operator=(const MapSlot&) = delete;
  ~MapSlot();

  /// False if another run has it. The lock ends with this object, or with the process however that ends.
  bool try_lock();

  const MapFiles& files() const { return files_; }
  /// Emptied of what a killed run has left.
  std::string fresh_work_folder() const;

  /// What was recorded, if the map is still the one made from `source`, and has all that is wanted beside it.
  std::optional<MapRecord> record_from(const MapSource& source) const;
  /// An `OutputError` if one of its files exists, and no batch wrote it.
  void refuse_foreign_files() const;
  /// Notes which files beside the map are a batch's from now on, and removes those that would be stale.
  void claim_companions() const;
  void record(const MapSource& source, const MapRecord& result) const;

 private:
  Json map_stamp() const;

  /// A file beside the map. It is a batch's if its `mark` exists, since a picture cannot say so itself.
  struct Companion {
    std::string path;
    std::string mark;
    bool is_wanted = false;
  };

  bool has_classes_;
  MapFiles files_;
  std::vector<Companion> companions_;
  std::string stem_;
  std::optional<platform::FileLock> lock_;
  std::string work_;  // empty until the slot is locked
};

/// The name, size and times of each file, or its version if it is on a server. Null if one has neither.
Json stamps_of(const std::vector<std::string>& files);

}  // namespace geo::commands
