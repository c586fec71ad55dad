#include "geo/io/products/series_inputs.hpp"

#include <filesystem>

#include "geo/catalogue/acquisitions.hpp"
#include "geo/catalogue/variables.hpp"
#include "geo/core/cancel.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/features/alike_warnings.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/products/folder_tree.hpp"
#include "geo/io/products/metadata.hpp"
#include "geo/io/raster/cube_file.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/platform/paths.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;
using Form = Delivery::Form;
using Paths = std::vector<std::string>;
using Role = LayerName::Role;

void check_count_of_acquisitions(std::size_t count) {
  if (count <= limits::acquisitions) return;
  throw UsageError("there are {}; the limit is {}", counted(count, "acquisition"), with_commas(limits::acquisitions));
}

void append(std::vector<Delivery>& all, std::vector<Delivery> more) {
  std::ranges::move(more, std::back_inserter(all));
}

/// Opening is slow in these cases, and their metadata or their names tell all that a series needs at first.
bool is_opened_later(const Delivery& delivery) {
  const BandFile& first = delivery.files[0];
  const bool is_product_band = !first.bands.empty() && first.bands[0].is_of_product && delivery.time;
  const bool is_slow = ending_of(first.path) == ".jp2" || is_in_archive(first.path) || is_remote(first.path);
  if (delivery.form != Form::item) return is_product_band && is_slow;
  const auto is_dated = [](const BandFacts& band) { return find_moment(band.name).has_value(); };
  return std::ranges::none_of(first.bands, is_dated) || first.bands.size() == 1;
}

class SeriesReader {
 public:
  explicit SeriesReader(const SeriesInputs& inputs) : inputs_(inputs), is_wanted_(inputs.slicing.is_wanted) {}

  std::vector<Delivery> read(Warnings& warnings) {
    constexpr int files_per_acquisition = 32;
    check_count_of_acquisitions(inputs_.paths.size() / files_per_acquisition);
    std::vector<std::vector<Delivery>> by_input(inputs_.paths.size());
    std::vector<char> is_loose(inputs_.paths.size());
    parallel_each(by_input.size(), [&](std::size_t i) {
      auto found = unless_unreadable(inputs_.paths[i], [&] { return read_whole(inputs_.paths[i]); });
      is_loose[i] = found.empty() ? 1 : 0;
      by_input[i] = std::move(found);
    });
    read_loose_files(is_loose, by_input);

    std::vector<Delivery> all;
    for (std::vector<Delivery>& some : by_input) append(all, std::move(some));
    name_unknown_variables(all);
    join_variables(all);
    check_count_of_acquisitions(all.size());
    sort_by_time(all);
    said_.report(warnings);
    return all;
  }

 private:
  using Deliveries = std::vector<Delivery>;

  /// `work()`, or else one delivery without files, if it does no harm that `name` cannot be read.
  Deliveries unless_unreadable(const std::string& name, const std::function<Deliveries()>& work,
                               const std::optional<Moment>& known_time = {}) const try {
    const GdalSettings settings;
    throw_if_cancelled();
    return work();
  } catch (const InputError& error) {
    const std::string plain = without_secrets(name);
    const auto time = known_time ? known_time : NamedFile(platform::without_end_separators(plain) + ".x").moment;
    Delivery named{.name = plain, .time = {time, Source::name}};
    const bool has_one_date = !is_cube_name(name) && time && !time->is_month;
    if (has_one_date && !is_wanted_(time->date)) return {std::move(named)};
    if (!inputs_.notes_damage) throw;
    named.damage = error.what();
    return {std::move(named)};
  }

  bool is_set_aside(const std::string& path) const {
    return (inputs_.masks && inputs_.masks->contains(path)) || is_among(path, inputs_.overlays);
  }

  /// Runs `work` with warnings of its own, since many threads do.
  Deliveries noting(const std::string& name, const std::function<Deliveries(Warnings&)>& work) {
    Warnings warnings;
    Deliveries found = work(warnings);
    const std::scoped_lock lock(mutex_);
    said_.add(name, warnings);
    return found;
  }

