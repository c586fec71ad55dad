#pragma once

#include "geo/commands/options/options.hpp"
#include "geo/commands/summary/summary.hpp"

namespace geo::commands {

/// One call of a command. Its constructor declares its options, and binds them to its members. A front end sets the
/// options, settles them, and calls it; all that it gets back is the summary.
class Command {
 public:
  struct About {
    std::string name;
    std::string group;  ///< of QGIS's toolbox
    std::string title;  ///< there
    std::string summary;
    std::string example;
  };

  /// The group of the options that every command has.
  static constexpr const char* common_group = "Every command";

  const About about;
  Options options;

  explicit Command(About facts);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// Checks the options that were set against each other, and binds them. Then `options.engine` is ready.
  void settle();

  /// Its outputs have appeared if this returns, and not if it throws. The JSON ends with the readings and the warnings.
  Summary call(Engine& engine) const;

  /// "landsift classify SCENE... -o FILE [options]".
  std::string usage() const;

 protected:
  /// For what rules cannot say, and for members that follow from several options.
  virtual void check() {}

  /// It is run again on the CPU if the GPU fails.
  virtual Summary run(Job& /*job*/) const { return {}; }

  /// Makes the one job that `run` is given. A command of many jobs defines this in place of `run`.
  virtual Summary run_jobs(Engine& engine) const;

  /// The files that its options name, but for those of one.
  JobInputs inputs(const std::string& left_out = {}) const;

  /// Adds -o, which is required.
  Option& add_output(std::string& path, Kind kind, const std::string& help);
  Option& add_optional_output(std::string& path, Kind kind, const std::string& help);
};

}  // namespace geo::commands
