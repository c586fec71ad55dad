#pragma once

#include <map>

#include "geo/core/error.hpp"

namespace geo {

/// The warnings of many acquisitions. Those that differ only in the acquisition and in digits are given once.
class AlikeWarnings {
 public:
  void add(const std::string& acquisition, const Warnings& warnings) {
    warnings_.add(acquisition, warnings.texts());
    readings_.add(acquisition, warnings.readings());
  }

  void report(Warnings& warnings) const {
    for (const Kind& kind : warnings_.kinds) warnings.add("{}", kind.text());
    for (const Kind& kind : readings_.kinds) warnings.add_reading("{}", kind.text());
  }

 private:
  struct Kind {
    std::string first;
    std::size_t others = 0;

    std::string text() const { return others == 0 ? first : fmt::format("{} (and {} more like it)", first, others); }
  };

  struct Lines {
    std::vector<Kind> kinds;
    std::map<std::string, std::size_t> places;

    void add(const std::string& acquisition, const std::vector<std::string>& texts) {
      std::map<std::string, std::size_t> seen;
      for (const std::string& text : texts) {
        std::string key = text;
        for (std::size_t at = 0; (at = key.find(acquisition, at)) != std::string::npos;)
          key.erase(at, acquisition.size());
        std::erase_if(key, [](char letter) { return letter >= '0' && letter <= '9'; });
        const std::size_t earlier = seen[key]++;
        key.append(earlier, ' ');  // those of one acquisition stay apart
        const auto [entry, is_new] = places.emplace(key, kinds.size());
        if (is_new) kinds.push_back({text});
        kinds[entry->second].others += is_new ? 0 : 1;
      }
    }
  };

  Lines warnings_;
  Lines readings_;
};

}  // namespace geo