  /// None for a raster, which may belong with others that are given.
  Deliveries read_whole(const std::string& path) {
    if (is_cube_name(path))
      return noting(path, [&](Warnings& warnings) { return slice_cube(path, inputs_.slicing, warnings); });
    if (is_archive(path)) return read_archive(path);
    if (is_folder_of_files(path)) return read_folder(path);
    Deliveries found = read_stac_items(path, is_wanted_);
    if (found.empty() && is_metadata_name(path)) found = find_deliveries({path}, inputs_.overlays);
    Deliveries all;
    for (Delivery& delivery : found) {
      if (delivery.form == Form::item) delivery.quality.is_taken = is_among(delivery.quality.path, inputs_.overlays);
      append(all, open_if_wanted(std::move(delivery)));
    }
    return all;
  }

  Deliveries read_archive(const std::string& path) {
    const Paths rasters = rasters_in(path);
    if (rasters.empty()) throw InputError("{} holds no rasters", path);
    const std::string root = rasters[0].substr(0, rasters[0].rfind('}') + 1);
    return read_rasters(rasters, root, {path, Form::whole});
  }

  Deliveries read_folder(const std::string& path) {
    const std::string root = platform::without_end_separators(path);
    FolderTree tree = list_folder_tree(root);
    std::erase_if(tree.containers, [&](const std::string& own) { return is_set_aside(own); });
    if (tree.rasters.empty() && tree.containers.empty()) tree.containers = tree.stac_files;

    std::vector<Deliveries> found(tree.containers.size());
    parallel_each(found.size(), [&](std::size_t i) {
      const std::string& own = tree.containers[i];
      found[i] = unless_unreadable(
          own, [&] { return is_archive(own) && rasters_in(own).empty() ? Deliveries() : read_whole(own); });
    });
    Deliveries all;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i].empty() && is_cube_name(tree.containers[i])) tree.rasters.push_back(tree.containers[i]);
      append(all, std::move(found[i]));
    }
    append(all, read_rasters(tree.rasters, root, {path, Form::folder}));
    if (all.empty()) throw InputError("{} holds no scenes", path);
    leave_out_strays(all, path);
    return all;
  }

  /// Among dated scenes, a raster without a date is something else, such as a DEM. So is what landsift has written
  /// there.
  void leave_out_strays(Deliveries& found, const std::string& folder) {
    const auto is_result = [](const Delivery& delivery) {
      const auto* file = delivery.files.empty() ? nullptr : std::any_cast<RasterFile>(&delivery.files[0].opened);
      return file && !file->metadata("LANDSIFT_COMMAND").empty();
    };
    const auto is_dated_scene = [&](const Delivery& delivery) { return delivery.time && !is_result(delivery); };
    if (std::ranges::none_of(found, is_dated_scene)) return;
    const auto is_stray = [&](const Delivery& delivery) {
      if (is_result(delivery)) return true;
      if (delivery.time || delivery.product || delivery.files.empty()) return false;
      // Digits may be a date that is spelt in an unknown way, and then the scene must not be lost.
      const std::string& path = delivery.files[0].path;
      constexpr int digits_of_a_date = 6;
      return std::ranges::count_if(path.substr(std::min(folder.size(), path.size())), ::isdigit) < digits_of_a_date;
    };
    Paths names;
    for (const Delivery& delivery : found) {
      if (is_stray(delivery)) names.push_back(fs::path(delivery.name).filename().string());
    }
    std::erase_if(found, is_stray);
    note_left_out(names, folder);
  }

  void note_left_out(const Paths& names, const std::string& container) {
    if (names.empty()) return;
    noting(container, [&](Warnings& warnings) {
      warnings.add_reading("{} of {} not taken as acquisitions: {:.200}", counted(names.size(), "raster"), container,
                           join(names));
      return Deliveries();
    });
  }

  static std::vector<NamedFile> name_files(const Paths& paths, const std::string& root) {
    std::vector<std::optional<NamedFile>> named(paths.size());
    parallel_ranges(paths.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) named[i].emplace(paths[i], root);
    });
    std::vector<NamedFile> files;
    files.reserve(named.size());
    for (auto& own : named) files.push_back(std::move(own.value()));
    return files;
  }

  /// All those of a folder or an archive.
  Deliveries read_rasters(const Paths& rasters, const std::string& root, const Given& given) {
    std::vector<NamedFile> files = name_files(rasters, root);
    Neighbours neighbours(&files);
    std::erase_if(files, [&](const NamedFile& file) { return is_set_aside(file.path); });
    Paths unused;
    const std::vector<FileGroup> groups = group_files(files, unused);
    note_left_out(unused, given.name);
    check_count_of_acquisitions(groups.size() / 8);

    std::map<std::string, int> groups_in_folder;
    for (const FileGroup& group : groups) ++groups_in_folder[group.files[0].folder];
    std::vector<Deliveries> found(groups.size());
    parallel_each(groups.size(), [&](std::size_t i) {
      const NamedFile& first = groups[i].files[0];
      const bool has_folder_to_itself = groups_in_folder.at(first.folder) == 1 && groups[i].files.size() > 1;
      const std::size_t granule = fs::path(first.folder).generic_string().find("/GRANULE/");
      const std::string own_name = has_folder_to_itself ? first.folder.substr(0, granule) : first.path;
      const bool is_all = groups.size() == 1 && (given.form == Form::whole || first.folder == root || own_name == root);
      found[i] = read_group(groups[i], {is_all ? given.name : own_name, given.form}, neighbours);
    });
    Deliveries all;
    for (Deliveries& some : found) append(all, std::move(some));
    return all;
  }

  /// The rasters that were given one by one. Each delivery takes the place of its first file.
  void read_loose_files(const std::vector<char>& is_loose, std::vector<Deliveries>& by_input) {
    Paths paths;
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < is_loose.size(); ++i) {
      const std::string& path = inputs_.paths[i];
      const bool is_mask = inputs_.masks && inputs_.masks->contains(path);
      if (is_loose[i] && !is_mask && places.emplace(path, i).second) paths.push_back(path);
    }
    std::vector<NamedFile> files = name_files(paths, {});
    // What the user has named is data, unless it marks the clouds of another file or is one of a product's further
    // layers.
    const bool has_quality =
        std::ranges::any_of(files, [](const NamedFile& file) { return file.name.role == Role::quality; });
    Neighbours neighbours(has_quality ? &files : nullptr);
    for (NamedFile& file : files) {
      if (file.name.role == Role::other && !identify_product(file.stem)) file.name.role = Role::image;
    }
    Paths unused;
    const std::vector<FileGroup> groups = group_files(files, unused, true);
    note_left_out(unused, "those given");
    check_count_of_acquisitions(groups.size() / 8);
    parallel_each(groups.size(), [&](std::size_t i) {
      const std::string& first = groups[i].files[0].path;
      by_input[places.at(first)] = read_group(groups[i], {without_secrets(first)}, neighbours);
    });
  }

  Deliveries read_group(const FileGroup& group, const Given& given, Neighbours& neighbours) {
    const auto work = [&] {
      Delivery delivery = describe_group(group, given, neighbours, inputs_.overlays);
      for (std::size_t i = 0; i < delivery.files.size() && delivery.files.size() == group.files.size(); ++i) {
        const LayerName& name = group.files[i].name;
        if (delivery.files[i].bands.empty() && name.role == Role::band)
          delivery.files[i].bands = {{.name = name.word, .meaning_from = Source::name}};
      }
      return open_if_wanted(std::move(delivery));
    };
    return unless_unreadable(given.name, work, group.files[0].moment);
  }

  /// A file that is named by a date that is not wanted may still be a stack that starts then.
  Deliveries open_if_wanted(Delivery delivery) {
    const auto drop_if_unwanted = [&](Delivery& slice) {
      if (!slice.time || is_wanted_(slice.time->date)) return;
      slice.files.clear();
      slice.place.reset();
    };
    const bool is_unwanted = delivery.time && !is_wanted_(delivery.time->date);
    const bool is_surely_one_date = !delivery.metadata.empty() || is_remote(delivery.files[0].path);
    Deliveries found{std::move(delivery)};
    if (!is_opened_later(found[0]) && !(is_unwanted && is_surely_one_date))
      found = noting(found[0].name,
                     [&](Warnings& warnings) { return open_and_slice(found[0], inputs_.slicing, warnings); });
    std::ranges::for_each(found, drop_if_unwanted);
    return found;
  }

  const SeriesInputs& inputs_;
  const std::function<bool(Date)>& is_wanted_;
  std::mutex mutex_;
  AlikeWarnings said_;
};

}  // namespace

std::vector<Delivery> find_series(const SeriesInputs& inputs, Warnings& warnings) {
  return SeriesReader(inputs).read(warnings);
}

}  // namespace geo::io
