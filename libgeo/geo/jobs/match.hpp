#pragma once

#include "geo/image/hits.hpp"
#include "geo/jobs/images/match_template.hpp"
#include "geo/math/match.hpp"

namespace geo::jobs {

struct MatchOptions {
  static constexpr std::size_t default_top = 100;

  JobOptions job;
  SceneSpec image;
  TemplateSource pattern;
  int angles = 36;
  std::vector<double> scales{1};
  math::MatchMeasure measure = math::MatchMeasure::sad;
  std::optional<std::size_t> top;
  std::optional<double> min_score;
  std::optional<double> min_separation;  ///< by default half the template's side

  std::string output;  ///< the hits, as points
  /// These may be empty.
  std::string score_map;
  std::string angle_map;
  std::string preview;
  io::RasterFormat format;
};

/// A hit as it is reported, without the digits that a float does not have.
struct ReportedHit {
  int col = 0;
  int row = 0;
  double angle = 0;
  double scale = 0;
  double score = 0;
};

struct MatchResult {
  std::string device;
  std::vector<Hit> hits;       ///< the best first
  std::vector<double> scales;  ///< those that were tried
  StageSeconds stages;
  double seconds = 0;

  ReportedHit reported(std::size_t index) const;
};

/// Finds objects that look like a template, at any heading.
MatchResult match(Engine& engine, const MatchOptions& options);

}  // namespace geo::jobs
