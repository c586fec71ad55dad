#pragma once

#include "geo/jobs/training/label_seasons.hpp"
#include "geo/jobs/training/training.hpp"
#include "geo/samples/gather.hpp"

namespace geo::jobs {

/// What the labels of one season give.
struct SeasonSamples {
  Dataset samples;                       ///< their groups are the labels' numbers among those of all seasons
  Legend classes;                        ///< of its labels, with samples or not
  std::vector<std::string> group_names;  ///< as `Labels::group_names`
};

/// Is given a season's scene and how to read its labels. Its options say whether it is one of several.
using SeasonReader = std::function<SeasonSamples(const OpenScene&, const io::LabelSpec&, const SampleOptions&)>;

/// The samples of all the seasons of a scene from `open_labelled_scene`, on that scene's grid, with
/// the groups in which they are to be tested. Labels without dates have the one season.
Dataset read_seasons(Job& job, const OpenScene& scene, const TrainingOptions& training, SampleOptions options,
                     const SeasonReader& read, Warnings& warnings);

/// An `InputError` if two sets of samples seem to be in different units, unless the user allows that.
void check_same_units(const Job& job, const Matrix& first, const std::string& first_name, const Matrix& other,
                      const std::string& other_name, const std::vector<std::string>& bands);

}  // namespace geo::jobs
