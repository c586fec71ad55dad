#include "context.hpp"

#include "common_options.hpp"
#include "geo/core/text.hpp"
#include "geo/io/library.hpp"

namespace landsift {

geo::io::Metadata to_metadata(const Settings& settings) {
  geo::io::Metadata metadata;
  for (auto [name, value] : settings) {
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return letter == '-' ? '_' : std::toupper(letter); });
    metadata["LANDSIFT_" + name] = value;
  }
  return metadata;
}

Context::Context(const Command& command, Arguments arguments)
    : command_(command),
      arguments_(std::move(arguments)),
      threads_(arguments_.number<int>(opt::threads).value_or(geo::available_threads())),
      budget_(
          geo::make_budget(threads_, arguments_.number<std::size_t>(opt::memory), arguments_.number<int>(opt::tile))),
      console_(arguments_.given(opt::quiet)),
      devices_(std::make_shared<Devices>(arguments_.text(opt::device), threads_)),
      outputs_(arguments_.given(opt::overwrite)) {
  geo::io::set_up_process(budget_.cache_bytes());
}

Context::Context(const Context& whole, Arguments arguments, int parts, const std::string& work_folder)
    : command_(whole.command_),
      arguments_(std::move(arguments)),
      threads_(whole.threads_),
      budget_{whole.budget_.bytes / parts, whole.budget_.most_bytes / parts, whole.budget_.tile},
      console_(true),
      devices_(whole.devices_),
      outputs_(true, work_folder) {}

std::uint64_t Context::seed() const { return arguments_.number<std::uint64_t>(opt::seed).value(); }

std::vector<std::string> Context::other_files(const Option& option) const {
  std::vector<std::string> files;
  for (const Option* other : command_.options) {
    const bool names_files = other->kind == Kind::raster_or_vector || other->kind == Kind::raster_output;
    if (names_files && other != &option) std::ranges::copy(arguments_.texts(*other), std::back_inserter(files));
  }
  return files;
}

geo::Progress Context::progress(const std::string& task) {
  console_.begin_task(task);
  return [this](double share) { console_.show_progress(share); };
}

std::string Context::stage(const std::string& path, geo::io::Outputs::Kind kind) {
  std::string staged = outputs_.add(path, kind);
  for (const Option* option : all_options(command_)) {
    if (option->is_input()) outputs_.protect(arguments_.texts(*option));
  }
  return staged;
}

std::string Context::stage_picture(const Option& option) {
  if (!arguments_.given(option)) return "";
  if (!geo::casefold(arguments_.text(option)).ends_with(".png"))
    throw geo::UsageError("{} writes a PNG; give it a name that ends in .png", option.spelling());
  return stage(arguments_.text(option));
}

geo::StageSeconds Context::run(const std::string& task, const geo::RasterSource& source, const geo::Kernel& kernel,
                               const geo::Window& region, std::size_t output_bytes,
                               const std::function<void(geo::Tile&)>& write) {
  return geo::run_tiles(source, kernel, geo::plan_tiles({source.info(), region, kernel, output_bytes}, budget_), write,
                        progress(task));
}

geo::io::RasterFormat Context::raster_format(bool for_classes) const {
  geo::io::RasterFormat format{arguments_.text(opt::format) == "cog", arguments_.texts(opt::creation)};
  format.check(for_classes);
  return format;
}

Settings Context::settings() const {
  Settings settings{{"version", version}, {"command", command_.name}};
  for (const Option* option : command_.options + Options{&opt::seed}) {
    if (!arguments_.given(*option) || option->kind >= Kind::raster_output || option->name == "search") continue;
    settings.emplace_back(option->name, option->kind == Kind::flag ? "yes" : geo::join(arguments_.texts(*option)));
  }
  return settings;
}

void Context::commit() {
  devices_->confirm();
  outputs_.commit();
}

}  // namespace landsift
