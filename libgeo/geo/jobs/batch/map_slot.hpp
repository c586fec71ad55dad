#pragma once

#include <filesystem>

#include "geo/jobs/batch.hpp"

namespace geo::jobs {

/// What a batch keeps of one map in the hidden folder `.landsift` beside it: a lock, a place to work, and a record of
/// what the map was made from. The record's format is described in docs/batch.md.
class MapSlot {
 public:
  MapSlot(const std::filesystem::path& out_dir, const std::string& name);
  MapSlot(const MapSlot&) = delete;
  MapSlot& operator=(const MapSlot&) = delete;
  ~MapSlot();

  /// False if another run has it. The lock ends with this object, or with the process however that ends.
  bool try_lock();

  const std::string& map() const { return map_; }
  /// Emptied of what a killed run has left.
  std::string fresh_work_folder() const;

  /// What was recorded, if the map is still the one made from `source`.
  std::optional<MapRecord> record_from(const Json& source) const;
  /// Whether the map is absent, or a batch wrote it.
  bool may_replace() const;
  void record(const Json& source, const MapRecord& result) const;

 private:
  Json map_stamp() const;

  std::string map_;
  std::string stem_;
  int lock_ = -1;
  std::string work_;  // empty until the slot is locked
};

/// The name, size and times of each file; null if one has no times, as on a server.
Json stamps_of(const std::vector<std::string>& files);

}  // namespace geo::jobs
