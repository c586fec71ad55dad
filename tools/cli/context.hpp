#pragma once

#include "arguments.hpp"
#include "command.hpp"
#include "console.hpp"
#include "devices.hpp"
#include "geo/io/outputs.hpp"
#include "geo/io/raster_writer.hpp"
#include "geo/pipeline/run.hpp"

namespace landsift {

using Settings = std::vector<std::pair<std::string, std::string>>;

/// What every command works with.
class Context {
 public:
  Context(const Command& command, Arguments arguments);

  const Arguments& args() const { return arguments_; }
  int threads() const { return threads_; }
  const geo::Budget& budget() const { return budget_; }
  geo::Warnings& warnings() { return console_.warnings(); }
  Console& console() { return console_; }
  Devices& devices() { return devices_; }
  geo::io::Outputs& outputs() { return outputs_; }
  double seconds() const { return watch_.seconds(); }

  std::uint64_t seed() const;

  /// The files that the call names, inputs and outputs, but for those of `option`.
  std::vector<std::string> other_files(const Option& option) const;

  geo::Progress progress(const std::string& task);

  /// Reserves an output, which may not be one of the call's inputs, and returns where to write it meanwhile.
  std::string stage(const std::string& path, geo::io::Outputs::Kind kind = geo::io::Outputs::Kind::plain);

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
  Devices devices_;
  geo::io::Outputs outputs_;
};

}  // namespace landsift
