#include "console.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <cstdio>

#include "cuda_queues.hpp"
#include "geo/jobs/folders.hpp"
#include "geo/platform/process.hpp"
#include "geo/report/json.hpp"
#include "geo/report/text_table.hpp"
#include "signals.hpp"

namespace landsift {
namespace {

constexpr int bar_width = 30;
constexpr double seconds_between_frames = 0.1;
constexpr double seconds_between_lines = 5;

void put(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::atomic<bool> writes_json = false;

/// The local time, with its offset.
std::string time_of_day() { return fmt::format("{:%Y-%m-%dT%H:%M:%S%z}", fmt::localtime(std::time(nullptr))); }

void put_json(geo::Json event) {
  event["time"] = time_of_day();
  put(event.dump(-1, ' ', false, geo::Json::error_handler_t::replace) + '\n');
}

void put_line(const std::string& text) { put(geo::printable(geo::without_secrets(text)) + '\n'); }

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(geo::platform::standard_error_is_terminal()) {}

void Console::write_json() { writes_json = true; }

void Console::print(const std::string& level, const std::string& text) {
  if (writes_json) return put_json({{level, geo::without_secrets(text)}});
  put_line(fmt::format("landsift: {}: {}", level, text));
}

void Console::send_summary(const std::string& text) {
  if (writes_json) put_json({{"summary", text}});
}

void Console::log(const std::string& text) const { put_line(terminal_ ? text : time_of_day() + ' ' + text); }

void Console::item_progressed(const std::string& name, double share) {
  item_ = geo::without_secrets(name);
  item_share_ = share;
}

void Console::item_ended(const Item& item, const geo::Warnings& warnings) {
  clear_bar();
  if (!quiet_ && writes_json) {
    put_json({{"item", geo::without_secrets(item.name)},
              {"status", item.status},
              {"done", item.done},
              {"count", item.count}});
  } else if (!quiet_) {
    log(fmt::format("{} of {}: {} {}", item.done, item.count, item.name, item.status));
  }
  if (!item.error.empty()) print("error", item.name + ": " + item.error);
  flush(warnings);
}

void Console::announced(const std::string& plan) {
  if (quiet_) return;
  writes_json ? put_json({{"plan", plan}}) : log(plan);
}

void Console::folder_made(const std::string& folder) { remove_if_stuck(folder); }

void Console::expects_jpeg_2000() { set_many_cuda_queues(); }

void Console::checkpoint_made() { promise_resuming(); }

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
  const double pause = terminal_ || writes_json ? seconds_between_frames : seconds_between_lines;
  if (quiet_ || since_shown_.seconds() < pause) return;
  since_shown_ = {};
  flush(warnings);
  const double seconds_left = task_watch_.seconds() * (1 - share) / share;
  if (writes_json) {
    geo::Json event{{"task", task_}, {"share", share}, {"seconds_left", seconds_left}};
    if (!item_.empty()) event.update({{"scene", item_}, {"scene_share", item_share_}});
    return put_json(event);
  }
  std::string status = fmt::format("{:3.0f}%, {} left", 100 * share, geo::duration_text(seconds_left));
  // A bar that ran over its line could not be rubbed out.
  const std::string item = terminal_ ? fmt::format("{:.16}", geo::jobs::without_folders(item_)) : item_;
  if (!item_.empty()) status += fmt::format("; {} {:.0f}%", geo::printable(item), 100 * item_share_);
  if (!terminal_) return log(fmt::format("{} {}", task_, status));
  put(fmt::format("{} [{:<{}}] {}", task_, std::string(std::lround(share * bar_width), '#'), bar_width, status));
  bar_shown_ = true;
}

}  // namespace landsift
