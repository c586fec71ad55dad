#include "geo/accuracy/stratified_sample.hpp"
#include "geo/core/text.hpp"
#include "geo/io/output/point_writer.hpp"
#include "geo/report/text_table.hpp"
#include "inputs.hpp"
#include "summary.hpp"

namespace landsift {
namespace {

const Option output =
    opt::output(Kind::vector_output, "The points, as .gpkg, .shp, .geojson, .csv or another format of GDAL's");
const Option per_class{.name = "per-class",
                       .kind = Kind::integer,
                       .value_name = "N",
                       .help = "Draw this many points from each class",
                       .minimum = 1,
                       .maximum = 1e6};
const Option count{.name = "count",
                   .kind = Kind::integer,
                   .value_name = "N",
                   .help = "Draw this many in all, in proportion to the classes' sizes but at least two of each",
                   .minimum = 1,
                   .maximum = 1e6};

geo::io::PointLayer to_layer(const std::vector<geo::LabelPoint>& points, const geo::Legend& legend) {
  using Type = geo::io::PointLayer::Type;
  return {
      {{"map_class", Type::integer}, {"map_name", Type::text}, {"reference", Type::text}},
      points.size(),
      [&](std::size_t index) -> geo::io::PointLayer::Record {
        const geo::LabelPoint& point = points[index];
        return {{point.col + 0.5, point.row + 0.5}, {static_cast<double>(point.id), legend.get(point.id).label(), {}}};
      }};
}

Summary sample(Context& context) {
  const Arguments& args = context.args();
  const auto each = args.number<std::size_t>(per_class);
  const auto total = args.number<std::size_t>(count);
  if (each.has_value() == total.has_value()) throw geo::UsageError("give either --per-class or --count");
  const std::string path = args.text(output);
  geo::io::check_vector_format(path);
  const std::string staged = context.stage(path);

  const auto map = geo::io::open_map(args.text(opt::map), given_legend(context), context.warnings());
  const geo::Census census = geo::take_census(*map, context.budget());
  if (census.pixels() == 0) throw geo::InputError("{} is nodata throughout", map->info().name);
  const geo::Allocation allocation =
      each ? geo::allocate_equally(census, *each) : geo::allocate_proportionally(census, total.value_or(0));
  const std::vector<geo::LabelPoint> points = geo::draw_sample(*map, allocation, context.seed(), context.budget());
  geo::io::write_points(staged, to_layer(points, map->legend()), map->info().grid);

  Summary summary{{{"output", path}, {"count", points.size()}}};
  geo::TextRows rows{{"id", "class", "pixels", "points"}};
  for (const auto& [id, drawn] : allocation) {
    const geo::LandClass land_class = map->legend().get(id);
    const std::uint64_t pixels = census.of(id).pixels;
    summary.json["classes"].push_back(
        {{"id", id}, {"name", land_class.label()}, {"pixels", pixels}, {"points", drawn}});
    rows.push_back(
        {std::to_string(id), land_class.name, geo::with_commas(static_cast<double>(pixels)), std::to_string(drawn)});
    if (drawn < each)
      context.warnings().add("class {} has only {}, and all are drawn", land_class.label(),
                             geo::counted(pixels, "pixel"));
  }
  if (points.size() < total)
    context.warnings().add("the map has only {}, and all are drawn", geo::counted(points.size(), "pixel"));
  summary.text = fmt::format(
      "{}\nWrote {} to {}. Fill in each one's 'reference' with a class's id or name, then run\n  landsift assess {} "
      "--reference {} --area-adjusted\n",
      geo::align_columns(rows, 2), geo::counted(points.size(), "point"), path, map->info().name, path);
  return summary;
}

}  // namespace

Command sample_command() {
  return {"sample",
          "Draw a stratified random sample of a map, as points to label for assess",
          "landsift sample map.tif --per-class 50 -o points.gpkg",
          {&opt::map, &output, &per_class, &count, &opt::legend},
          sample};
}

}  // namespace landsift
