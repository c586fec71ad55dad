#include "geo/jobs/audit.hpp"

#include <filesystem>
#include <ostream>

#include "geo/io/output/vector_writer.hpp"
#include "geo/io/vector/pooling.hpp"
#include "geo/jobs/reports/report_files.hpp"
#include "geo/learn/validation/cross_validation.hpp"
#include "geo/report/model_text.hpp"

namespace geo::jobs {
namespace {

/// More features than this are held out in the usual number of folds.
constexpr int most_held_out_alone = 100;
constexpr int usual_folds = 10;
constexpr std::size_t charted_suspects = 12;

class AuditJob {
 public:
  AuditJob(Job& job, const AuditOptions& options)
      : job_(job),
        options_(options),
        staged_(job.stage(options.output)),
        reports_(job, options.reports, {".html", ".csv"}) {}

  AuditResult run() {
    if (!options_.training.are_tables) scene_ = open_scene(job_, options_.scene);
    const TrainingData data(job_, scene_, options_.training, options_.scene.bands);
    if (job_.budget().is_limit) check_memory(data);
    samples_ = data.read(options_.recipe.spatial, job_.warnings());
    check_legend(job_, options_.training.labels.legend, samples_.classes().legend);
    Recipe recipe = method_of(options_.recipe).complete(options_.recipe, samples_.size());
    recipe.seed = job_.seed();
    hold_out(recipe);
    audit_.separabilities = separabilities(samples_, job_.warnings());
    name_features();

    if (!staged_.empty()) write_features();
    Settings settings = job_.settings();
    settings.emplace_back("recipe", describe_recipe(recipe));
    reports_.write(".csv", [&](std::ostream& file) { write_csv(audit_, file); });
    reports_.write(".html", [&](std::ostream& file) {
      file << audit_html(audit_, suspect_spectra(data.origin().scene.bands),
                         reports_.frame("Audit of " + options_.training.labels.paths[0], settings));
    });
    return {data.summary(), recipe, std::make_shared<Audit>(std::move(audit_)), job_.seconds()};
  }

 private:
  void check_memory(const TrainingData& data) const {
    const ModelSize size = data.size(options_.recipe.spatial);
    MemoryForecast memory(job_.budget());
    data.forecast(memory, options_.recipe);
    memory.add_stage({data.decoder_bytes()}, cross_validation_bytes(options_.recipe, size, 1) + audit_bytes(size));
    memory.check();
  }

  void hold_out(const Recipe& recipe) {
    FoldOptions split{options_.folds.value_or(usual_folds), options_.block, job_.seed()};
    split.block = block_side(samples_, split);
    const std::vector<int> groups = number_groups(samples_, split);
    const int count = std::ranges::max(groups) + 1;
    if (!options_.folds && !split.block && count <= most_held_out_alone) split.count = count;
    split.count = std::min(split.count, count);
    const Folds folds = make_folds(samples_, split, job_.warnings());
    const SearchChoice search = place_search(job_.engine(), recipe, {}, samples_.size(), samples_.features.rows);
    const auto held_out =
        predict_held_out(samples_, folds, recipe, search, job_.engine().begin_task("auditing").progress);

    audit_ = {samples_.classes().legend, audit_features(samples_, groups, held_out)};
    audit_.unit = split.block ? "block" : samples_.group_word();
    audit_.method = counted(count, audit_.unit) +
                    (folds.count == count ? ", each in turn" : fmt::format(", in {} folds", folds.count));
    are_drawn_ = !split.block && !samples_.from_tables;
  }

  int group_of(const AuditedFeature& feature) const { return samples_.origins[feature.rows[0]].group; }

  void name_features() {
    Warnings repeated;
    if (are_drawn_)
      drawn_ = io::read_onto(label_spec(job_, options_.training.labels), scene_.info(), repeated).table.features;
    for (const AuditedFeature& feature : audit_.features) {
      if (are_drawn_) {
        audit_.names.push_back({std::to_string(drawn_[group_of(feature)].id), drawn_[group_of(feature)].layer});
      } else {
        audit_.names.push_back(
            {samples_.from_tables ? samples_.group_names[group_of(feature)] : std::to_string(feature.group + 1)});
      }
    }
  }

  /// As it was drawn, or else the box round its samples.
  io::Record place_of(const AuditedFeature& feature) const {
    io::Extent box;
    for (const std::uint32_t row : feature.rows)
      box.add({samples_.origins[row].col + 0.5, samples_.origins[row].row + 0.5});
    const auto [low, high] = box.grown(0.5);
    const io::Shape outline{io::Shape::Kind::polygon, {{low, {high.x, low.y}, high, {low.x, high.y}}}};
    return {{(low.x + high.x) / 2, (low.y + high.y) / 2},
            {},
            are_drawn_ ? drawn_[group_of(feature)].shapes : std::vector{outline}};
  }

  void write_features() const {
    using Value = io::Record::Value;
    using enum io::Column::Type;
    std::vector<io::Record> records;
    for (const AuditedFeature& own : audit_.features) {
      const std::size_t index = records.size();
      records.emplace_back(place_of(own)).values = {
          static_cast<double>(index + 1),
          audit_.names[index].text(),
          audit_.legend[own.own].label(),
          static_cast<double>(own.rows.size()),
          own.agreement ? Value(*own.agreement) : Value(),
          own.likelier ? Value(audit_.legend[*own.likelier].label()) : Value(),
          own.is_suspect() ? 1.0 : 0.0};
    }
    const std::vector<io::Column> fields{{"rank", integer},    {"source_fid", text}, {"class", text},
                                         {"samples", integer}, {"agreement", real},  {"likelier", text},
                                         {"suspect", integer}};
    io::VectorWriter writer(staged_, fields, samples_.from_tables ? io::Geometries::none : io::geometries_of(records),
                            samples_.from_tables ? Grid() : scene_.info().grid);
    for (io::Record& record : records) writer.add(std::move(record));
    writer.finish();
  }

  /// For each, the suspect is made a class of its own for a while.
  std::vector<Signatures> suspect_spectra(const std::vector<Band>& bands) {
    std::vector<Signatures> charts;
    samples_.classes().legend.set({std::numeric_limits<ClassId>::max()});
    const auto apart = static_cast<std::uint16_t>(samples_.classes().legend.size() - 1);
    for (const AuditedFeature& own : std::span(audit_.features).first(std::min(audit_.suspects(), charted_suspects))) {
      for (const std::uint32_t row : own.rows) samples_.classes().indices[row] = apart;
      const Signatures all = in_physical_units(signatures_of(samples_, bands), bands);
      for (const std::uint32_t row : own.rows) samples_.classes().indices[row] = own.own;
      charts.push_back({all.bands, {all.classes[apart], all.classes[own.own]}});
      if (own.likelier) charts.back().classes.push_back(all.classes[*own.likelier]);
    }
    return charts;
  }

  Job& job_;
  const AuditOptions& options_;
  std::string staged_;
  ReportFiles reports_;
  OpenScene scene_;
  Dataset samples_;
  bool are_drawn_ = false;  // the groups are the features of a vector file
  std::vector<io::Feature> drawn_;
  Audit audit_;
};

}  // namespace

AuditResult audit(Engine& engine, const AuditOptions& options) {
  JobInputs inputs = options.scene.inputs();
  options.training.labels.add_to(inputs);
  method_of(options.recipe).complete(options.recipe);  // refuses a wrong one before any pixel is read
  return run_job(engine, "audit", options.job, inputs, [&](Job& job) {
    if (!options.output.empty()) io::check_vector_format(options.output);
    return AuditJob(job, options).run();
  });
}

}  // namespace geo::jobs
