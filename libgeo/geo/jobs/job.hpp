#pragma once

#include <algorithm>
#include <exception>
#include <set>
#include <string>

#include "geo/core/stopwatch.hpp"
#include "geo/engine/engine.hpp"
#include "geo/io/dependencies.hpp"
#include "geo/io/output/outputs.hpp"
#include "geo/io/output/raster_writer.hpp"
#include "geo/jobs/folders.hpp"
#include "geo/maps/reclass.hpp"
#include "geo/pipeline/budget.hpp"
#include "geo/pipeline/resume.hpp"
#include "geo/platform/files.hpp"

namespace geo::jobs {

const char* version();

/// Names and values that outputs record of how they were made.
using Settings = std::vector<std::pair<std::string, std::string>>;
/// As LANDSIFT_* items.
io::Metadata to_metadata(const Settings& settings);

struct TypedOption {
  std::string name;
  std::vector<std::string> words;
  bool are_paths = false;
};

/// What every job takes.
struct JobOptions {
  bool overwrite = false;
  std::uint64_t seed = 0;
  std::vector<TypedOption> typed;  ///< the options that can change the result, as the user gave them
  std::string encoding;            ///< of tables, legends and lists; empty for UTF-8
  std::string title;               ///< of a figure or a report; may be empty
  Allowed allowed;
};

/// The files that a job's options name. No output may replace them. Empty names are passed over.
struct JobInputs {
  std::vector<std::string> rasters;
  std::vector<std::string> overlays;  ///< labels and masks, which are never taken for the band files of a folder
  std::vector<std::string> others;
};

/// One run of a job, as its steps see it.
class Job {
 public:
  using OutputKind = io::Outputs::Kind;

  /// Outputs are made in `work_folder`, if one is given.
  Job(Engine& engine, std::string command, JobOptions options, const JobInputs& inputs,
      const std::string& work_folder = {});

  Engine& engine() const { return engine_; }
  Devices& devices() const { return engine_.devices(); }
  /// For work that one core would take so long over.
  const Backend& backend_for(double core_seconds) const;
  const Budget& budget() const { return engine_.budget(); }
  Warnings& warnings() const { return engine_.warnings(); }
  const Allowed& allowed() const { return options_.allowed; }
  std::uint64_t seed() const { return options_.seed; }
  const std::string& encoding() const { return options_.encoding; }
  const std::string& title() const { return options_.title; }
  /// The legend of this name or file; empty for an empty name. It is read once, since the file may be a pipe.
  const Legend& legend(const std::string& name_or_path) const;
  /// The same of a reclass table.
  const ReclassTable& reclass_table(const std::string& path) const;
  double seconds() const { return watch_.seconds(); }
  /// The version, the command and the typed options, with files by their names alone.
  Settings settings() const;
  /// Tells apart the paths that were typed, without showing them.
  std::string hash_of_paths() const;
  /// Tells it from any job that could give other pixels: by the program, the options, each input's size and times, and
  /// `others`. It is empty if an input's changes cannot be told, as with a database.
  std::string fingerprint(const Settings& others) const;
  /// Where a long pass keeps its finished tiles: beside the first output. It lasts as long as the job.
  TileLog& tile_log(const Settings& others);
  /// Those of its inputs and outputs.
  Folders folders() const;
  /// Its warnings so far, as an output may hold them.
  std::vector<std::string> warnings_to_write() const;
  /// Takes on the warnings that the raster of this name was made with, so that what is made from it repeats them.
  void repeat_warnings(const std::string& name, const std::vector<std::string>& texts) const;
  /// The overlays, and the rasters of an earlier run that the job replaces.
  const std::vector<std::string>& not_bands() const { return not_bands_; }

  /// Adds one to those.
  void set_aside(const std::string& raster) { not_bands_.push_back(raster); }

  /// For outputs, if it is not there yet. It goes again unless they appear.
  void make_folder(const std::string& path) { outputs_.make_folder(path); }
  /// Reserves an output, and returns where to write it meanwhile. An empty `path` stays empty.
  std::string stage(const std::string& path, OutputKind kind = OutputKind::plain);
  /// The same for a PNG.
  std::string stage_preview(const std::string& path);
  /// Adds the files behind these rasters or vector files to the inputs.
  void depend_on(const std::vector<std::string>& paths);
  /// Adds these very files.
  void add_inputs(const std::vector<std::string>& files);
  /// Those behind one that it depends on.
  const std::vector<std::string>& files_behind(const std::string& path) const { return behind_.at(path); }

  /// Takes `region` of the kernel's output through the pipeline as a task of this name, within the budget less
  /// `held_bytes`. A pixel has `output_bytes` in all the files that are written.
  StageSeconds run(const std::string& task, const RasterSource& source, const Kernel& kernel, const Window& region,
                   std::size_t output_bytes, const std::function<void(Tile&)>& write, std::size_t held_bytes = 0);
  void end_stage() const { engine_.end_stage(); }

  /// An `InputError` if an input has changed since the job first saw it.
  void check_inputs_unchanged() const;
  /// Makes the outputs appear, unless an input has changed meanwhile.
  void commit();

 private:
  Stopwatch watch_;
  Engine& engine_;
  std::string command_;
  JobOptions options_;
  std::map<std::string, std::vector<std::string>> behind_;
  std::map<std::string, std::optional<platform::FileStamp>> inputs_;
  std::vector<std::string> output_paths_;
  std::vector<std::string> not_bands_;
  mutable std::map<std::string, Legend> legends_;
  mutable std::map<std::string, ReclassTable> reclass_tables_;
  std::string work_folder_;
  io::Outputs outputs_;
  std::unique_ptr<TileLog> tile_log_;
};

/// `Engine::execute`, with landsift's settings for GDAL.
void execute(Engine& engine, const std::function<void()>& work);

/// What the stages of a job will need of the user's memory limit. It is checked before the first of them, so that a
/// refusal comes at once and names a size that is enough for all.
class MemoryForecast {
 public:
  explicit MemoryForecast(const Budget& budget) : budget_(budget) {}

  /// `held_bytes` are all else that the job has meanwhile.
  void add_stage(const WorkingBytes& stage, std::size_t held_bytes) {
    const Budget left = budget_.holding(held_bytes);
    needed_ = std::max(needed_, left.needed_for(stage.least));
    advised_ = std::max(advised_, left.needed_for(stage.at_pace));
  }

  /// A `UsageError` that says what the job needs, unless that is within the limit.
  void check() const {
    if (budget_.is_limit && needed_ > budget_.bytes) budget_.refuse(advised_);
  }

 private:
  Budget budget_;
  std::size_t needed_ = 0;
  std::size_t advised_ = 0;
};

/// Why a job failed. The values are the program's exit statuses.
enum class FailureKind { none = 0, wrong_call = 2, unusable_input = 3, failed_output = 4 };

struct FailureReport {
  FailureKind kind = FailureKind::none;
  std::string text;
};

/// Of whatever a job threw.
FailureReport report_of(const std::exception& error);

}  // namespace geo::jobs
