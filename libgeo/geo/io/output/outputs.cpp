#include "geo/io/output/outputs.hpp"

#include <algorithm>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/output/other_formats.hpp"
#include "geo/io/output/sidecars.hpp"
#include "geo/io/text_file.hpp"
#include "geo/platform/files.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

fs::path style_of(fs::path raster) { return raster.replace_extension(".qml"); }

void refuse_existing(const fs::path& path) {
  if (fs::exists(path)) throw UsageError("{} exists; give {} to replace it", path.string(), option("overwrite"));
}

/// Several of GDAL's drivers do not notice a write that fails.
void check_whole(const fs::path& file) {
  if (const std::error_code error = platform::flush_and_check(file))
    throw OutputError("cannot write {}: {}", file.filename().string(), error.message());
}

}  // namespace

Outputs::~Outputs() {
  std::error_code ignored;
  for (const Entry& entry : entries_) fs::remove_all(entry.folder, ignored);
  for (const fs::path& folder : made_folders_) fs::remove(folder, ignored);
}

void Outputs::make_folder(const std::string& path) try {
  for (fs::path folder = fs::absolute(path); !fs::exists(folder); folder = folder.parent_path())
    made_folders_.push_back(folder);
  fs::create_directories(path);
} catch (const fs::filesystem_error& error) {
  throw OutputError("cannot write in {}: {}", path, error.code().message());
}

std::string Outputs::add(const std::string& path, Kind kind) try {
  Entry entry{path};
  if (!entry.path.has_filename() || (fs::exists(entry.path) && !fs::is_regular_file(entry.path))) {
    throw UsageError("the output '{}' is not the name of a file", path);
  }
  if (!overwrite_) refuse_existing(entry.path);
  const bool converted = kind != Kind::plain && kind != Kind::virtual_map && is_other_format(path);
  if (const std::vector<std::string> others = other_layers_in(entry.path); !others.empty())
    throw UsageError("replacing {} would lose its other layers; choose another name: {:.300}", path, join(others));
  entry.sidecars = sidecars_of(entry.path, kind != Kind::plain);
  // Without leave to replace anything, only a file of the very same name is taken to be left over.
  if (!overwrite_)
    std::erase_if(entry.sidecars, [&](const fs::path& sidecar) {
      return !sidecar.string().starts_with(path) && sidecar.extension() != ".qix";
    });
  if (const fs::path style = style_of(entry.path); kind != Kind::plain) {
    entry.keeps_style = fs::exists(style) && !is_own_qml(read_bytes(style.string()));
    if (!entry.keeps_style) entry.sidecars.push_back(style);
    if (entry.keeps_style && kind != Kind::raster) {
      if (!overwrite_) refuse_existing(style);
      warnings_.add_about_run("{} is a style of your own, and is kept; delete it to have one that fits the new map",
                              style.string());
    }
  }
  const auto same = [](const fs::path& a, const fs::path& b) {
    return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
  };
  for (const Entry& other : entries_) {
    if (same(other.path, entry.path) ||
        std::ranges::any_of(other.sidecars, [&](const fs::path& sidecar) { return same(sidecar, entry.path); })) {
      throw UsageError("two outputs would both be {}", path);
    }
  }
  entry.replaces_files = fs::exists(entry.path) || std::ranges::any_of(entry.sidecars, [](const fs::path& sidecar) {
                           return fs::exists(sidecar);
                         });
  const fs::path parent = work_folder_.empty() ? fs::absolute(entry.path).parent_path() : fs::absolute(work_folder_);
  entry.folder = platform::make_private_folder(parent / ".landsift-");
  if (converted) entry.draft = entry.folder / entry.path.filename().replace_extension(".tif");
  entries_.push_back(entry);
  return (converted ? entry.draft : entry.folder / entry.path.filename()).string();
} catch (const fs::filesystem_error& error) {
  throw OutputError("cannot write {}: {}", path, error.code().message());
}

void Outputs::protect(const std::string& input, std::span<const Entry> entries) {
  std::error_code missing;
  const auto is_input = [&](const fs::path& path) { return fs::equivalent(path, input, missing); };
  for (const Entry& entry : entries) {
    if (!entry.replaces_files) continue;
    if (is_input(entry.path) || std::ranges::any_of(entry.sidecars, is_input))
      throw UsageError("writing {} would replace the input {}; choose another name", entry.path.string(), input);
  }
}

void Outputs::complete(const Entry& entry) const {
  if (!entry.draft.empty()) convert_raster(entry.draft.string(), (entry.folder / entry.path.filename()).string());
  if (entry.keeps_style) fs::remove(entry.folder / style_of(entry.path).filename());
  for (const auto& file : fs::directory_iterator(entry.folder)) {
    if (file.is_regular_file()) check_whole(file);
    // Another run may have finished first. A format of several files is refused if any of them exists.
    const fs::path place = entry.path.parent_path() / file.path().filename();
    if (!overwrite_ && std::ranges::count(entry.sidecars, place) == 0) refuse_existing(place);
  }
}

void Outputs::commit() try {
  for (const Entry& entry : entries_) complete(entry);
  throw_if_cancelled();
  std::ranges::reverse(entries_);
  for (const Entry& entry : entries_) {
    for (const fs::path& sidecar : entry.sidecars) {
      if (!fs::exists(entry.folder / sidecar.filename())) fs::remove(sidecar);
    }
    const fs::path main_file = entry.folder / entry.path.filename();
    const std::vector<fs::path> files(fs::directory_iterator(entry.folder), {});
    for (const fs::path& file : files) {
      if (file != main_file) fs::rename(file, entry.path.parent_path() / file.filename());
    }
    fs::rename(main_file, entry.path);
  }
} catch (const fs::filesystem_error& error) {
  throw OutputError("cannot write {}: {}", error.path1().filename().string(), error.code().message());
}

}  // namespace geo::io
