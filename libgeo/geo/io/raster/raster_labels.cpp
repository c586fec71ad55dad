#include <atomic>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"
#include "geo/features/fills.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/raster/aligned_raster.hpp"
#include "geo/io/raster/unlabelled.hpp"
#include "geo/maps/background.hpp"
#include "geo/maps/reclass.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::io {
namespace {

/// Scripts often write a picture without marking its bands as colours. But a map of three such bands, or any file whose
/// bands have names, rather holds layers such as a class and its probability.
bool is_picture(const RasterFile& file, const LabelSpec& spec) {
  const std::vector<int> bands = file.bands_without_alpha();
  const auto is_byte = [&](int band) { return file.info().bands[band].type == PixelType::uint8; };
  const auto is_unnamed = [&](int band) { return file.info().bands[band].name.empty(); };
  return bands.size() == 3 && std::ranges::all_of(bands, is_byte) &&
         (file.is_colour(bands) || (!spec.is_map && std::ranges::all_of(bands, is_unnamed)));
}

/// What counts as unlabelled: the file's nodata, and `extra_nodata`.
BandRequest request_for(const RasterFile& file, const LabelSpec& spec) {
  BandRequest request{.bands = file.bands_without_alpha(), .file_nodata = !spec.no_nodata, .extra_nodata = spec.nodata};
  if (request.bands.size() != 1 && !is_picture(file, spec)) {
    throw InputError(
        "{} has {} bands; classes are one band of ids, or a picture whose bands are marked red, green and blue; to "
        "take one band, write 'vrt://{}?bands=1'",
        file.info().name, request.bands.size(), file.info().name);
  }
  request.hides_integer_fill = !spec.no_nodata || file.info().bands[0].type == PixelType::int32;
  return request;
}

class RasterLabels final : public Labels {
 public:
  RasterLabels(std::unique_ptr<RasterFile> file, const LabelSpec& spec, const RasterInfo& target, Warnings& warnings)
      : picture_(is_picture(*file, spec)), target_name_(target.name) {
    BandRequest request = request_for(*file, spec);
    const std::optional<double> declared = request.file_nodata ? file->info().bands[0].nodata : std::nullopt;
    const bool says_nothing = !spec.is_map && !spec.no_nodata && !spec.nodata && !declared;
    needs_unlabelled_ = says_nothing && !picture_;
    hides_top_ = !spec.no_nodata && !declared && !picture_;
    if (picture_) {
      if (!file->is_colour(request.bands)) {
        warnings.add_reading(
            "{0} has three grey bands, which are read as a colour picture; to take one, write 'vrt://{0}?bands=1'",
            file->info().name);
      }
      if (says_nothing) request.extra_nodata = 0;
      // In a picture nodata is a grey: pure red is a class although two of its bands are 0.
      for (const auto level : {declared, request.extra_nodata}) {
        if (level && *level >= 0 && *level <= 255) blank_colours_.push_back(static_cast<Colour>(*level) * 0x010101);
      }
      request = {.bands = request.bands, .file_nodata = false};
    }
    raster_.emplace(std::move(file), request, target, Readers{thread_count()}, warnings);
    const PixelType pixel_type = raster_->bands()[0].type;
    const bool usable = !picture_ && is_integer(pixel_type) && pixel_type != PixelType::uint32;
    info_ = {spec.file.name(),
             target.grid,
             {{.type = usable ? pixel_type : PixelType::int32}},
             target.block,
             raster_->decoder_bytes()};
    legend_ = picture_ ? name_colours(spec.legend) : name_values(spec.legend);
    if (size_of(pixel_type) > 2 || !legend_.get(static_cast<ClassId>(largest_of(pixel_type))).name.empty())
      hides_top_ = false;
  }

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const override { return legend_; }
  bool may_touch(const Window& window) const override { return raster_->map().may_overlap(window); }

  std::string explain_miss() const override {
    return fmt::format("{} labels no pixel of {}: it covers {}, against {}", info_.name, target_name_,
                       describe_extent(raster_->file().info().grid), describe_extent(info_.grid));
  }

  std::size_t bytes_to_read(const Window& window) const override {
    const std::size_t conversions = picture_ ? 2 : raster_->bands()[0].type == info_.bands[0].type ? 0 : 1;
    return window.pixels() * (pixel_bytes(raster_->bands()) + conversions * (sizeof(ClassId) + 1)) +
           info_.decoder_bytes;
  }

