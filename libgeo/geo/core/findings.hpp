#pragma once

#include <atomic>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace geo {

/// What a pass has noticed in the pixels so far, such as fills, gaps and ranges. A run that goes on where another was
/// killed takes them over, so that it warns and refuses as that one would have. Saving and restoring are the same
/// calls of `exchange`, in the same order.
class Findings {
 public:
  /// For saving.
  Findings() = default;
  /// For restoring what the same sources have saved.
  explicit Findings(std::string bytes) : bytes_(std::move(bytes)), restores_(true) {}

  const std::string& bytes() const { return bytes_; }
  /// What has not been restored yet.
  std::string rest() const { return bytes_.substr(read_); }

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void exchange(T& value) {
    if (restores_) {
      read_ += bytes_.copy(reinterpret_cast<char*>(&value), sizeof value, read_);
    } else {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  template <class T>
  void exchange(std::atomic<T>& shared) {
    T value = shared;
    exchange(value);
    shared = value;
  }

  template <class A, class B>
  void exchange(std::pair<A, B>& pair) {
    exchange(pair.first);
    exchange(pair.second);
  }

  template <class T>
  void exchange(std::vector<T>& values) {
    std::size_t count = values.size();
    exchange(count);
    values.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      T value = std::move(values[i]);  // an element of a vector<bool> has no address
      exchange(value);
      values[i] = std::move(value);
    }
  }

  template <class T>
  void exchange(std::set<T>& values) {
    exchange_as<T>(values);
  }

  template <class Key, class Value>
  void exchange(std::map<Key, Value>& values) {
    exchange_as<std::pair<Key, Value>>(values);
  }

 private:
  template <class Element, class Container>
  void exchange_as(Container& values) {
    std::vector<Element> listed(values.begin(), values.end());
    exchange(listed);
    values = Container(listed.begin(), listed.end());
  }

  std::string bytes_;
  bool restores_ = false;
  std::size_t read_ = 0;
};

}  // namespace geo
