#include "geo/jobs/job.hpp"

#include <filesystem>

#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"
#include "geo/engine/devices.hpp"
#include "geo/io/legends/legend_file.hpp"
#include "geo/io/library.hpp"
#include "geo/io/output/class_map.hpp"
#include "geo/io/output/tile_folder.hpp"
#include "geo/io/remote_version.hpp"
#include "geo/io/zip.hpp"
#include "geo/platform/libraries.hpp"

namespace geo::jobs {

const char* version() { return LANDSIFT_VERSION; }

io::Metadata to_metadata(const Settings& settings) {
  io::Metadata metadata;
  for (auto [name, value] : settings) {
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return letter == '-' ? '_' : std::toupper(letter); });
    metadata["LANDSIFT_" + name] = value;
  }
  return metadata;
}

Job::Job(Engine& engine, std::string command, JobOptions options, const JobInputs& inputs,
         const std::string& work_folder)
    : engine_(engine),
      command_(std::move(command)),
      options_(std::move(options)),
      not_bands_(inputs.overlays),
      work_folder_(work_folder),
      outputs_(options_.overwrite, engine.warnings(), work_folder) {
  std::erase(not_bands_, "");
  for (const auto& paths : {inputs.rasters, inputs.overlays}) {
    depend_on(paths);
    io::check_zipped(paths);
  }
  add_inputs(inputs.others);
}

const Backend& Job::backend_for(double core_seconds) const { return devices().choose(core_seconds, warnings()); }

Settings Job::settings() const {
  Settings settings{{"version", version()}, {"command", command_}};
  for (TypedOption option : options_.typed) {
    if (option.are_paths) std::ranges::transform(option.words, option.words.begin(), without_folders);
    settings.emplace_back(option.name, without_secrets(join(option.words)));
  }
  return settings;
}

std::string Job::hash_of_paths() const {
  std::string paths;
  for (const TypedOption& option : options_.typed) {
    if (option.are_paths) paths += without_secrets(join(option.words)) + '\n';
  }
  return hash_of(paths);
}

std::string Job::fingerprint(const Settings& others) const {
  const auto program = platform::stamp_of(platform::program_path()).value_or(platform::FileStamp());
  std::string facts = fmt::format("{} {} {} {}\n", program.size, program.modified, seed(), hash_of_paths());
  for (const auto& [name, value] : others) facts += fmt::format("{}={}\n", name, value);
  std::set<std::string> read;
  for (const auto& [path, files] : behind_) read.insert(files.begin(), files.end());
  for (const auto& [file, stamp] : inputs_) {
    std::error_code missing;
    if (stamp) {
      facts += fmt::format("{} {} {} {}\n", file, stamp->size, stamp->modified, stamp->changed);
    } else if (io::is_remote(file)) {
      // A run during which the file is replaced then differs from any run that opens the new file.
      facts += io::size_and_time_as_opened(file);
      const std::optional<std::string> version = io::version_on_server(file);
      if (!version) return "";
      facts += fmt::format("{} {}\n", without_secrets(file), *version);
    } else if (!file.empty() && read.contains(file) && !std::filesystem::is_directory(file, missing)) {
      return "";
    }
  }
  return hash_of(facts);
}

TileLog& Job::tile_log(const Settings& others) {
  const std::filesystem::path output = std::filesystem::absolute(output_paths_.at(0));
  // A work folder is emptied for each run.
  const std::filesystem::path beside = work_folder_.empty() ? output : std::filesystem::absolute(work_folder_);
  const auto secured = [this] {
    if (Listener* listener = engine_.listener()) listener->checkpoint_made();
  };
  tile_log_ = std::make_unique<io::TileFolder>(
      beside.parent_path() / ("." + output.filename().string() + ".unfinished"),
      [this, others] { return fingerprint(others); }, secured);
  return *tile_log_;
}

Folders Job::folders() const {
  Folders folders;
  for (const TypedOption& option : options_.typed) {
    if (!option.are_paths) continue;
    for (const std::string& path : option.words) folders.add(path);
  }
  for (const auto& [file, stamp] : inputs_) folders.add(file);
  for (const auto& [path, files] : behind_) folders.add(path);
  for (const std::string& path : output_paths_) folders.add(path);
  return folders;
}

