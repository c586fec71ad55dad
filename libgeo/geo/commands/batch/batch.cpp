#include "geo/commands/batch/batch.hpp"

#include <filesystem>

#include "geo/commands/batch/map_slot.hpp"
#include "geo/core/text.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/text_file.hpp"

namespace geo::commands {
Shard Shard::parse(const std::string& text) {
  const std::vector<std::string> parts = split(text, "/");
  const auto whole = [&](int i) {
    return parts.size() == 2 ? to_class_id(parse_number(parts[i]).value_or(NAN)).value_or(0) : 0;
  };
  if (whole(0) < 1 || whole(0) > whole(1))
    throw UsageError("{} takes I/N with I from 1 to N, not '{}'", option("shard"), text);
  return {static_cast<std::size_t>(whole(0)), static_cast<std::size_t>(whole(1))};
}

std::vector<BatchScene> list_scenes(const BatchOptions& options) {
  if (options.scenes.files.empty() == options.scenes.list.empty())
    throw UsageError("give either scenes or a {} of them", option("list"));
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
    const std::string other = std::filesystem::path(name + std::string(confidence_suffix)).stem().string();
    if (options.confidence && named.contains(other))
      throw UsageError("the confidence of {} and the map of {} would both become {}.tif", path, named.at(other), other);
  }
  return scenes;
}

}  // namespace geo::commands
