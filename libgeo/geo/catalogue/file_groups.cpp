#include "geo/catalogue/file_groups.hpp"

#include <filesystem>
#include <regex>
#include <set>

#include "geo/core/error.hpp"
#include "geo/platform/paths.hpp"

namespace geo {
namespace {

namespace fs = std::filesystem;
using Role = LayerName::Role;

/// Archives of Sentinel-2 are laid out as 2024/6/1, and a date's folder may hold further ones.
std::optional<Moment> moment_of_folders(const std::string& folders) {
  const std::vector<std::string> names = split(folders, platform::separators);
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    if (const auto found = find_moment(*name)) return found->moment;
  }
  const auto nested = find_moment(fs::path(folders).generic_string());
  return nested ? std::optional(nested->moment) : std::nullopt;
}

std::string stem_and_variable(const std::string& path) {
  const std::vector<std::string> parts = split(path, "\"");
  const bool is_subdataset = parts.size() > 2 && parts[0].ends_with(':');
  return (is_subdataset ? stem_or_variable(parts[1]) + '_' : "") + stem_or_variable(path);
}

std::optional<Date> date_of(const NamedFile& file) {
  return file.moment ? std::optional(file.moment->date) : std::nullopt;
}

std::string file_name(const NamedFile& file) { return fs::path(without_secrets(file.path)).filename().string(); }

/// Leaves each band once.
void keep_best_of_each_band(std::vector<NamedFile>& files) {
  const auto rank = [](const NamedFile& file) { return file.name.variant_rank(); };
  const int best_variant = rank(*std::ranges::min_element(files, {}, rank));
  std::erase_if(files, [&](const NamedFile& file) { return rank(file) != best_variant; });
  std::ranges::stable_sort(files, {},
                           [](const NamedFile& file) { return std::pair(file.name.order(), file.name.metres); });
  const auto is_coarser_copy = [](const NamedFile& finer, const NamedFile& other) {
    if (finer.name.order() != other.name.order()) return false;
    if (finer.name.metres != other.name.metres || finer.path == other.path) return true;
    throw InputError("{} and {} are the same band; give the band files themselves", finer.path, other.path);
  };
  files.erase(std::unique(files.begin(), files.end(), is_coarser_copy), files.end());
}

std::vector<FileGroup> group_band_files(const std::vector<NamedFile>& files) {
  std::map<std::tuple<std::string, std::optional<Moment>, std::string, bool>, FileGroup> by_family;
  for (const NamedFile& file : files) {
    if (file.name.role != Role::band) continue;
    const std::string family = join(file.name.family, "_");
    by_family[{file.folder, file.moment, family, file.name.is_radar()}].files.push_back(file);
  }
  std::vector<FileGroup> groups;
  for (auto& [family, group] : by_family) {
    keep_best_of_each_band(group.files);
    group.product = identify_product(group.files[0].stem);
    groups.push_back(std::move(group));
  }
  return groups;
}

/// Beside tile_A1, tile_B1 is a square of a grid, and no band.
void tell_tiles_from_bands(std::vector<NamedFile>& files) {
  const auto is_square = [](const std::string& word) {
    const bool has_letter_of_a_row = word.size() > 1 && word.size() < 4 && (word[0] == 'a' || word[0] == 'c');
    return has_letter_of_a_row && word.find_first_not_of("0123456789", 1) == std::string::npos;
  };
  std::set<std::pair<std::string, std::vector<std::string>>> grids;
  for (const NamedFile& file : files) {
    std::vector<std::string> family = file.name.family;
    if (file.name.role == Role::image && std::erase_if(family, is_square) == 1) grids.emplace(file.folder, family);
  }
  for (NamedFile& file : files) {
    const bool is_numbered = file.name.role == Role::band && file.name.word.starts_with('B');
    if (is_numbered && grids.contains({file.folder, file.name.family})) file.name.role = Role::image;
  }
}

/// A user may keep an index that they have computed among a product's bands.
void leave_out_indices(FileGroup& group) {
  const auto is_foreign = [&](const NamedFile& file) {
    return file.name.is_index() && !(group.product && group.product->band(file.name.word));
  };
  if (std::ranges::all_of(group.files, is_foreign)) return;
  for (const NamedFile& file : group.files) {
    if (is_foreign(file)) group.left_out.push_back(file_name(file));
  }
  std::erase_if(group.files, is_foreign);
}

/// Such as angles or aerosol, which are no news beside its bands.
bool is_layer_of_product(const NamedFile& file, const FileGroup& group) {
  if (file.name.role == Role::quality) return true;
  if (!group.product) return false;
  return file.name.role == Role::other || identify_product(file.stem);
}

/// The files whose names differ only in an ending that matches `ending`, by that ending.
std::vector<FileGroup> group_by_ending(const std::vector<NamedFile>& files, const std::regex& ending) {
  std::map<std::string, std::multimap<std::pair<std::size_t, std::string>, NamedFile>> by_start;
  for (const NamedFile& file : files) {
    const std::string name = join(words_in_name(file.stem), "_");
    if (std::smatch found; std::regex_search(name, found, ending))
      by_start[name.substr(0, found.position(1))].emplace(std::pair(found.length(1), found.str(1)), file);
  }
  std::vector<FileGroup> groups;
  for (const auto& [start, family] : by_start) {
    FileGroup& group = groups.emplace_back();
    for (const auto& [place, file] : family) group.files.push_back(file);
  }
  return groups;
}

/// A file that stands alone is no band of a set, and a mask for each band is not the bands.
void keep_sets(std::vector<FileGroup>& groups) {
  std::erase_if(groups, [](const FileGroup& group) { return group.files.size() < 2; });
  if (groups.size() < 2) return;
  std::erase_if(groups, [](const FileGroup& group) {
    const Role role = LayerName(join(group.files[0].name.family, "_")).role;
    const Role own = group.files[0].name.role;
    return role == Role::other || role == Role::quality || own == Role::quality;
  });
}

}  // namespace

