#include "geo/jobs/scenes/common_bands.hpp"

#include <map>
#include <set>

#include "geo/catalogue/band_match.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/core/parallel.hpp"

namespace geo::jobs {
namespace {

using Counterparts = std::vector<std::optional<int>>;

/// The bands of `other` that measure what those at `positions` of `first` do.
Counterparts counterparts(const Stack& first, const std::vector<int>& positions, const Stack& other) {
  if (&first == &other) return {positions.begin(), positions.end()};
  return pair_bands(WantedBands::of(first.files, positions), {other.files, all_positions(other.files.bands().size())});
}

std::string label_of(const Stack& stack, int position) {
  const Band& band = stack.files.bands()[position];
  return band.common_name.empty() ? band_label(band.name, position) : band.common_name;
}

/// Takes from the first stack's positions the bands that `other` lacks, or has only as a stand-in for one that is
/// taken.
void keep_those_of(Stack& other, Stack& first) {
  const std::vector<int> wanted = std::exchange(first.positions, {});
  const Counterparts found = counterparts(first, wanted, other);
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const bool is_shared = found[i] && std::ranges::count(found, found[i]) > 1;
    const bool is_stand_in =
        is_shared && first.files.bands()[wanted[i]].common_name != other.files.bands()[*found[i]].common_name;
    if (found[i] && !is_stand_in) {
      first.positions.push_back(wanted[i]);
    } else {
      lacking.push_back(label_of(first, wanted[i]));
    }
  }
  if (first.positions.empty()) {
    throw InputError(
        "{} and {} have no band in common that their names show; name their bands alike, or leave out one of them",
        first.name, other.name);
  }
  if (!lacking.empty()) other.warnings.add("{} has no {:.300}, so no acquisition's is used", other.name, join(lacking));
}

/// Among the band files of many dates in one folder, a date with fewer than most others has lost some.
void refuse_lost_band_files(const Stacks& stacks) {
  const auto lies_among_others = [](const Stack& stack) {
    const Delivery& delivery = stack.files.deliveries()[0];
    return delivery.name == delivery.files[0].path && delivery.files.size() == stack.files.bands().size();
  };
  std::map<std::string, std::vector<const Stack*>> by_product;
  for (const auto& stack : stacks) {
    if (lies_among_others(*stack)) by_product[stack->files.product()].push_back(stack.get());
  }
  for (auto& [product, some] : by_product) {
    std::ranges::stable_sort(some, {}, [](const Stack* stack) { return stack->files.bands().size(); });
    const io::BandStack& fewest = some.front()->files;
    const io::BandStack& usual = some[some.size() / 2]->files;
    if (fewest.bands().size() == usual.bands().size()) continue;
    throw InputError("the date of {} has only {:.100}, and most others have {:.100}; add its files, or choose with {}",
                     fewest.name(), join(fewest.band_names()), join(usual.band_names()), option("bands"));
  }
}

/// Of the first stack's positions, those whose bands are bad in `stack`, or nodata throughout.
std::set<int> unusable_in(Stack& stack, const Stack& first, std::optional<double> nodata) {
  std::map<int, int> in_first;  // by their own positions
  const Counterparts found = counterparts(first, first.positions, stack);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const auto own = found[i]) in_first[*own] = first.positions[i];
  }
  if (in_first.empty()) return {};
  std::vector<int> positions(in_first.size());
  std::ranges::transform(in_first, positions.begin(), [](const auto& pair) { return pair.first; });
  Warnings of_one_acquisition;
  for (const int own : stack.files.usable(positions, false, nodata, of_one_acquisition)) in_first.erase(own);
  stack.files.close_files();
  std::set<int> unusable;
  for (const auto& [own, position] : in_first) unusable.insert(position);
  return unusable;
}

}  // namespace

void keep_common(const Stacks& stacks, const std::string& mask_band) {
  refuse_lost_band_files(stacks);
  Stack& first = *stacks[0];
  const std::vector<std::string> names = first.files.band_names();
  for (const auto& other : std::span(stacks).subspan(1)) {
    if (other->files.band_names() == names && other->files.product() == first.files.product()) continue;
    keep_those_of(*other, first);
    const std::vector<int> own = other->files.choose({}, mask_band);
    const Counterparts found = counterparts(*other, own, first);
    std::vector<std::string> surplus;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (!found[i] && !other->files.bands()[own[i]].name.empty()) surplus.push_back(label_of(*other, own[i]));
    }
    if (!surplus.empty())
      first.warnings.add("{} has no {:.300}, so no acquisition's is used", first.name, join(surplus));
  }
}

void keep_usable(const Stacks& stacks, bool are_listed, std::optional<double> nodata) {
  Stack& first = *stacks[0];
  if (first.positions.empty()) return;
  if (stacks.size() == 1) {
    first.positions = first.files.usable(first.positions, are_listed, nodata, first.warnings);
    return;
  }
  if (are_listed || !first.files.product().empty()) return;
  std::set<int> unusable(first.positions.begin(), first.positions.end());
  for (const auto& stack : stacks) {
    const std::set<int> own = unusable_in(*stack, first, nodata);
    std::erase_if(unusable, [&](int position) { return !own.contains(position); });
    if (unusable.empty()) return;
  }
  std::vector<std::string> names(unusable.size());
  std::ranges::transform(unusable, names.begin(),
                         [&](int position) { return band_label(first.files.bands()[position].name, position); });
  first.warnings.add("{} left out as bad or nodata throughout in every acquisition: {:.300}",
                     counted(names.size(), "band"), join(names));
  std::erase_if(first.positions, [&](int position) { return unusable.contains(position); });
}

void give_counterparts(const Stacks& stacks) {
  const Stack& first = *stacks[0];
  parallel_each(stacks.size() - 1, [&](std::size_t index) {
    Stack& other = *stacks[index + 1];
    const Counterparts found = counterparts(first, first.positions, other);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (!found[i]) {
        throw InputError("{} has no band {}, as {} has; leave out one or the other", other.name,
                         label_of(first, first.positions[i]), first.name);
      }
      other.positions.push_back(*found[i]);
    }
  });
}

}  // namespace geo::jobs
