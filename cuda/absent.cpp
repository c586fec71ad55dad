// The back end of a build without nvcc.
#include "cuda/gpu.hpp"
#include "geo/core/error.hpp"

namespace geo::gpu {
namespace {

constexpr const char* reason = "this build is CPU-only; install CUDA 12 or later and build again";

[[noreturn]] void refuse() { throw DeviceError("no usable GPU: {}", reason); }

}  // namespace

Inventory inventory() { return {.why_none = reason}; }
void start(int /*device*/) { refuse(); }
std::unique_ptr<Kernel> make_kernel(const Classification& /*job*/, int /*device*/) { refuse(); }
std::unique_ptr<Kernel> make_kernel(const Filtering& /*job*/, int /*device*/) { refuse(); }
std::unique_ptr<Kernel> make_kernel(const Zoom& /*job*/, int /*device*/) { refuse(); }
std::unique_ptr<Kernel> make_kernel(const Stamping& /*job*/, int /*device*/) { refuse(); }
std::unique_ptr<NeighbourSearch> make_search(const Matrix& /*samples*/, const SearchSpec& /*spec*/, int /*device*/) {
  refuse();
}

}  // namespace geo::gpu