bool is_part_of_scene(const std::string& folder) {
  static const std::set<std::string> names{"R10m", "R20m", "R60m", "IMG_DATA", "QI_DATA", "AUX_DATA", "MASKS"};
  return names.contains(folder);
}

NamedFile::NamedFile(std::string path_of_file, const std::string& root)
    : path(std::move(path_of_file)), stem(stem_and_variable(path)), name(stem) {
  fs::path above = fs::path(without_secrets(path)).parent_path();
  while (is_part_of_scene(above.filename().string())) above = above.parent_path();
  const LayerName of_folder(above.filename().string());
  const bool folder_is_band = of_folder.role == Role::band || of_folder.role == Role::quality;
  if (folder_is_band && of_folder.family.empty()) {
    if (name.role == Role::image && name.moment)
      std::tie(name.role, name.word) = std::tie(of_folder.role, of_folder.word);
    if (name.word == of_folder.word) above = above.parent_path();
  }
  folder = above.string();
  moment = name.moment;
  if (moment) return;
  const bool is_below_root = !root.empty() && folder.starts_with(root);
  moment = moment_of_folders(folder.substr((is_below_root ? root : folder).find_last_of(platform::separators) + 1));
}

std::vector<FileGroup> group_files(std::vector<NamedFile> files, std::vector<std::string>& unused,
                                   bool named_one_by_one) {
  tell_tiles_from_bands(files);
  using FolderAndDate = std::pair<std::string, std::optional<Date>>;
  std::vector<FileGroup> groups = group_band_files(files);
  std::map<FolderAndDate, std::size_t> sets;  // of band files
  for (std::size_t index = 0; index < groups.size(); ++index) {
    FileGroup& group = groups[index];
    if (group.product && !named_one_by_one) leave_out_indices(group);
    const bool is_product = group.product && group.product->band(group.files[0].name.word);
    if (is_product || group.files.size() > 1)
      sets.emplace(FolderAndDate(group.files[0].folder, date_of(group.files[0])), index);
  }
  std::set<FolderAndDate> with_data;
  for (const NamedFile& file : files) {
    if (file.name.role == Role::band || file.name.role == Role::image) with_data.emplace(file.folder, date_of(file));
  }

  for (const NamedFile& file : files) {
    if (file.name.role == Role::band) continue;
    const FolderAndDate place(file.folder, date_of(file));
    const auto set = sets.find(place);
    const bool is_beside_bands = set != sets.end();
    if (is_beside_bands && is_layer_of_product(file, groups[set->second])) continue;
    if (file.name.role == Role::quality && with_data.contains(place)) continue;
    const bool is_data = file.name.role == Role::image || with_data.empty() || named_one_by_one;
    if (is_data && (!is_beside_bands || file.name.moment || named_one_by_one)) {
      groups.push_back({{file}, identify_product(file.stem)});
    } else {
      (is_beside_bands ? groups[set->second].left_out : unused).push_back(file_name(file));
    }
  }
  // An index that lies with band files and is not named as they are was made by the user.
  std::erase_if(groups, [&](const FileGroup& group) {
    const NamedFile& first = group.files[0];
    const auto set = sets.find({first.folder, date_of(first)});
    const bool is_stray = !named_one_by_one && first.name.is_index() && !first.name.moment && group.files.size() == 1 &&
                          set != sets.end() && !group.product;
    if (is_stray) unused.push_back(file_name(first));
    return is_stray;
  });
  return groups;
}

