#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "geo/core/text.hpp"

namespace geo {

/// A failure that the user can act on. Its text names the file, the cause and the way out.
template <class Tag>
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(without_secrets(fmt::format(text, std::forward<Args>(args)...))) {}
};

using UsageError = Failure<struct WrongCall>;
using InputError = Failure<struct UnusableInput>;
using OutputError = Failure<struct FailedOutput>;
using DeviceError = Failure<struct FailedDevice>;

/// What a run should tell its user although it goes on, each thing once. The library collects; the caller prints.
class Warnings {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> text, Args&&... args) {
    std::string line = without_secrets(fmt::format(text, std::forward<Args>(args)...));
    if (std::find(texts_.begin(), texts_.end(), line) == texts_.end()) texts_.push_back(std::move(line));
  }
  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::vector<std::string> texts_;
};

}  // namespace geo
