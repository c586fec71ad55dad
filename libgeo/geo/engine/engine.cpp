#include "geo/engine/engine.hpp"

#include "geo/core/buffer.hpp"
#include "geo/core/parallel.hpp"
#include "geo/engine/devices.hpp"

namespace geo {

Engine::Engine(const EngineOptions& options)
    : threads_(options.threads.value_or(available_threads())),
      budget_(make_budget(threads_, options.megabytes, options.tile)),
      devices_(std::make_shared<Devices>(options.device, threads_, options.gpu)),
      cancel_(options.cancel),
      listener_(options.listener) {
  if (budget_.is_limit) keep_spare_memory_within_peak();
}

Engine::Engine(const Engine& whole, int parts, Listener* listener)
    : threads_(whole.threads_),
      budget_(whole.budget_.shared_by(parts)),
      devices_(whole.devices_),
      cancel_(whole.cancel_),
      listener_(listener),
      is_part_(true) {}

Engine Engine::sibling(const CancelFlag* cancel, Listener* listener) const {
  Engine other = *this;
  other.cancel_ = cancel;
  other.listener_ = listener;
  other.warnings_ = {};
  return other;
}

Task Engine::begin_task(const std::string& name) {
  Task task{[this](double core_seconds) -> const Backend& { return devices_->choose(core_seconds, warnings_); },
            warnings_};
  if (!listener_) return task;
  listener_->task_began(name);
  task.progress = [this](double share) { listener_->progressed(share, warnings_); };
  return task;
}

void Engine::end_stage() const {
  if (budget_.is_limit) release_spare_memory();
}

void Engine::execute(const std::function<void()>& work) {
  const auto in_scope = [&] {
    const CancelScope cancel(cancel_);
    try {
      return work();
    } catch (const DeviceError& error) {
      if (!devices_->give_up_gpu(error, warnings_)) throw;
    }
    work();
  };
  if (is_part_) return in_scope();  // it is among the threads of the whole already
  with_threads(threads_, in_scope);
}

}  // namespace geo
