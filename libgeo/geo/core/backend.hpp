#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "geo/core/kernel.hpp"
#include "geo/core/matrix.hpp"

namespace geo {

struct Classification;
struct CompositeShape;
struct Filtering;
struct Model;
struct SearchSpec;
struct Zoom;
class Compositor;
class NeighbourSearch;
class Predictor;
class RotatedTemplates;
enum class SearchKind : std::uint8_t;
namespace network {
class Calculator;
}

/// The CPU, or one GPU. It turns plain descriptions of work into objects that do it, with the same results on every
/// back end. It must outlive what it makes, and so must the models that it is given.
class Backend {
 public:
  virtual ~Backend() = default;

  /// "cpu", "gpu" or "gpu:N".
  virtual std::string name() const = 0;

  virtual std::unique_ptr<Kernel> make_kernel(const Classification& job) const = 0;
  virtual std::unique_ptr<Kernel> make_kernel(const Filtering& job) const = 0;
  virtual std::unique_ptr<Kernel> make_kernel(const Zoom& job) const = 0;
  virtual std::unique_ptr<Kernel> make_kernel(const RotatedTemplates& job) const = 0;
  virtual std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape) const = 0;
  virtual std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, const SearchSpec& spec) const = 0;
  virtual std::unique_ptr<Predictor> make_predictor(const Model& model, SearchKind search) const = 0;
  virtual std::unique_ptr<network::Calculator> make_calculator() const = 0;
};

struct GpuInfo {
  std::string name;
  std::size_t memory = 0;
  std::string compute_capability;
};

struct GpuInventory {
  std::string runtime;  ///< the CUDA version built in; empty in a CPU-only build
  std::vector<GpuInfo> devices;
  std::string why_none;
  bool is_unusable = false;  ///< there is a driver, and it fails for another reason than having no GPU
};

/// Whether NVIDIA's libraries that decode on the GPU are installed.
struct GpuDecoders {
  bool has_nvcomp = false;
  bool has_nvjpeg2000 = false;
};

/// How libgeo reaches the GPUs without including their code. A front end hands it over.
struct GpuDriver {
  GpuInventory (*inventory)();

  /// Sets a GPU up, which takes some tenths of a second the first time. A `DeviceError` if it cannot be used.
  std::unique_ptr<Backend> (*open)(int index);

  GpuDecoders (*decoders)();
};

}  // namespace geo
