#include "geo/arrays/fit.hpp"

#include <numeric>

#include "geo/catalogue/band_catalogue.hpp"
#include "geo/core/limits.hpp"
#include "geo/learn/methods.hpp"
#include "geo/math/feature.hpp"

namespace geo::arrays {
namespace {

constexpr int rows_per_read = 1 << 14;

/// These `rows` of a table, which are in rising order.
Matrix read_rows(const Array& table, std::span<const std::size_t> rows) {
  if (table.bands.size() > limits::bands)
    throw InputError("{} has {} columns, and the limit is {}", table.name, table.bands.size(), limits::bands);
  if (rows.size() > limits::samples)
    throw InputError("{} has more than the limit of {} samples", table.name, with_commas(limits::samples));
  Matrix values(rows.size(), static_cast<int>(table.bands.size()));
  const ArraySource source(table, std::vector<Band>(table.bands.size()));
  std::size_t begin = 0;
  for (const Window& window : cut(table.window(), {rows_per_read, 1})) {
    const Tile tile = source.read(window);
    const std::size_t end = std::ranges::lower_bound(rows, static_cast<std::size_t>(window.end_col())) - rows.begin();
    for (int band = 0; band < values.columns; ++band) {
      tile.bands[band].visit([&](const auto* stored) {
        for (std::size_t i = begin; i < end; ++i)
          values.row(i)[band] = math::bounded<double>(stored[rows[i] - window.col]);
      });
    }
    begin = end;
  }
  return values;
}

Model fit_rows(const Training& training, std::span<const std::size_t> rows, Targets targets, const Task& task) {
  Dataset samples = dataset_of_rows(read_rows(training.table, rows), training.band_names);
  samples.targets = std::move(targets);
  check_sample_count(training.recipe, samples, training.table.name);
  return fit(samples, TrainingScene::of_table("", samples), training.recipe, task);
}

}  // namespace

FittedClassifier fit_classifier(const Training& training, const Classes& classes, const SampleOptions& drawing,
                                const Task& task) {
  if (classes.legend.size() < 2)
    throw InputError("y has only one class, {}; it takes at least two", classes.legend[0].label());
  std::vector<std::size_t> rows = draw_rows(classes, drawing, task.warnings);
  Classes drawn{.legend = with_natural_colours(classes.legend)};
  for (const std::size_t row : rows) drawn.indices.push_back(classes.indices[row]);
  Model model = fit_rows(training, rows, std::move(drawn), task);
  return {std::move(model), std::move(rows)};
}

Model fit_regressor(const Training& training, const Array& values, const std::vector<std::string>& quantities,
                    const Task& task) {
  std::vector<std::size_t> rows(training.table.size.width);
  std::iota(rows.begin(), rows.end(), 0);
  return fit_rows(training, rows, Quantities{quantities, read_rows(values, rows)}, task);
}

}  // namespace geo::arrays