FileGroup only_scene_among(const std::vector<NamedFile>& files, const std::string& container) {
  static const std::regex date(R"((?:^|\D)((19|20)\d\d(_?\d\d){1,2}|(19|20)\d\d_?\d\d\d)$)");
  static const std::regex number(R"((?:^|\D)(\d{1,3})$)");
  std::vector<FileGroup> groups = group_band_files(files);
  keep_sets(groups);
  const auto is_radar = [](const FileGroup& group) { return group.files[0].name.is_radar(); };
  if (!std::ranges::all_of(groups, is_radar)) std::erase_if(groups, is_radar);
  for (const std::regex* ending : {&date, &number}) {
    if (!groups.empty()) break;
    groups = group_by_ending(files, *ending);
    keep_sets(groups);
  }
  if (groups.empty()) {
    std::vector<std::string> unused;
    groups = group_files(files, unused);
    const auto is_beside_others = [&](const FileGroup& group) { return !group.product && groups.size() > 1; };
    if (std::ranges::any_of(groups, is_beside_others) || groups.empty()) {
      throw InputError(
          "{} holds no set of band files named like B04.tif, *_B4.TIF, red.tif or *_1.tif; give the files themselves, "
          "or {} if they are dates",
          container, option("period"));
    }
  }
  if (groups.size() > 1) {
    throw InputError("{} holds the bands of several scenes, such as {} and {}; give the files of one, or {}", container,
                     file_name(groups.front().files[0]), file_name(groups.back().files[0]), option("period"));
  }

  FileGroup& scene = groups[0];
  leave_out_indices(scene);
  scene.left_out.clear();
  for (const NamedFile& file : files) {
    const auto is_it_or_its_copy = [&](const NamedFile& band) {
      return band.path == file.path || (file.name.role == Role::band && band.name.order() == file.name.order() &&
                                        band.name.family == file.name.family);
    };
    if (std::ranges::none_of(scene.files, is_it_or_its_copy) && !is_layer_of_product(file, scene))
      scene.left_out.push_back(file_name(file));
  }
  return scene;
}

QualityFiles::QualityFiles(const std::vector<NamedFile>& files) {
  for (const NamedFile& file : files) {
    if (file.name.role == Role::quality) by_folder_and_date_[{file.folder, date_of(file)}].push_back(file);
  }
}

std::vector<NamedFile> QualityFiles::of(const NamedFile& band, const Delivery& delivery, bool only_known) const {
  const std::vector<std::string> words = words_in_name(band.stem);
  const auto is_in_band = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
  // The product's own layer, else any whose codes are known; and then the one whose name is most like the band's.
  const auto fit = [&](const NamedFile& file) {
    const bool is_its_own = delivery.product && delivery.product->layer_named(file.name.word);
    std::vector<std::string> own_words = words_in_name(file.stem);
    if (file.name.metres > 0) own_words.pop_back();
    const bool is_known = delivery.layer_named(file.name.word) != nullptr;
    return std::tuple(is_its_own, is_known, std::ranges::count_if(own_words, is_in_band));
  };
  const bool product_has_layer = delivery.product && delivery.product->quality && delivery.product->needs_quality;
  std::vector<NamedFile> found;
  for (const std::optional<Date>& date : std::set<std::optional<Date>>{date_of(band), std::nullopt}) {
    const auto there = by_folder_and_date_.find({band.folder, date});
    if (there == by_folder_and_date_.end()) continue;
    for (const NamedFile& file : there->second) {
      const auto [is_its_own, is_known, shared_words] = fit(file);
      const bool has_other_time = file.name.moment && band.moment && file.name.moment->second && band.moment->second &&
                                  file.name.moment != band.moment;
      if (has_other_time || !std::ranges::all_of(file.name.family, is_in_band)) continue;
      const bool may_be_unknown = !only_known && date == date_of(band);
      if (is_its_own || (!product_has_layer && (is_known || may_be_unknown))) found.push_back(file);
    }
  }
  if (found.empty()) return found;
  const auto best = fit(*std::ranges::max_element(found, {}, fit));
  std::erase_if(found, [&](const NamedFile& file) { return fit(file) != best; });
  std::ranges::stable_sort(found, {}, [](const NamedFile& file) { return file.name.metres; });
  return found;
}

}  // namespace geo
