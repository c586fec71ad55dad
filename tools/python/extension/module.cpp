// landsift._core, whose interface is in _core.pyi. The package checks and shapes what users give, and then calls this.

#include <pybind11/stl.h>

#include <sstream>

#include "buffers.hpp"
#include "cuda/gpu.hpp"
#include "geo/arrays/fit.hpp"
#include "geo/arrays/map.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/engine/devices.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/learn/methods.hpp"

namespace py = pybind11;

namespace landsift {
namespace {

using geo::Engine;
using geo::Model;
using geo::arrays::Request;
using SharedModel = std::shared_ptr<Model>;
using Texts = std::vector<std::string>;

/// Keeps the latest progress of a job, for the thread that may call Python.
class LatestProgress final : public geo::Listener {
 public:
  void task_began(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    latest_ = {name, 0};
  }
  void progressed(double share, const geo::Warnings& /*warnings*/) override {
    const std::scoped_lock lock(mutex_);
    latest_.second = share;
  }
  std::pair<std::string, double> latest() {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }

 private:
  std::mutex mutex_;
  std::pair<std::string, double> latest_;
};

/// Runs `work` without the GIL and returns its warnings. Python handles signals only on its main thread, so that one
/// waits while another works.
Texts run(const Engine& devices, py::handle on_progress, const std::function<void(Engine&)>& work) {
  geo::CancelFlag cancel = false;
  LatestProgress progress;
  Engine engine = devices.sibling(&cancel, &progress);
  auto done = std::async(std::launch::async, [&] { engine.execute([&] { work(engine); }); });
  const auto has_ended = [&] {
    const py::gil_scoped_release unlocked;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  try {
    while (!has_ended()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (const auto [task, share] = progress.latest(); !task.empty()) on_progress(task, share);
    }
  } catch (const py::error_already_set&) {
    cancel = true;
    const py::gil_scoped_release unlocked;
    done.wait();
    throw;
  }
  done.get();
  return engine.warnings().texts();
}

geo::PixelCheck check_of(py::handle options) {
  if (!options.attr("checks_range").cast<bool>()) return geo::PixelCheck::none;
  return options.attr("allows_range").cast<bool>() ? geo::PixelCheck::range_warns : geo::PixelCheck::range_stops;
}

/// A model on an engine.
class Mapper {
 public:
  Mapper(SharedModel model, Engine engine) : model_(std::move(model)), engine_(std::move(engine)), mapper_(*model_) {}
  ~Mapper() { geo::release_spare_memory(); }  // between calls the tiles' memory is kept, which saves page faults

  Texts map(py::handle pixels, const std::string& output, const py::list& planes, py::handle options,
            py::handle on_progress) {
    Buffers buffers;
    geo::arrays::Array array = buffers.array(pixels);
    if (!array.is_table && std::max(array.size.width, array.size.height) > geo::limits::raster_side)
      throw geo::InputError("{} has more than the limit of {} pixels a side", array.name,
                            geo::with_commas(geo::limits::raster_side));
    array.has_zero_fill = options.attr("has_zero_fill").cast<bool>();
    const Request request{.pixels = std::move(array),
                          .units = {options.attr("band_scale").cast<std::optional<double>>(),
                                    options.attr("band_offset").cast<std::optional<double>>()},
                          .output = output == "probabilities" ? Request::Output::probabilities
                                    : output == "neighbours"  ? Request::Output::neighbours
                                                              : Request::Output::prediction,
                          .planes = buffers.views(planes, true),
                          .majority = options.attr("majority").cast<int>(),
                          .search = geo::enum_from<geo::SearchKind>(options.attr("search").cast<std::string>()),
                          .all_pixels = options.attr("all_pixels").cast<std::size_t>(),
                          .check = check_of(options)};
    return run(engine_, on_progress, [&](Engine& engine) { geo::arrays::map(mapper_, engine, request); });
  }

 private:
  SharedModel model_;
  Engine engine_;
  geo::Mapper mapper_;
};

/// A GPU that was asked for starts meanwhile, and is then known to work.
Texts run_training(const Engine& devices, py::handle on_progress, const std::function<void(const geo::Task&)>& work) {
  return run(devices, on_progress, [&](Engine& engine) {
    work(engine.begin_task("training"));
    geo::release_spare_memory();
    engine.devices().confirm();
  });
}

geo::arrays::Training to_training(Buffers& buffers, py::handle table, const std::string& method,
                                  const geo::OptionValues& options, std::uint64_t seed) {
  return {buffers.array(table), table.attr("band_names").cast<Texts>(),
          geo::with_nn_as_knn({.method = method, .options = options, .seed = seed})};
}

py::tuple fit_classifier(const Engine& engine, py::handle table, py::handle classes,
                         const std::vector<std::pair<geo::ClassId, std::string>>& legend, const std::string& method,
                         const geo::OptionValues& options, std::uint64_t seed, std::optional<std::size_t> max_samples,
                         std::optional<std::size_t> max_per_class, py::handle on_progress) {
  Buffers buffers;
  const geo::arrays::Training training = to_training(buffers, table, method, options, seed);
  const std::span indices(reinterpret_cast<const std::uint16_t*>(buffers.view(classes).data),
                          training.table.window().pixels());
  geo::Classes known{{indices.begin(), indices.end()}};
  for (const auto& [id, name] : legend) known.legend.set({.id = id, .name = name, .id_is_made_up = !name.empty()});
  geo::arrays::FittedClassifier fitted;
  const Texts warnings = run_training(engine, on_progress, [&](const geo::Task& task) {
    fitted = geo::arrays::fit_classifier(training, known, {max_samples, max_per_class, seed}, task);
  });
  if (fitted.rows.size() == indices.size()) fitted.rows.clear();
  const py::bytes rows(reinterpret_cast<const char*>(fitted.rows.data()), std::span(fitted.rows).size_bytes());
  return py::make_tuple(std::make_shared<Model>(std::move(fitted.model)), rows, warnings);
}

py::tuple fit_regressor(const Engine& engine, py::handle table, py::handle values, const std::string& method,
                        const geo::OptionValues& options, std::uint64_t seed, py::handle on_progress) {
  Buffers buffers;
  const geo::arrays::Training training = to_training(buffers, table, method, options, seed);
  const geo::arrays::Array measured = buffers.array(values);
  const auto quantities = values.attr("band_names").cast<Texts>();
  const auto model = std::make_shared<Model>();
  const Texts warnings = run_training(engine, on_progress, [&](const geo::Task& task) {
    *model = geo::arrays::fit_regressor(training, measured, quantities, task);
  });
  return py::make_tuple(model, warnings);
}

py::dict describe_steps(const Model& model) {
  using namespace py::literals;
  geo::StepSettings settings = model.steps.since_reading().all_settings();
  const geo::Spatial& spatial = model.recipe.spatial;
  return py::dict("period"_a = geo::join(settings["period"]), "statistic"_a = settings["statistic"],
                  "index"_a = settings["index"], "context"_a = spatial.context, "denoise"_a = spatial.denoise);
}

py::dict describe(const Model& model) {
  using namespace py::literals;
  py::list bands;
  for (const geo::ModelBand& band : model.bands) bands.append(band.name);
  const geo::Classification job{.model = &model};
  py::list classes;
  for (const geo::LandClass& land_class : model.legend)
    classes.append(py::make_tuple(land_class.id, land_class.label(), land_class.id_is_made_up));
  std::map<geo::ClassId, std::string> colours;
  for (const geo::LandClass& land_class : model.legend.empty() ? geo::Legend() : job.map_legend())
    colours[land_class.id] = geo::to_hex(land_class.shade());
  const geo::Band output = job.output_bands().at(0);
  return py::dict("method"_a = model.recipe.method, "options"_a = model.recipe.options, "seed"_a = model.recipe.seed,
                  "bands"_a = bands, "has_units"_a = std::ranges::any_of(model.bands, &geo::ModelBand::has_units),
                  "classes"_a = classes, "quantities"_a = model.quantities, "colours"_a = colours,
                  "steps"_a = describe_steps(model), "computes_bands"_a = model.preparation.has_value(),
                  "training_marks"_a = model.training_marks.text(), "halo"_a = geo::halo_of(model.recipe),
                  "majority"_a = model.recipe.majority.value_or(0), "nodata"_a = output.nodata,
                  "unclassified"_a = model.legend.empty() ? std::nullopt : job.coding().unclassified,
                  "dtype"_a = output.type == geo::PixelType::uint8 ? "uint8" : geo::casefold(name_of(output.type)));
}

/// `folder` is where the bytes lie as a file, and is empty for those of a pickle.
SharedModel read(const std::string& bytes, const std::string& name, const std::string& folder) {
  std::istringstream file(bytes);
  auto model = std::make_shared<Model>(geo::read_model(file, name));
  if (!folder.empty()) geo::find_kept_files(*model, folder);
  return model;
}

py::bytes write(const Model& model, const std::string& folder) {
  std::ostringstream file;
  geo::write_model(model, file, folder);
  return {file.view().data(), file.view().size()};
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const geo::UsageError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const geo::InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

void define(py::module_& module) {
  geo::spell_options_for(geo::FrontEnd::python);
  py::register_local_exception_translator(translate);
  py::register_local_exception<geo::DeviceError>(module, "DeviceError");
  py::class_<Engine>(module, "Engine")
      .def(py::init([](const std::string& device, std::optional<int> threads, std::optional<std::size_t> memory) {
        return Engine({.device = device, .threads = threads, .megabytes = memory, .gpu = &geo::gpu::driver});
      }));
  py::class_<Model, SharedModel>(module, "Model")
      .def(py::init(&read))
      .def("to_bytes", &write)
      .def("describe", &describe)
      .def("choose_bands", &geo::arrays::choose_bands);
  py::class_<Mapper>(module, "Mapper").def(py::init<SharedModel, Engine>()).def("map", &Mapper::map);
  module.def("fit_classifier", &fit_classifier);
  module.def("fit_regressor", &fit_regressor);
  module.def("is_quality_layer",
             [](const std::string& name) { return geo::LayerName(name).role == geo::LayerName::Role::quality; });
  module.def("gives_probabilities", [](const std::string& method) {
    return geo::method_of(geo::with_nn_as_knn({.method = method})).about.probabilities;
  });
}

}  // namespace
}  // namespace landsift

PYBIND11_MODULE(_core, module) { landsift::define(module); }
