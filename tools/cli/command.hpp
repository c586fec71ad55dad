#pragma once

#include <string>
#include <vector>

#include "option.hpp"

namespace geo {
class Engine;
namespace jobs {}
}  // namespace geo

namespace landsift {

namespace jobs = geo::jobs;

class Arguments;
struct Summary;

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  Options options;  ///< its own; `all_options` adds those of every command
  Summary (*run)(geo::Engine&, const Arguments&) = nullptr;
};

Command classify_command();
Command train_command();
Command composite_command();
Command extract_command();
Command assess_command();
Command sample_command();
Command tune_command();
Command audit_command();
Command estimate_command();
Command cluster_command();
Command batch_command();
Command join_command();
Command reclass_command();
Command areas_command();
Command change_command();
Command polygons_command();
Command draw_command();
Command filter_command();
Command zoom_command();
Command match_command();
Command info_command();
Command describe_command();

inline const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      classify_command(), train_command(), composite_command(), extract_command(),  assess_command(), sample_command(),
      tune_command(),     audit_command(), estimate_command(),  cluster_command(),  batch_command(),  join_command(),
      reclass_command(),  areas_command(), change_command(),    polygons_command(), draw_command(),   filter_command(),
      zoom_command(),     match_command(), info_command(),      describe_command()};
  return all;
}

}  // namespace landsift
