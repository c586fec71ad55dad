#include "geo/jobs/training/parcel_samples.hpp"

#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/io/vector/pooling.hpp"
#include "geo/maps/accuracy/error_matrix.hpp"
#include "geo/samples/groups.hpp"
#include "geo/samples/parcels.hpp"

namespace geo::jobs {
namespace {

/// `table` is in the pixel coordinates of `grid`.
Footprints footprints_of(const io::FeatureTable& table, const Window& grid) {
  constexpr std::size_t features_at_once = 4096;
  const std::size_t count = table.features.size();
  std::vector<std::vector<Run>> parts(count / features_at_once + 1);
  parallel_ranges(count, features_at_once, [&](std::size_t begin, std::size_t end) {
    for (std::size_t feature = begin; feature < end; ++feature) {
      for (const io::Shape& shape : table.features[feature].shapes)
        io::rasterise(shape, grid, static_cast<int>(feature), parts[begin / features_at_once]);
    }
  });
  std::vector<std::vector<Run>> rows(grid.height);
  for (const std::vector<Run>& part : parts) {
    for (const Run& run : part) rows[run.row].push_back(run);
  }
  parallel_each(rows.size(), [&](std::size_t row) { std::ranges::sort(rows[row]); });

  Footprints footprints;
  for (const std::vector<Run>& row : rows) footprints.runs.insert(footprints.runs.end(), row.begin(), row.end());
  for (const io::Feature& feature : table.features) {
    footprints.ids.push_back(feature.id);
    footprints.are_polygons.push_back(std::ranges::count(feature.shapes, io::Shape::Kind::polygon, &io::Shape::kind) >
                                      0);
  }
  return footprints;
}

/// The labels of one season, on its grid.
struct ParcelLabels {
  std::string name;
  Footprints footprints;
  io::FeatureClasses classes;  ///< a label that is not wanted has none
  std::vector<std::string> group_names;
  std::function<std::string()> explain_miss;
};

ParcelLabels read_parcel_labels(const io::LabelSpec& spec, const RasterInfo& scene, Warnings& warnings) {
  for (const std::string& path : spec.file.paths) {
    if (!io::is_vector_file(path))
      throw UsageError("with {}, the labels are polygons or points, and {} is a raster", option("parcels"), path);
  }
  auto [table, explain_miss] = io::read_onto(spec, scene, warnings);
  io::FeatureClasses classes = io::read_classes(table, spec, warnings);
  io::keep_wanted_classes(table, classes);
  for (std::size_t label = 0; label < table.features.size(); ++label) {
    if (!table.features[label].is_wanted) classes.ids[label].reset();
    if (!classes.ids[label]) table.features[label].shapes.clear();
  }
  return {table.name, footprints_of(table, scene.grid.window()), std::move(classes), io::read_group_names(table, spec),
          explain_miss};
}

/// Only those that have to be summed. A label that is a parcel has that parcel's sums.
std::vector<Run> runs_to_sum(const Footprints& parcels, const Footprints& labels, const ParcelMatch& match,
                             bool wants_all_parcels) {
  std::vector<bool> is_needed(parcels.size(), wants_all_parcels);
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const std::optional<int> parcel = match.parcel_of(label);
    if (parcel) is_needed[*parcel] = true;
    is_needed.push_back(!parcel && labels.are_polygons[label]);
  }
  std::vector<Run> runs = merged_runs(parcels, labels);
  std::erase_if(runs, [&](const Run& run) { return !is_needed[run.owner]; });
  return runs;
}

/// Numbers the owners of `runs` from 0 on, so that the others take no sums. Returns each one's number, or -1.
std::vector<int> renumber_owners(std::vector<Run>& runs, std::size_t owners) {
  std::vector<int> numbers(owners, -1);
  for (int next = 0; Run & run : runs) {
    if (numbers[run.owner] < 0) numbers[run.owner] = next++;
    run.owner = numbers[run.owner];
  }
  return numbers;
}

/// The sums of the parcels, and after them those of the labels.
struct Summed {
  const RunSums& sums;
  const std::vector<int>& numbers;

  std::size_t pixels(std::size_t owner) const { return numbers[owner] < 0 ? 0 : sums.pixels(numbers[owner]); }

  /// The row of an owner without pixels is unset.
  Matrix features(std::span<const std::uint32_t> owners) const {
    Matrix rows(owners.size(), sums.columns());
    parallel_ranges(owners.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        if (pixels(owners[row]) > 0) sums.describe(numbers[owners[row]], rows.row(row));
      }
    });
    return rows;
  }
};

