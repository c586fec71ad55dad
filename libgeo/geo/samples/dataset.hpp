#pragma once

#include <optional>
#include <vector>

#include "geo/core/error.hpp"
#include "geo/core/labels.hpp"
#include "geo/core/matrix.hpp"
#include "geo/samples/signature.hpp"
#include "geo/samples/size.hpp"

namespace geo {

struct Origin {
  int col = 0;
  int row = 0;
  /// Samples of one group, such as the pixels of a polygon, are near copies, and are tested together.
  /// It is -1 in a label raster, which has none.
  int group = -1;
  int source = 0;  ///< index into `Dataset::sources`
};

/// A scene that samples were read from.
struct SampleSource {
  std::string name;
  Affine transform;
};

/// Valid labelled pixels: source by source, and row by row.
struct Dataset {
  Matrix features;                     ///< a column for each band, as stored
  std::vector<std::uint16_t> classes;  ///< index into the legend
  std::vector<Origin> origins;
  std::vector<Band> bands;  ///< of the columns, for their units; may be empty
  std::vector<SampleSource> sources = std::vector<SampleSource>(1);
  Legend legend;                         ///< the classes that have samples
  std::vector<std::uint64_t> labelled;   ///< each class's valid pixels, before any were drawn
  std::uint64_t on_nodata = 0;           ///< labelled pixels that are not valid in the scene
  std::uint64_t zeros = 0;               ///< left out of a label raster that declares no nodata
  bool from_tables = false;              ///< then their places hold only groups
  std::vector<std::string> group_names;  ///< of tables, by number; a row that stands alone is called by its line

  ModelSize size() const { return {features.rows, features.columns, legend.size()}; }
  std::vector<std::size_t> class_sizes() const;
  /// What messages call a group.
  const char* group_word() const { return from_tables ? "group" : "feature"; }
  static std::size_t bytes_for(std::size_t rows, std::size_t columns) {
    return rows * (columns * sizeof(float) + sizeof(std::uint16_t) + sizeof(Origin));
  }
};

Matrix select_rows(const Matrix& matrix, std::span<const std::uint32_t> rows);

/// One set of all the `parts`, which have the same columns. Classes are the same if their ids are or, where the labels
/// gave no ids, their names. Groups of different parts stay apart.
Dataset pool(const std::vector<Dataset>& parts);

/// Of the first columns, those of `bands`.
Signatures signatures_of(const Dataset& samples, const std::vector<Band>& bands);

}  // namespace geo
