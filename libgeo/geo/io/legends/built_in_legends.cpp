// The codes, names and colours of the European Environment Agency's CORINE Land Cover, the USGS's National Land
// Cover Database and ESA WorldCover.
#include "geo/core/text.hpp"
#include "geo/io/legends/legend_file.hpp"

namespace geo::io {
namespace {

Legend corine() {
  const std::vector<LandClass> classes({
      {111, "Continuous urban fabric", 0xe6004d},
      {112, "Discontinuous urban fabric", 0xff0000},
      {121, "Industrial or commercial units", 0xcc4df2},
      {122, "Road and rail networks and associated land", 0xcc0000},
      {123, "Port areas", 0xe6cccc},
      {124, "Airports", 0xe6cce6},
      {131, "Mineral extraction sites", 0xa600cc},
      {132, "Dump sites", 0xa64d00},
      {133, "Construction sites", 0xff4dff},
      {141, "Green urban areas", 0xffa6ff},
      {142, "Sport and leisure facilities", 0xffe6ff},
      {211, "Non-irrigated arable land", 0xffffa8},
      {212, "Permanently irrigated land", 0xffff00},
      {213, "Rice fields", 0xe6e600},
      {221, "Vineyards", 0xe68000},
      {222, "Fruit trees and berry plantations", 0xf2a64d},
      {223, "Olive groves", 0xe6a600},
      {231, "Pastures", 0xe6e64d},
      {241, "Annual crops associated with permanent crops", 0xffe6a6},
      {242, "Complex cultivation patterns", 0xffe64d},
      {243, "Land principally occupied by agriculture, with significant areas of natural vegetation", 0xe6cc4d},
      {244, "Agro-forestry areas", 0xf2cca6},
      {311, "Broad-leaved forest", 0x80ff00},
      {312, "Coniferous forest", 0x00a600},
      {313, "Mixed forest", 0x4dff00},
      {321, "Natural grasslands", 0xccf24d},
      {322, "Moors and heathland", 0xa6ff80},
      {323, "Sclerophyllous vegetation", 0xa6e64d},
      {324, "Transitional woodland-shrub", 0xa6f200},
      {331, "Beaches, dunes, sands", 0xe6e6e6},
      {332, "Bare rocks", 0xcccccc},
      {333, "Sparsely vegetated areas", 0xccffcc},
      {334, "Burnt areas", 0x000000},
      {335, "Glaciers and perpetual snow", 0xa6e6cc},
      {411, "Inland marshes", 0xa6a6ff},
      {412, "Peat bogs", 0x4d4dff},
      {421, "Salt marshes", 0xccccff},
      {422, "Salines", 0xe6e6ff},
      {423, "Intertidal flats", 0xa6a6e6},
      {511, "Water courses", 0x00ccf2},
      {512, "Water bodies", 0x80f2e6},
      {521, "Coastal lagoons", 0x00ffa6},
      {522, "Estuaries", 0xa6ffe6},
      {523, "Sea and ocean", 0xe6f2ff},
  });
  // Its rasters hold grid codes, which count the classes from 1.
  std::map<ClassId, ClassId> grid_codes;
  for (ClassId code = 1; const LandClass& land_class : classes) grid_codes[code++] = land_class.id;
  return Legend(classes, grid_codes);
}

Legend nlcd() {
  return Legend({
      {11, "Open Water", 0x466b9f},
      {12, "Perennial Ice/Snow", 0xd1def8},
      {21, "Developed, Open Space", 0xdec5c5},
      {22, "Developed, Low Intensity", 0xd99282},
      {23, "Developed, Medium Intensity", 0xeb0000},
      {24, "Developed, High Intensity", 0xab0000},
      {31, "Barren Land", 0xb3ac9f},
      {41, "Deciduous Forest", 0x68ab5f},
      {42, "Evergreen Forest", 0x1c5f2c},
      {43, "Mixed Forest", 0xb5c58f},
      {51, "Dwarf Scrub", 0xaf963c},
      {52, "Shrub/Scrub", 0xccb879},
      {71, "Grassland/Herbaceous", 0xdfdfc2},
      {72, "Sedge/Herbaceous", 0xd1d182},
      {73, "Lichens", 0xa3cc51},
      {74, "Moss", 0x82ba9e},
      {81, "Pasture/Hay", 0xdcd939},
      {82, "Cultivated Crops", 0xab6c28},
      {90, "Woody Wetlands", 0xb8d9eb},
      {95, "Emergent Herbaceous Wetlands", 0x6c9fb8},
  });
}

Legend worldcover() {
  return Legend({
      {10, "Tree cover", 0x006400},
      {20, "Shrubland", 0xffbb22},
      {30, "Grassland", 0xffff4c},
      {40, "Cropland", 0xf096ff},
      {50, "Built-up", 0xfa0000},
      {60, "Bare / sparse vegetation", 0xb4b4b4},
      {70, "Snow and ice", 0xf0f0f0},
      {80, "Permanent water bodies", 0x0064c8},
      {90, "Herbaceous wetland", 0x0096a0},
      {95, "Mangroves", 0x00cf75},
      {100, "Moss and lichen", 0xfae6a0},
  });
}

}  // namespace

std::optional<Legend> built_in_legend(const std::string& name) {
  const std::string key = casefold(name);
  if (key == "corine") return corine();
  if (key == "nlcd") return nlcd();
  if (key == "worldcover") return worldcover();
  return std::nullopt;
}

}  // namespace geo::io
