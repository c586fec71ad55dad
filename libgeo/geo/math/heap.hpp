#pragma once

#include "geo/math/portable.hpp"

namespace geo::math {

/// The k least keys so far, in a heap with the greatest on top. It does not own their storage.
template <class Key, int Stride>
class LeastKeys {
 public:
  using Keys = Strided<Key, Stride>;

  GEO_HOST_DEVICE LeastKeys(Keys keys, int k, Key greatest) : keys_(keys), k_(k) { fill(greatest); }

  GEO_HOST_DEVICE void fill(Key greatest) {
    for (int i = 0; i < k_; ++i) keys_[i] = greatest;
    top_ = greatest;
  }

  GEO_HOST_DEVICE Key top() const { return top_; }

  GEO_HOST_DEVICE void offer(Key key) {
    if (key >= top_) return;
    sink(key, k_);
    top_ = keys_[0];
  }

  /// In rising order. This ends the heap.
  GEO_HOST_DEVICE Keys sorted() {
    for (int size = k_ - 1; size > 0; --size) {
      const Key last = keys_[size];
      keys_[size] = keys_[0];
      sink(last, size);
    }
    return keys_;
  }

 private:
  /// Puts `key` in place of the top of the first `size` keys.
  GEO_HOST_DEVICE void sink(Key key, int size) {
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      const Key left = keys_[child];
      const Key right = child + 1 < size ? keys_[child + 1] : 0;
      const Key larger = greater(left, right);
      if (larger <= key) break;
      keys_[at] = larger;
      at = child + (right > left ? 1 : 0);
    }
    keys_[at] = key;
  }

  Keys keys_;
  int k_;
  Key top_{};
};

}  // namespace geo::math
