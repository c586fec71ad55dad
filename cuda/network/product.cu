// Each warp makes one tile of a product by itself, since the layers have too few units for a block's worth of columns.
// It fetches the next terms into registers while it multiplies those in its shared memory.

#include "cuda/launch.cuh"
#include "cuda/network/calculator.hpp"

namespace geo::gpu {
namespace {

using network::Product;
using Four = PixelRun<float, 4>;

constexpr int tile_rows = 64;
constexpr int tile_columns = 32;
constexpr int tile_terms = 16;
constexpr int warps_per_block = 4;
/// A thread has the sums of two fours of rows and two fours of columns, half a tile apart.
constexpr int sums_across = 8;

struct alignas(16) Factors {
  float left[tile_terms][tile_rows];
  float right[tile_terms][tile_columns];

  /// Rows change places by the term, so that the lanes that store one row's terms meet different banks.
  __device__ float* left_at(int term, int row) { return &left[term][row ^ (term / 4 * 8)]; }
};

/// The terms that are fetched next. They lie in one run.
struct Cursor {
  int term = 0;
  int in_run = 0;
  std::ptrdiff_t run_start = 0;

  __device__ int count(const Product& product) const {
    return min(product.left_terms.run - in_run, product.terms - term);
  }
  __device__ std::ptrdiff_t offset(const Product& product) const {
    return run_start + in_run * product.left_terms.step;
  }
  __device__ void advance(const Product& product) {
    const int taken = min(count(product), tile_terms);
    term += taken;
    in_run += taken;
    if (in_run < product.left_terms.run) return;
    in_run = 0;
    run_start += product.left_terms.run_step;
  }
};

/// Missing terms are −0 × 0, which changes no sum.
constexpr float no_factor = -0.0F;

/// For a left side whose terms lie side by side, in aligned fours. Four lanes share a row.
class FoursOfTerms {
 public:
  __device__ FoursOfTerms(const Product& product, int first_row, int lane)
      : first_(product.left + first_row * product.left_rows.step + lane % 4 * 4),
        row_(lane / 4),
        last_row_(product.rows - 1 - first_row),
        term_(lane % 4 * 4) {}

  __device__ void fetch(const Product& product, const Cursor& cursor) {
    const bool is_there = term_ < cursor.count(product);
    const float* first = first_ + cursor.offset(product);
    const auto step = static_cast<int>(product.left_rows.step);
#pragma unroll
    for (int i = 0; i < count; ++i) {
      values_[i] = is_there ? Four::load(first + min(row_ + i * 8, last_row_) * step)
                            : Four{no_factor, no_factor, no_factor, no_factor};
    }
  }

  __device__ void store(Factors& factors) const {
#pragma unroll
    for (int i = 0; i < 4 * count; ++i) *factors.left_at(term_ + i % 4, row_ + i / 4 * 8) = values_[i / 4].at[i % 4];
  }

  static bool suits(const Product& product) {
    const network::Stride& terms = product.left_terms;
    const bool are_rows_even = product.left_rows.run >= product.rows && product.left_rows.step % 4 == 0;
    const bool are_terms_in_fours = terms.step == 1 && terms.run % 4 == 0 && terms.run_step % 4 == 0 &&
                                    product.terms % 4 == 0 && product.terms_per_part % 4 == 0;
    return are_rows_even && are_terms_in_fours && reinterpret_cast<std::uintptr_t>(product.left) % sizeof(Four) == 0;
  }

 private:
  static constexpr int count = tile_rows / 8;

  const float* first_;
  int row_;
  int last_row_;
  int term_;
  Four values_[count];
};

/// For any left side. Each lane has two rows, so it is quickest if the rows lie side by side.
class SingleTerms {
 public:
  __device__ SingleTerms(const Product& product, int first_row, int lane) : lane_(lane) {
#pragma unroll
    for (int i = 0; i < count; ++i)
      rows_[i] = product.left + product.left_rows.offset(min(first_row + lane + i * warp_size, product.rows - 1));
  }

  __device__ void fetch(const Product& product, const Cursor& cursor) {
    const int terms = cursor.count(product);
    std::ptrdiff_t offset = cursor.offset(product);
#pragma unroll
    for (int term = 0; term < tile_terms; ++term, offset += product.left_terms.step) {
#pragma unroll
      for (int i = 0; i < count; ++i) values_[term][i] = term < terms ? rows_[i][offset] : no_factor;
    }
  }

  __device__ void store(Factors& factors) const {
#pragma unroll
    for (int i = 0; i < tile_terms * count; ++i)
      *factors.left_at(i / count, lane_ + i % count * warp_size) = values_[i / count][i % count];
  }

 private:
  static constexpr int count = tile_rows / warp_size;

  int lane_;
  const float* rows_[count];
  float values_[tile_terms][count];
};

/// Eight lanes share a term.
class RightSide {
 public:
  __device__ RightSide(const Product& product, int first_column, int lane)
      : term_(lane / 8),
        column_(lane % 8 * 4),
        first_(product.right + min(first_column + column_, product.columns - 4)) {}

