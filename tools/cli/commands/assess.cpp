#include "geo/jobs/assess.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/report/accuracy_report.hpp"
#include "options/inputs.hpp"
#include "options/reports.hpp"

namespace landsift::commands::assess {
namespace {

const Option output = opt::output(Kind::file_output, "The same as --report", false);

Summary run_assess(geo::Engine& engine, const Arguments& args) {
  jobs::AssessMapOptions options{job_options(args),
                                 args.text(opt::map),
                                 label_options(args, args.texts(opt::reference)),
                                 args.given(opt::area_adjusted),
                                 args.texts(output),
                                 args.number<double>(opt::nodata),
                                 beside_spec(args)};
  std::ranges::copy(args.texts(opt::report), std::back_inserter(options.reports));
  const auto assessment = jobs::assess_map(engine, options);
  Summary summary{.text = geo::report_text(*assessment)};
  summary.json = geo::report_json(assessment, summary.lists);
  return summary;
}

}  // namespace

Command command() {
  return {"assess", "Measure a map's accuracy against a reference",
          "landsift assess map.tif --reference points.gpkg --area-adjusted --report accuracy.html",
          Options{&opt::map, &opt::reference} + opt::label_reading +
              Options{&opt::nodata, &opt::area_adjusted, &opt::report, &output, &opt::title} + opt::scene_beside,
          run_assess};
}

}  // namespace landsift::commands::assess
