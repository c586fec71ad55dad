#include "command.hpp"
#include "geo/commands/summary/file_info.hpp"
#include "geo/core/text.hpp"
#include "geo/report/text_table.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::info {
namespace {

const Option files{
    .name = "file",
    .kind = Kind::file,
    .value_name = "FILE",
    .help =
        "Scenes, products, labels or models; with --period, the acquisitions of one series; without any, this machine",
    .arity = Arity::many,
    .positional = true};

Summary summarise_machine(const jobs::MachineInfo& machine) {
  const geo::GpuInventory& gpus = machine.gpus;
  Summary summary{{{"version", jobs::version()},
                   {"gdal", machine.gdal},
                   {"proj", machine.proj},
                   {"cuda", gpus.runtime.empty() ? Json() : Json(gpus.runtime)},
                   {"threads", machine.threads},
                   {"instruction_sets", machine.instruction_sets},
                   {"gpus", Json::array()}}};
  geo::TextRows rows{
      {"GDAL", machine.gdal},
      {"PROJ", machine.proj},
      {"CUDA", gpus.runtime.empty() ? "not built in" : gpus.runtime},
      {"cpu", fmt::format("{}, {}", geo::counted(machine.threads, "thread"), machine.instruction_sets[0])}};
  for (const geo::GpuInfo& gpu : gpus.devices) {
    const std::string device = fmt::format("gpu:{}", summary.json["gpus"].size());
    rows.push_back(
        {device, fmt::format("{}, {} MB, compute capability {}", gpu.name, gpu.memory >> 20, gpu.compute_capability)});
    summary.json["gpus"].push_back({{"device", device}, {"name", gpu.name}, {"memory_mb", gpu.memory >> 20}});
  }
  if (gpus.devices.empty()) rows.push_back({"gpu", "none: " + gpus.why_none});
  summary.text = fmt::format("landsift {}\n{}", jobs::version(), geo::align_columns(rows, 2));
  return summary;
}

Summary run_info(geo::Engine& engine, const Arguments& args) {
  if (!args.given(files) && !args.given(opt::list)) return summarise_machine(jobs::machine_info(engine));
  Summary summary;
  if (args.given(opt::period) || args.given(opt::list)) {
    const jobs::FileInfo whole = jobs::file_info(engine, job_options(args), {}, scene_spec(args, files));
    summary = summarise_file(geo::without_secrets(args.text(args.given(files) ? files : opt::list)), whole);
    summary.json = {{"files", Json::array({summary.json})}};
    return summary;
  }
  for (const std::string& path : args.texts(files)) {
    const Summary file = summarise_file(
        geo::without_secrets(path),
        jobs::file_info(engine, job_options(args), label_options(args, {path}), scene_spec(args, files)));
    summary.json["files"].push_back(file.json);
    summary.text += (summary.text.empty() ? "" : "\n") + file.text;
  }
  return summary;
}

}  // namespace

Command command() {
  return {"info", "Say what landsift makes of a scene, labels or a model; or list the devices and versions",
          "landsift info scene.tif training.gpkg", Options{&files} + opt::scene_reading + opt::label_reading, run_info};
}

}  // namespace landsift::commands::info
