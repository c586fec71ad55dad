#include "inputs.hpp"
#include "reports.hpp"
#include "summary.hpp"

namespace landsift {
namespace {

const Option output = opt::output(Kind::file_output, "The same as --report", false);

Summary assess(Context& context) {
  const Arguments& args = context.args();
  std::vector<std::string> paths = args.texts(output);
  std::ranges::copy(args.texts(opt::report), std::back_inserter(paths));
  const Reports reports(context, paths);

  geo::io::LabelSpec spec = label_spec(context, args.text(opt::reference));
  spec.as_reference = true;
  const std::string path = args.text(opt::map);
  const auto map = geo::io::open_map(path, spec.legend, context.warnings());
  const auto reference = geo::io::open_labels(spec, map->info(), context.warnings());
  const auto assessment = std::make_shared<geo::Assessment>(assess_map(context, path, *map, *reference, reports));
  reports.write(assessment, {.title = "Accuracy of " + path, .settings = context.settings()});
  Summary summary{.text = geo::report_text(*assessment)};
  summary.json = geo::report_json(assessment, summary.lists);
  return summary;
}

}  // namespace

Command assess_command() {
  return {
      "assess", "Measure a map's accuracy against a reference",
      "landsift assess map.tif --reference points.gpkg --area-adjusted --report accuracy.html",
      Options{&opt::map, &opt::reference} + opt::label_reading + Options{&opt::area_adjusted, &opt::report, &output},
      assess};
}

}  // namespace landsift