Dataset samples_of(const ParcelLabels& labels, const ParcelMatch& match, const Summed& summed, Warnings& warnings) {
  const std::size_t first_label = summed.numbers.size() - labels.footprints.size();
  std::vector<Origin> first_pixels(summed.numbers.size());  // by the numbers of the sums
  const std::vector<Run>& runs = summed.sums.runs();
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) first_pixels[run->owner] = {run->begin, run->row};

  Dataset samples;
  Classes& classes = samples.classes();
  std::vector<std::uint32_t> owners;
  std::vector<ClassId> ids;
  std::set<std::pair<std::size_t, ClassId>> taken;  // several points may say the same of one parcel
  std::size_t without_pixels = 0;
  for (std::size_t label = 0; label < labels.footprints.size(); ++label) {
    const std::optional<ClassId> id = labels.classes.ids[label];
    if (!id) continue;
    const std::size_t owner = match.parcel_of(label).value_or(first_label + label);
    if (summed.pixels(owner) == 0) {
      ++without_pixels;
    } else if (labels.footprints.are_polygons[label] || taken.emplace(owner, *id).second) {
      owners.push_back(owner);
      ids.push_back(*id);
      samples.origins.emplace_back(first_pixels[summed.numbers[owner]]).group = static_cast<int>(label);
      if (!classes.legend.find(*id)) classes.legend.set(labels.classes.legend.get(*id));
    }
  }
  samples.features = summed.features(owners);
  for (const ClassId id : ids) classes.indices.push_back(classes.legend.index_of(id));
  for (const std::size_t size : classes.sizes()) classes.labelled.push_back(size);
  if (without_pixels > 0) {
    warnings.add("{} of {} left out of training: no valid pixel, or a point that lies in no parcel",
                 counted(without_pixels, "label"), labels.name);
  }
  return samples;
}

void warn_of_parcels(const io::FeatureTable& table, const ParcelMatch& match, const MeasuredParcels& measured,
                     const std::string& scene, Warnings& warnings) {
  const auto warn = [&](const auto& is_such, const std::string& what) {
    std::vector<std::string> titles;
    for (std::size_t parcel = 0; parcel < table.features.size(); ++parcel) {
      if (is_such(parcel)) titles.push_back(table.features[parcel].title());
    }
    const std::size_t count = titles.size();
    constexpr std::size_t most_named = 10;
    titles.resize(std::min(count, most_named));
    if (count > 0)
      warnings.add("{} of {} {}: FID {}{}", counted(count, "parcel"), table.name, what, join(titles),
                   count > most_named ? " and more" : "");
  };
  warn([&](std::size_t parcel) { return match.parcel_pixels(parcel) == 0; },
       fmt::format("without a class, for holding the centre of no pixel of {}", scene));
  warn([&](std::size_t parcel) { return match.parcel_pixels(parcel) > 0 && measured.pixels[parcel] == 0; },
       "without a class, for lying wholly on nodata or masked pixels");
  warn([&](std::size_t parcel) { return match.overlapping()[parcel]; },
       "overlap, and each counts the pixels that they share");
}

MeasuredParcels measured_parcels(const Footprints& parcels, const ParcelMatch& match, const Summed& summed,
                                 const Grid& grid) {
  std::vector<std::uint32_t> all(parcels.size());
  std::iota(all.begin(), all.end(), 0);
  MeasuredParcels measured{
      .features = summed.features(all), .hectares = std::vector<double>(all.size()), .labels = match.pairs()};
  const PixelAreas areas = io::pixel_areas(grid);
  for (const Run& run : parcels.runs) {
    areas.split(run.row, run.begin, run.end,
                [&](int begin, int end, double hectares) { measured.hectares[run.owner] += (end - begin) * hectares; });
  }
  for (const std::uint32_t parcel : all) {
    const std::size_t valid = measured.pixels.emplace_back(summed.pixels(parcel));
    measured.hectares[parcel] *=
        ratio(static_cast<double>(valid), static_cast<double>(match.parcel_pixels(parcel))).value_or(0);
    measured.declared.push_back(match.declared(parcel));
  }
  return measured;
}

/// Joins the groups of the labels that are one parcel.
void keep_parcels_whole(Dataset& samples, const std::vector<std::pair<int, int>>& parcel_labels) {
  int last_label = std::ranges::max(samples.origins, {}, &Origin::group).group;
  for (const auto& [parcel, label] : parcel_labels) last_label = std::max(last_label, label);
  JoinedItems joined(last_label + 1);
  for (std::size_t i = 1; i < parcel_labels.size(); ++i) {
    if (parcel_labels[i].first == parcel_labels[i - 1].first)
      joined.join(parcel_labels[i].second, parcel_labels[i - 1].second);
  }
  for (std::size_t row = 0; row < samples.origins.size(); ++row)
    joined.join(samples.origins[row].group, samples.group_of(row));
  if (samples.together.names.empty()) samples.together.word = "parcel";
  samples.together.of_sample.clear();
  for (const Origin& place : samples.origins) samples.together.of_sample.push_back(joined.leader_of(place.group));
}

}  // namespace

