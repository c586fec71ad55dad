#include "options/mapping.hpp"

namespace landsift {

jobs::MapOptions map_options(const Arguments& args, const std::string& path) {
  return {{path, args.text(opt::confidence), args.text(opt::distance), args.text(opt::probabilities), "",
           args.text(opt::preview), raster_format(args)},
          {.reject_distance = args.number<float>(opt::reject_distance),
           .reject_level = args.number<double>(opt::reject_level),
           .min_confidence = args.number<float>(opt::min_confidence),
           .majority = args.number<int>(opt::majority).value_or(0)},
          given_search(args),
          args.integers(opt::window)};
}

}  // namespace landsift
