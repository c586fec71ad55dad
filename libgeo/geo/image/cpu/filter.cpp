#include "geo/core/parallel.hpp"
#include "geo/image/cpu/kernels.hpp"

namespace geo::cpu {
namespace {

void copy_block(const PlaneJob& job, const Window& block) {
  const std::size_t bytes = size_of(job.input.type);
  for (int row = block.row; row < block.end_row(); ++row) {
    std::memcpy(static_cast<char*>(job.output) + job.window.offset(block.col, row) * bytes,
                job.input.as<char>() + job.input.window.offset(block.col, row) * bytes, block.width * bytes);
  }
}

Buffer<std::uint8_t> cropped(const Buffer<std::uint8_t>& mask, const Window& from, const Window& to) {
  Buffer<std::uint8_t> part(mask.empty() ? 0 : to.pixels());
  if (!mask.empty()) copy_pixels(mask.data(), from, part.data(), to);
  return part;
}

class FilterKernel final : public Kernel {
 public:
  explicit FilterKernel(const Filtering& job)
      : job_(job), steps_(job.steps()), bands_(job.output_bands()), taps_(job.log_taps()) {}

  TileNeeds needs() const override { return {.bytes_per_pixel = pixel_bytes(bands_) + 2 * job_.bands.size()}; }
  Window input_window(const Window& output) const override { return output.grown(job_.halo()); }

  Tile run(const Tile& input, const Window& output) const override {
    Tile result;
    result.window = output;
    result.valid = cropped(input.valid, input.window, output);
    std::vector<void*> planes;
    planes.reserve(bands_.size());
    for (const Band& band : bands_)
      planes.push_back(result.bands.emplace_back(band.type, output.pixels()).bytes().data());
    for (std::size_t band = 0; band < input.bands.size(); ++band)
      result.bands[band].valid = cropped(input.bands[band].valid, input.window, output);

    // Blocks fit the second-level cache. The networks of the small medians are quick enough to want long rows.
    const int height = std::max(32, round_up(2 * job_.halo(), 16));
    const bool networks = job_.filter.kind == FilterKind::median && job_.filter.size <= 7;
    const std::vector<Window> blocks = cut(output, {networks ? 4096 : 8 * height, height});
    parallel_each(steps_.size() * blocks.size(), [&](std::size_t task) {
      constexpr std::array works{copy_block, median_block, moments_block, gradient_block, log_block, majority_block};
      const FilterStep& step = steps_[task / blocks.size()];
      works[static_cast<int>(step.work)](job_.job(step, view_of(input, step.input), output, planes, taps_.data()),
                                         blocks[task % blocks.size()]);
    });
    return result;
  }

 private:
  Filtering job_;
  std::vector<FilterStep> steps_;
  std::vector<Band> bands_;
  std::vector<double> taps_;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Filtering& job) { return std::make_unique<FilterKernel>(job); }

}  // namespace geo::cpu
