#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace geo {

/// A failure that the user can act on. Its text names the file, the cause and the way out.
template <class Tag>
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

using UsageError = Failure<struct WrongCall>;
using InputError = Failure<struct UnusableInput>;
using OutputError = Failure<struct FailedOutput>;
using DeviceError = Failure<struct FailedDevice>;

/// What a run should tell its user although it goes on. The library collects; the caller prints.
class Warnings {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> text, Args&&... args) {
    texts_.push_back(fmt::format(text, std::forward<Args>(args)...));
  }
  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::vector<std::string> texts_;
};

}  // namespace geo
