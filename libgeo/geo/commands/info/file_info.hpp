#pragma once

#include <variant>

#include "geo/commands/summary/summary.hpp"
#include "geo/jobs/label_options.hpp"

namespace geo::commands {

using namespace jobs;

/// How many pixels or features each class has.
using ClassCounts = std::vector<std::pair<LandClass, std::uint64_t>>;

struct LayerInfo {
  struct Field {
    std::string name;
    std::size_t different_values = 0;
    std::string first_value;  ///< in alphabetical order, case folded
  };

  std::string name;
  std::size_t features = 0;
  std::string crs;  ///< WKT
  io::Extent extent;
  std::vector<Field> fields;
  std::optional<ClassCounts> classes;  ///< if the field that holds them is known
};

struct RasterFileInfo {
  Grid grid;
  SceneSummary scene;
  std::vector<int> positions;          ///< of the scene's bands among the file's
  std::vector<Band> on_request;        ///< those that it has too, if they are asked for
  std::optional<ClassCounts> classes;  ///< if it can serve as labels
  std::string why_not_labels;          ///< if it looks like labels, but cannot
};

using FileInfo = std::variant<Model, std::vector<LayerInfo>, RasterFileInfo>;

/// What landsift makes of the model, vector file, raster or product that `file` names. `scene` says how to read it
/// if it is a scene. If `file` names none, it is of all the files of `scene` together.
FileInfo file_info(Job& job, const LabelOptions& file, const SceneSpec& scene);

Summary summarise_file(const std::string& path, const FileInfo& info);

}  // namespace geo::commands
