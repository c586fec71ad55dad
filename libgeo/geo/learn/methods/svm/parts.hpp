#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/methods/svm/machine.hpp"

namespace geo {

/// The machine of two classes.
struct PairSolution {
  std::vector<float> weights;  ///< of each sample: 0 unless it is a support vector
  float offset = 0;
  bool converged = false;
};

/// The first `positives` samples are of the first class, and the others of the second.
PairSolution solve_pair(const Matrix& samples, std::size_t positives, double cost, float gamma,
                        const Progress& progress);

namespace cpu {

/// The decision value of a machine of two classes for each of the pixels.
std::vector<float> decision_values(const Machines& machine, const Features& features);

std::unique_ptr<Predictor> make_svm_predictor(const Model& model);

}  // namespace cpu

}  // namespace geo
