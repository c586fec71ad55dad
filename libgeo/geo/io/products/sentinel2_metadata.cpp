#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/io/products/fields.hpp"
#include "geo/io/products/metadata.hpp"

namespace geo::io {
namespace {

double quantification(const Fields& fields) {
  for (const char* name : {"BOA_QUANTIFICATION_VALUE", "L2A_BOA_QUANTIFICATION_VALUE", "QUANTIFICATION_VALUE"}) {
    if (const double value = fields.number(name).value_or(0); value >= 1) return value;
  }
  fields.refuse("it has no QUANTIFICATION_VALUE");
}

/// The metadata counts the bands from 0, in the sensor's order.
double offset_of(const Fields& fields, std::size_t band) {
  for (const char* name : {"BOA_ADD_OFFSET", "RADIO_ADD_OFFSET"}) {
    if (const auto offset = fields.number(fmt::format("{} {}", name, band))) return *offset;
  }
  const auto baseline = fields.number("PROCESSING_BASELINE");
  if (!baseline) fields.refuse("it has no PROCESSING_BASELINE");
  return sentinel2_offset(*baseline);
}

}  // namespace

Delivery read_sentinel2_metadata(const std::string& path) {
  const Fields fields(path);
  Delivery delivery{.product = {identify_product(fields.text("PRODUCT_TYPE").value_or("")), Source::metadata},
                    .metadata = path};
  if (const auto start = find_moment(fields.text("PRODUCT_START_TIME").value_or("")))
    delivery.time = {start->moment, Source::metadata};
  delivery.baseline = parse_number(fields.text("PROCESSING_BASELINE").value_or(""));
  if (!delivery.product) fields.refuse("it has no known PRODUCT_TYPE");
  const Product& product = *delivery.product;
  const double one = quantification(fields);
  for (std::size_t band = 0; band < product.bands.size(); ++band) {
    std::vector<std::string> files;
    for (const Fields::Field& field : fields.all()) {
      if (!field.name.starts_with("IMAGE_FILE")) continue;
      const std::string name = std::filesystem::path(field.value).filename().string();
      if (product.band(name).value_or(BandFacts{}).common_name == product.bands[band].common_name)
        files.push_back(name);
    }
    if (files.empty()) continue;
    BandFacts facts = product.band(product.bands[band].name).value_or(BandFacts{});
    facts.set_units(Units{1 / one, offset_of(fields, band) / one}, Source::metadata);
    delivery.files.push_back({std::ranges::min(files) + ".jp2", {facts}});  // the names end in 10m, 20m or 60m
  }
  if (delivery.files.empty()) fields.refuse("it lists no band");
  return delivery;
}

}  // namespace geo::io
