#include "geo/jobs/scenes/band_plan.hpp"

#include <cmath>

#include "geo/catalogue/acquisitions.hpp"
#include "geo/catalogue/band_names.hpp"
#include "geo/jobs/scenes/common_bands.hpp"
#include "geo/learn/checks/model_bands.hpp"

namespace geo::jobs {
namespace {

/// The band that a formula means. Where no band has a sensor's name, "b4" is the fourth. `positions` are the bands'.
std::optional<int> find_operand(const std::vector<Band>& bands, const std::vector<int>& positions,
                                const std::string& word) {
  if (const auto found = find_band(names_of(bands), word)) return found;
  if (const auto found = bands_measuring(bands, as_common_name(word)); found.size() == 1) return found[0];
  const auto token = find_band_token(word);
  if (!token || std::ranges::any_of(bands, [](const Band& band) { return find_band_token(band.name).has_value(); }))
    return std::nullopt;
  const auto found = std::ranges::find(positions, token->number - 1);
  return found == positions.end() ? std::nullopt : std::optional(static_cast<int>(found - positions.begin()));
}

[[noreturn]] void refuse_operand(const Index& index, const std::string& word, const Stack& stack) {
  std::vector<std::string> names;
  for (const Band& band : stack.files.bands()) {
    const std::string name = band.name.empty() ? fmt::format("b{}", names.size() + 1) : band.name;
    names.push_back(band.common_name.empty() || band.common_name == name ? name : name + " or " + band.common_name);
  }
  throw UsageError("{} needs {}, and {} has no one band of that name; write {}=FORMULA with its bands: {:.600}",
                   option("index", index.name()), word, stack.name, index.name(), join(names));
}

/// Adds the bands that only the indices need to the positions of `first`.
void find_operands(IndexPlan& plan, Stack& first) {
  const std::vector<Band>& bands = first.files.bands();
  const std::vector<int> all = all_positions(bands.size());
  for (const Index& index : plan.indices) {
    std::vector<int>& operands = plan.operands.emplace_back();
    for (const std::string& word : index.variables()) {
      const auto position = find_operand(bands, all, word);
      if (!position) refuse_operand(index, word, first);
      operands.push_back(static_cast<int>(std::ranges::find(first.positions, *position) - first.positions.begin()));
      if (operands.back() == std::ssize(first.positions)) first.positions.push_back(*position);
    }
  }
}

std::vector<Sensor> sensors_of(const Stacks& stacks) {
  std::vector<const BandCatalogue*> catalogues;
  for (const auto& stack : stacks) catalogues.push_back(&stack->files);
  const std::vector<int> numbers = number_sensors(catalogues);
  std::vector<Sensor> sensors(std::ranges::max(numbers) + 1);
  for (std::size_t i = 0; i < stacks.size(); ++i) sensors[numbers[i]].stacks.push_back(stacks[i]);
  return sensors;
}

/// Gives each index to the first sensor that has all of its bands; failing that, to the first of all, which will refuse
/// it.
void share_indices(std::vector<Sensor>& sensors, const SceneSpec& spec) {
  for (Index& index : parse_indices(spec.recipe.indices)) {
    const auto can_compute = [&](const Sensor& sensor) {
      const std::vector<Band>& bands = sensor.stacks[0]->files.bands();
      const auto has = [&](const std::string& word) {
        return find_operand(bands, all_positions(bands.size()), word).has_value();
      };
      return std::ranges::all_of(index.variables(), has);
    };
    const auto found = std::ranges::find_if(sensors, can_compute);
    (found == sensors.end() ? sensors[0] : *found).plan.indices.push_back(std::move(index));
  }
}

/// The words of `--bands` for each sensor, without the indices. A word that none has goes to the first, which will
/// refuse it.
std::vector<std::vector<std::string>> share_listed_bands(const std::vector<Sensor>& sensors, const SceneSpec& spec) {
  const std::vector<Index> indices = parse_indices(spec.recipe.indices);
  std::vector<std::vector<std::string>> listed(sensors.size());
  for (const std::string& word : spec.bands) {
    if (std::ranges::any_of(indices, [&](const Index& index) { return casefold(index.name()) == casefold(word); }))
      continue;
    const auto has_it = [&](const Sensor& sensor) { return sensor.stacks[0]->files.find(word).has_value(); };
    listed[(std::ranges::find_if(sensors, has_it) - sensors.begin()) % std::ssize(sensors)].push_back(word);
  }
  return listed;
}

/// `use` holds what a model brings, if one is applied.
void check_values_of(const Sensor& sensor, const SceneSpec& spec, ValueUse use = {}) {
  if (spec.reading.scale && !std::isnormal(*spec.reading.scale))
    throw UsageError("{} cannot be 0", option("band-scale"));
  use.scale = spec.reading.scale;
  use.offset = spec.reading.offset;
  use.are_written = spec.writes_values;
  for (std::size_t i = 0; i < sensor.plan.indices.size(); ++i) {
    const Index& index = sensor.plan.indices[i];
    use.indices.push_back({index.name(), sensor.plan.operands[i], index.needs_reflectance()});
  }
  for_each_stack(sensor.stacks, [](Stack& stack) {
    stack.files.open(stack.positions);
    stack.files.check_sizes(stack.positions);
  });
  check_values(chosen_bands_of(sensor.stacks), use);
}

void choose_bands_of(Sensor& sensor, const std::vector<std::string>& listed, const SceneSpec& spec) {
  const Stacks& stacks = sensor.stacks;
  Stack& first = *stacks[0];
  const std::string mask_band = spec.mask_band_of(first.files);
  if (spec.bands.empty()) {
    for (const auto& stack : stacks) stack->files.check_complete(stack->warnings);
  }
  if (spec.bands.empty() || !listed.empty()) first.positions = first.files.choose(listed, mask_band);
  if (spec.bands.empty()) keep_common(stacks, mask_band);
  keep_usable(stacks, !listed.empty(), spec.reading.nodata);
  sensor.plan.features = first.positions.size();
  find_operands(sensor.plan, first);

  give_counterparts(stacks);
  check_values_of(sensor, spec);
}

/// The places among the model's `inputs` of each sensor's bands. One that none has goes to the first, which will refuse
/// it.
std::vector<std::vector<int>> share_inputs(const std::vector<Sensor>& sensors, const WantedBands& inputs) {
  std::vector<std::vector<int>> places(sensors.size());
  for (int place = 0; place < std::ssize(inputs.bands); ++place) {
    const auto has_it = [&](const Sensor& sensor) {
      const io::BandStack& files = sensor.stacks[0]->files;
      return sensors.size() == 1 || pair_by_names(inputs.only({place}), {files, files.choose({})})[0].has_value();
    };
    places[(std::ranges::find_if(sensors, has_it) - sensors.begin()) % std::ssize(sensors)].push_back(place);
  }
  return places;
}

void find_operands_in_model(IndexPlan& plan, const WantedBands& inputs) {
  for (const Index& index : plan.indices) {
    std::vector<int>& operands = plan.operands.emplace_back();
    for (const std::string& word : index.variables()) {
      const auto found = find_operand(inputs.bands, inputs.positions, word);
      if (!found)
        throw InputError("the index {} of {} needs {}, which is not among the bands of one sensor", index.name(),
                         inputs.name, word);
      operands.push_back(*found);
    }
  }
}

void leave_out_unused(std::vector<Sensor>& sensors, const std::function<bool(std::size_t)>& is_used) {
  std::vector<Sensor> used;
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (is_used(i)) {
      used.push_back(std::move(sensors[i]));
      continue;
    }
    Stack& first = *sensors[i].stacks[0];
    first.warnings.add_reading("{} such as {} are left out, since none of their bands is wanted",
                               counted(sensors[i].stacks.size(), "acquisition"), first.name);
  }
  sensors = std::move(used);
}

}  // namespace

