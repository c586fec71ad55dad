#include "cuda_queues.hpp"

#include <cstdlib>

#include "geo/platform/libraries.hpp"

namespace landsift {
namespace {

constexpr const char* queues_variable = "CUDA_DEVICE_MAX_CONNECTIONS";
bool may_set_queues = false;

}  // namespace

void set_few_cuda_queues() {
  may_set_queues = std::getenv(queues_variable) == nullptr;
  if (may_set_queues) geo::platform::set_in_environment(queues_variable, "8");
}

void set_many_cuda_queues() {
  if (may_set_queues) geo::platform::set_in_environment(queues_variable, "32");
}

}  // namespace landsift
