// Maps the sample scene into the working directory, and prints the map's accuracy: map-scene SAMPLE_SCENES_FOLDER
#include <geo/api/maps.hpp>
#include <iostream>

int main(int count, char** words) try {
  const std::string folder = count > 1 ? words[1] : "sample_scenes";
  const geo::api::Scene scene{{folder + "/scene.tif"}};

  geo::api::train(scene, {.path = folder + "/training.tif", .legend = folder + "/legend.csv"}, "sample.model");
  const geo::api::Summary map = geo::api::classify(scene, "sample.model", "map.tif");
  for (const geo::api::ClassSummary& cover : map.classes)
    std::cout << cover.name << ": " << cover.hectares.value_or(0) << " ha\n";

  const geo::api::Accuracy accuracy = geo::api::assess("map.tif", {folder + "/reference.tif"}, {"accuracy.html"});
  std::cout << "Overall accuracy: " << accuracy.overall << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
