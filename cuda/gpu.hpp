#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geo/core/kernel.hpp"
#include "geo/image/filter.hpp"
#include "geo/image/matching.hpp"
#include "geo/image/zoom.hpp"
#include "geo/learn/classification.hpp"
#include "geo/learn/search.hpp"

/// The GPU back end. Nothing here touches the driver until it is called, and every failure is a `DeviceError`.
namespace geo::gpu {

struct DeviceInfo {
  std::string name;
  std::size_t memory = 0;
  std::string compute_capability;
};

struct Inventory {
  std::string runtime;  ///< the CUDA version built in; empty in a CPU-only build
  std::vector<DeviceInfo> devices;
  std::string why_none;
};

Inventory inventory();

/// Sets the device up, which takes some tenths of a second: call it on another thread while input is read.
void start(int device);

/// The job's model must outlive the kernel.
std::unique_ptr<Kernel> make_kernel(const Classification& job, int device);

std::unique_ptr<Kernel> make_kernel(const Filtering& job, int device);
std::unique_ptr<Kernel> make_kernel(const Zoom& job, int device);
std::unique_ptr<Kernel> make_kernel(const Stamping& job, int device);

std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, const SearchSpec& spec, int device);

}  // namespace geo::gpu
