// Makes a benchmark workload from any scene and its labels, and times the kernels on it or writes it to a file.
#include <benchmark/benchmark.h>

#include <boost/program_options.hpp>
#include <iostream>
#include <map>

#include "geo/core/instruction_sets.hpp"
#include "geo/core/parallel.hpp"
#include "geo/pipeline/run.hpp"
#include "plain_gdal.hpp"
#include "workload.hpp"

namespace {

namespace po = boost::program_options;

struct Preset {
  geo::Size size;
  std::vector<std::size_t> samples;
};

const std::map<std::string, Preset> presets{
    {"landsat", {{8000, 7000}, {249'000, 10'000}}}, {"sentinel", {{10980, 10980}, {100'000, 10'000}}},
    {"patch100", {{100, 100}, {10'000}}},           {"patch300", {{300, 300}, {90'000}}},
    {"patch500", {{500, 500}, {250'000}}},
};

void run(int count, char** words) {
  po::options_description options("landsift-bench; the --benchmark_ options of Google Benchmark work too");
  auto add = options.add_options();
  add("scene", po::value<std::string>(), "the scene to make the mosaic of");
  add("labels", po::value<std::string>(), "its label raster");
  add("pixels", po::value<std::string>()->default_value(""), "a raster to classify in place of the mosaic");
  add("model", po::value<std::string>(), "a saved model, to time on those pixels");
  add("workload", po::value<std::string>()->default_value("landsat"),
      "landsat, sentinel, patch100, patch300 or patch500");
  add("width", po::value<int>(), "in place of the workload's");
  add("height", po::value<int>(), "in place of the workload's");
  add("samples", po::value<std::vector<std::size_t>>(), "in place of the workload's counts");
  add("threads", po::value<int>()->default_value(geo::available_threads()), "CPU threads");
  add("simd", po::value<std::string>()->default_value(""), "the instruction set, in place of the best");
  add("write", po::value<std::string>(), "write the mosaic to this GeoTIFF, and time nothing");
  add("co", po::value<std::vector<std::string>>()->default_value({}, ""), "a creation option for it");
  add("write-folds", po::value<std::string>(), "write the samples and their folds to this CSV file, and time nothing");
  add("decode", po::value<std::vector<std::string>>()->multitoken(),
      "only print the seconds that GDAL decodes these files in");
  add("rewrite", po::value<std::vector<std::string>>()->multitoken(), "SOURCE TARGET: the same for writing a raster");
  if (count == 1) {
    std::cout << options;
    return;
  }
  benchmark::Initialize(&count, words);
  po::variables_map given;
  po::store(po::parse_command_line(count, words, options), given);
  po::notify(given);

  geo::cpu::use_instruction_set(given["simd"].as<std::string>());
  Preset preset = presets.at(given["workload"].as<std::string>());
  if (given.count("width") > 0) preset.size.width = given["width"].as<int>();
  if (given.count("height") > 0) preset.size.height = given["height"].as<int>();
  if (given.count("samples") > 0) preset.samples = given["samples"].as<std::vector<std::size_t>>();
  const auto allowed = geo::set_process_threads(given["threads"].as<int>());
  geo::with_threads(given["threads"].as<int>(), [&] {
    if (given.count("decode") + given.count("rewrite") > 0) {
      const auto files = given[given.count("decode") > 0 ? "decode" : "rewrite"].as<std::vector<std::string>>();
      std::cout << (given.count("decode") > 0 ? bench::decoding_seconds(files)
                                              : bench::writing_seconds(files.at(0), files.at(1)));
      return;
    }
    if (given.count("scene") + given.count("labels") < 2) throw po::error("give --scene and --labels");
    const bench::Workload workload(given["scene"].as<std::string>(), given["labels"].as<std::string>(),
                                   given["pixels"].as<std::string>(), preset.size);
    if (given.count("write") > 0)
      return workload.write(given["write"].as<std::string>(), given["co"].as<std::vector<std::string>>());
    if (given.count("write-folds") > 0)
      return workload.write_folds(given["write-folds"].as<std::string>(), preset.samples[0]);
    bench::add_search_benchmarks(workload, preset.samples);
    bench::add_method_benchmarks(workload, preset.samples[0]);
    if (given.count("model") > 0) bench::add_saved_benchmark(workload, given["model"].as<std::string>());
    bench::add_image_benchmarks(workload);
    benchmark::RunSpecifiedBenchmarks();
  });
}

}  // namespace

int main(int count, char** words) {
  try {
    run(count, words);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "landsift-bench: " << error.what() << '\n';
    return 1;
  }
}
