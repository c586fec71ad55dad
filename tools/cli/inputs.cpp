#include "inputs.hpp"

#include "geo/io/legends/legend_file.hpp"
#include "geo/io/text_file.hpp"
#include "geo/learn/model_file.hpp"

namespace landsift {

geo::io::BandStack open_stack(const Context& context, const Option& files) {
  return geo::io::BandStack(context.args().texts(files), context.other_files(files));
}

OpenScene open_scene(Context& context, geo::io::BandStack stack, const std::vector<int>& positions, bool masked) {
  const Arguments& args = context.args();
  if (!args.given(opt::mask)) args.refuse({&opt::mask_values}, "needs --mask");
  const int all_bands = static_cast<int>(stack.bands().size());
  const geo::io::SceneOptions options{args.number<double>(opt::nodata), masked ? args.text(opt::mask) : "",
                                      args.numbers(opt::mask_values)};
  auto raster = std::make_unique<geo::io::Scene>(std::move(stack), positions, options, context.warnings());
  context.outputs().protect(raster->files());
  const geo::SampleOrigin origin{raster->info(), positions, all_bands};
  return {std::move(raster), origin};
}

OpenScene open_scene(Context& context, const Option& files, bool masked) {
  geo::io::BandStack stack = open_stack(context, files);
  const std::vector<int> positions = stack.choose(context.args().texts(opt::bands));
  return open_scene(context, std::move(stack), positions, masked);
}

geo::Legend given_legend(const Context& context) {
  return context.args().given(opt::legend) ? geo::io::load_legend(context.args().text(opt::legend)) : geo::Legend();
}

geo::io::LabelSpec label_spec(Context& context, const std::string& path) {
  const Arguments& args = context.args();
  return {.file = {path, args.text(opt::layer),
                   args.given(opt::label_crs) ? geo::io::parse_crs(args.text(opt::label_crs)) : ""},
          .field = args.text(opt::field),
          .nodata = args.number<double>(opt::label_nodata),
          .no_nodata = args.text(opt::label_nodata) == "none",
          .legend = given_legend(context)};
}

geo::Model load_model(const std::string& path) { return geo::load_model(path).model; }

void write_model_file(const geo::Model& model, const std::string& path) {
  geo::io::write_file(path, [&](std::ostream& file) { geo::write_model(model, file); });
}

}  // namespace landsift
