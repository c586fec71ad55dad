#include "geo/jobs/images/match_template.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"

namespace geo::jobs {
namespace {

constexpr int smallest_side = 3;

template <class Error>
void check_side(int side, const std::string& what) {
  if (side >= smallest_side && side <= limits::template_side) return;
  throw Error("{} is {} pixels a side; the limit is {} to {}", what, side, smallest_side, limits::template_side);
}

/// By name if the template has all the image's, else by position.
std::vector<int> bands_like(const io::BandStack& stack, const OpenScene& image) {
  const std::vector<Band>& wanted = image.origin.scene.bands;
  std::vector<int> named;
  for (const Band& band : wanted) {
    if (const auto found = band.name.empty() ? std::nullopt : find_band(stack.band_names(), band.name))
      named.push_back(*found);
  }
  if (named.size() == wanted.size()) return named;
  std::vector<int> own = stack.choose({});
  if (own.size() != wanted.size() && std::ssize(own) == image.origin.all_bands) own = image.origin.positions;
  if (own.size() != wanted.size()) {
    throw InputError("the template {} has {}, and the image {}; choose the image's with {}", stack.name(),
                     counted(own.size(), "band"), wanted.size(), option("bands"));
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::string& name = stack.bands()[own[i]].name;
    if (!name.empty() && !wanted[i].name.empty() && !find_band({name}, wanted[i].name))
      throw InputError("the template {} has band {} where the image has {}", stack.name(), name, wanted[i].name);
  }
  return own;
}

Tile template_from_file(Job& job, const std::string& path, const OpenScene& image, std::optional<double> nodata) {
  io::BandStack stack = open_stack(job, {path});
  // Otherwise its alpha hides its background, even if that fades.
  if (std::ssize(stack.bands()) == image.origin.all_bands && stack.choose({}).size() < image.info().bands.size())
    stack.take_alpha_as_data();
  const std::vector<int> bands = bands_like(stack, image);
  const io::Scene file(std::move(stack), bands, {nodata}, job.warnings());
  const RasterInfo& info = file.info();
  if (info.grid.width != info.grid.height)
    throw InputError("the template {} is {} × {} pixels; it must be square", info.name, info.grid.width,
                     info.grid.height);
  check_side<InputError>(info.grid.width, "the template " + info.name);
  return file.read(info.grid.window());
}

Tile template_from_image(const TemplateCut& at, const OpenScene& image) {
  check_side<UsageError>(at.size, "the template");
  const Window square{at.col - at.size / 2, at.row - at.size / 2, at.size, at.size};
  const Grid& grid = image.origin.scene.grid;
  if (intersection(square, grid.window()) != square) {
    throw UsageError("a template of {} pixels around column {}, row {} does not fit the {} × {} pixels of {}", at.size,
                     at.col, at.row, grid.width, grid.height, image.origin.scene.name);
  }
  return image.raster->read(square);
}

}  // namespace

Pattern read_template(Job& job, const TemplateSource& source, const OpenScene& image, std::optional<double> nodata) {
  const auto* at = std::get_if<TemplateCut>(&source);
  Pattern pattern(at ? template_from_image(*at, image)
                     : template_from_file(job, std::get<std::string>(source), image, nodata));
  if (pattern.is_flat())
    throw InputError("the template is flat, or nodata, throughout its disc, so there is no pattern to look for");
  return pattern;
}

int scaled_size(const Pattern& pattern, double scale, const RasterInfo& image) {
  const auto side = static_cast<int>(std::lround(pattern.size() * scale));
  check_side<UsageError>(side, fmt::format("at scale {} the template", scale));
  if (side <= std::min(image.grid.width, image.grid.height)) return side;
  throw InputError("the template, {} pixels a side, is larger than the {} × {} pixels of {}", side, image.grid.width,
                   image.grid.height, image.name);
}

}  // namespace geo::jobs
