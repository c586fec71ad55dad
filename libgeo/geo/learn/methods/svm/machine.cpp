#include "geo/learn/methods/svm/machine.hpp"

namespace geo {

MachineBlocks::MachineBlocks(const Model& model)
    : MachineBlocks(model.scaling.features(), static_cast<int>(model.legend.size()),
                    model.array<Matrix>("gamma").values[0]) {
  std::ranges::copy(model.array<Matrix>("offsets").values, offsets.begin());
  const auto& vectors = model.array<Matrix>("vectors");
  const auto& weights = model.array<Matrix>("weights");
  const auto& owners = model.array<Buffer<std::uint16_t>>("classes");
  for (std::size_t row = 0; row < vectors.rows; ++row) add(vectors.row(row), weights.row(row), owners[row]);
}

void MachineBlocks::add(const float* vector, const float* weights, std::uint16_t own_class) {
  const std::size_t size = static_cast<std::size_t>(features + classes - 1) * block_vectors;
  if (filled_ == block_vectors || block_classes.back() != own_class) {
    blocks.resize(blocks.size() + size);
    block_classes.push_back(own_class);
    filled_ = 0;
  }
  const math::Strided<float, block_vectors> slot{&blocks[blocks.size() - size + filled_++]};
  for (int i = 0; i < features; ++i) slot[i] = vector[i];
  for (int i = 0; i < classes - 1; ++i) slot[features + i] = weights[i];
}

}  // namespace geo
