#pragma once

namespace geo::platform {

/// A function or variable of a library that the process has loaded. Null if none has it.
void* find_symbol(const char* name);

bool standard_error_is_terminal();

/// Whether this thread's last failed write was to a pipe that its reader has closed, as `head` does.
bool reader_has_left();

/// From now on Ctrl-C and its kin call `handler` with their signal's number, and it may only touch atomics. A hang-up
/// that the caller ignores, as nohup does, stays ignored. A closed pipe or a file past its limit only fails the write.
void catch_interrupts(void (*handler)(int signal));

/// Returns once the handler of `catch_interrupts` has run.
void wait_for_interrupt();

/// Ends the process as if that signal had never been caught.
[[noreturn]] void die_by(int signal);

}  // namespace geo::platform