  std::uint64_t zeros_left_out() const override { return unlabelled_.zeros; }

  /// Whether neither the file nor the user says which pixels are unlabelled.
  bool needs_unlabelled() const { return needs_unlabelled_; }
  void set_unlabelled(Unlabelled unlabelled) { unlabelled_ = std::move(unlabelled); }

  /// Whether reading has met a value that is no number, or the extreme of a wide type.
  bool has_hidden_fill(const Census& census) const {
    const RasterFile& file = raster_->file();
    const bool is_float = !is_integer(file.info().bands[0].type);
    const bool is_whole = info_.grid.window() == file.info().grid.window() && !file.has_mask();
    return top_ != 0 || file.has_hidden_fill() ||
           (is_float && is_whole && census.pixels() < info_.grid.window().pixels());
  }

  void report(Warnings& warnings) const override {
    raster_->file().report(warnings);
    if (top_ == 0) return;
    warnings.add_reading("{} holds {}, the extreme of its type; it is taken as nodata, though not declared so",
                         info_.name, top_.load());
  }

  Tile read(const Window& window) const override {
    Tile tile = picture_ ? read_colours(window) : raster_->read(window);
    const auto top = hides_top_ ? top_of_16_bits(tile.bands[0].type()) : std::nullopt;
    if (top && hide_where_all_bands_are(tile, *top)) top_ = static_cast<int>(*top);
    hide_unlabelled(tile);
    if (!picture_ && tile.bands[0].type() == info_.bands[0].type) return tile;
    Plane ids(PixelType::int32, window.pixels());
    parallel_ranges(window.pixels(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      tile.bands[0].visit([&](const auto* values) {
        for (std::size_t i = begin; i < end; ++i) ids.as<ClassId>()[i] = tile.valid[i] ? id_of(values[i]) : 0;
      });
    });
    tile.bands[0] = std::move(ids);
    return tile;
  }

 private:
  void hide_unlabelled(Tile& tile) const {
    if (unlabelled_.values.empty()) return;
    parallel_ranges(tile.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      const ValueBlock run{tile.bands[0], tile.valid.data(), begin, 0, {static_cast<int>(end - begin), 1}};
      for (const double value : unlabelled_.values) hide_nodata(run, value);
    });
  }

  ClassId id_of(double value) const {
    if (picture_) return colour_ids_.at(static_cast<Colour>(value));
    if (const auto id = to_class_id(value)) return *id;
    throw InputError("{} holds {:.7g}, but class ids are whole numbers of 32 bits; is it a continuous raster?",
                     info_.name, value);
  }

  Tile read_colours(const Window& window) const {
    Tile picture = raster_->read(window);
    Tile tile(window, {{PixelType::uint32}});
    for (std::size_t i = 0; i < window.pixels(); ++i) {
      Colour colour = 0;
      for (const Plane& channel : picture.bands) colour = colour << 8 | (picture.valid[i] ? channel.bytes()[i] : 0);
      tile.bands[0].as<Colour>()[i] = colour;
      tile.valid[i] = picture.valid[i] && std::ranges::count(blank_colours_, colour) == 0;
    }
    return tile;
  }

  std::set<Colour> colours_in_use() const {
    std::set<Colour> colours;
    // Windows this small need no budget.
    scan({.raster = info_, .best_pixels = 1 << 20}, {}, [&](const Window& window) {
      if (!may_touch(window)) return;
      const Tile tile = read_colours(window);
      const auto* values = tile.bands[0].as<Colour>();
      for (std::size_t i = 0; i < window.pixels(); ++i) {
        if (tile.valid[i] && (i == 0 || !tile.valid[i - 1] || values[i] != values[i - 1])) colours.insert(values[i]);
        if (colours.size() <= limits::classes) continue;
        throw InputError("{} has more colours than the limit of {} classes; a picture of a map needs flat colours",
                         info_.name, with_commas(limits::classes));
      }
    });
    return colours;
  }

  /// Each colour is a class: that of the given legend with this colour, or one named like "#e6004d".
  Legend name_colours(const Legend& given) {
    Legend legend;
    ClassId next = 1;
    for (const Colour colour : colours_in_use()) {
      const LandClass* known = given.find_colour(colour);
      while (!known && (given.find(next) || legend.find(next))) ++next;
      const LandClass land_class = known ? *known : LandClass{next, to_hex(colour), colour, true};
      colour_ids_[colour] = land_class.id;
      legend.set(land_class);
    }
    return legend;
  }

