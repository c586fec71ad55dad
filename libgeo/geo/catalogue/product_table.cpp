// docs/products.md cites the document behind each row.

#include "geo/catalogue/product_table.hpp"

#include <tuple>

namespace geo {
namespace {

using Level = Product::Level;
using Types = Product::Types;
using UnitsVary = Product::UnitsVary;

// clang-format off
constexpr SensorBand tm[] = {
    {"B1", "blue"}, {"B2", "green"}, {"B3", "red"}, {"B4", "nir"}, {"B5", "swir16"}, {"B6", "lwir"}, {"B7", "swir22"},
    {"B8", "pan"}};
constexpr SensorBand oli[] = {
    {"B1", "coastal"}, {"B2", "blue"}, {"B3", "green"}, {"B4", "red"}, {"B5", "nir08"}, {"B6", "swir16"},
    {"B7", "swir22"}, {"B8", "pan"}, {"B9", "cirrus"}, {"B10", "lwir11"}, {"B11", "lwir12"}};
constexpr SensorBand tm_or_oli[] = {{"B1", ""}, {"B2", ""}, {"B3", ""}, {"B4", ""}, {"B5", ""}, {"B7", ""}};
constexpr SensorBand msi[] = {
    {"B01", "coastal"}, {"B02", "blue"}, {"B03", "green"}, {"B04", "red"}, {"B05", "rededge1"}, {"B06", "rededge2"},
    {"B07", "rededge3"}, {"B08", "nir"}, {"B8A", "nir08"}, {"B09", "nir09"}, {"B10", "cirrus"}, {"B11", "swir16"},
    {"B12", "swir22"}};
constexpr SensorBand force_landsat[] = {
    {"blue", "blue"}, {"green", "green"}, {"red", "red"}, {"nir", "nir08"}, {"swir1", "swir16"}, {"swir2", "swir22"}};
constexpr SensorBand force_sentinel2[] = {
    {"B02", "blue"}, {"B03", "green"}, {"B04", "red"}, {"B05", "rededge1"}, {"B06", "rededge2"}, {"B07", "rededge3"},
    {"B08", "nir"}, {"B8A", "nir08"}, {"B11", "swir16"}, {"B12", "swir22"}};
constexpr SensorBand planet_4[] = {{"blue", "blue"}, {"green", "green"}, {"red", "red"}, {"nir", "nir"}};
constexpr SensorBand planet_8[] = {
    {"coastal_blue", "coastal"}, {"blue", "blue"}, {"green_i", "green05"}, {"green", "green"}, {"yellow", "yellow"},
    {"red", "red"}, {"rededge", "rededge1"}, {"nir", "nir"}};
constexpr SensorBand mod09[] = {
    {"B01", "red"}, {"B02", "nir08"}, {"B03", "blue"}, {"B04", "green"}, {"B05", ""}, {"B06", "swir16"},
    {"B07", "swir22"}};
constexpr SensorBand mod13[] = {
    {"NDVI", ""}, {"EVI", ""}, {"blue", "blue"}, {"red", "red"}, {"NIR", "nir08"}, {"MIR", "swir22"}};
constexpr SensorBand polarisations[] = {{"VV", "vv"}, {"VH", "vh"}, {"HH", "hh"}, {"HV", "hv"}};
// clang-format on

constexpr Units ten_thousandths{1e-4};

/// Adds `row` for each of Landsat's two sets of bands. The `endings` follow the satellite's name in its patterns.
void add_landsat(std::vector<Product>& table, Product row, const std::vector<std::string>& endings) {
  const auto add = [&](const char* start, std::span<const SensorBand> bands) {
    Product& product = table.emplace_back(row);
    product.bands = bands;
    for (const std::string& ending : endings) product.patterns.push_back(start + ending);
    if (product.units_vary == UnitsVary::with_metadata && bands.data() == tm) product.types = Types::any_integers;
  };
  add("l[cot]0?([89])", oli);
  add("l[te]0?([457])", tm);
}

Product landsat_level_2(std::string name) {
  return {.name = std::move(name),
          .level = Level::surface,
          .reflectance = Units{2.75e-5, -0.2},
          .temperature = Units{0.00341802, 149},
          .nodata = 0,
          .quality = &quality::landsat_qa_pixel};
}

void add_all_landsat(std::vector<Product>& table) {
  const auto level_1 = [](const QualityLayer& layer) {
    return Product{.name = "Landsat $1 Level-1",
                   .level = Level::top_of_atmosphere,
                   .nodata = 0,
                   .quality = &layer,
                   .units_vary = UnitsVary::with_metadata};
  };
  // Reflectances used to be ordered under the names of Level-1.
  const std::string not_ordered = "(?!.*_(sr|toa|bt)_)";
  add_landsat(table, landsat_level_2("Landsat $1 Level-2"), {"_l2s[pr]_", R"(_\d{6}_\d{8}_(sr|st)_b)"});
  // AppEEARS names the layers of ARD by the satellite alone, as in L08.002.
  for (const auto& [pattern, bands] :
       {std::pair<const char*, std::span<const SensorBand>>{R"(l0([89])\.002_)", oli}, {R"(l0([457])\.002_)", tm}}) {
    Product& row = table.emplace_back(landsat_level_2("Landsat $1 ARD"));
    std::tie(row.patterns, row.bands) = std::pair(std::vector<std::string>{pattern}, bands);
  }
  add_landsat(table, landsat_level_2("Landsat $1 ARD"), {R"(_(cu|ak|hi)_\d{6}_\d{8}_\d{8}_02(?!_toa|_bt))"});
  add_landsat(
      table,
      {.name = "Landsat $1 Collection 1 surface reflectance",
       .level = Level::surface,
       .reflectance = ten_thousandths,
       .nodata = -9999,
       .quality = &quality::landsat_pixel_qa},
      {R"(_l1.._\d{6}_\d{8}_\d{8}_01_.._(sr_band|pixel_qa))", R"(_.._\d{6}_\d{8}_\d{8}_c01_v01_(srb|pixelqa))"});
  add_landsat(table, level_1(quality::landsat_bqa), {R"(_l1.._\d{6}_\d{8}_\d{8}_01_)" + not_ordered});
  add_landsat(table, level_1(quality::landsat_qa_pixel), {"_l1[tg]" + not_ordered, R"(\d{13})" + not_ordered});
  add_landsat(table, {.name = "Landsat $1", .level = Level::top_of_atmosphere}, {"_.*_toa_"});
  add_landsat(table, {.name = "Landsat $1"}, {"_", R"(\d{13})"});
}

Product sentinel2(std::string name, std::vector<std::string> patterns, Level level, const QualityLayer& layer) {
  return {.name = std::move(name),
          .patterns = std::move(patterns),
          .bands = msi,
          .level = level,
          .reflectance = ten_thousandths,
          .nodata = 0,
          .quality = &layer,
          .needs_quality = level != Level::unknown,
          .units_vary = UnitsVary::with_baseline};
}

/// Surface reflectance in ten thousandths, as most makers store it.
Product surface(std::string name, std::vector<std::string> patterns, std::span<const SensorBand> bands, double nodata,
                const QualityLayer& layer) {
  return {.name = std::move(name),
          .patterns = std::move(patterns),
          .bands = bands,
          .level = Level::surface,
          .reflectance = ten_thousandths,
          .nodata = nodata,
          .quality = &layer};
}

Product in_one_file(Product row) {
  row.is_one_file = true;
  return row;
}

Product at_top_of_atmosphere(Product row) {
  row.level = Level::top_of_atmosphere;
  return row;
}

Product with_heat_in_celsius(Product row) {
  row.temperature = Units{0.01};
  return row;
}

Product modis(Product row, bool needs_quality) {
  row.types = Types::int16;
  row.needs_quality = needs_quality;
  return row;
}

Product radar(std::vector<std::string> patterns, Coding coding) {
  return {.name = "Sentinel-1 RTC",
          .patterns = std::move(patterns),
          .bands = polarisations,
          .reflectance = Units{},
          .types = Types::floats,
          .coding = coding};
}

std::vector<Product> make_product_table() {
  using namespace quality;
  const std::string hyp3 = R"(s1[a-d]_.._\d{8}t\d{6}_..._rtc\d\d_._[gs])";
  // clang-format off
  std::vector<Product> table{
      with_heat_in_celsius(surface("HLS L30", {R"(hls\.l30\.)"}, oli, -9999, hls_fmask)),
      surface("HLS S30", {R"(hls\.s30\.)"}, msi, -9999, hls_fmask),
      surface("Sentinel-2 MAJA", {R"(sentinel2[a-dx]_\d{8}-\d{6}-\d{3}_l2a)"}, msi, -10000, maja_clm),
      surface("DEA Landsat $1", {"ga_ls([89])c_(nbart?|oa|ard)_3"}, oli, -999, dea_fmask),
      surface("DEA Landsat $1", {"ga_ls([57])[te]_(nbart?|oa|ard)_3"}, tm, -999, dea_fmask),
      surface("DEA Sentinel-2", {"ga_s2[a-d]m_(nbart?|oa|ard)_3"}, msi, -999, dea_fmask),
      in_one_file(surface("FORCE Landsat $1", {R"(level2_lnd0(\d)_(boa|qai))"}, force_landsat, -9999, force_qai)),
      in_one_file(surface("FORCE Sentinel-2", {"level2_sen2[a-d]_(boa|qai)"}, force_sentinel2, -9999, force_qai)),
      at_top_of_atmosphere(
          in_one_file(surface("FORCE Landsat $1 TOA", {R"(level2_lnd0(\d)_toa)"}, force_landsat, -9999, force_qai))),
      at_top_of_atmosphere(
          in_one_file(surface("FORCE Sentinel-2 TOA", {"level2_sen2[a-d]_toa"}, force_sentinel2, -9999, force_qai))),
      in_one_file(surface("PlanetScope", {"analyticms_sr_8b", "analyticms_8b_sr"}, planet_8, 0, planet_udm2)),
      in_one_file(surface("PlanetScope", {"analyticms_sr", "bgrn_sr"}, planet_4, 0, planet_udm2)),
      modis(surface("MODIS $1", {"(m[oy]d09(a1|q1|ga|gq))"}, mod09, -28672, modis_state), true),
      modis(surface("MODIS $1", {"(m[oy]d13(q1|a[123]))"}, mod13, -1000, modis_reliability), false),
      radar({hyp3 + 'a'}, Coding::amplitude),
      radar({hyp3 + 'd'}, Coding::linear),
      radar({hyp3 + 'p', "opera_l2_rtc-s1_", "s1_rtc_", "s1[a-d]_.._grd.*_rtc", "sentinel-1-rtc"}, Coding::power),
  };
  add_all_landsat(table);
  const std::string granule = R"(t\d\d[a-z]{3}_\d{8}t\d{6}_)";
  table.insert(table.end(), {
      sentinel2("Sentinel-2 Level-2A", {"s2msi2a", "s2[a-d]_.*l2a", granule + R"(\w+_[126]0m)"}, Level::surface,
                sentinel2_scl),
      sentinel2("Sentinel-2 Level-1C", {"s2msi1c", "s2[a-d]_.*l1c"}, Level::top_of_atmosphere, sentinel2_classi),
      sentinel2("Sentinel-2", {"sentinel[- ]2[a-d]?$", granule + 'b'}, Level::unknown, sentinel2_scl),
  });
  // clang-format on
  return table;
}

}  // namespace

const std::vector<Product>& product_table() {
  static const std::vector<Product> table = make_product_table();
  return table;
}

Product any_sentinel2() { return product_table().back(); }

Product any_landsat_level_2(int number) {
  Product row = landsat_level_2("Landsat Level-2");
  row.bands = tm_or_oli;
  if (number == 7) row.bands = tm;
  if (number == 8) row.bands = oli;
  return row;
}

}  // namespace geo
