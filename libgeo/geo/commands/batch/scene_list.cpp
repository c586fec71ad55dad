#include "geo/jobs/batch/scene_list.hpp"

#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/text_file.hpp"
#include "geo/commands/batch/map_slot.hpp"

namespace geo::jobs {
std::vector<BatchScene> list_scenes(const BatchOptions& options) {
  if (options.scenes.files.empty() == options.scenes.list.empty())
    throw UsageError("give either scenes or a --list of them");
  const Shard shard = options.shard.value_or(Shard());
  std::vector<BatchScene> scenes;
  std::map<std::string, std::string> named;
  for (const std::string& path :
       options.scenes.list.empty() ? options.scenes.files : io::read_paths(options.scenes.list, options.job.encoding)) {
    const std::string name = io::scene_name(path);
    if (named.contains(name))
      throw UsageError("{} and {} have the same name, and would both become {}.tif", named[name], path, name);
    if (named.size() % shard.count == shard.index - 1) scenes.push_back({path, name});
    named[name] = path;
  }
  for (const auto& [name, path] : named) {
    const std::string other = std::filesystem::path(name + std::string(confidence_suffix)).stem();
    if (options.confidence && named.contains(other))
      throw UsageError("the confidence of {} and the map of {} would both become {}.tif", path, named.at(other), other);
  }
  return scenes;
}

}  // namespace geo::jobs
