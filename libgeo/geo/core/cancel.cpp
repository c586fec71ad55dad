#include "geo/core/cancel.hpp"

#include <utility>

namespace geo {
namespace {

thread_local const CancelFlag* current_flag = nullptr;

}  // namespace

CancelScope::CancelScope(const CancelFlag* flag) : outer_(std::exchange(current_flag, flag)) {}
CancelScope::~CancelScope() { current_flag = outer_; }
const CancelFlag* CancelScope::current() { return current_flag; }

bool is_cancelled() { return current_flag && current_flag->load(std::memory_order_relaxed); }

}  // namespace geo
