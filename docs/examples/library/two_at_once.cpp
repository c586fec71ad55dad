// Maps the sample scene with two methods at the same time: two-at-once SAMPLE_SCENES_FOLDER
#include <future>
#include <geo/api/maps.hpp>
#include <iostream>

int main(int count, char** words) try {
  const std::string folder = count > 1 ? words[1] : "sample_scenes";
  const auto accuracy_of = [&](const std::string& method) {
    const geo::api::Scene scene{{folder + "/scene.tif"}};
    const geo::api::Run run{.memory_mb = 256};
    geo::api::train(scene, {folder + "/training.tif"}, method + ".model", {method}, run);
    geo::api::classify(scene, method + ".model", method + ".tif", run);
    return geo::api::assess(method + ".tif", {folder + "/reference.tif"}, {}, run).overall;
  };

  auto neighbours = std::async(std::launch::async, accuracy_of, "knn");
  auto forest = std::async(std::launch::async, accuracy_of, "random-forest");
  std::cout << "knn: " << neighbours.get() << "\nrandom-forest: " << forest.get() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
