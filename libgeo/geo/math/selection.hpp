#pragma once

// Selection networks that give the medians of four windows, one below the other, after Adams, "Fast median filters
// using separable sorting networks" (2021). Each row is sorted once, the rows that windows have in common are merged
// once, and values that can no longer be the median are dropped. The compiler removes the comparisons whose results
// nothing uses.

#include <algorithm>

#include "geo/math/portable.hpp"

namespace geo::math {

inline constexpr int windows_per_network = 4;

template <class V, int Count>
struct Sorted {
  V at[std::max(Count, 1)];
};

template <int First, int Count, int Step = 1, class V, int All>
GEO_INLINE Sorted<V, Count> pick(const Sorted<V, All>& list) {
  Sorted<V, Count> part{};
  GEO_UNROLL
  for (int i = 0; i < Count; ++i) part.at[i] = list.at[First + i * Step];
  return part;
}

/// Batcher's odd-even merge.
template <class V, int A, int B>
GEO_INLINE Sorted<V, A + B> merge(const Sorted<V, A>& a, const Sorted<V, B>& b) {
  if constexpr (A == 0) {
    return b;
  } else if constexpr (B == 0) {
    return a;
  } else if constexpr (A == 1 && B == 1) {
    return {{lesser(a.at[0], b.at[0]), greater(a.at[0], b.at[0])}};
  } else {
    constexpr int evens = (A + 1) / 2 + (B + 1) / 2;
    constexpr int odds = A + B - evens;
    const auto even = merge(pick<0, (A + 1) / 2, 2>(a), pick<0, (B + 1) / 2, 2>(b));
    const auto odd = merge(pick<1, A / 2, 2>(a), pick<1, B / 2, 2>(b));
    Sorted<V, A + B> all;
    all.at[0] = even.at[0];
    if constexpr (evens != odds + 1) all.at[A + B - 1] = evens == odds ? odd.at[odds - 1] : even.at[evens - 1];
    GEO_UNROLL
    for (int i = 0; i < (A + B - 1) / 2; ++i) {
      all.at[2 * i + 1] = lesser(odd.at[i], even.at[i + 1]);
      all.at[2 * i + 2] = greater(odd.at[i], even.at[i + 1]);
    }
    return all;
  }
}

template <int Count, class V>
GEO_INLINE Sorted<V, Count> sort(const V* values) {
  if constexpr (Count == 1) {
    return {{values[0]}};
  } else {
    return merge(sort<Count / 2>(values), sort<Count - Count / 2>(values + Count / 2));
  }
}

template <int Rows, class V, int Side>
GEO_INLINE Sorted<V, Rows * Side> merge_rows(const Sorted<V, Side>* rows) {
  if constexpr (Rows == 0) {
    return {};
  } else if constexpr (Rows == 1) {
    return rows[0];
  } else {
    return merge(merge_rows<Rows / 2>(rows), merge_rows<Rows - Rows / 2>(rows + Rows / 2));
  }
}

/// `common` is what is left of the rows that all `Windows` share, after its `Dropped` smallest values have gone.
template <int Windows, int Dropped, class V, int Side, int Count>
GEO_INLINE void narrow_down(const Sorted<V, Side>* rows, const Sorted<V, Count>& common, V* medians) {
  constexpr int rank = Side * Side / 2 - Dropped;
  constexpr int first = std::max(0, rank - (Windows - 1) * Side);
  const auto candidates = pick<first, std::min(Count, rank + 1) - first>(common);
  if constexpr (Windows == 1) {
    medians[0] = candidates.at[0];
  } else {
    constexpr int half = Windows / 2;
    narrow_down<half, Dropped + first>(rows, merge(candidates, merge_rows<half>(rows + half - 1)), medians);
    narrow_down<half, Dropped + first>(rows + half, merge(candidates, merge_rows<half>(rows + Side)), medians + half);
  }
}

/// `rows` has Side + 3 sorted rows; window i starts at row i.
template <class V, int Side>
GEO_INLINE void select_medians(const Sorted<V, Side>* rows, V* medians) {
  constexpr int windows = windows_per_network;
  narrow_down<windows, 0>(rows, merge_rows<Side - windows + 1>(rows + windows - 1), medians);
}

}  // namespace geo::math
