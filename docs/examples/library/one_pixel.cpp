// Prints the class of one pixel: one-pixel MODEL VALUE...
#include <geo/api/classifier.hpp>
#include <iostream>

int main(int count, char** words) {
  try {
    const geo::api::Classifier classifier(count > 1 ? words[1] : "");
    std::vector<float> values;
    for (int i = 2; i < count; ++i) values.push_back(std::stof(words[i]));
    std::cout << classifier.class_name(classifier.classify(values, 1, 1)[0]) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
