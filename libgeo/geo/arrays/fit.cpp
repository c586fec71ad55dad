#include "geo/arrays/fit.hpp"

#include <numeric>

#include "geo/catalogue/band_catalogue.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/core/limits.hpp"
#include "geo/learn/methods.hpp"
#include "geo/math/feature.hpp"

namespace geo::arrays {
namespace {

constexpr int rows_per_read = 1 << 14;

/// These `rows` of a table, which are in rising order.
Matrix gather(const Array& table, std::span<const std::size_t> rows) {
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

/// They are all of the legend's first class.
Dataset to_samples(const Training& training, std::span<const std::size_t> rows, const Legend& legend) {
  Dataset samples{.features = gather(training.table, rows), .legend = legend, .from_tables = true};
  samples.classes.resize(rows.size());
  samples.origins.resize(rows.size());
  samples.bands = bands_of_columns(training.band_names);
  check_sample_count(training.recipe, samples, training.table.name);
  return samples;
}

TrainingScene origin_of(const Dataset& samples) {
  return {{.bands = samples.bands}, all_positions(samples.bands.size()), samples.features.columns};
}

}  // namespace

FittedClassifier fit_classifier(const Training& training, std::span<const std::uint16_t> classes, const Legend& legend,
                                const SampleOptions& drawing, const Task& task) {
  if (legend.size() < 2) throw InputError("y has only one class, {}; it takes at least two", legend[0].label());
  std::vector<std::size_t> rows = draw_rows(classes, legend, drawing, task.warnings);
  Dataset samples = to_samples(training, rows, with_natural_colours(legend));
  std::ranges::transform(rows, samples.classes.begin(), [&](std::size_t row) { return classes[row]; });
  Model model = fit(samples, origin_of(samples), training.recipe, task);
  return {std::move(model), std::move(rows)};
}

Model fit_regressor(const Training& training, const Array& values, const std::vector<std::string>& quantities,
                    const Task& task) {
  const Recipe recipe = method_of(training.recipe).complete(training.recipe);
  if (recipe.choice<ScaleKind>("scale") == ScaleKind::lda) throw UsageError("--scale lda needs classes");
  std::vector<std::size_t> rows(training.table.size.width);
  std::iota(rows.begin(), rows.end(), 0);
  Plots plots{to_samples(training, rows, Legend(std::vector<LandClass>(1))), quantities};
  plots.values = gather(values, rows);
  return train_regression(plots, origin_of(plots.samples), training.recipe, task);
}

}  // namespace geo::arrays
