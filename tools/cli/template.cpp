#include "template.hpp"

#include "geo/core/text.hpp"
#include "geo/scene/band_names.hpp"

namespace landsift {
namespace {

constexpr int smallest_side = 3;

template <class Error>
void check_side(int side, const std::string& what) {
  if (side >= smallest_side && side <= geo::limits::template_side) return;
  throw Error("{} is {} pixels a side; the limit is {} to {}", what, side, smallest_side, geo::limits::template_side);
}

/// By name if the template has all the image's, else by position.
std::vector<int> bands_like(const geo::io::BandStack& stack, const OpenScene& image) {
  const std::vector<geo::Band>& wanted = image.origin.scene.bands;
  std::vector<int> named;
  for (const geo::Band& band : wanted) {
    if (const auto found = band.name.empty() ? std::nullopt : geo::find_band(stack.band_names(), band.name))
      named.push_back(*found);
  }
  if (named.size() == wanted.size()) return named;
  std::vector<int> own = stack.choose({});
  if (own.size() != wanted.size() && std::ssize(own) == image.origin.all_bands) own = image.origin.positions;
  if (own.size() != wanted.size()) {
    throw geo::InputError("the template {} has {}, and the image {}; choose the image's with --bands", stack.name(),
                          geo::counted(own.size(), "band"), wanted.size());
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::string& name = stack.bands()[own[i]].name;
    if (!name.empty() && !wanted[i].name.empty() && !geo::find_band({name}, wanted[i].name))
      throw geo::InputError("the template {} has band {} where the image has {}", stack.name(), name, wanted[i].name);
  }
  return own;
}

geo::Tile template_from_file(Context& context, const OpenScene& image) {
  geo::io::BandStack stack = open_stack(context, opt::template_file);
  const std::vector<int> bands = bands_like(stack, image);
  const OpenScene file = open_scene(context, std::move(stack), bands, false);
  const geo::RasterInfo& info = file.raster->info();
  if (info.grid.width != info.grid.height)
    throw geo::InputError("the template {} is {} × {} pixels; it must be square", info.name, info.grid.width,
                          info.grid.height);
  check_side<geo::InputError>(info.grid.width, "the template " + info.name);
  return file.raster->read(info.grid.window());
}

geo::Tile template_from_image(const Arguments& args, const OpenScene& image) {
  const std::vector<int> at = args.integers(opt::template_at);
  check_side<geo::UsageError>(at[2], "the template");
  const geo::Window square{at[0] - at[2] / 2, at[1] - at[2] / 2, at[2], at[2]};
  const geo::Grid& grid = image.origin.scene.grid;
  if (intersection(square, grid.window()) != square) {
    throw geo::UsageError("a template of {} pixels around column {}, row {} does not fit the {} × {} pixels of {}",
                          at[2], at[0], at[1], grid.width, grid.height, image.origin.scene.name);
  }
  return image.raster->read(square);
}

}  // namespace

geo::Pattern read_template(Context& context, const OpenScene& image) {
  const Arguments& args = context.args();
  geo::Pattern pattern(args.given(opt::template_at) ? template_from_image(args, image)
                                                    : template_from_file(context, image));
  if (pattern.is_flat())
    throw geo::InputError("the template is flat, or nodata, throughout its disc, so there is no pattern to look for");
  return pattern;
}

int scaled_size(const geo::Pattern& pattern, double scale, const geo::RasterInfo& image) {
  const auto side = static_cast<int>(std::lround(pattern.size() * scale));
  check_side<geo::UsageError>(side, fmt::format("at scale {} the template", scale));
  if (side <= std::min(image.grid.width, image.grid.height)) return side;
  throw geo::InputError("the template, {} pixels a side, is larger than the {} × {} pixels of {}", side,
                        image.grid.width, image.grid.height, image.name);
}

}  // namespace landsift
