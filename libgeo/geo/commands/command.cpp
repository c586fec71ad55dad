#include "geo/commands/command.hpp"

#include <filesystem>

#include "geo/commands/summary/tuning.hpp"
#include "geo/io/products/dated_masks.hpp"
#include "geo/learn/methods.hpp"

namespace geo::commands {
namespace {

/// Whether it can change what is written.
bool shapes_result(const Option& declared) {
  if (declared.group == Command::common_group) return declared.name == "seed";
  return !declared.is_output() && declared.name != "search" && declared.name != "title";
}

TypedOption as_typed(const Option& declared) {
  std::error_code missing;
  const bool is_crs_file = declared.kind == Kind::crs && std::filesystem::exists(declared.given[0], missing);
  return {declared.name, declared.given, declared.role != InputRole::none || is_crs_file};
}

}  // namespace

Command::Command(About facts) : about(std::move(facts)) { options.begin_group("Inputs and outputs"); }

Option& Command::add_optional_output(std::string& path, Kind kind, const std::string& help) {
  Option& output = options.add("output", path, help).is(kind).essential();
  output.letter = 'o';
  return output;
}

Option& Command::add_output(std::string& path, Kind kind, const std::string& help) {
  return add_optional_output(path, kind, help).required();
}

void Command::settle() {
  for (const Option& declared : options.all()) {
    if (declared.is_required && !declared.is_given)
      throw UsageError("{} needs {}; for example: {}", about.name, declared.spelling(), about.example);
    if (declared.is_given && shapes_result(declared)) options.job.typed.push_back(as_typed(declared));
  }
  options.bind();
  check();
}

JobInputs Command::inputs(const std::string& left_out) const {
  JobInputs all;
  for (const Option& declared : options.all()) {
    if (declared.name == left_out) continue;
    for (const std::string& path : declared.given) {
      const bool is_pattern = declared.name == "mask" && io::MaskFiles::is_pattern(path);
      if (declared.role == InputRole::raster) all.rasters.push_back(path);
      if (declared.role == InputRole::overlay && !is_pattern) all.overlays.push_back(path);
      if (declared.role == InputRole::plain) all.others.push_back(path);
    }
  }
  return all;
}

Summary Command::run_jobs(Engine& engine) const {
  Job job(engine, about.name, options.job, inputs());
  Summary summary = run(job);
  job.commit();
  const auto is_auto = [](const Option& known) { return known.name == "method" && known.given == Words{auto_word}; };
  if (std::ranges::any_of(options.all(), is_auto)) summarise_choice(summary, about.name, options);
  if (summary.ending.empty()) return summary;
  summary.json["seconds"]["total"] = job.seconds();
  const std::string where = summary.device.empty() ? "" : " (" + summary.device + ")";
  summary.text += fmt::format("{} in {:.2f} s{}\n", summary.ending, job.seconds(), where);
  return summary;
}

Summary Command::call(Engine& engine) const {
  Summary summary;
  execute(engine, [&] { summary = run_jobs(engine); });
  summary.json["readings"] = engine.warnings().readings();
  summary.json["warnings"] = engine.warnings().texts();
  return summary;
}

std::string Command::usage() const {
  std::string text = "landsift " + about.name;
  for (const Option& declared : options.all()) {
    if (declared.is_positional) {
      text += declared.is_required ? " " + declared.shown_value() : " [" + declared.shown_value() + "]";
    } else if (declared.is_required) {
      text += fmt::format(" {} {}", flag_of(declared.letter ? std::string{declared.letter} : declared.name),
                          declared.shown_value());
    }
  }
  return text + " [options]";
}

}  // namespace geo::commands
