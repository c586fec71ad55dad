#pragma once

#include "geo/learn/cpu/features.hpp"
#include "geo/learn/model.hpp"
#include "geo/learn/predictor.hpp"

namespace geo::cpu {

class Predictor : public geo::Predictor {
 public:
  explicit Predictor(const Model& model) : model_(model) {}

  /// Hands the scores of each valid pixel to `decider`, on all threads.
  virtual void score(const Features& features, const math::Decider& decider) const = 0;

  Scores predict(const Matrix& features, bool with_probabilities) const final {
    Scores scores(model_.size(), features.rows, with_probabilities);
    std::vector<float*> rows(scores.values.rows);
    for (std::size_t index = 0; index < rows.size(); ++index) rows[index] = scores.values.row(index);
    score(Features(features), scores_decider(model_.size(), scores.best.data(), rows.empty() ? nullptr : rows.data()));
    return scores;
  }

 protected:
  const Model& model() const { return model_; }

 private:
  const Model& model_;
};

/// That of the model's method, or a blend.
std::unique_ptr<Predictor> make_predictor(const Model& model, SearchKind search);

}  // namespace geo::cpu
