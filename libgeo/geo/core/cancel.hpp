#pragma once

#include <atomic>
#include <exception>

namespace geo {

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Set it to stop all work in this process. It is lock-free, so a signal handler may.
inline std::atomic<bool> cancel_requested{false};

inline void throw_if_cancelled() {
  if (cancel_requested.load(std::memory_order_relaxed)) throw Cancelled();
}

}  // namespace geo
