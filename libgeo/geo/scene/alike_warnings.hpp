#pragma once

#include <map>

#include "geo/core/error.hpp"

namespace geo {

/// The warnings of many acquisitions. Those that differ only in the acquisition and in digits are given once.
class AlikeWarnings {
 public:
  void add(const std::string& acquisition, const Warnings& warnings) {
    std::map<std::string, std::size_t> seen;
    for (const std::string& text : warnings.texts()) {
      std::string key = text;
      for (std::size_t at = 0; (at = key.find(acquisition, at)) != std::string::npos;)
        key.erase(at, acquisition.size());
      std::erase_if(key, [](char letter) { return letter >= '0' && letter <= '9'; });
      const std::size_t earlier = seen[key]++;
      key.append(earlier, ' ');  // those of one acquisition stay apart
      const auto [entry, is_new] = places_.emplace(key, kinds_.size());
      if (is_new) kinds_.push_back({text});
      kinds_[entry->second].others += is_new ? 0 : 1;
    }
  }

  void report(Warnings& warnings) const {
    for (const auto& [text, others] : kinds_)
      warnings.add("{}{}", text, others == 0 ? "" : fmt::format(" (and {} more like it)", others));
  }

 private:
  struct Kind {
    std::string first;
    std::size_t others = 0;
  };

  std::vector<Kind> kinds_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace geo
