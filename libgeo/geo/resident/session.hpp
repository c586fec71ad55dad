#pragma once

#include "geo/resident/live_map.hpp"

namespace geo::resident {

/// What the process gives a session. What the pointers refer to must outlive it.
struct Host {
  const GpuDriver* gpu = nullptr;
  const CancelFlag* cancel = nullptr;
  Listener* listener = nullptr;
};

/// All that a resident process keeps. Its first request opens the scene, and the others are about that.
class Session {
 public:
  explicit Session(const Host& host) : host_(host) {}

  /// The reply has the `warnings` and the `readings` of this request. It throws as a command does.
  Reply answer(const Json& request);

 private:
  Reply open(const Json& request);
  Reply answer_with(Engine& engine, const Json& request);

  Host host_;
  std::shared_ptr<void> process_threads_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<KeptScene> scene_;
  std::unique_ptr<LiveMap> live_map_;
};

}  // namespace geo::resident
