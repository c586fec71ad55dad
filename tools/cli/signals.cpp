#include "signals.hpp"

#include <semaphore.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <mutex>
#include <thread>
#include <vector>

#include "console.hpp"

namespace landsift {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 1s;
constexpr auto pause = 10ms;

std::atomic<int> caught_signal = 0;
std::atomic<bool> caught_twice = false;
geo::CancelFlag cancelled = false;
sem_t woken;
std::mutex mutex;
std::vector<std::string> folders;

void on_signal(int number) {
  if (caught_signal.exchange(number) != 0) caught_twice = true;
  cancelled = true;
  sem_post(&woken);
}

void watch() {
  while (sem_wait(&woken) != 0) continue;
  for (auto waited = 0ms; waited < patience && !caught_twice; waited += pause) std::this_thread::sleep_for(pause);
  die_if_signalled();
}

}  // namespace

void catch_signals() {
  sem_init(&woken, 0, 0);
  std::thread(watch).detach();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, on_signal) == SIG_IGN && number == SIGHUP) std::signal(number, SIG_IGN);
  }
  // These would kill the process with its temporary files in place; a failed write says the same.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

const geo::CancelFlag& cancel_flag() { return cancelled; }

void remove_if_stuck(const std::string& folder) {
  const std::scoped_lock lock(mutex);
  folders.push_back(folder);
}

void die_if_signalled() {
  const int number = caught_signal;
  if (number == 0) return;
  const std::scoped_lock lock(mutex);
  std::error_code ignored;
  for (const std::string& folder : folders) std::filesystem::remove_all(folder, ignored);
  Console::print("error", "interrupted; nothing unfinished was kept");
  std::signal(number, SIG_DFL);
  std::raise(number);
  std::_Exit(128 + number);  // the first process of a container is immune to its own signals
}

}  // namespace landsift
