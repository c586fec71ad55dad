#include "geo/resident/session.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/library.hpp"

namespace geo::resident {
namespace {

Reply run_on(Engine& engine, const std::function<Reply()>& work) {
  Reply reply;
  execute(engine, [&] { reply = work(); });
  reply.json["warnings"] = engine.warnings().texts();
  reply.json["readings"] = engine.warnings().readings();
  return reply;
}

/// `classes` have a name and perhaps a colour. The reply has a colour for each, as a map would give them.
Reply colours_for(const Json& classes) {
  Legend legend;
  for (const Json& entry : classes) {
    const auto id = static_cast<ClassId>(legend.size() + 1);
    legend.set({id, entry.at("name"), parse_colour(entry.value("color", ""))});
  }
  Reply reply;
  for (const LandClass& land_class : with_natural_colours(legend))
    reply.json["colors"].push_back(to_hex(land_class.shade()));
  return reply;
}

}  // namespace

Reply Session::open(const Json& request) {
  if (engine_) throw UsageError("a resident process opens one scene");
  const RequestOptions given(request.at("options"));
  EngineOptions resources = given.options.engine;
  std::tie(resources.gpu, resources.cancel, resources.listener) = std::tie(host_.gpu, host_.cancel, host_.listener);
  engine_ = std::make_unique<Engine>(resources);
  process_threads_ = set_process_threads(engine_->threads());
  io::set_up_process(engine_->budget().cache_bytes());
  return run_on(*engine_, [&] {
    scene_ = std::make_unique<KeptScene>(*engine_, given, request.at("is_for_values"));
    live_map_ = std::make_unique<LiveMap>(*scene_, given.recipe.spatial, engine_->budget());
    return scene_->describe();
  });
}

Reply Session::answer_with(Engine& engine, const Json& request) {
  const std::string name = request.at("request");
  if (name == "read") return scene_->read(window_from(request.at("window")), request.at("bands"), engine.warnings());
  if (name == "colours") return colours_for(request.at("classes"));
  if (name == "prepare") return live_map_->prepare(request);
  if (name == "grow") return live_map_->grow(request);
  if (name == "train" || name == "draft") {
    const RequestOptions given(request.at("options"));
    Job job(engine, given.about.name, given.options.job, {});
    return live_map_->train(job, given, name == "draft");
  }
  Job job(engine, name, {}, {});
  if (name == "map") return live_map_->map(job, request);
  if (name == "paint") return live_map_->paint(job, request);
  if (name == "validate") return live_map_->validate(job);
  if (name == "audit") return live_map_->audit(job);
  throw UsageError("there is no request '{}'; the program and its client must be of one version", name);
}

Reply Session::answer(const Json& request) {
  if (request.at("request") == "open") return open(request);
  if (!live_map_) throw UsageError("no scene is open");
  Engine engine = engine_->sibling(host_.cancel, host_.listener);
  Reply reply = run_on(engine, [&] { return answer_with(engine, request); });
  scene_->check_unchanged();
  return reply;
}

}  // namespace geo::resident
