#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/io/output/map_parts.hpp"
#include "inputs.hpp"
#include "summary.hpp"

namespace landsift {
namespace {

namespace fs = std::filesystem;

const Option parts{.name = "part",
                   .kind = Kind::raster,
                   .value_name = "MAP",
                   .help = "Maps from classify --window that together fill a rectangle",
                   .arity = Arity::many,
                   .positional = true,
                   .required = true};
const Option output = opt::output(Kind::raster_output, "The whole map; a .vrt only refers to the parts");

class Copy final : public geo::Kernel {
 public:
  geo::TileNeeds needs() const override { return {.bytes_per_pixel = 5}; }
  geo::Tile run(const geo::Tile& input, const geo::Window& /*output*/) const override { return input; }
};

Summary join(Context& context) {
  const Arguments& args = context.args();
  const std::string path = args.text(output);
  const bool refers = geo::casefold(path).ends_with(".vrt");
  if (refers) args.refuse({&opt::format, &opt::creation}, "is not for a VRT");
  const geo::io::RasterFormat format = context.raster_format(true);
  const std::string staged = context.stage(path, geo::io::Outputs::Kind::class_map);
  const geo::io::MapParts whole(args.texts(parts));
  const geo::io::RasterLayout& layout = whole.layout();
  geo::StageSeconds stages;
  if (refers) {
    whole.write_vrt(staged, fs::absolute(path).parent_path());
  } else {
    const std::string view = fs::path(staged).replace_extension(".vrt");
    whole.write_vrt(view, "");
    geo::io::ClassMapWriter writer(staged, layout, format);
    stages = context.run("joining", *geo::io::open_map(view, {}, context.warnings()), Copy(), layout.region,
                         geo::pixel_bytes(layout.bands), [&](const geo::Tile& tile) { writer.write(tile); });
    writer.finish();
    fs::remove(view);
  }
  Summary summary{{{"output", path}, {"device", "cpu"}, {"width", layout.grid.width}, {"height", layout.grid.height}}};
  conclude(summary, stages, "compute", context.seconds(),
           fmt::format("{} × {} pixels", layout.grid.width, layout.grid.height));
  return summary;
}

}  // namespace

Command join_command() {
  return {"join",
          "Put the windows of a map together",
          "landsift join parts/*.tif --format COG -o map.tif",
          {&parts, &output, &opt::format, &opt::creation},
          join};
}

}  // namespace landsift
