#include "geo/platform/process.hpp"

#include <dlfcn.h>
#include <semaphore.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace geo::platform {
namespace {

void (*interrupt_handler)(int) = nullptr;
sem_t interrupted;

void on_interrupt(int signal) {
  interrupt_handler(signal);
  sem_post(&interrupted);
}

}  // namespace

void* find_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

bool reader_has_left() { return errno == EPIPE; }

void catch_interrupts(void (*handler)(int signal)) {
  interrupt_handler = handler;
  sem_init(&interrupted, 0, 0);
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  // These would kill the process with its temporary files in place; a failed write says the same.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

void wait_for_interrupt() {
  while (sem_wait(&interrupted) != 0) continue;
}

void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // the first process of a container is immune to its own signals
}

}  // namespace geo::platform
