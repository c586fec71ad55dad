#pragma once

#include <filesystem>
#include <fstream>

#include "geo/pipeline/resume.hpp"
#include "geo/platform/files.hpp"

namespace geo::io {

/// A log of tiles in a folder, which is made only when it is needed. Only the run that has locked it uses it. It is
/// removed in the end, unless the run has been interrupted after a checkpoint.
class TileFolder final : public TileLog {
 public:
  /// `fingerprint` tells this job from any that could give other pixels, or is empty if that cannot be told. It is
  /// asked for only if the folder is needed. `secured` is called after each checkpoint.
  TileFolder(std::filesystem::path folder, std::function<std::string()> fingerprint, std::function<void()> secured);
  TileFolder(const TileFolder&) = delete;
  TileFolder& operator=(const TileFolder&) = delete;
  ~TileFolder() override;

  std::optional<Checkpoint> recall() override;
  void replay(const std::function<void(Tile&)>& write) override;
  void add(const Tile& tile) override;
  void secure(const Checkpoint& checkpoint) override;

 private:
  /// Of the file of tiles, or of its start.
  struct Contents {
    std::uint64_t bytes = 0;
    std::uint32_t checksum = 0;
  };

  /// Returns whether the folder is this run's.
  bool claim();
  bool has_contents(const Contents& contents) const;
  void exchange(Findings& record, Checkpoint& checkpoint, Contents& contents) const;

  std::filesystem::path folder_;
  std::function<std::string()> ask_fingerprint_;
  std::function<void()> secured_;
  std::optional<bool> is_claimed_;
  std::optional<platform::FileLock> lock_;
  std::string fingerprint_;
  Contents recalled_;
  Contents written_;
  std::ofstream tiles_;
  bool has_checkpoint_ = false;
};

}  // namespace geo::io