  Legend name_values(const Legend& given) const {
    const Legend own = raster_->file().legend();
    Legend legend = extend(own, given);
    // A palette may tell which classes of the given legend a raster's own numbers stand for.
    for (const LandClass& entry : own) {
      const LandClass* alike =
          entry.colour && entry.name.empty() && !given.find(entry.id) ? given.find_colour(*entry.colour) : nullptr;
      // Black is also what a palette has for the values that it does not use.
      if (alike && entry.colour != 0U) legend.set({entry.id, alike->name, entry.colour});
    }
    return legend;
  }

  bool picture_;
  bool needs_unlabelled_ = false;
  Unlabelled unlabelled_;
  bool hides_top_ = false;            // the largest value of 16 bits
  mutable std::atomic<int> top_ = 0;  // that, once it has been seen
  std::string target_name_;
  std::optional<AlignedRaster> raster_;
  RasterInfo info_;
  Legend legend_;
  std::vector<Colour> blank_colours_;
  std::map<Colour, ClassId> colour_ids_;
};

/// From all of the raster, so that the answer is the same for any scene. Of a huge one, what lies on the scene must do.
Unlabelled unlabelled_in(const std::string& path, const LabelSpec& spec, const RasterInfo& target, const Budget& budget,
                         Warnings& warnings) {
  constexpr std::size_t most_pixels = 1 << 28;
  auto file = std::make_unique<RasterFile>(path);
  const RasterInfo raster = file->info();
  Warnings repeated;
  const RasterLabels all(std::move(file), spec, raster.grid.window().pixels() <= most_pixels ? raster : target,
                         repeated);
  const Census census = take_census(all, budget.without_refusal());
  return find_unlabelled(all, census, all.has_hidden_fill(census), spec, warnings);
}

std::unique_ptr<Labels> open_classes(const LabelSpec& spec, const RasterInfo& target, const Budget& budget,
                                     Warnings& warnings) {
  const std::vector<std::string>& paths = spec.file.paths;
  const auto raster = std::ranges::find_if_not(paths, is_vector_file);
  if (raster == paths.end()) return open_vector_labels(spec, target, warnings);
  if (!spec.file.where.empty())
    throw UsageError("{} is for features or rows, and {} is a raster; {} drops classes", option("where"), *raster,
                     option("reclass"));
  if (!spec.group_field.empty())
    throw UsageError("{} names a field, and {} is a raster; give {}", option("group"), *raster, option("block"));
  if (paths.size() > 1) throw UsageError("only vector files are pooled as labels, and {} is a raster", *raster);
  auto labels = std::make_unique<RasterLabels>(std::make_unique<RasterFile>(*raster), spec, target, warnings);
  if (labels->needs_unlabelled()) labels->set_unlabelled(unlabelled_in(*raster, spec, target, budget, warnings));
  if (!spec.reclass) return labels;
  const Legend present = classes_in(take_census(*labels, budget.without_refusal()), *labels);
  if (present.empty()) return labels;  // whoever reads them says why they miss the target
  const Reclassing reclassing =
      resolve(*spec.reclass, {labels->info().name, present, labels->legend(), true}, warnings);
  return reclassed(std::move(labels), reclassing);
}

}  // namespace

std::unique_ptr<Labels> open_labels(const LabelSpec& spec, const RasterInfo& target, const Budget& budget,
                                    Warnings& warnings) {
  if (!spec.quantities.empty()) return open_plots(spec, target, warnings);
  std::unique_ptr<Labels> labels = open_classes(spec, target, budget, warnings);
  if (spec.background.empty() || !labels->points().empty()) return labels;
  if (spec.may_be_whole && labels->legend().find_name(spec.background)) return labels;
  return with_background(std::move(labels), spec.background, spec.legend, budget, warnings);
}

std::unique_ptr<Labels> open_map(const std::string& path, const Legend& legend, Warnings& warnings,
                                 std::optional<double> nodata, const RasterInfo* onto) {
  auto file = std::make_unique<RasterFile>(path);
  const RasterInfo raster = file->info();
  const LabelSpec spec{.file = {{path}}, .nodata = nodata, .legend = legend, .is_map = true};
  return std::make_unique<RasterLabels>(std::move(file), spec, onto ? *onto : raster, warnings);
}

}  // namespace geo::io
