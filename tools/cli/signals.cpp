#include "signals.hpp"

#include <chrono>
#include <filesystem>
#include <mutex>
#include <thread>
#include <vector>

#include "console.hpp"
#include "geo/platform/process.hpp"

namespace landsift {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 1s;
constexpr auto pause = 10ms;

std::atomic<int> caught_signal = 0;
std::atomic<bool> caught_twice = false;
std::atomic<bool> can_resume = false;
geo::CancelFlag cancelled = false;
std::mutex mutex;
std::vector<std::string> folders;

void on_signal(int number) {
  if (caught_signal.exchange(number) != 0) caught_twice = true;
  cancelled = true;
}

void watch() {
  geo::platform::wait_for_interrupt();
  for (auto waited = 0ms; waited < patience && !caught_twice; waited += pause) std::this_thread::sleep_for(pause);
  die_if_signalled();
}

}  // namespace

void catch_signals() {
  geo::platform::catch_interrupts(on_signal);
  std::thread(watch).detach();
}

const geo::CancelFlag& cancel_flag() { return cancelled; }

void remove_if_stuck(const std::string& folder) {
  const std::scoped_lock lock(mutex);
  folders.push_back(folder);
}

void promise_resuming() { can_resume = true; }

void die_if_signalled() {
  const int number = caught_signal;
  if (number == 0) return;
  const std::scoped_lock lock(mutex);
  std::error_code ignored;
  for (const std::string& folder : folders) std::filesystem::remove_all(folder, ignored);
  Console::print("error", can_resume ? "interrupted; the same command goes on from the windows that are finished"
                                     : "interrupted; nothing unfinished was kept");
  geo::platform::die_by(number);
}

}  // namespace landsift
