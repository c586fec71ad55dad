#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>

namespace landsift {
namespace {

constexpr int bar_width = 30;
constexpr double seconds_between_frames = 0.1;
constexpr double seconds_between_lines = 5;

void put(const std::string& text) { std::fputs(text.c_str(), stderr); }

void put_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  put(text + '\n');
}

std::string duration(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

Failure failure_of(const std::exception& error) {
  if (dynamic_cast<const geo::UsageError*>(&error)) return {2, error.what()};
  if (dynamic_cast<const geo::InputError*>(&error)) return {3, error.what()};
  if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
    return {3, fmt::format("cannot read {}: {}", file->path1().string(), file->code().message())};
  if (dynamic_cast<const std::bad_alloc*>(&error))
    return {4, "out of memory; give a smaller --memory or --max-samples"};
  return {4, error.what()};
}

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::print(const std::string& level, const std::string& text) {
  put_line(fmt::format("landsift: {}: {}", level, text));
}

void Console::log(const std::string& text) const {
  if (!quiet_) put_line(text);
}

void Console::clear_bar() {
  if (std::exchange(bar_shown_, false)) put("\r\x1b[K");
}

void Console::flush_warnings() {
  clear_bar();
  for (; warnings_printed_ < warnings_.texts().size(); ++warnings_printed_)
    print("warning", warnings_.texts()[warnings_printed_]);
}

void Console::begin_task(const std::string& name) {
  task_ = name;
  task_watch_ = since_shown_ = {};
}

void Console::show_progress(double share) {
  if (quiet_ || since_shown_.seconds() < (terminal_ ? seconds_between_frames : seconds_between_lines)) return;
  since_shown_ = {};
  flush_warnings();
  const std::string status =
      fmt::format("{:3.0f}%, {} left", 100 * share, duration(task_watch_.seconds() * (1 - share) / share));
  if (!terminal_) return put(fmt::format("{} {}\n", task_, status));
  put(fmt::format("{} [{:<{}}] {}", task_, std::string(std::lround(share * bar_width), '#'), bar_width, status));
  bar_shown_ = true;
}

}  // namespace landsift
