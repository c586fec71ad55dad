#include "geo/arrays/bands.hpp"

#include <cmath>

#include "geo/catalogue/band_names.hpp"
#include "geo/learn/checks/model_bands.hpp"

namespace geo::arrays {
namespace {

std::vector<Band> stored_bands(const Array& array) {
  std::vector<Band> bands;
  for (const PlaneView& plane : array.bands) bands.push_back({.type = plane.is_int64 ? PixelType::int32 : plane.type});
  return bands;
}

/// The bands of an array, whose first valid pixels are their sample.
class ArrayCatalogue final : public BandCatalogue {
 public:
  explicit ArrayCatalogue(const Array& array) : BandCatalogue(array.name, stored_bands(array)), array_(array) {}

  ValueSample sample(int position, Effort /*effort*/) override {
    constexpr int enough_pixels = 1 << 12;
    Array one_band = array_;
    one_band.bands = {array_.bands[position]};
    const ArraySource source(one_band, std::vector<Band>(1));
    std::vector<double> values;
    for (const Window& window : cut(array_.window(), {enough_pixels, 1})) {
      const Tile tile = source.read(window);
      for (std::size_t pixel = 0; pixel < tile.valid.size(); ++pixel) {
        if (tile.valid[pixel] && tile.bands[0].at(pixel) != 0) values.push_back(tile.bands[0].at(pixel));
      }
      if (values.size() >= enough_pixels) break;
    }
    return ValueSample(std::move(values));
  }

 private:
  const Array& array_;
};

}  // namespace

std::vector<int> choose_bands(const Model& model, const std::vector<std::string>& names,
                              const std::string& array_name) {
  const WantedBands wanted = wanted_by_model(model, "the model");
  const std::vector<std::string> trained = names_of(wanted.bands);
  const bool have_names = std::ranges::count(names, "") < std::ssize(names) && std::ranges::count(trained, "") == 0;
  if (have_names && names == trained) return all_positions(names.size());
  if (!have_names && std::ssize(names) != model.scene_bands && names.size() != trained.size()) {
    throw InputError("{} has {} features, but the model is expecting {} features as input", array_name, names.size(),
                     trained.size());
  }
  const BandCatalogue catalogue(array_name, bands_of_columns(names));
  const OfferedBands offered{catalogue, all_positions(names.size())};
  // An array has no --bands with which to say that bands of other names are the same.
  const std::vector<std::optional<int>> pairs = pair_by_names(wanted, offered);
  for (std::size_t i = 0; have_names && i < pairs.size(); ++i) {
    if (pairs[i] && std::ranges::count(pairs, pairs[i]) == 1) continue;
    throw InputError(
        "{} has no single band named {}: it has {:.400}, and the model needs {:.400}; rename them, or give a plain "
        "array in the model's order",
        array_name, trained[i], join(names), join(trained));
  }
  Warnings readings;
  return match_bands(wanted, offered, readings);
}

std::vector<Band> bands_with_units(const Model& model, const Array& array, const GivenUnits& given) {
  if (given.scale && !std::isnormal(*given.scale))
    throw UsageError("{} takes a number other than 0", option("band-scale"));
  if (!std::isfinite(given.offset.value_or(0))) throw UsageError("{} takes a finite number", option("band-offset"));
  if (given.are_as_trained) return model.scene_inputs();
  std::vector<TrainedBand> trained;
  for (const ModelBand& band : model.bands) {
    // An array keeps no header, so it cannot declare the units that the training scene's file did.
    trained.push_back(to_trained_band(band));
    if (band.has_units()) trained.back().band.units_from = Source::table;
  }
  ArrayCatalogue catalogue(array);
  const std::vector<int> positions = all_positions(array.bands.size());
  Warnings readings;
  if (!given.scale) adopt_units({catalogue, positions, readings}, trained);
  catalogue.override_units(positions, given.scale, given.offset);

  std::vector<Band> bands;
  for (const TrainedBand& trained_band : trained) {
    const Band& found = catalogue.bands()[bands.size()];
    bands.push_back({.name = trained_band.band.name,
                     .scale = found.scale,
                     .offset = found.offset,
                     .common_name = trained_band.band.common_name});
  }
  return bands;
}

}  // namespace geo::arrays
