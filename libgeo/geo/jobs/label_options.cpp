#include "geo/jobs/label_options.hpp"

#include "geo/core/text.hpp"

namespace geo::jobs {

void check_legend(const Legend& legend, const std::string& name, const Legend& classes, Warnings& warnings) {
  const auto is_listed = [&](const LandClass& land_class) {
    return legend.find_name(land_class.name) ||
           (legend.find(land_class.id) && !land_class.id_is_made_up &&
            overlay(land_class, legend.get(land_class.id)).name == land_class.name);
  };
  if (legend.empty() || std::ranges::any_of(classes, is_listed)) return;
  warnings.add("the legend {} changes nothing: it has none of the {}, such as '{}'", name,
               counted(classes.size(), "class", "classes"), classes[0].label());
}

void check_legend(Job& job, const std::string& name_or_path, const Legend& classes) {
  check_legend(job.legend(name_or_path), name_or_path, classes, job.warnings());
}

io::LabelSpec label_spec(const Job& job, const LabelOptions& options) {
  if (!options.xy.empty() && options.xy.size() != 2)
    throw UsageError("{} takes the names of two columns, as X,Y", option("xy"));
  const std::string crs = options.crs.empty() ? "" : io::parse_crs(options.crs);
  io::LabelSpec spec{.file = io::VectorSpec{options.paths, options.layer, crs, options.xy, job.encoding()},
                     .field = options.quantities.empty() ? options.field : options.quantities[0],
                     .nodata = options.nodata,
                     .no_nodata = options.no_nodata,
                     .legend = job.legend(options.legend),
                     .quantities = options.quantities};
  spec.file.where = options.where;
  spec.background = options.background;
  spec.may_be_whole = options.shares_background;
  spec.date_fields = options.date_fields;
  spec.year_of_season = options.year_of_season;
  if (options.reclass.empty()) return spec;
  spec.reclass = job.reclass_table(options.reclass);
  spec.reclass->is_shared = options.shares_reclass;
  if (adopt_legend(*spec.reclass, spec.legend)) spec.legend = {};
  return spec;
}

}  // namespace geo::jobs
