#pragma once

namespace landsift {

/// The word in place of a command with which Python and QGIS start a resident process. It is not for users.
inline constexpr const char* resident_word = "--resident";

/// Answers the requests on standard input, one at a time, and ends the process when that input ends.
[[noreturn]] void serve();

}  // namespace landsift
