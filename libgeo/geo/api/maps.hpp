#pragma once

// From files to a model, a map and its accuracy, as the commands of the same names do it.
// An installed header: what it declares stays in every later release, and its structs do not grow.
//
// Any number of threads may call these functions at once. A failure is a `std::exception` that names the cause, and
// leaves no output behind.

#include <map>
#include <optional>
#include <vector>

#include "geo/api/run.hpp"

namespace geo::api {

struct Scene {
  std::vector<std::string> files;       ///< rasters whose bands are stacked, or a product, whose clouds are hidden
  std::vector<std::string> bands = {};  ///< by number or name; by default all but alpha
  std::optional<double> nodata = {};    ///< besides the files' own
  std::string mask = {};                ///< only the pixels where this raster is not 0, or inside these polygons
};

/// Training labels or a reference: a raster, polygons or points.
struct Labels {
  std::string path;
  std::string field = {};   ///< that holds the classes, if there are several
  std::string layer = {};   ///< if there are several
  std::string legend = {};  ///< a file of names and colours, or a built-in legend
};

struct Training {
  std::string method = "knn";
  std::map<std::string, std::string> options = {};  ///< the method's own, such as {"k", "9"}
  int denoise = 0;                                  ///< the side of a median's window, or 0
  std::vector<int> context = {};                    ///< windows whose means and deviations are added as features
  std::size_t max_samples = 1'000'000;
};

struct ClassSummary {
  std::int32_t id = 0;
  std::string name;
  std::size_t samples = 0;
  std::uint64_t pixels = 0;        ///< of the map
  std::optional<double> hectares;  ///< if the map has a place on the Earth
};

struct Summary {
  std::string device;  ///< "cpu", "gpu" or "gpu:N"
  std::vector<ClassSummary> classes;
  std::vector<std::string> warnings;
};

/// Shares are from 0 to 1, and none where they are undefined.
struct Accuracy {
  struct Class {
    std::int32_t id = 0;
    std::string name;
    std::optional<double> users;
    std::optional<double> producers;
  };

  double overall = 0;
  std::optional<double> kappa;
  std::vector<Class> classes;
  std::vector<std::string> warnings;
};

#pragma GCC visibility push(default)

Summary train(const Scene& scene, const Labels& labels, const std::string& model_file, const Training& training = {},
              const Run& run = {});

Summary classify(const Scene& scene, const std::string& model_file, const std::string& map_file, const Run& run = {});

/// Each of `report_files` ends in .html, .csv, .json or .txt.
Accuracy assess(const std::string& map_file, const Labels& reference, const std::vector<std::string>& report_files = {},
                const Run& run = {});

#pragma GCC visibility pop

}  // namespace geo::api
