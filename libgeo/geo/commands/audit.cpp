#include <filesystem>
#include <ostream>

#include "geo/commands/parts.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/io/vector/pooling.hpp"
#include "geo/jobs/training/auditing.hpp"
#include "geo/jobs/training/chosen_recipe.hpp"
#include "geo/report/audit_report.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {
namespace {

struct AuditCommand final : Command {
  SceneSpec scene;
  TrainingOptions training;
  std::string output;
  Words reports;
  Recipe recipe;
  ValidationOptions holding_out;

  AuditCommand()
      : Command(
            {"audit", "Prepare", "Audit labels",
             "Find the labels that are likely wrong, and the classes that cannot be told apart",
             "landsift audit scene.tif --labels training.gpkg --field class -o suspects.gpkg --report audit.html"}) {
    add_scene(options, scene);
    add_labels(options, training.labels);
    add_optional_output(output, Kind::vector_output, "The features with their agreement, the worst first");
    add_report(options, reports)
        .explain(
            "Write the suspects and the classes' separability as .html, or the features as .csv; may be given again");
    add_training(options, scene, training);
    add_recipe(options, recipe, method_names());
    options.begin_group("Holding out");
    add_folds(options, holding_out.folds)
        .explain("Hold the features out in so many folds; by default each in turn, or in 10 if there are over 100");
    add_block(options, holding_out.block)
        .explain("Test squares of this side in place of features, as for a label raster");
    add_rules_of_samples(options);
  }

  void check() override { recipe = settled(recipe); }
  Summary run(Job& job) const override;
};

constexpr std::size_t charted_suspects = 12;

class AuditJob {
 public:
  AuditJob(Job& job, const AuditCommand& call)
      : job_(job), call_(call), staged_(job.stage(call.output)), reports_(job, call.reports, {".html", ".csv"}) {}

  Summary run() {
    if (!call_.training.are_tables) scene_ = open_labelled_scene(job_, call_.scene, call_.training.labels);
    const TrainingData data(job_, scene_, call_.training, call_.scene);
    if (job_.budget().is_limit) check_memory(data);
    samples_ = read_lesson(job_, data, call_.recipe).samples;
    check_legend(job_, call_.training.labels.legend, samples_.classes().legend);
    AuditedSamples audited = audit_samples(job_, samples_, call_.recipe, call_.holding_out);
    const Recipe recipe = audited.recipe;
    audit_ = std::move(audited.audit);
    are_drawn_ = audited.are_drawn;
    audit_.separabilities = separabilities(samples_, job_.warnings());
    name_features();

    if (!staged_.empty()) write_features();
    Settings settings = job_.settings();
    settings.emplace_back("recipe", describe_recipe(recipe));
    reports_.write(".csv", [&](std::ostream& file) { write_csv(audit_, file); });
    reports_.write(".html", [&](std::ostream& file) {
      file << audit_html(audit_, suspect_spectra(data.origin().scene.bands),
                         reports_.frame("Audit of " + call_.training.labels.paths[0], settings));
    });
    return summarise(data.summary(), recipe);
  }

 private:
  Summary summarise(const SceneSummary& scene, const Recipe& recipe) {
    const auto audit = std::make_shared<const Audit>(std::move(audit_));
    Summary summary{{{"output", path_or_null(call_.output)}}};
    summarise_scene(summary, scene);
    summary.json.update(recipe_json(recipe));
    summary.json["suspects"] = audit->suspects();
    summary.json["features"] = summary.lists.add(
        audit->features.size(), [audit](std::size_t index) { return audited_feature_json(*audit, index); });
    summary.json["separability"] = separability_json(*audit);
    summary.text +=
        fmt::format("Model:    {}\nHeld out: {}\n\n{}", describe_recipe(recipe), audit->method, audit_text(*audit));
    summary.end_with(call_.output);
    return summary;
  }

  void check_memory(const TrainingData& data) const {
    const ModelSize size = data.size(call_.recipe.spatial);
    MemoryForecast memory(job_.budget());
    data.forecast(memory, call_.recipe);
    data.forecast_validation(memory, call_.recipe, {.folds = 1}, audit_bytes(size));
    memory.check();
  }

  int group_of(const AuditedFeature& feature) const { return samples_.origins[feature.rows[0]].group; }

  void name_features() {
    Warnings repeated;
    if (are_drawn_)
      drawn_ = io::read_onto(label_spec(job_, call_.training.labels), scene_.info(), repeated).table.features;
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
    const auto is_number = [](const FeatureName& name) { return name.number().has_value(); };
    const bool has_numbers = std::ranges::all_of(audit_.names, is_number);
    std::vector<io::Record> records;
    for (const AuditedFeature& feature : audit_.features) {
      const std::size_t index = records.size();
      records.emplace_back(place_of(feature)).values = {
          static_cast<double>(index + 1),
          has_numbers ? Value(static_cast<double>(*audit_.names[index].number())) : Value(audit_.names[index].text()),
          audit_.legend[feature.own].label(),
          static_cast<double>(feature.rows.size()),
          feature.agreement ? Value(*feature.agreement) : Value(),
          feature.likelier ? Value(audit_.legend[*feature.likelier].label()) : Value(),
          feature.is_suspect() ? 1.0 : 0.0,
          feature.evidence()};
    }
    const std::vector<io::Column> fields{{"rank", integer},    {"source_fid", has_numbers ? long_integer : text},
                                         {"class", text},      {"samples", integer},
                                         {"agreement", real},  {"likelier", text},
                                         {"suspect", integer}, {"evidence", real}};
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
    for (const AuditedFeature& feature :
         std::span(audit_.features).first(std::min(audit_.suspects(), charted_suspects))) {
      for (const std::uint32_t row : feature.rows) samples_.classes().indices[row] = apart;
      const Signatures all = in_physical_units(signatures_of(samples_, bands), bands);
      for (const std::uint32_t row : feature.rows) samples_.classes().indices[row] = feature.own;
      charts.push_back({all.bands, {all.classes[apart], all.classes[feature.own]}});
      if (feature.likelier) charts.back().classes.push_back(all.classes[*feature.likelier]);
    }
    return charts;
  }

  Job& job_;
  const AuditCommand& call_;
  std::string staged_;
  ReportFiles reports_;
  OpenScene scene_;
  Dataset samples_;
  bool are_drawn_ = false;  // the groups are the features of a vector file
  std::vector<io::Feature> drawn_;
  Audit audit_;
};

Summary AuditCommand::run(Job& job) const {
  if (!output.empty()) io::check_vector_format(output);
  return AuditJob(job, *this).run();
}

}  // namespace

std::unique_ptr<Command> make_audit() { return std::make_unique<AuditCommand>(); }

}  // namespace geo::commands
