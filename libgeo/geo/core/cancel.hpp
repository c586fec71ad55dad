#pragma once

#include <atomic>
#include <exception>

namespace geo {

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Set it to stop a job. It is lock-free, so a signal handler may.
using CancelFlag = std::atomic<bool>;

/// While it lives, this thread works for the job of `flag`, which may be null. Parallel loops and the pipeline pass
/// the flag on to the threads that help, so that jobs in one process stop independently.
class CancelScope {
 public:
  explicit CancelScope(const CancelFlag* flag);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope();

  static const CancelFlag* current();

 private:
  const CancelFlag* outer_;
};

bool is_cancelled();

inline void throw_if_cancelled() {
  if (is_cancelled()) throw Cancelled();
}

}  // namespace geo