  __device__ void fetch(const Product& product, const Cursor& cursor) {
    const int terms = cursor.count(product);
    const float* first = first_ + static_cast<std::ptrdiff_t>(cursor.term + term_) * product.columns;
#pragma unroll
    for (int i = 0; i < count; ++i)
      values_[i] = term_ + 4 * i < terms ? Four::load(first + 4 * i * product.columns) : Four{};
  }

  __device__ void store(Factors& factors) const {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const float* value = values_[i].at;
      *reinterpret_cast<float4*>(&factors.right[term_ + 4 * i][column_]) = {value[0], value[1], value[2], value[3]};
    }
  }

 private:
  static constexpr int count = tile_terms / 4;

  int term_;
  int column_;
  const float* first_;
  Four values_[count];
};

/// One thread's share of a tile.
class Sums {
 public:
  /// Lanes that are next to each other read the same factors, which halves the trips to shared memory.
  __device__ Sums(const Product& product, int first_row, int first_column, int lane)
      : first_row_(first_row),
        first_column_(first_column),
        row_((lane % 2 + lane / 8 * 2) * 4),
        column_(lane / 2 % 4 * 4) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const bool has_bias = product.bias && column_of(half) < product.columns;
      const Four bias = has_bias ? Four::load(product.bias + column_of(half)) : Four{};
#pragma unroll
      for (auto& row : sums_) row[half] = bias;
    }
  }

  __device__ void add(Factors& factors) {
#pragma unroll
    for (int term = 0; term < tile_terms; ++term) {
      const Four left[] = {Four::load(factors.left_at(term, row_)),
                           Four::load(factors.left_at(term, row_) + tile_rows / 2)};
      const Four right[] = {Four::load(&factors.right[term][column_]),
                            Four::load(&factors.right[term][column_ + tile_columns / 2])};
#pragma unroll
      for (int i = 0; i < sums_across * sums_across; ++i) {
        const int row = i / sums_across;
        const int column = i % sums_across;
        float& sum = sums_[row][column / 4].at[column % 4];
        sum = fmaf(left[row / 4].at[row % 4], right[column / 4].at[column % 4], sum);
      }
    }
  }

  __device__ void store(const Product& product) {
#pragma unroll
    for (int i = 0; i < sums_across; ++i) {
      const int row = first_row_ + row_ + i / 4 * (tile_rows / 2) + i % 4;
      if (row >= product.rows) continue;
      const bool has_data = !product.mask || product.mask[row];
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        if (column_of(half) >= product.columns) continue;
#pragma unroll
        for (float& sum : sums_[i][half].at) sum = has_data && (!product.rectifies || sum > 0) ? sum : 0;
        sums_[i][half].store(product.result + static_cast<std::ptrdiff_t>(row) * product.columns + column_of(half));
      }
    }
  }

 private:
  __device__ int column_of(int half) const { return first_column_ + column_ + half * (tile_columns / 2); }

  int first_row_;
  int first_column_;
  int row_;
  int column_;
  Four sums_[sums_across][2];
};

/// Neighbouring warps take the same rows for other columns, and so find their left sides in the first cache.
template <class LeftSide>
__global__ void __launch_bounds__(warps_per_block* warp_size, 3)
    multiply_tiles(const Product whole, int tiles_down, int tiles_across) {
  __shared__ Factors of_block[warps_per_block];
  const int lane = threadIdx.x % warp_size;
  const int tile = blockIdx.x * warps_per_block + threadIdx.x / warp_size;
  const int part = tile / tiles_across / tiles_down;
  if (part >= whole.parts()) return;
  const Product product = whole.part(part);
  const int first_row = tile / tiles_across % tiles_down * tile_rows;
  const int first_column = tile % tiles_across * tile_columns;

  Factors& factors = of_block[threadIdx.x / warp_size];
  LeftSide left(product, first_row, lane);
  RightSide right(product, first_column, lane);
  Sums sums(product, first_row, first_column, lane);
  Cursor cursor;
  left.fetch(product, cursor);
  right.fetch(product, cursor);
  while (cursor.term < product.terms) {
    left.store(factors);
    right.store(factors);
    __syncwarp();
    cursor.advance(product);
    left.fetch(product, cursor);
    right.fetch(product, cursor);
    sums.add(factors);
    __syncwarp();
  }
  sums.store(product);
}

}  // namespace

void Calculator::multiply(const Product& product) {
  const int tiles_down = divide_up(product.rows, tile_rows);
  const int tiles_across = divide_up(product.columns, tile_columns);
  const unsigned blocks = blocks_for(std::size_t{1} * tiles_down * tiles_across * product.parts(), warps_per_block);
  const auto kernel = FoursOfTerms::suits(product) ? multiply_tiles<FoursOfTerms> : multiply_tiles<SingleTerms>;
  kernel<<<blocks, warps_per_block * warp_size, 0, stream_.handle()>>>(product, tiles_down, tiles_across);
  check_launch();
}

}  // namespace geo::gpu
