#include "geo/jobs/scenes/kept_options.hpp"

#include <cmath>
#include <filesystem>

#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/library.hpp"
#include "geo/io/products/dated_masks.hpp"
#include "geo/io/raster/mask_codes.hpp"
#include "geo/io/vector/features.hpp"
#include "geo/jobs/scenes/added_steps.hpp"
#include "geo/platform/paths.hpp"

namespace geo::jobs {
namespace {

namespace fs = std::filesystem;

/// A model never leads to a server, so of such a file it keeps only the name.
KeptFile file_to_keep(const std::string& option, const std::string& name) {
  const auto placed = [](const fs::path& path) {
    return (fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename()).string();
  };
  if (io::MaskFiles::is_pattern(name)) return {.option = option, .path = placed(platform::with_home_folder(name))};
  const std::string file = io::is_remote(name) ? "" : io::local_file(name, {}).value_or("");
  const std::size_t start = file.empty() ? std::string::npos : name.find(file);
  if (start == std::string::npos) return {.option = option, .path = without_folders(name)};
  return {option, name.substr(0, start), placed(file), name.substr(start + file.size()), io::checksum_of_files(name)};
}

/// What decides the model's bands cannot change.
void take_bands_from(const SceneRecipe& kept, const std::string& model, SceneRecipe& wanted) {
  const auto take = [&](const std::string& name, auto& given, const auto& trained) {
    const auto typed = [&](const auto& value) { return option(name, join({value}, ",")); };
    if (!given.empty() && given != trained) {
      throw UsageError("{} was trained {}, and keeps that; leave out {}", model,
                       trained.empty() ? "without " + option(name) : "with " + typed(trained), typed(given));
    }

    given = trained;
  };
  // Each sensor has its own indices, so their order is not the one that was typed.
  if (std::ranges::is_permutation(wanted.indices, kept.indices)) wanted.indices.clear();
  take("index", wanted.indices, kept.indices);
  for (auto& [name, paths] : wanted.added) {
    if (!kept.added.contains(name)) take(name, paths, std::vector<std::string>());
  }
  if (kept.period.empty()) return;
  take("period", wanted.period, kept.period);
  take("statistic", wanted.statistics, kept.statistics);
  take("fill", wanted.fill, kept.fill);
}

[[noreturn]] void refuse_changed(const std::string& file, const std::string& model, const std::string& option_name) {
  throw InputError("{} has changed since {} was trained with it; if it is right, give {} anew", file, model,
                   option(option_name));
}

/// GDAL's names for the model's files of one option, which are there and as they were.
std::vector<std::string> find_kept(const Preparation& kept, const std::string& option_name, const std::string& model,
                                   Warnings& warnings) {
  std::vector<std::string> names;
  for (const KeptFile& file : kept.files) {
    if (file.option != option_name) continue;
    const std::string name = file.before + file.path + file.after;
    const std::size_t star = file.path.find('*');
    const std::string fixed_part =
        star == std::string::npos ? file.path : file.path.substr(0, file.path.find_last_of(platform::separators, star));
    std::error_code missing;
    if (!file.is_placed() || !fs::exists(fixed_part, missing) || io::is_remote(name)) {
      throw UsageError("{} was trained with {}, which is no longer where it was; give {} anew{}", model,
                       option(option_name, without_folders(file.path)), option(option_name),
                       option_name == "mask" ? ", or " + option("mask", "none") : "");
    }
    if (!file.checksum.empty() && file.checksum != io::checksum_of_files(name))
      refuse_changed(name, model, option_name);
    warnings.add_reading("{} is used, as when {} was trained", option(option_name, names.emplace_back(name)), model);
  }

  return names;
}

/// An area of interest serves beside the masks of the acquisitions. Only one acquisition can have its own replaced.
bool gives_common_mask(const SceneSpec& spec) {
  const std::string path = spec.common_mask();
  if (path.empty()) return false;
  const std::string ending = ending_of(spec.files[0]);
  const bool has_periods = !spec.recipe.period.empty() && spec.recipe.period != "all";
  const bool is_one_acquisition = spec.files.size() == 1 && ending != ".txt" && ending != ".json" && !has_periods;
  return !is_one_acquisition || io::is_vector_file(path);
}

/// Codes go with their mask: with the model's own, and with others of the same name in another folder.
void take_mask_from(const Preparation& kept, const std::string& model, SceneSpec& spec, Warnings& warnings) {
  MaskSpec& given = spec.reading.mask;
  if (!spec.gives_mask_buffer) given.buffer = kept.mask.buffer;
  const bool gives_another_band = given.path.empty() && !given.band.empty();
  const bool keeps_no_mask = (kept.mask.path + kept.mask.band).empty() && !kept.mask.has_codes();
  if (keeps_no_mask || given.path == not_kept || gives_another_band) return;

  MaskSpec& mask = gives_common_mask(spec) ? spec.mask_of_model.emplace(MaskSpec{.buffer = given.buffer}) : given;
  if (mask.path.empty()) {
    for (const std::string& pattern : find_kept(kept, "mask", model, warnings)) mask.path = pattern;
    spec.has_masks_of_model = !mask.path.empty();
  } else if (without_folders(mask.path) != kept.mask.path) {
    const bool has_known_codes = mask.has_codes() || io::quality_layer_named(mask.path);
    if (has_known_codes || !kept.mask.has_codes()) return;
    throw InputError("{} was trained with the codes of other masks than {}; say with {} which to hide there", model,
                     mask.path, option("mask-values"));
  }
  if (mask.band.empty()) mask.band = kept.mask.band;
  if (!mask.has_codes()) std::tie(mask.values, mask.bits) = std::tie(kept.mask.values, kept.mask.bits);
}

std::string key_of_mask(const std::string& path) {
  const std::optional<Moment> moment = NamedFile(path).moment;
  return hash_of((moment ? date_text(moment->date) : "") + without_folders(path));
}

}  // namespace

Kept::Kept(const Model& model) : Preparation(model.preparation.value()) {
  const StepRecord all{.settings = model.steps.since_reading().all_settings()};
  StepSettings lists = all.settings;
  recipe = {.period = all.setting("period"),
            .from = all.setting("from"),
            .to = all.setting("to"),
            .statistics = lists["statistic"],
            .fill = all.setting("fill"),
            .indices = lists["index"],
            .crs = all.setting("crs"),
            .resolution = all.setting("resolution")};
  for (const AddedStep* step : added_steps) {
    if (!lists[step->option].empty()) recipe.added[step->option] = lists[step->option];
  }
}

Preparation to_keep(const SceneSpec& spec) {
  Preparation kept{spec.own_mask()};
  for (const auto& [option, paths] : spec.recipe.added) {
    for (const std::string& path : paths) kept.files.push_back(file_to_keep(option, path));
  }
  if (kept.mask.path.empty()) return kept;
  kept.files.push_back(file_to_keep("mask", kept.mask.path));
  kept.mask.path = without_folders(kept.mask.path);
  return kept;
}

double pixel_size_to_keep(const SceneRecipe& recipe, const Grid& grid, const Grid& own) {
  if (const auto resolution = parse_number(recipe.resolution)) return *resolution * io::metres_per_unit(grid.crs);
  const auto side_of = [](const Grid& of) {
    const Point metres = io::bearings_of(of).value_or(io::Bearings{}).pixel_metres;
    return std::sqrt(metres.x * metres.y);
  };
  constexpr double same_size = 0.01;
  if (recipe.grid.empty() || !(std::abs(side_of(grid) / side_of(own) - 1) > same_size)) return 0;
  return parse_number(fmt::format("{:.3g}", side_of(grid))).value();
}

std::string kept_resolution(const Kept& kept, const std::string& crs) {
  double metres = kept.pixel_metres;
  // Formats 5 and 6 have it as it was typed.
  if (const auto typed = parse_number(kept.recipe.resolution))
    metres = *typed * io::metres_per_unit(kept.recipe.crs.empty() ? crs : io::parse_crs(kept.recipe.crs));
  return metres > 0 ? fmt::format("{:.12g}", metres / io::metres_per_unit(crs)) : "";
}

void take_options_from(const Kept& kept, const std::string& model, SceneSpec& spec, Warnings& warnings) {
  SceneRecipe& wanted = spec.recipe;
  take_bands_from(kept.recipe, model, wanted);
  for (const auto& [option, names] : kept.recipe.added) {
    if (!wanted.added.contains(option)) wanted.added[option] = find_kept(kept, option, model, warnings);
  }

  take_mask_from(kept, model, spec, warnings);
}

std::map<std::string, std::string> checksums_of_masks(const std::vector<std::string>& masks) {
  std::vector<std::string> checksums(masks.size());
  parallel_each(masks.size(), [&](std::size_t i) { checksums[i] = io::checksum_of_files(masks[i]); });
  std::map<std::string, std::string> by_key;
  for (std::size_t i = 0; i < masks.size(); ++i) by_key[key_of_mask(masks[i])] = checksums[i];
  return by_key;
}

void check_masks_unchanged(const std::vector<std::string>& masks, const Preparation& kept, const std::string& model) {
  parallel_each(masks.size(), [&](std::size_t i) {
    const auto then = kept.mask_checksums.find(key_of_mask(masks[i]));
    if (then == kept.mask_checksums.end() || then->second == io::checksum_of_files(masks[i])) return;
    refuse_changed(masks[i], model, "mask");
  });
}

}  // namespace geo::jobs
