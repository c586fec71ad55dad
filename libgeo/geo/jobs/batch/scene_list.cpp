#include "geo/jobs/batch/scene_list.hpp"

#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/batch/map_slot.hpp"

namespace geo::jobs {
namespace {

/// File managers put quotes round a path that they copy, and spreadsheets separators after it.
std::vector<std::string> read_paths(const std::string& file, const std::string& encoding) {
  std::vector<std::string> paths;
  for (std::string line : split(io::read_text(file, encoding), "\r\n")) {
    if (line.starts_with('#')) continue;
    line.erase(line.find_last_not_of(",; \t") + 1);
    if (line.size() > 1 && line.front() == line.back() && (line[0] == '"' || line[0] == '\''))
      line = line.substr(1, line.size() - 2);
    if (!line.empty()) paths.push_back(line);
  }
  if (paths.empty()) throw InputError("{} lists no scene", file);
  return paths;
}

}  // namespace

std::vector<BatchScene> list_scenes(const BatchOptions& options) {
  if (options.scenes.files.empty() == options.list.empty()) throw UsageError("give either scenes or a --list of them");
  const Shard shard = options.shard.value_or(Shard());
  std::vector<BatchScene> scenes;
  std::map<std::string, std::string> named;
  for (const std::string& path :
       options.list.empty() ? options.scenes.files : read_paths(options.list, options.job.encoding)) {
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
