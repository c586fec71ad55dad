#pragma once

#include <string>

#include "geo/core/stopwatch.hpp"
#include "geo/engine/engine.hpp"

namespace landsift {

/// Standard error: progress, warnings and errors.
class Console final : public geo::Listener {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override { clear_bar(); }

  void task_began(const std::string& name) override;
  /// A bar with the time left on a terminal; elsewhere a plain line with the time of day now and then.
  void progressed(double share, const geo::Warnings& warnings) override;
  void item_progressed(const std::string& name, double share) override;
  void item_ended(const Item& item, const geo::Warnings& warnings) override;
  void announced(const std::string& plan) override;
  void folder_made(const std::string& folder) override;
  void expects_jpeg_2000() override;
  void checkpoint_made() override;

  /// Prints those not printed yet. They wait for this, or for a run to prove long, so that a failure is one line.
  void flush(const geo::Warnings& warnings);
  /// From now on, each line of the process is a JSON object. docs/scripts.md has their keys.
  static void write_json();

  static void print(const std::string& level, const std::string& text);
  /// Beside the JSON of `--json`, if the lines are JSON too.
  static void send_summary(const std::string& text);

 private:
  void clear_bar();
  /// A line that says how the run is getting on.
  void log(const std::string& text) const;

  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;

  std::size_t warnings_printed_ = 0;
  std::string task_;
  std::string item_;  // the latest to progress, if the job has several
  double item_share_ = 0;
  geo::Stopwatch task_watch_;
  geo::Stopwatch since_shown_;
};

}  // namespace landsift
