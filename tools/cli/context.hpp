#pragma once

#include "arguments.hpp"
#include "command.hpp"
#include "console.hpp"
#include "devices.hpp"
#include "geo/io/output/outputs.hpp"
#include "geo/io/output/raster_writer.hpp"
#include "geo/pipeline/run.hpp"

namespace landsift {

using Settings = std::vector<std::pair<std::string, std::string>>;

/// As LANDSIFT_* items.
geo::io::Metadata to_metadata(const Settings& settings);

/// What every command works with.
class Context {
 public:
  Context(const Command& command, Arguments arguments);
  /// For one of `parts` jobs that share the memory and the devices of `whole`. It prints nothing, makes its outputs
  /// in `work_folder`, and replaces what is in their place.
  Context(const Context& whole, Arguments arguments, int parts, const std::string& work_folder);

  const Arguments& args() const { return arguments_; }
  int threads() const { return threads_; }
  const geo::Budget& budget() const { return budget_; }
  geo::Warnings& warnings() { return console_.warnings(); }
  Console& console() { return console_; }
  Devices& devices() { return *devices_; }
  geo::io::Outputs& outputs() { return outputs_; }
  double seconds() const { return watch_.seconds(); }

  std::uint64_t seed() const;

  /// The files that the call names, inputs and outputs, but for those of `option`.
  std::vector<std::string> other_files(const Option& option) const;

  geo::Progress progress(const std::string& task);

  /// Reserves an output, which may not be one of the call's inputs, and returns where to write it meanwhile.
  std::string stage(const std::string& path, geo::io::Outputs::Kind kind = geo::io::Outputs::Kind::plain);

  /// The same for a PNG; empty if the option is not given.
  std::string stage_picture(const Option& option);

  /// Takes `region` of the kernel's output through the pipeline, within the budget and with a progress bar.
  geo::StageSeconds run(const std::string& task, const geo::RasterSource& source, const geo::Kernel& kernel,
                        const geo::Window& region, std::size_t output_bytes,
                        const std::function<void(geo::Tile&)>& write);

  /// `--format` and `--co`, checked.
  geo::io::RasterFormat raster_format(bool for_classes) const;

  /// The version, the command, and the options given that can change its result.
  Settings settings() const;

  /// Makes the outputs appear.
  void commit();

 private:
  geo::Stopwatch watch_;
  const Command& command_;
  Arguments arguments_;
  int threads_;
  geo::Budget budget_;
  Console console_;
  std::shared_ptr<Devices> devices_;
  geo::io::Outputs outputs_;
};

}  // namespace landsift
