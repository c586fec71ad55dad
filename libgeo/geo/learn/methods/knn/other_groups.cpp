#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/learn/methods/knn/knn.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {
namespace {

constexpr std::size_t rows_per_search = 1 << 16;

using Rows = std::vector<std::uint32_t>;

class HeldOut {
 public:
  HeldOut(const Model& model, std::span<const int> groups, const SearchChoice& search)
      : estimates(model.quantities.size(), static_cast<int>(groups.size())),
        samples_(model.array<Matrix>("samples")),
        groups_(groups),
        search_(search),
        rule_(estimate_rule(model, model.array<Matrix>("values").row(0))) {
    for (std::size_t index = 0; index < estimates.rows; ++index) planes_.push_back(estimates.row(index));
  }

  /// Finds `k` neighbours `among` some plots for each of `rows`, and passes over those of its own group. Returns the
  /// rows that are then left with too few.
  Rows estimate(std::span<const std::uint32_t> rows, const Rows& among, int k) {
    const Matrix candidates = select_rows(samples_, among);
    const auto search = search_.make_search(candidates, rule_.vote.metric, k);
    Rows wanting;
    for (std::size_t first = 0; first < rows.size(); first += rows_per_search) {
      const auto part = rows.subspan(first, std::min(rows_per_search, rows.size() - first));
      Buffer<math::Neighbour> keys = search->neighbours(select_rows(samples_, part));
      for (std::size_t i = 0; i < part.size(); ++i) {
        const std::span nearest(&keys[i * k], k);
        int kept = 0;
        for (const math::Neighbour key : nearest) {
          const std::uint32_t other = among[math::sample_of(key)];
          if (groups_[other] != groups_[part[i]]) nearest[kept++] = math::neighbour_key(math::sum_of(key), other);
        }
        if (kept >= rule_.vote.k) rule_.store(part[i], nearest.data(), planes_.data(), nullptr);
        if (kept < rule_.vote.k) wanting.push_back(part[i]);
      }
    }
    return wanting;
  }

  Matrix estimates;

 private:
  const Matrix& samples_;
  std::span<const int> groups_;
  SearchChoice search_;
  math::EstimateRule rule_;
  std::vector<float*> planes_;
};

}  // namespace

Matrix estimate_from_other_groups(const Model& model, std::span<const int> groups, const SearchChoice& search,
                                  const Progress& progress) {
  std::map<int, std::size_t> sizes;
  std::size_t largest = 0;
  for (const int group : groups) largest = std::max(largest, ++sizes[group]);
  const int k = model.recipe.integer("k");
  if (groups.size() < largest + k) {
    throw InputError("leaving out {} leaves {}, fewer than {}; give a smaller {}{}", counted(largest, "plot"),
                     groups.size() - largest, option("k", k), option("k"),
                     largest > 1 ? ", or smaller blocks or groups" : "");
  }
  // One search with neighbours to spare serves nearly all. A group that is too large for it gets one of its own.
  Rows all(groups.size());
  std::iota(all.begin(), all.end(), 0);
  HeldOut held_out(model, groups, search);
  std::map<int, Rows> wanting;
  for (const std::uint32_t row :
       held_out.estimate(all, all, static_cast<int>(std::min<std::size_t>(k + largest, limits::neighbours))))
    wanting[groups[row]].push_back(row);
  for (double done = 0; const auto& entry : wanting) {
    Rows others = all;
    std::erase_if(others, [&](std::uint32_t row) { return groups[row] == entry.first; });
    held_out.estimate(entry.second, others, k);
    progress(++done / static_cast<double>(wanting.size()));
  }
  return std::move(held_out.estimates);
}

}  // namespace geo
