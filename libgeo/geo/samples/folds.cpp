#include "geo/samples/folds.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "geo/core/random.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

constexpr int blocks_per_fold = 8;
/// Nearness to a test sample is told by square cells, which for a wide gap hold several pixels.
constexpr int most_cells_in_gap = 7;

struct Group {
  std::map<int, double> class_sizes;
  double size = 0;
  std::uint64_t rank = 0;
  int fold = 0;
};

/// By the source, and the group or block within it.
using Groups = std::map<std::pair<int, std::uint64_t>, Group>;

/// The largest groups go first, each to the fold that has least of its classes so far.
void deal(Groups& groups, const std::vector<double>& class_sizes, int folds) {
  std::vector<Group*> order;
  order.reserve(groups.size());
  for (auto& [key, group] : groups) order.push_back(&group);
  std::ranges::sort(order, {}, [](const Group* group) { return std::pair(-std::ilogb(group->size), group->rank); });
  std::vector<std::vector<double>> shares(folds, std::vector<double>(class_sizes.size()));
  std::vector<double> sizes(folds);
  for (Group* group : order) {
    const auto crowding = [&](int fold) {
      double overlap = 0;
      for (const auto& [index, size] : group->class_sizes) overlap += shares[fold][index] * size / class_sizes[index];
      return std::pair(overlap, sizes[fold]);
    };
    for (int fold = 1; fold < folds; ++fold) {
      if (crowding(fold) < crowding(group->fold)) group->fold = fold;
    }
    for (const auto& [index, size] : group->class_sizes) shares[group->fold][index] += size / class_sizes[index];
    sizes[group->fold] += group->size;
  }
}

/// Quantities are dealt as if they were all of one class.
int class_of_row(const Dataset& samples, std::size_t row) {
  return samples.quantities() ? 0 : samples.classes().indices[row];
}

void check_testable(const Dataset& samples, const Folds& folds, const std::string& groups_text, Warnings& warnings) {
  if (samples.quantities()) {
    if (folds.count < 2)
      throw InputError("the plots lie in {}, so none can be left out to test the others", groups_text);
    return;
  }
  const Legend untestable = untestable_classes(samples, folds);
  if (untestable.size() == samples.classes().legend.size()) {
    throw InputError("no class can be tested, since each lies in one of the labels' {}; draw several for each class",
                     groups_text);
  }
  if (!untestable.empty()) {
    warnings.add("{} in one {} only, and so cannot be tested; the accuracy leaves out: {:.300}",
                 counted(untestable.size(), "class lies", "classes lie"),
                 folds.block ? "fold's blocks" : samples.group_word(), join(untestable.labels()));
  }
}

/// Which group each sample is in: its own, or a square block.
class Grouping {
 public:
  Grouping(const Dataset& samples, const FoldOptions& options)
      : samples_(samples), bounds_(bounds_of(samples.origins)) {
    const double fitting_side = std::sqrt(static_cast<double>(bounds_.pixels()) / (blocks_per_fold * options.count));
    if (options.block || std::ranges::min(samples.origins, {}, &Origin::group).group < 0)
      block = options.block.value_or(static_cast<int>(std::ceil(fitting_side)));
  }

  Groups::key_type operator()(std::size_t row) const {
    if (!block) return {0, samples_.group_of(row)};
    const Origin& place = samples_.origins[row];
    const std::uint64_t block_row = (place.row - bounds_.row) / *block;
    return {place.source, block_row << 32 | (place.col - bounds_.col) / *block};
  }

  Window window_of_block(std::uint64_t key) const {
    const int side = block.value();
    return {bounds_.col + static_cast<int>(key & 0xffffffff) * side, bounds_.row + static_cast<int>(key >> 32) * side,
            side, side};
  }

  std::optional<int> block;  ///< its side

 private:
  const Dataset& samples_;
  Window bounds_;
};

}  // namespace

std::optional<int> block_side(const Dataset& samples, const FoldOptions& options) {
  return Grouping(samples, options).block;
}

std::vector<int> number_groups(const Dataset& samples, const FoldOptions& options) {
  const Grouping key_of(samples, options);
  std::map<Groups::key_type, int> numbers;
  for (std::size_t row = 0; row < samples.origins.size(); ++row) numbers[key_of(row)];
  for (int next = 0; auto& [key, number] : numbers) number = next++;
  std::vector<int> groups(samples.origins.size());
  for (std::size_t row = 0; row < groups.size(); ++row) groups[row] = numbers[key_of(row)];
  return groups;
}

