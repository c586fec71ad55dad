#include "geo/engine/held_out_kernel.hpp"

#include "geo/pipeline/chain.hpp"

namespace geo {
namespace {

/// Hands each model its own pixels as one row, so that every pixel is predicted once. A model that looks round a pixel
/// gets the whole tile.
class HeldOutKernel final : public Kernel {
 public:
  /// `job` has no filters before or after it.
  HeldOutKernel(const Classification& job, const HeldOutModels& held_out, const Backend& backend)
      : job_(job), held_out_(held_out), bands_(job.output_bands()) {
    parts_.push_back({job, backend.make_kernel(job)});
    for (const Model& model : held_out.models) {
      Classification of_fold = job;
      of_fold.model = &model;
      parts_.push_back({of_fold, backend.make_kernel(of_fold)});
    }
  }

  TileNeeds needs() const override {
    TileNeeds all = parts_[0].kernel->needs();
    all.bytes_per_pixel += held_out_bytes_per_pixel(job_.scene_bands, bands_);
    return all;
  }

  Window input_window(const Window& output) const override { return parts_[0].kernel->input_window(output); }

  Tile run(const Tile& input, const Window& output) const override {
    const std::vector<int> folds = held_out_.folds_in(output);
    std::vector<std::vector<std::uint32_t>> pixels(parts_.size());
    Tile result(output, types_of(bands_));
    copy_pixels(input.valid.data(), input.window, result.valid.data(), output);
    for (std::uint32_t pixel = 0; pixel < folds.size(); ++pixel) {
      if (folds[pixel] == HeldOutModels::untestable) result.valid[pixel] = 0;
      if (result.valid[pixel]) pixels[folds[pixel] - HeldOutModels::no_fold].push_back(pixel);
    }
    for (Plane& plane : result.bands) std::ranges::fill(plane.bytes(), 0);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      if (!pixels[part].empty()) predict(parts_[part], input, pixels[part], result);
    }
    return result;
  }

 private:
  struct Part {
    Classification job;
    std::unique_ptr<Kernel> kernel;
  };

  static std::vector<Plane> predict_pixels(const Part& part, const Tile& input, const Window& output,
                                           std::span<const std::uint32_t> pixels) {
    if (part.job.method_halo() > 0) return pick(part.kernel->run(input, output), pixels);
    Tile row({0, 0, static_cast<int>(pixels.size()), 1}, {});
    std::ranges::fill(row.valid, 1);
    row.bands = pick(input, pixels);
    return part.kernel->run(row, row.window).bands;
  }

  /// A fold's model may lack some classes, and so have fewer probabilities and another value for Unclassified.
  void predict(const Part& part, const Tile& input, std::span<const std::uint32_t> pixels, Tile& result) const {
    const std::vector<Plane> predicted = predict_pixels(part, input, result.window, pixels);
    const std::optional<ClassId> part_unclassified = part.job.coding().unclassified;
    const ClassId unclassified = job_.coding().unclassified.value_or(0);
    result.bands[0].visit([&]<class Id>(Id* ids) {
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto id = static_cast<ClassId>(predicted[0].at(i));
        ids[pixels[i]] = static_cast<Id>(id == part_unclassified ? unclassified : id);
      }
    });
    const std::size_t first_class = job_.first_listed_band();
    for (std::size_t band = 1; band < predicted.size(); ++band) {
      std::size_t target = band;
      if (band >= first_class)
        target = first_class + job_.model->legend.index_of(part.job.model->legend[band - first_class].id);
      const auto* values = predicted[band].as<float>();
      for (std::size_t i = 0; i < pixels.size(); ++i) result.bands[target].as<float>()[pixels[i]] = values[i];
    }
  }

  Classification job_;
  const HeldOutModels& held_out_;
  std::vector<Band> bands_;
  std::vector<Part> parts_;  // that of all the labels, and then those of the folds
};

}  // namespace

std::size_t held_out_bytes_per_pixel(const std::vector<Band>& inputs, const std::vector<Band>& outputs) {
  constexpr std::size_t for_labels_and_lists = 24;
  return pixel_bytes(inputs) + pixel_bytes(outputs) + for_labels_and_lists;
}

std::unique_ptr<Kernel> make_held_out_kernel(const Classification& job, const HeldOutModels& held_out,
                                             const Backend& backend) {
  Classification prediction = job;
  prediction.scene_bands = job.input_bands();
  prediction.is_filtered = true;
  prediction.rules.majority = 0;

  auto chain = std::make_unique<ChainKernel>();
  for (const Filtering& filter : job.filters_before()) chain->add(backend.make_kernel(filter));
  chain->add(std::make_unique<HeldOutKernel>(prediction, held_out, backend));
  for (const Filtering& filter : job.filters_after()) chain->add(backend.make_kernel(filter));
  return chain;
}

}  // namespace geo