Parcels::Parcels(Job& job, const std::string& path, const std::string& layer, const Spatial& spatial)
    : job_(job),
      spatial_(spatial),
      table_(io::read_polygon_layer({.paths = {path}, .layer = layer, .encoding = job.encoding()}, "parcels",
                                    "parcels-layer")) {
  if (table_.is_table) throw InputError("{} is a table; save the parcels as a layer, such as a GeoPackage", path);
  for (io::Feature& feature : table_.features) feature.values = {};
}

SeasonSamples Parcels::read(const OpenScene& scene, const io::LabelSpec* spec, const SampleOptions& options,
                            MeasuredParcels* measured) const {
  Warnings& warnings = job_.warnings();
  const RasterInfo& info = scene.info();
  io::FeatureTable placed = table_;
  placed.move_onto(info, warnings);
  const Footprints parcels = footprints_of(std::exchange(placed, {}), info.grid.window());
  if (measured && parcels.runs.empty()) {
    throw InputError("no parcel of {} ({}) holds a pixel of {} ({})", table_.name,
                     io::describe_extent(table_.extent(), table_.crs), info.name, io::describe_extent(info.grid));
  }
  ParcelLabels labels = spec ? read_parcel_labels(*spec, info, warnings) : ParcelLabels();
  if (spec && labels.footprints.runs.empty() && !options.is_one_of_several)
    throw InputError("{}", labels.explain_miss());

  const ParcelMatch match(parcels, labels.footprints, labels.classes.ids);
  std::vector<Run> runs = runs_to_sum(parcels, labels.footprints, match, measured != nullptr);
  const std::vector<int> numbers = renumber_owners(runs, parcels.size() + labels.footprints.size());
  const std::size_t owners = std::ranges::max(numbers) + 1;
  const std::size_t bands = spatial_.bands_after(info.bands).size();
  const std::size_t run_bytes = (runs.size() + parcels.runs.size() + labels.footprints.runs.size()) * sizeof(Run);
  const std::size_t row_bytes = numbers.size() * 2 * bands * sizeof(float);
  const SampleOptions pass{
      .budget = job_.budget().holding(RunSums::bytes_for(owners, bands, true) + run_bytes + row_bytes),
      .progress = job_.engine().begin_task("measuring").progress};
  scene.prepare_sampling(job_, spatial_.halo() > 0, false);
  const auto source = scene.features(spatial_);
  pass.budget.require(sampling_scan(source ? *source : *scene.raster, nullptr).bytes());
  RunSums sums(runs, owners, bands, true);
  sum_runs(source ? *source : *scene.raster, sums, pass, warnings);

  const Summed summed{sums, numbers};
  if (measured) {
    *measured = measured_parcels(parcels, match, summed, info.grid);
    warn_of_parcels(table_, match, *measured, info.name, warnings);
  }
  Dataset samples = samples_of(labels, match, summed, warnings);
  samples.bands = info.bands;
  samples.sources = {{info.name, info.grid.transform.value_or(Affine{})}};
  return {std::move(samples), labels.classes.legend, std::move(labels.group_names)};
}

MeasuredParcels Parcels::measure(const OpenScene& scene) const {
  MeasuredParcels measured;
  read(scene, nullptr, {}, &measured);
  job_.end_stage();
  return measured;
}

Dataset Parcels::read_samples(const OpenScene& scene, const TrainingOptions& training,
                              MeasuredParcels* measured) const {
  const auto read_season = [&](const OpenScene& season, const io::LabelSpec& spec, const SampleOptions& options) {
    SeasonSamples found = read(season, &spec, options, &season == &scene ? measured : nullptr);
    if (options.is_one_of_several) return found;
    if (found.samples.features.rows == 0)
      throw InputError("no label of {} has a valid pixel of {}", spec.file.name(), season.info().name);
    keep_drawn(found.samples, options, job_.warnings());
    settle_classes(found.samples.classes(), found.classes, spec.file.name(), options, job_.warnings());
    return found;
  };
  Dataset samples = read_seasons(job_, scene, training, {training.max_samples, training.max_per_class, job_.seed()},
                                 read_season, job_.warnings());
  keep_parcels_whole(samples, measured ? measured->labels : std::vector<std::pair<int, int>>());
  job_.end_stage();
  return samples;
}

}  // namespace geo::jobs
