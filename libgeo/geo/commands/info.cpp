#include "geo/commands/info/file_info.hpp"
#include "geo/commands/parts.hpp"
#include "geo/core/instruction_sets.hpp"
#include "geo/io/library.hpp"
#include "geo/report/text_table.hpp"

namespace geo::commands {
namespace {

Summary summarise_machine(Engine& engine) {
  engine.devices().confirm();
  const GpuInventory gpus = engine.devices().inventory();
  Summary summary{{{"version", version()},
                   {"gdal", io::gdal_version()},
                   {"proj", io::proj_version()},
                   {"cuda", gpus.runtime.empty() ? Json() : Json(gpus.runtime)},
                   {"threads", engine.threads()},
                   {"instruction_sets", cpu::instruction_sets()},
                   {"gpus", Json::array()}}};
  TextRows rows{{"GDAL", io::gdal_version()},
                {"PROJ", io::proj_version()},
                {"CUDA", gpus.runtime.empty() ? "not built in" : gpus.runtime},
                {"cpu", fmt::format("{}, {}", counted(engine.threads(), "thread"), cpu::instruction_sets()[0])}};
  for (const GpuInfo& gpu : gpus.devices) {
    const std::string device = fmt::format("gpu:{}", summary.json["gpus"].size());
    rows.push_back(
        {device, fmt::format("{}, {} MB, compute capability {}", gpu.name, gpu.memory >> 20, gpu.compute_capability)});
    summary.json["gpus"].push_back({{"device", device}, {"name", gpu.name}, {"memory_mb", gpu.memory >> 20}});
  }
  if (gpus.devices.empty()) rows.push_back({"gpu", "none: " + gpus.why_none});
  const GpuDecoders decoders = engine.devices().decoders();
  summary.json["gpu_decoders"] = {{"nvcomp", decoders.has_nvcomp}, {"nvjpeg2000", decoders.has_nvjpeg2000}};
  if (!gpus.runtime.empty()) {
    rows.push_back({"nvCOMP", decoders.has_nvcomp ? "found" : "not found, so the CPU decodes a series' GeoTIFF"});
    rows.push_back(
        {"nvJPEG2000", decoders.has_nvjpeg2000 ? "found" : "not found, so the CPU decodes a series' JPEG 2000"});
  }
  summary.text = fmt::format("landsift {}\n{}", version(), align_columns(rows, 2));
  return summary;
}

struct InfoCommand final : Command {
  SceneSpec scene;
  LabelOptions labels;

  InfoCommand()
      : Command({"info", "Information", "Info on files and devices",
                 "Say what landsift makes of a scene, labels or a model; or list the devices and versions",
                 "landsift info scene.tif training.gpkg"}) {
    add_scene(options, scene, "file")
        .is(Kind::file)
        .explain(fmt::format(
            "Scenes, products, labels or models; with {}, the acquisitions of one series; without any, this machine",
            option("period")));
    add_scene_reading(options, scene);
    add_label_reading(options, labels);
  }

  Summary run(Job& job) const override {
    if (scene.files.empty() && scene.list.empty()) return summarise_machine(job.engine());
    Summary summary;
    const auto add = [&](const std::string& name, const FileInfo& info) {
      const Summary file = summarise_file(without_secrets(name), info);
      summary.json["files"].push_back(file.json);
      summary.text += (summary.text.empty() ? "" : "\n") + file.text;
    };
    if (!scene.recipe.period.empty() || !scene.list.empty()) {
      add(scene.files.empty() ? scene.list : scene.files[0], file_info(job, {}, scene));
      return summary;
    }
    for (const std::string& path : scene.files) {
      LabelOptions file = labels;
      file.paths = {path};
      add(path, file_info(job, file, scene));
    }
    return summary;
  }
};

}  // namespace

std::unique_ptr<Command> make_info() { return std::make_unique<InfoCommand>(); }

}  // namespace geo::commands
