#include "geo/learn/checks/range_check.hpp"

#include <cmath>

#include "geo/catalogue/band_names.hpp"

namespace geo {
namespace {

/// One band of a scene beside its samples, in physical units.
struct BandSpread {
  std::string name;
  std::string course;          ///< the same in each period
  std::vector<double> values;  ///< in order
  double low = 0;              ///< the samples' 1st and 99th percentiles
  double high = 0;

  BandSpread(const Matrix& pixels, int column, const Band& given, const ModelBand& trained)
      : name(band_label(trained.name, trained.position)),
        course(trained.period.empty() ? name : trained.course),
        low(trained.low * trained.scale + trained.offset),
        high(trained.high * trained.scale + trained.offset) {
    if (low > high) std::swap(low, high);
    for (std::size_t row = 0; row < pixels.rows; ++row)
      values.push_back(pixels.row(row)[column] * given.scale + given.offset);
    std::ranges::sort(values);
  }

  double percentile(std::size_t percent) const { return values[(values.size() - 1) * percent / 100]; }

  double share_outside(double from, double to) const {
    const auto inside = std::ranges::upper_bound(values, to) - std::ranges::lower_bound(values, from);
    return 1 - static_cast<double>(inside) / static_cast<double>(values.size());
  }

  double size_of_samples() const { return std::max(std::abs(low), std::abs(high)); }
  double size_of_values() const { return std::max(std::abs(percentile(2)), std::abs(percentile(98))); }

  /// 0 is the same in all units.
  bool is_smaller_by(double times) const {
    return size_of_values() > 0 && times * size_of_values() < size_of_samples();
  }

  /// Most values are many times the samples'. Cloud over land is up to ten times as bright.
  bool is_far_larger() const { return share_outside(-20 * size_of_samples(), 20 * size_of_samples()) > 0.5; }

  /// Nearly all values are farther from the samples' range than that is wide, or next to nothing beside it.
  bool is_apart() const {
    const double width = high - low;
    return share_outside(low - width, high + width) > 0.9 || is_smaller_by(1000);
  }

  bool is_far_smaller() const { return is_smaller_by(share_outside(low, high) > 0.9 ? 10 : 50); }
  bool is_all_below() const { return percentile(98) < low; }
  bool is_all_above() const { return percentile(2) > high; }

