#pragma once

#include <map>
#include <mutex>

#include "geo/engine/engine.hpp"

namespace geo::commands {

/// Tells the batch's listener how the scenes are getting on, for one thread at a time.
class BatchProgress {
 public:
  /// Listens to the job of one scene.
  class OfScene final : public Listener {
   public:
    OfScene(BatchProgress& batch, std::string name) : batch_(batch), name_(std::move(name)) {}

    void task_began(const std::string& /*name*/) override {}
    void progressed(double share, const Warnings& /*warnings*/) override { batch_.progressed(name_, share); }
    void expects_jpeg_2000() override { batch_.pass_on(&Listener::expects_jpeg_2000); }
    void checkpoint_made() override { batch_.pass_on(&Listener::checkpoint_made); }

   private:
    BatchProgress& batch_;
    std::string name_;
  };

  BatchProgress(Engine& engine, std::size_t scenes);

  std::size_t scenes_left() const { return scenes_ - finished_; }
  /// The batch takes on the scene's `warnings`.
  void ended(const std::string& name, const std::string& status, const std::string& error,
             const std::vector<std::string>& warnings);

 private:
  void progressed(const std::string& name, double share);
  void pass_on(void (Listener::*event)());

  Engine& engine_;
  std::size_t scenes_;
  std::mutex mutex_;
  std::atomic<std::size_t> finished_ = 0;
  std::size_t finished_at_once_ = 0;      // skipped or failed, so they say nothing of the time left
  std::map<std::string, double> shares_;  // of the scenes that are under way
};

}  // namespace geo::commands
