#pragma once

#include "geo/core/backend.hpp"
#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/task.hpp"
#include "geo/pipeline/plan.hpp"

namespace geo {

class Devices;

/// Is told how a job is getting on, by any of its threads but by one at a time. `warnings` are all so far.
class Listener {
 public:
  virtual ~Listener() = default;

  /// A task is a stage that takes a while, such as "classifying".
  virtual void task_began(const std::string& name) = 0;
  /// `share` of the task is done, from 0 to 1.
  virtual void progressed(double share, const Warnings& warnings) = 0;
  /// One of the many items of a job, such as a scene of a batch.
  struct Item {
    std::size_t done = 0;  ///< so far, with this one
    std::size_t count = 0;
    std::string name;
    std::string status;
    std::string error;  ///< empty unless it failed
  };

  /// `share` of one item is done. `progressed` follows, with the share of them all.
  virtual void item_progressed(const std::string& /*name*/, double /*share*/) {}
  virtual void item_ended(const Item& /*item*/, const Warnings& /*warnings*/) {}
  /// A long job says what it is about to do.
  virtual void announced(const std::string& /*plan*/) {}
  /// An output is being made in this folder, which the job removes unless the process is ended under it.
  virtual void folder_made(const std::string& /*folder*/) {}
  /// Much JPEG 2000 may be decoded on the GPU, which has perhaps not been started yet.
  virtual void expects_jpeg_2000() {}
  /// From now on, the same job would go on from here if this one were killed.
  virtual void checkpoint_made() {}
};

/// What the pointers refer to must outlive the engine. Each may be null.
struct EngineOptions {
  std::string device = "auto";
  std::optional<int> threads;
  std::optional<std::size_t> megabytes;
  std::optional<int> tile;
  const GpuDriver* gpu = nullptr;
  const CancelFlag* cancel = nullptr;
  Listener* listener = nullptr;
};

/// What jobs run on: devices, threads and memory, with progress, cancelling and warnings. It runs one job at a time.
/// Engines share nothing, so several can work at once in one process.
class Engine {
 public:
  explicit Engine(const EngineOptions& options);
  /// For one of `parts` jobs that share the memory and the devices of `whole`.
  Engine(const Engine& whole, int parts, Listener* listener = nullptr);

  /// For a job beside this engine's, on the same devices, with its own cancel flag, listener and warnings. The caller
  /// sees to it that only one of them chooses a device at a time.
  Engine sibling(const CancelFlag* cancel, Listener* listener) const;

  int threads() const { return threads_; }
  const Budget& budget() const { return budget_; }
  Devices& devices() const { return *devices_; }
  Listener* listener() const { return listener_; }
  Warnings& warnings() { return warnings_; }
  Task begin_task(const std::string& name);

  /// Under a memory limit, gives back what a stage has freed, since the next wants blocks of other sizes.
  void end_stage() const;

  /// Runs `work` with the engine's threads and cancel flag. If the GPU fails, and the user has not asked for it, `work`
  /// runs again on the CPU.
  void execute(const std::function<void()>& work);

 private:
  int threads_;
  Budget budget_;
  std::shared_ptr<Devices> devices_;
  const CancelFlag* cancel_;
  Listener* listener_ = nullptr;
  bool is_part_ = false;
  Warnings warnings_;
};

}  // namespace geo
