#include "options/common.hpp"

#include <filesystem>

namespace landsift {

geo::EngineOptions engine_options(const Arguments& args) {
  return {args.text(opt::device), args.number<int>(opt::threads), args.number<std::size_t>(opt::memory),
          args.number<int>(opt::tile)};
}

jobs::JobOptions job_options(const Arguments& args) {
  const auto allows = [&](const char* name) { return std::ranges::count(args.texts(opt::allow), name) > 0; };
  jobs::JobOptions job{args.given(opt::overwrite),
                       args.number<std::uint64_t>(opt::seed).value(),
                       {},
                       args.texts(opt::config),
                       args.text(opt::encoding),
                       args.text(opt::title),
                       {allows("gaps"), allows("range"), allows("partial"), allows("damaged")}};
  for (const Option* option : args.declared() + Options{&opt::seed}) {
    if (!args.given(*option) || option->is_output() || option->name == "search" || option->name == opt::title.name)
      continue;
    std::error_code missing;
    const bool is_crs_file = option->kind == Kind::crs && std::filesystem::exists(args.text(*option), missing);
    job.typed.push_back({option->name,
                         option->kind == Kind::flag ? std::vector<std::string>{"yes"} : args.texts(*option),
                         option->is_input() || is_crs_file});
  }
  return job;
}

geo::io::RasterFormat raster_format(const Arguments& args) {
  return {args.text(opt::format) == "cog", args.texts(opt::creation)};
}

}  // namespace landsift