Folds make_folds(const Dataset& samples, const FoldOptions& options, Warnings& warnings) {
  const Grouping key_of(samples, options);
  const bool in_blocks = key_of.block.has_value();
  Groups groups;
  std::vector<double> class_sizes(std::max<std::size_t>(samples.size().classes, 1));
  for (std::size_t i = 0; i < samples.origins.size(); ++i) {
    const auto key = key_of(i);
    Group& group = groups[key];
    group.rank = random_rank(options.seed + key.first, key.second);
    ++group.class_sizes[class_of_row(samples, i)];
    ++group.size;
    ++class_sizes[class_of_row(samples, i)];
  }
  const std::string groups_text = counted(groups.size(), in_blocks ? "block" : samples.group_word());
  const int wanted = samples.together.are_folds ? static_cast<int>(groups.size()) : options.count;
  Folds folds{
      .count = std::min(wanted, static_cast<int>(groups.size())), .groups = groups.size(), .block = key_of.block};
  if (samples.from_tables && groups.size() == samples.origins.size()) {
    warnings.add(
        "each row is a group by itself, so the accuracy is optimistic if rows lie near each other; {} names the column "
        "that keeps them together",
        option("group"));
  }
  if (folds.count < wanted) warnings.add("the labels have only {}, so there are as many folds", groups_text);
  deal(groups, class_sizes, folds.count);
  if (in_blocks) {
    for (const auto& [key, group] : groups) folds.blocks.emplace_back(key_of.window_of_block(key.second), group.fold);
  } else if (!samples.together.names.empty() && std::cmp_equal(folds.count, groups.size())) {
    folds.names.resize(folds.count);
    for (const auto& [key, group] : groups) folds.names[group.fold] = samples.together.names[key.second];
  }

  std::vector<int> first_fold(class_sizes.size(), -1);
  folds.testable.resize(class_sizes.size());
  for (std::size_t i = 0; i < samples.origins.size(); ++i) {
    const int fold = folds.of_sample.emplace_back(groups.at(key_of(i)).fold);
    int& first = first_fold[class_of_row(samples, i)];
    if (first < 0) first = fold;
    if (first != fold) folds.testable[class_of_row(samples, i)] = true;
  }
  check_testable(samples, folds, groups_text, warnings);
  return folds;
}

Legend untestable_classes(const Dataset& samples, const Folds& folds) {
  const Legend& legend = samples.classes().legend;
  Legend untestable;
  for (std::size_t index = 0; index < legend.size(); ++index) {
    if (!folds.testable[index]) untestable.set(legend[index]);
  }
  return untestable;
}

FoldRows rows_of_fold(const Dataset& samples, const Folds& folds, int fold, int gap) {
  FoldRows rows;
  const int side = std::max(1, divide_up(gap, most_cells_in_gap));
  const int reach = divide_up(gap, side);
  const auto cell_of = [&](std::uint32_t row) {
    // Each source lies far below the one before.
    const Origin& place = samples.origins[row];
    return std::pair((std::int64_t{place.source} << 32) + place.row / side, place.col / side);
  };
  std::vector<std::pair<std::int64_t, int>> tested;
  for (std::uint32_t row = 0; row < samples.features.rows; ++row) {
    const bool may_train = folds.may_train.empty() || folds.may_train[row];
    if (folds.of_sample[row] != fold && may_train) rows.training.push_back(row);
    if (folds.of_sample[row] != fold || !folds.testable[class_of_row(samples, row)]) continue;
    rows.test.push_back(row);
    if (gap > 0) tested.push_back(cell_of(row));
  }
  std::ranges::sort(tested);
  tested.erase(std::unique(tested.begin(), tested.end()), tested.end());
  std::erase_if(rows.training, [&](std::uint32_t row) {
    const auto [y, x] = cell_of(row);
    for (auto near = tested.begin(); near != tested.end();) {
      const std::int64_t line = std::max(near->first, y - reach);
      near = std::lower_bound(near, tested.end(), std::pair(line, x - reach));
      if (near == tested.end() || near->first > y + reach) break;
      if (std::abs(near->second - x) <= reach) return true;
      if (near->second > x) near = std::lower_bound(near, tested.end(), std::pair(near->first + 1, x - reach));
    }
    return false;
  });
  return rows;
}

}  // namespace geo
