#include "geo/io/output/outputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/io/legends/qgis_style.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

fs::path style_of(fs::path raster) { return raster.replace_extension(".qml"); }

void refuse_existing(const fs::path& path) {
  if (fs::exists(path)) throw UsageError("{} exists; give --overwrite to replace it", path.string());
}

/// Some file systems report a full disk only now.
void flush_to_disk(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL) ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) throw OutputError("cannot write {}: {}", file.filename().string(), std::strerror(error));
}

}  // namespace

Outputs::~Outputs() {
  std::error_code ignored;
  for (const Entry& entry : entries_) fs::remove_all(entry.folder, ignored);
}

std::string Outputs::add(const std::string& path, Kind kind) try {
  Entry entry{path};
  if (!entry.path.has_filename() || (fs::exists(entry.path) && !fs::is_regular_file(entry.path))) {
    throw UsageError("the output '{}' is not the name of a file", path);
  }
  if (!overwrite_) refuse_existing(entry.path);
  if (kind != Kind::plain) {
    for (const char* ending : {".aux.xml", ".ovr", ".msk", ".vat.dbf", ".vat.cpg"})
      entry.sidecars.emplace_back(path + ending);
    const fs::path style = style_of(entry.path);
    const bool users_style = fs::exists(style) && !is_own_qml(style);
    if (kind == Kind::class_map && users_style && !overwrite_) refuse_existing(style);
    if (kind == Kind::class_map || !users_style) entry.sidecars.push_back(style);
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
  std::string folder =
      (work_folder_.empty() ? fs::absolute(entry.path).parent_path() : fs::absolute(work_folder_)) / ".landsift-XXXXXX";
  if (!mkdtemp(folder.data())) throw OutputError("cannot write {}: {}", path, std::strerror(errno));
  entry.folder = folder;
  entries_.push_back(entry);
  return entry.folder / entry.path.filename();
} catch (const fs::filesystem_error& error) {
  throw OutputError("cannot write {}: {}", path, error.code().message());
}

void Outputs::protect(const std::string& input) const {
  std::error_code missing;
  const auto is_input = [&](const fs::path& path) { return fs::equivalent(path, input, missing); };
  for (const Entry& entry : entries_) {
    if (is_input(entry.path) || std::ranges::any_of(entry.sidecars, is_input))
      throw UsageError("writing {} would replace the input {}; choose another name", entry.path.string(), input);
  }
}

void Outputs::commit() try {
  for (const Entry& entry : entries_) {
    for (const auto& file : fs::directory_iterator(entry.folder)) {
      flush_to_disk(file);
      // Another run may have finished first. A format of several files is refused if any of them exists.
      const fs::path place = entry.path.parent_path() / file.path().filename();
      if (!overwrite_ && std::ranges::count(entry.sidecars, place) == 0) refuse_existing(place);
    }
  }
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
