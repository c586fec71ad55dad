#include "geo/commands/batch/progress.hpp"

namespace geo::commands {

BatchProgress::BatchProgress(Engine& engine, std::size_t scenes) : engine_(engine), scenes_(scenes) {
  if (Listener* listener = engine.listener()) listener->task_began("batch");
}

void BatchProgress::progressed(const std::string& name, double share) {
  Listener* listener = engine_.listener();
  if (!listener) return;
  const std::scoped_lock lock(mutex_);
  shares_[name] = share;
  auto done = static_cast<double>(finished_ - finished_at_once_);
  for (const auto& [scene, its_share] : shares_) done += its_share;
  listener->item_progressed(name, share);
  listener->progressed(done / static_cast<double>(scenes_ - finished_at_once_), engine_.warnings());
}

void BatchProgress::pass_on(void (Listener::*event)()) {
  const std::scoped_lock lock(mutex_);
  if (Listener* listener = engine_.listener()) (listener->*event)();
}

void BatchProgress::ended(const std::string& name, const std::string& status, const std::string& error,
                          const std::vector<std::string>& warnings) {
  const std::scoped_lock lock(mutex_);
  ++finished_;
  if (shares_.erase(name) == 0) ++finished_at_once_;
  for (const std::string& warning : warnings) engine_.warnings().add("{}: {}", name, warning);
  if (Listener* listener = engine_.listener())
    listener->item_ended({finished_, scenes_, name, status, error}, engine_.warnings());
}

}  // namespace geo::commands
