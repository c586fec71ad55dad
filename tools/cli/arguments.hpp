#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "option.hpp"

namespace landsift {

/// The checked values of one call. An option that was not given has its fallback, if it has one.
class Arguments {
 public:
  /// `declared` are the command's own options.
  explicit Arguments(Options declared = {}) : declared_(std::move(declared)) {}

  const Options& declared() const { return declared_; }
  /// A `UsageError` if `words` are not what the option takes.
  void set(const Option& option, const std::vector<std::string>& words);

  bool given(const Option& option) const { return values_.contains(option.name); }
  std::vector<std::string> texts(const Option& option) const;

  /// Empty if it has no value.
  std::string text(const Option& option) const;

  std::vector<double> numbers(const Option& option) const;
  std::vector<int> integers(const Option& option) const;

  /// None if it has no value, or a word in place of one.
  template <class T>
  std::optional<T> number(const Option& option) const {
    const std::vector<double> all = numbers(option);
    return all.empty() ? std::nullopt : std::optional(static_cast<T>(all[0]));
  }

  /// A `UsageError` if one of `options` was given; `why` completes "--option ...".
  void refuse(const Options& options, const std::string& why) const;

 private:
  Options declared_;
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace landsift
