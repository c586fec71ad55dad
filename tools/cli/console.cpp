#include "console.hpp"

#include <cmath>
#include <cstdio>

#include "geo/platform/process.hpp"
#include "geo/report/text_table.hpp"
#include "signals.hpp"

namespace landsift {
namespace {

constexpr int bar_width = 30;
constexpr double seconds_between_frames = 0.1;
constexpr double seconds_between_lines = 5;

void put(const std::string& text) { std::fputs(text.c_str(), stderr); }

void put_line(const std::string& text) { put(geo::printable(geo::without_secrets(text)) + '\n'); }

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(geo::platform::standard_error_is_terminal()) {}

void Console::print(const std::string& level, const std::string& text) {
  put_line(fmt::format("landsift: {}: {}", level, text));
}

void Console::item_ended(const std::string& status, const std::string& error, const geo::Warnings& warnings) {
  if (!quiet_) put_line(status);
  if (!error.empty()) print("error", error);
  flush(warnings);
}

void Console::announced(const std::string& plan) {
  if (!quiet_) put_line(plan);
}

void Console::folder_made(const std::string& folder) { remove_if_stuck(folder); }

void Console::clear_bar() {
  if (std::exchange(bar_shown_, false)) put("\r\x1b[K");
}

void Console::flush(const geo::Warnings& warnings) {
  clear_bar();
  for (; warnings_printed_ < warnings.texts().size(); ++warnings_printed_)
    print("warning", warnings.texts()[warnings_printed_]);
}

void Console::task_began(const std::string& name) {
  task_ = name;
  task_watch_ = since_shown_ = {};
}

void Console::progressed(double share, const geo::Warnings& warnings) {
  if (quiet_ || since_shown_.seconds() < (terminal_ ? seconds_between_frames : seconds_between_lines)) return;
  since_shown_ = {};
  flush(warnings);
  const std::string status =
      fmt::format("{:3.0f}%, {} left", 100 * share, geo::duration_text(task_watch_.seconds() * (1 - share) / share));
  if (!terminal_) return put(fmt::format("{} {}\n", task_, status));
  put(fmt::format("{} [{:<{}}] {}", task_, std::string(std::lround(share * bar_width), '#'), bar_width, status));
  bar_shown_ = true;
}

}  // namespace landsift
