#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "geo/core/spelling.hpp"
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

/// A file that is damaged or cannot be reached, rather than one that is read and does not fit.
class UnreadableError : public InputError {
 public:
  using InputError::InputError;
};

/// The refusals that the user has lifted with `--allow`. Each then is a warning.
struct Allowed {
  bool gaps = false;
  bool range = false;
  bool partial = false;
  bool damaged = false;
};

/// What a run should tell its user although it goes on, each thing once. The library collects; the caller prints.
/// Input that could give a wrong result is never told here: it is an `InputError`.
class Warnings {
 public:
  /// The result is sound, but may be weak. A map keeps such a warning.
  template <class... Args>
  void add(fmt::format_string<Args...> text, Args&&... args) {
    const std::string line = fmt::format(text, std::forward<Args>(args)...);
    add_once(line, texts_);
    add_once(line, about_result_);
  }

  /// A warning that says nothing of the result, such as that the GPU could not be used.
  template <class... Args>
  void add_about_run(fmt::format_string<Args...> text, Args&&... args) {
    add_once(fmt::format(text, std::forward<Args>(args)...), texts_);
  }

  /// No warning, but a line of the summary: how an input that has one sensible reading was read.
  template <class... Args>
  void add_reading(fmt::format_string<Args...> text, Args&&... args) {
    add_once(fmt::format(text, std::forward<Args>(args)...), readings_);
  }

  /// The warnings of both kinds.
  const std::vector<std::string>& texts() const { return texts_; }
  const std::vector<std::string>& about_result() const { return about_result_; }
  const std::vector<std::string>& readings() const { return readings_; }

 private:
  static void add_once(const std::string& text, std::vector<std::string>& lines) {
    std::string line = without_secrets(text);
    if (std::find(lines.begin(), lines.end(), line) == lines.end()) lines.push_back(std::move(line));
  }

  std::vector<std::string> texts_;
  std::vector<std::string> about_result_;
  std::vector<std::string> readings_;
};

}  // namespace geo
