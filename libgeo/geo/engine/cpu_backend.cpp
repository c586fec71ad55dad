#include "geo/engine/cpu_backend.hpp"

#include "geo/features/composite/compositor.hpp"
#include "geo/image/cpu/kernels.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/cpu/predictor.hpp"
#include "geo/learn/network/cpu_calculator.hpp"
#include "geo/search/cpu_search.hpp"

namespace geo::cpu {
namespace {

class CpuBackend final : public Backend {
 public:
  std::string name() const override { return "cpu"; }

  std::unique_ptr<Kernel> make_kernel(const Classification& job) const override { return cpu::make_kernel(job); }
  std::unique_ptr<Kernel> make_kernel(const Filtering& job) const override { return cpu::make_kernel(job); }
  std::unique_ptr<Kernel> make_kernel(const Zoom& job) const override { return cpu::make_kernel(job); }
  std::unique_ptr<Kernel> make_kernel(const RotatedTemplates& job) const override { return cpu::make_kernel(job); }
  std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape) const override {
    return cpu::make_compositor(shape);
  }
  std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, const SearchSpec& spec) const override {
    return cpu::make_search(samples, spec);
  }

  std::unique_ptr<geo::Predictor> make_predictor(const Model& model, SearchKind search) const override {
    return cpu::make_predictor(model, search);
  }
  std::unique_ptr<network::Calculator> make_calculator() const override {
    return std::make_unique<Calculator>(Calculator::Threads::all);
  }
};

}  // namespace

const Backend& backend() {
  static const CpuBackend cpu;
  return cpu;
}

}  // namespace geo::cpu
