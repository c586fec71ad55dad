#include <numeric>
#include <set>

#include "geo/learn/methods/random_forest/split_search.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

struct Case {
  int samples;
  int classes;
  int levels;        // of the ranks
  double commonest;  // the share of class 0
  double signal;     // the share of the ranks that follow the class
};

NodeSamples random_node(const Case& wanted, std::mt19937& random) {
  const auto chance = [&](double share) { return std::bernoulli_distribution(share)(random); };
  std::vector<int> classes(wanted.samples);
  for (int i = 0; i < wanted.samples; ++i)
    classes[i] = i < wanted.classes ? i : chance(wanted.commonest) ? 0 : random() % wanted.classes;
  std::ranges::sort(classes);
  NodeSamples node;
  node.tried = 3;
  node.ends.resize(wanted.classes);
  node.totals.resize(wanted.classes);
  node.copies.assign(wanted.samples + spare_lanes, 99);
  node.ranks.assign(node.tried, Buffer<std::int32_t>(wanted.samples + spare_lanes, 7));
  for (int i = 0; i < wanted.samples; ++i) {
    node.ends[classes[i]] = i + 1;
    node.totals[classes[i]] += node.copies[i] = 1 + random() % 3;
    for (auto& ranks : node.ranks)
      ranks[i] = 5 + random() % wanted.levels / (chance(wanted.signal) ? 1 + classes[i] : 1);
  }
  for (auto& ranks : node.ranks) ranks[0] = ranks[1] + 1;
  if (chance(0.3)) node.ranks[2] = node.ranks[0];
  return node;
}

double score(const std::vector<std::int32_t>& counts) {
  return std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0) /
         std::reduce(counts.begin(), counts.end());
}

Split try_every_split(const NodeSamples& node) {
  Split best{.gain = -1};
  for (int trial = 0; trial < std::ssize(node.ranks); ++trial) {
    const std::span ranks(node.ranks[trial].data(), node.count());
    const std::set<std::int32_t> distinct(ranks.begin(), ranks.end());
    for (auto low = distinct.begin(); std::next(low) != distinct.end(); ++low) {
      std::vector<std::int32_t> left(node.totals.size());
      std::vector<std::int32_t> right(node.totals.size());
      for (int i = 0, index = 0; i < std::ssize(ranks); ++i) {
        if (i == node.ends[index]) ++index;
        (ranks[i] <= *low ? left : right)[index] += node.copies[i];
      }
      const double gain = score(left) + score(right) - score(node.totals);
      if (gain > best.gain) best = {trial, *low, *std::next(low), gain};
    }
  }
  return best;
}

class SplitSearch : public OnEachDevice {};

TEST_P(SplitSearch, FindsTheFirstOfTheBestSplits) {
  std::mt19937 random(1);
  SplitScratch scratch(2000, 3);
  for (int round = 0; round < 400; ++round) {
    const auto one_of = [&]<class T>(std::initializer_list<T> values) {
      return values.begin()[random() % values.size()];
    };
    const int samples = 2 + random() % one_of({10, 100, 400, 1990});
    const Case wanted{samples, std::min(samples, one_of({2, 3, 7, 32, 33})), one_of({2, 30, 200, 5000, 50'000'000}),
                      one_of({0.0, 0.9, 0.999}), one_of({0.0, 0.2, 1.0})};
    const NodeSamples node = random_node(wanted, random);
    const auto fields = [](const Split& split) { return std::tuple(split.trial, split.low, split.high, split.gain); };
    ASSERT_EQ(fields(find_split(node, scratch)), fields(try_every_split(node))) << "in round " << round;
  }
}

INSTANTIATE_TEST_SUITE_P(, SplitSearch, testing::ValuesIn(cpu::instruction_sets()), device_suffix);

}  // namespace
}  // namespace geo::test