std::vector<std::string> Job::warnings_to_write() const {
  std::vector<std::string> texts = warnings().about_result();
  if (texts.empty()) return texts;
  const Folders known = folders();
  for (std::string& text : texts) text = known.cut_from(text);
  return texts;
}

void Job::repeat_warnings(const std::string& name, const std::vector<std::string>& texts) const {
  constexpr std::string_view was_made = " was made with a warning: ";
  for (const std::string& text : texts) {
    const bool names_its_raster = text.find(was_made) != std::string::npos;
    warnings().add("{}{}", names_its_raster ? "" : without_folders(name).append(was_made), text);
  }
}

std::string Job::stage(const std::string& path, OutputKind kind) {
  if (path.empty()) return "";
  std::string staged = outputs_.add(path, kind);
  output_paths_.push_back(path);
  if (Listener* listener = engine_.listener())
    listener->folder_made(std::filesystem::path(staged).parent_path().string());
  for (const auto& [file, stamp] : inputs_) outputs_.protect_from_latest(file);
  if (kind != OutputKind::plain && io::command_that_wrote(path) == command_) not_bands_.push_back(path);
  return staged;
}

std::string Job::stage_preview(const std::string& path) {
  if (!path.empty() && !casefold(path).ends_with(".png"))
    throw UsageError("{} writes a PNG; give it a name that ends in .png", option("preview"));
  return stage(path);
}

const Legend& Job::legend(const std::string& name_or_path) const {
  if (!legends_.contains(name_or_path)) legends_[name_or_path] = io::load_legend(name_or_path, encoding());
  return legends_.at(name_or_path);
}

const ReclassTable& Job::reclass_table(const std::string& path) const {
  if (!reclass_tables_.contains(path)) reclass_tables_[path] = io::read_reclass_table(path, encoding());
  return reclass_tables_.at(path);
}

void Job::depend_on(const std::vector<std::string>& paths) {
  std::vector<std::vector<std::string>> found(paths.size());
  parallel_each(paths.size(), [&](std::size_t i) {
    if (!behind_.contains(paths[i])) found[i] = io::files_behind(paths[i]);
  });
  for (std::size_t i = 0; i < paths.size(); ++i)
    add_inputs(behind_.emplace(paths[i], std::move(found[i])).first->second);
}

void Job::add_inputs(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (inputs_.emplace(file, platform::stamp_of(file)).second) outputs_.protect(file);
  }
}

StageSeconds Job::run(const std::string& task, const RasterSource& source, const Kernel& kernel, const Window& region,
                      std::size_t output_bytes, const std::function<void(Tile&)>& write, std::size_t held_bytes) {
  const TilePlan plan = plan_tiles({source.info(), region, kernel, output_bytes}, budget().holding(held_bytes));
  const StageSeconds stages = run_tiles(source, kernel, plan, write, engine_.begin_task(task).progress);
  source.report(warnings());
  return stages;
}

void Job::check_inputs_unchanged() const {
  for (const auto& [file, then] : inputs_) {
    // SQLite rewrites its log by itself, and a new link or owner changes the inode but not the contents.
    if (!then || file.ends_with("-wal")) continue;
    const auto now = platform::stamp_of(file);
    if (!now || now->size != then->size || now->modified != then->modified)
      throw InputError("{} changed while it was being read; run again when it is complete", file);
  }
}

void Job::commit() {
  devices().confirm();
  check_inputs_unchanged();
  outputs_.commit();
}

void execute(Engine& engine, const std::function<void()>& work) {
  engine.execute([&] {
    const io::GdalSettings settings;
    work();
  });
}

FailureReport report_of(const std::exception& error) {
  using enum FailureKind;
  if (dynamic_cast<const UsageError*>(&error)) return {wrong_call, error.what()};
  if (dynamic_cast<const InputError*>(&error)) return {unusable_input, error.what()};
  if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
    return {unusable_input, fmt::format("cannot read {}: {}", file->path1().string(), file->code().message())};
  if (dynamic_cast<const std::bad_alloc*>(&error))
    return {failed_output,
            fmt::format("out of memory; give a smaller {} or {}", option("memory"), option("max-samples"))};
  return {failed_output, error.what()};
}

}  // namespace geo::jobs
