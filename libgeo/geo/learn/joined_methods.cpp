#include "geo/learn/methods.hpp"

namespace geo {
namespace {

Method::About about_all(const std::vector<const Method*>& members) {
  Method::About about{.options = options_of(members), .probabilities = true};
  for (const Method* member : members) {
    about.name += (about.name.empty() ? "" : "+") + member->about.name;
    about.searches |= member->about.searches;
    about.needs_periods |= member->about.needs_periods;
    about.needs_surroundings |= member->about.needs_surroundings;
    about.trains_on_gpu |= member->about.trains_on_gpu;
  }
  return about;
}

class JoinedMethods final : public Method {
 public:
  explicit JoinedMethods(std::vector<const Method*> members)
      : Method(about_all(members)), members_(std::move(members)) {}

  std::string fallback(const MethodOption& option, const ModelSize& size) const override {
    const auto has_it = [&](const Method* member) { return member->find_option(option.name) != nullptr; };
    return (*std::ranges::find_if(members_, has_it))->fallback(option, size);
  }

  ScaleKind scale_for(ScaleKind wanted) const override {
    for (const Method* member : members_) wanted = member->scale_for(wanted);
    return wanted;
  }

  bool tunes_scale(ScaleKind scale, const Spatial& spatial) const override {
    return std::ranges::all_of(members_, [&](const Method* member) { return member->tunes_scale(scale, spatial); });
  }

  int halo(const Recipe& recipe) const override {
    int widest = 0;
    for (const Method* member : members_) widest = std::max(widest, member->halo(recipe));
    return widest;
  }

  std::size_t fewest_samples(const Recipe& recipe) const override {
    std::size_t fewest = 1;
    for (const Method* member : members_) fewest = std::max(fewest, member->fewest_samples(recipe));
    return fewest;
  }

  void check_size(const Recipe& recipe, const ModelSize& size) const override {
    for (const Method* member : members_) member->check_size(recipe, size);
  }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    add_members(model);
    for (std::size_t index = 0; index < members_.size(); ++index)
      members_[index]->fit(model.members[index], features, samples, task.part(index, members_.size()));
  }

  bool accepts(const Model& model) const override {
    return std::ranges::all_of(model.members,
                               [](const Model& member) { return method_of(member.recipe).accepts(member); });
  }

  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind search) const override {
    return cpu::make_predictor(model, search);
  }

  double seconds_per_pixel(const Recipe& recipe, SearchKind search, const ModelSize& size) const override {
    double seconds = 0;
    for (const Method* member : members_) seconds += member->seconds_per_pixel(recipe, search, size);
    return seconds;
  }

  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const override {
    double seconds = 0;
    for (const Method* member : members_) seconds += member->seconds_to_fit(recipe, size);
    return seconds;
  }

  /// The members are fitted one after another, each on a copy of the features.
  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override {
    MethodMemory all;
    for (const Method* member : members_) {
      const MethodMemory own = member->memory(recipe, size);
      all = {all.model + own.model, std::max(all.fitting, own.fitting + size.matrix_bytes()),
             all.predictor + own.predictor, std::max(all.per_pixel, own.per_pixel)};
    }
    return all;
  }

 private:
  std::vector<const Method*> members_;
};

}  // namespace

std::unique_ptr<Method> join_methods(std::vector<const Method*> members) {
  return std::make_unique<JoinedMethods>(std::move(members));
}

void add_members(Model& model) {
  const std::vector<std::string> names = model.recipe.method_names();
  if (names.size() == 1) return;
  for (const std::string& name : names) {
    model.members.push_back(
        {.recipe = model.recipe, .legend = model.legend, .class_sizes = model.class_sizes, .scaling = model.scaling});
    model.members.back().recipe.method = name;
  }
}

}  // namespace geo
