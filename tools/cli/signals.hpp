// Ctrl-C and its kin. A run is asked to stop and clean up; if it is stuck, as in a read from a silent server, or if a
// second signal comes, a watchdog cleans up for it.
#pragma once

#include <string>

#include "geo/core/cancel.hpp"

namespace landsift {

void catch_signals();

const geo::CancelFlag& cancel_flag();

/// Tells the watchdog of a folder with unfinished outputs.
void remove_if_stuck(const std::string& folder);

/// If a signal was caught, says so and dies by it. A shell leaves its loop only for a program that does.
void die_if_signalled();

/// From now on, the message of an interrupt says that the same command will go on.
void promise_resuming();

}  // namespace landsift
