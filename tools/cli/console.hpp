#pragma once

#include <string>

#include "geo/core/error.hpp"
#include "geo/core/stopwatch.hpp"

namespace landsift {

struct Failure {
  int status;
  std::string text;
};

/// The exit status and the message for what a command threw.
Failure failure_of(const std::exception& error);

/// Standard error: progress, warnings and errors.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  geo::Warnings& warnings() { return warnings_; }

  /// Prints those not printed yet. They wait for this, or for a run to prove long, so that a failure is one line.
  void flush_warnings();

  void begin_task(const std::string& name);

  /// A bar with the time left on a terminal; elsewhere a plain line now and then.
  void show_progress(double share);

  /// A plain line of progress.
  void log(const std::string& text) const;

  static void print(const std::string& level, const std::string& text);

 private:
  void clear_bar();

  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  geo::Warnings warnings_;
  std::size_t warnings_printed_ = 0;
  std::string task_;
  geo::Stopwatch task_watch_;
  geo::Stopwatch since_shown_;
};

}  // namespace landsift
