#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geo/core/error.hpp"
#include "geo/core/labels.hpp"
#include "geo/core/legend.hpp"
#include "geo/core/matrix.hpp"
#include "geo/samples/size.hpp"

namespace geo {

/// The spectrum of each class: its samples' mean and standard deviation in each band.
struct Signatures {
  struct Spectrum {
    LandClass land_class;
    std::vector<double> mean;
    std::vector<double> deviation;
  };

  std::vector<std::string> bands;
  std::vector<Spectrum> classes;
  std::vector<std::pair<std::string, std::string>> periods_and_courses;  ///< of each band, if any has them
};

class Surroundings;

struct Origin {
  int col = 0;
  int row = 0;
  /// Samples of one group, such as the pixels of a polygon, are near copies, and are tested together.
  /// It is -1 in a label raster, which has none.
  int group = -1;
  int source = 0;  ///< index into `Dataset::sources`
};

/// The smallest window that holds them all.
Window bounds_of(std::span<const Origin> origins);

/// Samples that are tested together although they are of several features, such as those of one farm or one season.
struct SampleGroups {
  std::vector<int> of_sample;      ///< empty if each feature is a group
  std::vector<std::string> names;  ///< by those numbers; may be empty
  std::string word = "group";      ///< what messages call one
  bool are_folds = false;          ///< each is held out by itself, however many there are
};

/// The value of `--group` that stands for the labels' seasons.
inline constexpr const char* season_word = "season";

/// A scene that samples were read from.
struct SampleSource {
  std::string name;
  Affine transform;
};

/// The class of each sample.
struct Classes {
  std::vector<std::uint16_t> indices;   ///< into the legend
  Legend legend;                        ///< the classes that have samples
  std::vector<std::uint64_t> labelled;  ///< each class's valid pixels, before any were drawn

  std::vector<std::size_t> sizes() const;
};

using Targets = std::variant<Classes, Quantities>;

/// What a model learns from: labelled pixels, plots, or the rows of tables.
struct Dataset {
  Matrix features;  ///< a row for each sample, and a column for each band, as stored
  Targets targets;
  std::vector<Origin> origins;
  SampleGroups together;
  std::vector<Band> bands;  ///< of the columns, for their units; may be empty
  std::vector<SampleSource> sources = std::vector<SampleSource>(1);
  std::uint64_t on_nodata = 0;            ///< labelled pixels, or plots, that are not valid in the scene
  std::uint64_t zeros = 0;                ///< left out of a label raster that declares no nodata
  bool from_tables = false;               ///< then their origins hold only groups
  std::vector<std::string> group_names;   ///< of tables, by number; a row that stands alone is called by its line
  std::vector<std::string> season_names;  ///< of dated labels, by their numbers
  std::vector<std::string> titles;        ///< how the user knows each plot
  std::shared_ptr<const Surroundings> surroundings;  ///< null unless the method needs them

  Classes& classes() { return std::get<Classes>(targets); }
  const Classes& classes() const { return std::get<Classes>(targets); }

  /// Null if it has classes.
  const Quantities* quantities() const { return std::get_if<Quantities>(&targets); }

  ModelSize size() const;

  /// What messages call a group.
  std::string group_word() const { return from_tables || !together.of_sample.empty() ? together.word : "feature"; }
  int group_of(std::size_t row) const {
    return together.of_sample.empty() ? origins[row].group : together.of_sample[row];
  }

  static std::size_t bytes_for(const ModelSize& size) {
    const std::size_t target_bytes = sizeof(std::uint16_t) + size.quantities * sizeof(float);
    const std::size_t title_bytes = size.quantities > 0 ? sizeof(std::string) : 0;
    return size.matrix_bytes() + size.samples * (target_bytes + title_bytes + sizeof(Origin));
  }
};

/// Of the rows of a table whose columns have these names, which may be empty. It has no targets yet.
Dataset dataset_of_rows(Matrix features, const std::vector<std::string>& column_names);

Matrix select_rows(const Matrix& matrix, std::span<const std::uint32_t> rows);

/// The features, targets and surroundings of these samples, with a legend of only their classes.
Dataset select_rows(const Dataset& samples, std::span<const std::uint32_t> rows);

/// One set of all the `parts`, which have the same columns. Classes are the same if their ids are or, where the labels
/// gave no ids, their names. Groups of different parts stay apart.
Dataset pool(const std::vector<Dataset>& parts);

/// Of the first columns, those of `bands`.
Signatures signatures_of(const Dataset& samples, const std::vector<Band>& bands);

}  // namespace geo
