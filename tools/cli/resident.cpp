// A request is a line of JSON with a rising `number`. Lines with a `task` and its `share` may precede its reply. The
// line {"cancel": N} stops request N if that is under way, whose reply is then {"cancelled": true}.

#include "resident.hpp"

#include <condition_variable>
#include <deque>
#include <iostream>
#include <thread>

#include "cuda/gpu.hpp"
#include "geo/resident/session.hpp"

namespace landsift {
namespace {

using geo::Json;
using geo::resident::Reply;

void send(Reply reply) {
  std::size_t bytes = 0;
  for (const geo::Plane& plane : reply.planes) bytes += plane.bytes().size();
  reply.json["bytes"] = bytes;
  std::cout << reply.json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
  for (const geo::Plane& plane : reply.planes) std::cout.write(plane.as<char>(), std::ssize(plane.bytes()));
  std::cout.flush();
}

class ProgressSender final : public geo::Listener {
 public:
  void task_began(const std::string& name) override {
    task_ = name;
    since_sent_ = {};
  }

  void progressed(double share, const geo::Warnings& /*warnings*/) override {
    constexpr double seconds_between_events = 0.1;
    if (since_sent_.seconds() < seconds_between_events) return;
    since_sent_ = {};
    send({{{"task", task_}, {"share", share}}});
  }

 private:
  std::string task_;
  geo::Stopwatch since_sent_;
};

/// Reads on while a request is being answered, so that it can be cancelled.
class Inbox {
 public:
  geo::CancelFlag is_cancelled = false;

  /// A session writes no files, so nothing is lost by ending at once when the client has gone.
  [[noreturn]] void read_all() {
    for (std::string line; std::getline(std::cin, line);) add(Json::parse(line));
    std::_Exit(0);
  }

  /// Waits for one.
  Json next_request() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !requests_.empty(); });
    Json request = std::move(requests_.front());
    requests_.pop_front();
    current_ = request.at("number");
    is_cancelled = current_ <= last_cancelled_;
    return request;
  }

 private:
  void add(Json message) {
    const std::scoped_lock lock(mutex_);
    if (message.contains("cancel")) {
      last_cancelled_ = message["cancel"];
      if (current_ <= last_cancelled_) is_cancelled = true;
    } else {
      requests_.push_back(std::move(message));
      arrived_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Json> requests_;
  std::int64_t current_ = 0;
  std::int64_t last_cancelled_ = -1;
};

Reply reply_to(const Json& request, geo::resident::Session& session) {
  try {
    return session.answer(request);
  } catch (const geo::Cancelled&) {
    return {{{"cancelled", true}}};
  } catch (const std::exception& error) {
    const geo::jobs::FailureReport failure = geo::jobs::report_of(error);
    return {{{"error", failure.text}, {"status", static_cast<int>(failure.kind)}}};
  }
}

}  // namespace

void serve() {
  std::cin.tie(nullptr);  // or the reading thread would flush the other's output
  Inbox inbox;
  std::thread([&inbox] { inbox.read_all(); }).detach();
  ProgressSender progress;
  geo::resident::Session session({&geo::gpu::driver, &inbox.is_cancelled, &progress});
  while (true) send(reply_to(inbox.next_request(), session));
}

}  // namespace landsift
