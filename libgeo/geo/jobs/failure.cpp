#include "geo/jobs/failure.hpp"

#include <filesystem>

#include "geo/core/error.hpp"

namespace geo::jobs {

FailureReport report_of(const std::exception& error) {
  using enum FailureKind;
  if (dynamic_cast<const UsageError*>(&error)) return {wrong_call, error.what()};
  if (dynamic_cast<const InputError*>(&error)) return {unusable_input, error.what()};
  if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
    return {unusable_input, fmt::format("cannot read {}: {}", file->path1().string(), file->code().message())};
  if (dynamic_cast<const std::bad_alloc*>(&error))
    return {failed_output,
            fmt::format("out of memory; give a smaller {} or {}", option("memory"), option("max-samples"))};
  return {failed_output, error.what()};
}

}  // namespace geo::jobs
