#include <zlib.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "geo/core/error.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/methods/random_forest/forest.hpp"

namespace {

geo::Model decode(const std::string& bytes) {
  std::istringstream file(bytes);
  return geo::read_model(file, "fuzz");
}

std::string encode(const geo::Model& model) {
  std::ostringstream file;
  geo::write_model(model, file);
  return file.str();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(reinterpret_cast<const char*>(data), size);
  if (size > sizeof(std::uint32_t)) {  // A right checksum lets the mutation reach the parser.
    const std::uint32_t checksum = crc32_z(0, data, size - sizeof checksum);
    std::memcpy(&bytes[size - sizeof checksum], &checksum, sizeof checksum);
  }
  geo::Model model;
  try {
    model = decode(bytes);
  } catch (const geo::InputError&) {
    return 0;
  }
  // What is accepted must be safe to index with, and must survive being written and read again.
  const std::vector<geo::Band> inputs = model.inputs();
  for (const geo::math::FeatureRule& rule : model.scaling.rules) static_cast<void>(inputs.at(rule.band));
  if (model.recipe.method == "random-forest") {
    const geo::ForestView forest(model, model.array<geo::Buffer<std::uint32_t>>("nodes").data());
    const std::vector<float> pixel(model.scaling.features(), 0.5F);
    for (int tree = 0; tree < forest.trees; ++tree)
      static_cast<void>(model.class_sizes.at(forest.vote(tree, pixel.data())));
  }
  if (!geo::method_of(model.recipe).about.searches) {
    geo::Matrix pixel(1, model.scaling.features());
    std::ranges::fill(pixel.values, 0.5F);
    geo::cpu::make_predictor(model, {})->predict(pixel, true);
  }
  const std::string written = encode(model);
  if (encode(decode(written)) != written) std::abort();
  return 0;
}
