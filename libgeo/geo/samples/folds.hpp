#pragma once

#include "geo/samples/dataset.hpp"

namespace geo {

struct FoldOptions {
  int count = 5;
  std::optional<int> block;  ///< the side of a label raster's blocks, in pixels
  std::uint64_t seed = 0;
};

/// Samples dealt into folds. Those of one group, or of one square block of a label raster, stay together:
/// neighbouring pixels are near copies, and testing on them would measure memory.
struct Folds {
  int count = 0;
  std::vector<int> of_sample;
  std::size_t groups = 0;
  std::optional<int> block;                    ///< none if the groups are features
  std::vector<bool> testable;                  ///< for each class: whether more than one fold has it
  std::vector<std::string> names;              ///< of the folds, if each is one group that has a name
  std::vector<std::pair<Window, int>> blocks;  ///< each with its fold, if the groups are blocks
  std::vector<bool> may_train;                 ///< for each sample; empty if all may
};

/// None if the samples' own groups are kept together.
std::optional<int> block_side(const Dataset& samples, const FoldOptions& options);

/// The number of each sample's group, from 0, as `make_folds` keeps them together.
std::vector<int> number_groups(const Dataset& samples, const FoldOptions& options);

/// Balances the folds class by class.
Folds make_folds(const Dataset& samples, const FoldOptions& options, Warnings& warnings);

/// Those that lie in one fold.
Legend untestable_classes(const Dataset& samples, const Folds& folds);

struct FoldRows {
  std::vector<std::uint32_t> training;
  std::vector<std::uint32_t> test;
};

/// The fold's samples of testable classes, and the other folds' samples but for those within `gap` pixels of one of
/// these, or a little more.
FoldRows rows_of_fold(const Dataset& samples, const Folds& folds, int fold, int gap);

}  // namespace geo
