#pragma once

#include <exception>
#include <string>

namespace geo::jobs {

/// Why a job failed. The values are the program's exit statuses.
enum class FailureKind { none = 0, wrong_call = 2, unusable_input = 3, failed_output = 4 };

struct FailureReport {
  FailureKind kind = FailureKind::none;
  std::string text;
};

/// Of whatever a job threw.
FailureReport report_of(const std::exception& error);

}  // namespace geo::jobs
