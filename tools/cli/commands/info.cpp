#include "cuda/gpu.hpp"
#include "file_info.hpp"
#include "geo/core/instruction_sets.hpp"
#include "geo/core/text.hpp"
#include "geo/io/library.hpp"
#include "geo/report/text_table.hpp"
#include "inputs.hpp"

namespace landsift {
namespace {

const Option files{.name = "file",
                   .kind = Kind::file,
                   .value_name = "FILE",
                   .help = "Scenes, folders of band files, labels or models; without any, this machine",
                   .arity = Arity::many,
                   .positional = true};

Summary machine_info(const Context& context) {
  const geo::GpuInventory gpus = geo::gpu::inventory();
  const std::vector<std::string> instruction_sets = geo::cpu::instruction_sets();
  Summary summary{{{"version", version},
                   {"gdal", geo::io::gdal_version()},
                   {"proj", geo::io::proj_version()},
                   {"cuda", gpus.runtime.empty() ? Json() : Json(gpus.runtime)},
                   {"threads", context.threads()},
                   {"instruction_sets", instruction_sets},
                   {"gpus", Json::array()}}};
  geo::TextRows rows{{"GDAL", geo::io::gdal_version()},
                     {"PROJ", geo::io::proj_version()},
                     {"CUDA", gpus.runtime.empty() ? "not built in" : gpus.runtime},
                     {"cpu", fmt::format("{}, {}", geo::counted(context.threads(), "thread"), instruction_sets[0])}};
  for (const geo::GpuInfo& gpu : gpus.devices) {
    const std::string device = fmt::format("gpu:{}", summary.json["gpus"].size());
    rows.push_back(
        {device, fmt::format("{}, {} MB, compute capability {}", gpu.name, gpu.memory >> 20, gpu.compute_capability)});
    summary.json["gpus"].push_back({{"device", device}, {"name", gpu.name}, {"memory_mb", gpu.memory >> 20}});
  }
  if (gpus.devices.empty()) rows.push_back({"gpu", "none: " + gpus.why_none});
  summary.text = fmt::format("landsift {}\n{}", version, geo::align_columns(rows, 2));
  return summary;
}

Summary info(Context& context) {
  if (!context.args().given(files)) return machine_info(context);
  Summary summary;
  for (const std::string& path : context.args().texts(files)) {
    const Summary file = file_info(context, path);
    summary.json["files"].push_back(file.json);
    summary.text += (summary.text.empty() ? "" : "\n") + file.text;
  }
  return summary;
}

}  // namespace

Command info_command() {
  return {"info", "Say what landsift makes of a scene, labels or a model; or list the devices and versions",
          "landsift info scene.tif training.gpkg", Options{&files} + opt::label_reading, info};
}

}  // namespace landsift