std::vector<Sensor> choose_bands(const Stacks& stacks, const SceneSpec& spec) {
  std::vector<Sensor> sensors = sensors_of(stacks);
  share_indices(sensors, spec);
  const std::vector<std::vector<std::string>> listed = share_listed_bands(sensors, spec);
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    const bool is_wanted = spec.bands.empty() || !listed[i].empty() || !sensors[i].plan.indices.empty();
    if (is_wanted) choose_bands_of(sensors[i], listed[i], spec);
  }
  leave_out_unused(sensors, [&](std::size_t i) { return sensors[i].feature_count() > 0; });
  return sensors;
}

std::vector<Sensor> match_bands(const Stacks& stacks, const SceneSpec& spec, const Model& model,
                                const Preparation* kept, const std::string& model_name) {
  const std::vector<ModelBand>& trained = kept ? kept->inputs : model.bands;
  const WantedBands all_inputs =
      wanted_by_model(trained, kept ? kept->scene_bands : model.scene_bands, model.product, model_name);
  const int features = kept ? kept->features : static_cast<int>(trained.size());
  std::vector<Sensor> sensors = sensors_of(stacks);
  share_indices(sensors, spec);
  const std::vector<std::vector<int>> places = share_inputs(sensors, all_inputs);
  const std::vector<std::vector<std::string>> listed =
      sensors.size() > 1 ? share_listed_bands(sensors, spec) : std::vector(1, spec.bands);
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (places[i].empty()) continue;
    const WantedBands inputs = all_inputs.only(places[i]);
    for_each_stack(sensors[i].stacks, [&](Stack& stack) {
      const OfferedBands offered{stack.files, stack.files.choose(listed[i], spec.mask_band_of(stack.files)),
                                 !listed[i].empty()};
      stack.positions = geo::match_bands(inputs, offered, stack.warnings);
    });
    sensors[i].plan.features = std::ranges::count_if(places[i], [&](int place) { return place < features; });
    find_operands_in_model(sensors[i].plan, inputs);
    ValueUse use{.model_product = spec.allows_range ? "" : model.product};
    for (const int place : places[i]) {
      use.model.push_back(to_trained_band(trained[place]));
      if (!spec.allows_range) use.darkest_samples.push_back(darkest_sample(model, trained[place]));
    }
    check_values_of(sensors[i], spec, std::move(use));
  }
  leave_out_unused(sensors, [&](std::size_t i) { return !places[i].empty(); });
  return sensors;
}

