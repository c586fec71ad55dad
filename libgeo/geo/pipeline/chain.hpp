#pragma once

#include <memory>
#include <vector>

#include "geo/core/kernel.hpp"

namespace geo {

/// Kernels that keep the grid and run one after the other, with their halos added up.
template <class Stage>
class Chain {
 public:
  void add(std::unique_ptr<Stage> stage) { stages_.push_back(std::move(stage)); }

  TileNeeds needs() const {
    TileNeeds all{.best_pixels = 0};
    for (const auto& stage : stages_) {
      const TileNeeds tile_needs = stage->needs();
      all = {std::max(all.best_pixels, tile_needs.best_pixels), std::min(all.most_pixels, tile_needs.most_pixels),
             all.bytes_per_pixel + tile_needs.bytes_per_pixel};
    }
    return all;
  }

  /// What stage `first` reads.
  Window input_window(Window output, std::size_t first = 0) const {
    for (std::size_t i = stages_.size(); i-- > first;) output = stages_[i]->input_window(output);
    return output;
  }

  /// `step(stage, tile, window)` runs one stage.
  template <class AnyTile, class Step>
  AnyTile run(const AnyTile& input, const Window& output, Step step) const {
    const auto after = [&](std::size_t i) { return intersection(input_window(output, i + 1), input.window); };
    AnyTile tile = step(*stages_[0], input, after(0));
    for (std::size_t i = 1; i < stages_.size(); ++i) tile = step(*stages_[i], tile, after(i));
    return tile;
  }

 private:
  std::vector<std::unique_ptr<Stage>> stages_;
};

/// A chain whose tiles pass through host memory.
class ChainKernel final : public Kernel {
 public:
  void add(std::unique_ptr<Kernel> stage) { chain_.add(std::move(stage)); }

  TileNeeds needs() const override { return chain_.needs(); }
  Window input_window(const Window& output) const override { return chain_.input_window(output); }
  Tile run(const Tile& input, const Window& output) const override {
    return chain_.run(input, output, [](const Kernel& stage, const Tile& tile, const Window& window) {
      return stage.run(tile, window);
    });
  }

 private:
  Chain<Kernel> chain_;
};

}  // namespace geo
