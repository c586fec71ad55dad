#include "options/mapping.hpp"

namespace landsift {

jobs::MapRules map_rules(const Arguments& args) {
  return {args.number<float>(opt::reject_distance), args.number<double>(opt::reject_level),
          args.number<float>(opt::min_confidence), args.number<int>(opt::majority).value_or(0), given_search(args)};
}

jobs::MapFiles map_files(const Arguments& args, const std::string& path) {
  return {path,
          args.text(opt::confidence),
          args.text(opt::distance),
          args.text(opt::probabilities),
          args.text(opt::preview),
          raster_format(args)};
}

}  // namespace landsift
