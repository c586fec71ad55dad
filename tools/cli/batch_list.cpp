#include "batch_list.hpp"

#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"

namespace landsift {
namespace {

namespace fs = std::filesystem;

/// File managers put quotes round a path that they copy, and spreadsheets separators after it.
std::vector<std::string> read_paths(const std::string& file) {
  std::vector<std::string> paths;
  for (std::string line : geo::split(geo::io::read_text(file), "\r\n")) {
    if (line.starts_with('#')) continue;
    line.erase(line.find_last_not_of(",; \t") + 1);
    if (line.size() > 1 && line.front() == line.back() && (line[0] == '"' || line[0] == '\''))
      line = line.substr(1, line.size() - 2);
    if (!line.empty()) paths.push_back(line);
  }
  if (paths.empty()) throw geo::InputError("{} lists no scene", file);
  return paths;
}

/// The end of a name such as 2024.06.01 is no extension.
std::string name_of(const std::string& scene) {
  fs::path path = fs::absolute(scene).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  const std::string ending = path.extension();
  return ending.size() > 1 && std::isalpha(static_cast<unsigned char>(ending[1])) ? path.stem() : path.filename();
}

std::pair<std::size_t, std::size_t> shard_of(const Arguments& args) {
  if (!args.given(opt::shard)) return {1, 1};
  const std::vector<std::string> parts = geo::split(args.text(opt::shard), "/");
  const auto whole = [&](int i) {
    return parts.size() == 2 ? geo::to_class_id(geo::parse_number(parts[i]).value_or(NAN)).value_or(0) : 0;
  };
  if (whole(0) < 1 || whole(0) > whole(1))
    throw geo::UsageError("--shard takes I/N with I from 1 to N, not '{}'", args.text(opt::shard));
  return {whole(0), whole(1)};
}

}  // namespace

BatchList read_batch_list(const Arguments& args) {
  if (args.given(opt::batch_scenes) == args.given(opt::list))
    throw geo::UsageError("give either scenes or a --list of them");
  const auto [own, shards] = shard_of(args);
  BatchList batch{.summary_name = args.given(opt::shard) ? fmt::format("summary-{}-of-{}", own, shards) : "summary"};
  std::map<std::string, std::string> named;
  for (const std::string& path :
       args.given(opt::list) ? read_paths(args.text(opt::list)) : args.texts(opt::batch_scenes)) {
    const std::string name = name_of(path);
    if (named.contains(name))
      throw geo::UsageError("{} and {} have the same name, and would both become {}.tif", named[name], path, name);
    if (named.size() % shards == own - 1) batch.scenes.push_back({path, name});
    named[name] = path;
  }
  return batch;
}

}  // namespace landsift