  std::string figures() const {
    return fmt::format("{} spans {:.6g} to {:.6g}, its samples {:.6g} to {:.6g}", name, percentile(1), percentile(99),
                       low, high);
  }
};

std::vector<BandSpread> spreads_of(const Matrix& pixels, const RasterInfo& scene, const Model& model) {
  std::vector<BandSpread> spreads;
  if (pixels.rows == 0) return spreads;
  for (int band = 0; band < pixels.columns; ++band)
    spreads.emplace_back(pixels, band, scene.bands[band], model.bands[band]);
  return spreads;
}

/// Other units would not change an index, or the terrain.
bool is_measured(const std::string& name, const Model& model) {
  const std::string word = casefold(name.substr(0, name.find(' ')));
  const auto is_its_index = [&](const std::string& index) {
    return casefold(index.substr(0, index.find('='))) == word;
  };
  return word != "elevation" && word != "slope" &&
         std::ranges::none_of(model.steps.all_settings()["index"], is_its_index);
}

/// The figures of the bands that show the scene to be out of range; empty if it is not.
std::vector<std::string> find_out_of_range(const std::vector<BandSpread>& spreads, const Model& model) {
  // Wrong units show in every period, and snow or cloud in only a few.
  std::map<std::string, std::vector<const BandSpread*>> by_band;
  for (const BandSpread& spread : spreads) {
    if (spread.high > spread.low) by_band[spread.course].push_back(&spread);
  }
  std::vector<std::string> larger;
  std::vector<std::string> apart;
  std::vector<std::string> smaller;
  std::vector<std::string> below;
  std::vector<std::string> above;
  std::size_t measured = 0;
  for (const auto& [name, periods] : by_band) {
    const auto note_if_usual = [&own = periods](bool (BandSpread::*test)() const, std::vector<std::string>& found) {
      if (2 * std::ranges::count_if(own, test) > std::ssize(own))
        found.push_back((*std::ranges::find_if(own, test))->figures());
    };
    note_if_usual(&BandSpread::is_far_larger, larger);
    note_if_usual(&BandSpread::is_apart, apart);
    if (!is_measured(name, model)) continue;
    ++measured;
    note_if_usual(&BandSpread::is_far_smaller, smaller);
    note_if_usual(&BandSpread::is_all_below, below);
    note_if_usual(&BandSpread::is_all_above, above);
  }
  if (!larger.empty()) return larger;
  if (2 * apart.size() > by_band.size()) return apart;
  // Water and snow are unlike land in some bands, but another scale or offset moves them all one way.
  if (smaller.size() == measured) return smaller;
  constexpr std::size_t enough_to_tell = 3;
  if (measured < enough_to_tell) return {};
  if (below.size() == measured) return below;
  return above.size() == measured ? above : std::vector<std::string>();
}

std::string first_few(std::vector<std::string> figures) {
  constexpr std::size_t most = 2;
  const std::size_t others = figures.size() - std::min(figures.size(), most);
  figures.resize(figures.size() - others);
  return join(figures, "; ") + (others > 0 ? "; and " + counted(others, "more band") : "");
}

/// The middle of a scene is the likeliest to have data, but a long strip must be decoded from its start.
std::vector<Window> windows_to_try(const RasterInfo& scene) {
  constexpr int side = 16;
  constexpr int across = 5;
  const bool starts_at_top = scene.block.height == 1;
  std::vector<Window> windows;
  for (const int down : starts_at_top ? std::array{0, 1, 2, 3, 4} : std::array{2, 1, 3, 0, 4}) {
    for (const int right : {2, 1, 3, 0, 4}) {
      const Window square{scene.grid.width * (2 * right + 1) / (2 * across),
                          scene.grid.height * (2 * down + 1) / (2 * across), side, side};
      windows.push_back(intersection(square, scene.grid.window()));
    }
  }
  return windows;
}

void append_rows(const Matrix& more, Matrix& pixels) {
  pixels.values.insert(pixels.values.end(), more.values.begin(), more.values.end());
  pixels.rows += more.rows;
}

Matrix valid_pixels(const Tile& tile) {
  Matrix pixels(0, static_cast<int>(tile.bands.size()));
  for (std::size_t pixel = 0; pixel < tile.valid.size(); ++pixel) {
    if (!tile.valid[pixel]) continue;
    for (const Plane& band : tile.bands) pixels.values.push_back(static_cast<float>(band.at(pixel)));
    ++pixels.rows;
  }
  return pixels;
}

}  // namespace

bool is_out_of_range(const Matrix& pixels, const RasterInfo& scene, const Model& model) {
  return !find_out_of_range(spreads_of(pixels, scene, model), model).empty();
}

void refuse_range(const Matrix& pixels, const RasterInfo& scene, const Model& model) {
  throw InputError("{} lies far from the training data: {}; give its units with {} and {} or, if they are right, {}",
                   scene.name, first_few(find_out_of_range(spreads_of(pixels, scene, model), model)),
                   option("band-scale"), option("band-offset"), option("allow", "range"));
}

void check_range_early(const RasterSource& scene, const Model& model, bool is_checked_later) {
  Matrix pixels(0, static_cast<int>(scene.info().bands.size()));
  for (const Window& window : windows_to_try(scene.info())) {
    const Matrix in_window = valid_pixels(scene.read(window));
    const bool may_end_it = in_window.rows > 0 && (pixels.rows == 0 || is_checked_later);
    if (may_end_it && !is_out_of_range(in_window, scene.info(), model)) return;
    append_rows(in_window, pixels);
  }
  if (is_out_of_range(pixels, scene.info(), model)) refuse_range(pixels, scene.info(), model);
}

std::vector<double> levels_of_bands(const RasterSource& scene, const Model& model) {
  Matrix pixels(0, static_cast<int>(scene.info().bands.size()));
  for (const Window& window : windows_to_try(scene.info())) append_rows(valid_pixels(scene.read(window)), pixels);
  std::vector<double> levels;
  for (const BandSpread& spread : spreads_of(pixels, scene.info(), model)) {
    const double range = spread.high - spread.low;
    levels.push_back(range > 0 ? (spread.percentile(50) - spread.low) / range : 0);
  }
  return levels;
}

void warn_if_unlike(const Matrix& pixels, const RasterInfo& scene, const Model& model, Warnings& warnings) {
  // A band is far off if more than this share of it lies outside its samples' range.
  constexpr double most_outside = 0.25;
  // The spectra are far off if the bands' medians lie so many standard deviations from their samples' means, as a root
  // mean square. It is up to 0.5 for the training scene itself, and 1.1 for the same ground in another season.
  constexpr double largest_shift = 0.85;

  const auto samples = static_cast<double>(model.sample_count());
  const bool knows_spread = model.recipe.choice<ScaleKind>("scale") != ScaleKind::none;
  const std::vector<BandSpread> spreads = spreads_of(pixels, scene, model);
  std::vector<std::string> far;
  std::vector<std::string> shifted;
  double squares = 0;
  for (int index = 0; index < std::ssize(spreads); ++index) {
    const BandSpread& spread = spreads[index];
    const ModelBand& band = model.bands[index];
    const auto rule = std::ranges::find(model.scaling.rules, index, &math::FeatureRule::band);
    if (knows_spread && rule != model.scaling.rules.end()) {
      const double mean = rule->centre * band.scale + band.offset;
      const double shift = (spread.percentile(50) - mean) / band.scale * rule->factor;
      squares += shift * shift;
      if (std::abs(shift) > largest_shift)
        shifted.push_back(
            fmt::format("{} is about {:.4g}, its samples {:.4g}", spread.name, spread.percentile(50), mean));
    }
    const double slack = (spread.high - spread.low) / 100 + std::abs(spread.high) * 1e-6;
    const double allowed = std::min(0.9, most_outside + 4 / samples);  // a few samples span less of their own scene
    if (spread.share_outside(spread.low - slack, spread.high + slack) > allowed) far.push_back(spread.figures());
  }
  const bool is_series = !model.bands[0].period.empty();
  if (!far.empty() && is_series && 2 * far.size() < spreads.size()) {
    warnings.add("{} is unlike the training data in some periods; was there snow, unmasked cloud or other weather? {}",
                 scene.name, first_few(far));
  } else if (!far.empty()) {
    warnings.add("{} lies far from the training data; is it of another season, or has it another {}? {}", scene.name,
                 option("band-offset"), first_few(far));
  } else if (std::sqrt(squares / pixels.columns) > largest_shift + 1 / std::sqrt(samples)) {
    warnings.add("{} lies far from the training data; is it of another season or landscape? {}", scene.name,
                 first_few(shifted));
  }
}

}  // namespace geo
