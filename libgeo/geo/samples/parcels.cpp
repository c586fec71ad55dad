#include "geo/samples/parcels.hpp"

#include <algorithm>
#include <map>

#include "geo/core/cancel.hpp"

namespace geo {
namespace {

struct SharedPixels {
  int other = 0;
  std::size_t pixels = 0;
};

/// For each of so many owners, the later ones that it shares pixels with.
std::vector<std::vector<SharedPixels>> find_overlaps(const std::vector<Run>& runs, std::size_t owners) {
  std::vector<std::vector<SharedPixels>> overlaps(owners);
  for (auto run = runs.begin(); run != runs.end(); ++run) {
    const auto starts_within = [&](const Run& next) { return next.row == run->row && next.begin < run->end; };
    for (auto next = run + 1; next != runs.end() && starts_within(*next); ++next) {
      if (next->owner == run->owner) continue;
      const auto [first, second] = std::minmax(run->owner, next->owner);
      std::vector<SharedPixels>& known = overlaps[first];
      auto shared = std::ranges::lower_bound(known, second, {}, &SharedPixels::other);
      if (shared == known.end() || shared->other != second) shared = known.insert(shared, {second});
      shared->pixels += std::min(run->end, next->end) - next->begin;
    }
    throw_if_cancelled();
  }
  return overlaps;
}

}  // namespace

std::vector<Run> merged_runs(const Footprints& parcels, const Footprints& labels) {
  std::vector<Run> runs = parcels.runs;
  for (Run run : labels.runs) {
    run.owner += static_cast<int>(parcels.size());
    runs.push_back(run);
  }
  std::ranges::inplace_merge(runs, runs.begin() + std::ssize(parcels.runs));
  return runs;
}

ParcelMatch::ParcelMatch(const Footprints& parcels, const Footprints& labels,
                         std::span<const std::optional<ClassId>> classes)
    : pixels_(parcels.size() + labels.size()),
      overlapping_(parcels.size()),
      parcel_of_(labels.size()),
      declared_(parcels.size()) {
  const std::vector<Run> runs = merged_runs(parcels, labels);
  for (const Run& run : runs) pixels_[run.owner] += run.end - run.begin;
  const auto overlaps = find_overlaps(runs, pixels_.size());
  const auto first_label = static_cast<int>(parcels.size());

  for (int parcel = 0; parcel < first_label; ++parcel) {
    std::map<ClassId, double> votes;
    for (const auto [other, shared] : overlaps[parcel]) {
      if (other < first_label) {
        overlapping_[parcel] = true;
        overlapping_[other] = true;
        continue;
      }
      if (2 * shared <= std::min(pixels_[parcel], pixels_[other])) continue;
      const int label = other - first_label;
      pairs_.emplace_back(parcel, label);
      const bool has_same_pixels = shared == pixels_[parcel] && shared == pixels_[other];
      if (has_same_pixels || !labels.are_polygons[label]) parcel_of_[label] = parcel;

      // The label that fits it best has the say. Of two declarations for one outline, it is the parcel's own.
      const std::size_t in_either = pixels_[parcel] + pixels_[other] - shared;
      double& vote = votes[classes[label].value()];
      vote += static_cast<double>(shared) / static_cast<double>(in_either);
      if (has_same_pixels && labels.ids[label] == parcels.ids[parcel]) vote = HUGE_VAL;
    }
    if (!votes.empty())
      declared_[parcel] = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  }
}

}  // namespace geo