std::vector<std::string> feature_names(const Sensor& sensor) {
  const Stack& stack = *sensor.stacks[0];
  const IndexPlan& plan = sensor.plan;
  std::vector<Band> bands;
  for (const int position : std::span(stack.positions).first(plan.features))
    bands.push_back(stack.files.bands()[position]);
  std::vector<std::string> names = feature_labels(bands, stack.positions);
  for (const Index& index : plan.indices) {
    if (std::ranges::any_of(names, [&](const std::string& name) { return casefold(name) == casefold(index.name()); }))
      throw UsageError("{} has a band {} already; give the {} another name", stack.name, index.name(), option("index"));
    names.push_back(index.name());
  }
  return names;
}

void describe_inputs(const std::vector<Sensor>& sensors, Preparation& kept) {
  std::vector<ModelBand> only_for_indices;
  for (const Sensor& sensor : sensors) {
    Stack& stack = *sensor.stacks[0];
    for (std::size_t i = 0; i < stack.positions.size(); ++i) {
      const int position = stack.positions[i];
      const bool is_decoded = stack.files.entry(position).facts.coding != Coding::linear;
      const double value = is_decoded ? 0 : stack.files.sample(position, Effort::glance).median();
      const ModelBand input = to_model_band(stack.files.bands()[position], kept.scene_bands + position, value, value);
      (i < sensor.plan.features ? kept.inputs : only_for_indices).push_back(input);
    }
    kept.scene_bands += static_cast<int>(stack.files.bands().size());
  }
  kept.features = static_cast<int>(kept.inputs.size());
  std::ranges::copy(only_for_indices, std::back_inserter(kept.inputs));
}

}  // namespace geo::jobs
