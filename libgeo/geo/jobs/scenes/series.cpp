#include "geo/jobs/scenes/series.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/library.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/pipeline/cloud_count.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::jobs {
namespace {

std::size_t bytes_in(const Window& window, const std::vector<Band>& bands) {
  return window.pixels() * (pixel_bytes(bands) - 1);
}

}  // namespace

Stacks Series::open_stacks(Job& job) {
  Stacks stacks(members_.size());
  for_each_acquisition(members_.size(), [&](std::size_t i) {
    io::Acquisition& own = members_[i].acquisition;
    stacks[i] = std::make_unique<Stack>(Stack{own.name, io::BandStack(own.name, std::move(own.deliveries))});
    stacks[i]->files.take_alpha_as_data();
    stacks[i]->files.close_files();
  });
  std::vector<std::string> read;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    std::ranges::copy(stacks[i]->files.paths(), std::back_inserter(read));
    read.push_back(members_[i].mask);
  }
  job.depend_on(read);
  return stacks;
}

void Series::place_members(const Stacks& stacks, const Grid& grid, Warnings& warnings) {
  const auto raster_of = [&](std::size_t i) { return stacks[i]->files.finest(stacks[i]->positions); };
  for_each_stack(stacks, [](const Stack& stack) { stack.files.check_sizes(stack.positions); });
  parallel_each(members_.size(), [&](std::size_t i) { members_[i].footprint = io::footprint_on(grid, raster_of(i)); });
  std::vector<std::string> outside;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const io::Acquisition& own = members_[i].acquisition;
    const Window& footprint = members_[i].footprint;
    if (footprint.empty()) outside.push_back(own.name);
    straddles_blocks_ |= raster_of(i).grid.transform != grid.transform;
    const io::Acquisition& before = members_[std::max<std::size_t>(i, 1) - 1].acquisition;
    if (i == 0 || !own.date || std::tie(own.date, own.time) != std::tie(before.date, before.time) ||
        raster_of(i).grid.transform != raster_of(i - 1).grid.transform)
      continue;
    stacks[i]->warnings.add("{} and {} are of the same time and place, and count as two acquisitions", before.name,
                            own.name);
  }
  if (outside.size() == members_.size()) {
    throw InputError("no acquisition overlaps the grid ({}); {} covers {}", io::describe_extent(grid), outside[0],
                     io::describe_extent(raster_of(0).grid));
  }
  if (!outside.empty())
    warnings.add("{} outside the grid, and left out: {:.300}",
                 counted(outside.size(), "acquisition is", "acquisitions are"), join(outside));
  left_out_ += outside.size();
}

/// The files of the first acquisitions stay open, as far as descriptors and memory allow. Under a limit none do, so
/// that the memory that a series needs does not depend on its length.
std::vector<io::Readers> Series::share_readers(const Stacks& stacks, const Grid& grid, const Budget& budget) const {
  std::size_t covered = 0;
  for (const Member& member : members_) covered += member.footprint.pixels();
  const auto side_by_side = std::clamp<std::size_t>(covered / grid.window().pixels(), 1, thread_count());
  std::vector<io::Readers> all;
  for (std::size_t files = 0, bytes = 0; const auto& stack : stacks) {
    const std::size_t own_files = stack->files.paths().size();
    const auto count = static_cast<int>(std::max<std::size_t>(1, reader_count() / side_by_side / own_files));
    const Size block = stack->files.finest(stack->positions).block;
    files += (own_files + 1) * count;
    bytes += bytes_in({0, 0, block.width, block.height}, stack->files.bands()) * count;
    all.push_back(
        {count, !budget.is_limit && std::cmp_less_equal(files, io::most_open_files()) && bytes <= budget.bytes / 2});
  }
  return all;
}

std::unique_ptr<Composite> Series::compose(Job& job, const Stacks& stacks, const IndexPlan& plan, const Grid& grid) {
  place_members(stacks, grid, job.warnings());
  check_empty_periods(job.warnings());
  RasterInfo frame{members_.size() == 1
                       ? stacks[0]->name
                       : fmt::format("the series ({} and {} more)", stacks[0]->name, members_.size() - 1),
                   grid};
  for (const std::string& name : feature_names(*stacks[0], plan)) frame.bands.push_back({name});

  const std::vector<io::Readers> readers = share_readers(stacks, grid, job.budget());
  const auto shared_plan = std::make_shared<const IndexPlan>(plan);
  std::vector<Layer> layers(members_.size());
  for_each_acquisition(members_.size(), [&](std::size_t i) {
    Member& member = members_[i];
    if (member.footprint.empty()) return;
    io::SceneOptions reading = spec_.reading;
    std::tie(reading.grid, reading.readers) = std::tie(grid, readers[i]);
    reading.mask = spec_.own_mask();
    reading.mask.path = member.mask;
    reading.is_masked_later = !spec_.common_mask().empty();
    auto scene =
        std::make_unique<io::Scene>(std::move(stacks[i]->files), stacks[i]->positions, reading, stacks[i]->warnings);
    member.scene = scene.get();
    layers[i] = {std::move(scene), member.footprint, period_of(member)};
    if (!plan.indices.empty())
      layers[i].source = std::make_unique<IndexedSource>(std::move(layers[i].source), shared_plan, Gaps::keep);
  });
  std::erase_if(layers, [](const Layer& layer) { return !layer.source; });
  std::erase_if(members_, [](const Member& member) { return !member.scene; });
  frame.block = members_[0].scene->largest_block();

  Compositing how{{}, parse_statistics(spec_.recipe.statistics), spec_.recipe.fill != "none", spec_.gaps};
  while (how.periods.size() < period_count())
    how.periods.push_back(calendar_ ? calendar_->name(static_cast<int>(how.periods.size())) : "");
  auto composite = std::make_unique<Composite>(frame, std::move(layers), std::move(how));
  composite_ = composite.get();
  return composite;
}

std::vector<std::string> Series::masks() const {
  std::vector<std::string> all;
  for (const Member& member : members_) {
    if (!member.mask.empty()) all.push_back(member.mask);
  }
  return all;
}

std::vector<std::string> Series::paths() const {
  std::vector<std::string> all;
  for (const Member& member : members_) {
    std::ranges::copy(member.scene->paths(), std::back_inserter(all));
    if (!member.mask.empty()) all.push_back(member.mask);
  }
  return all;
}

void Series::prepare_pass(bool with_halo, std::size_t spare_bytes, int jobs) {
  composite_->forget_gaps();
  if (!with_halo && !straddles_blocks_) return;
  // A block then serves several rows of tiles, and is decoded for each unless it stays in GDAL's cache.
  std::size_t row_of_blocks = 0;
  for (const Member& member : members_)
    row_of_blocks +=
        bytes_in({0, 0, member.footprint.width, composite_->info().block.height}, member.scene->info().bands);
  io::grow_cache(std::min(row_of_blocks * (with_halo ? 3 : 2), spare_bytes) * jobs);
}

void Series::count_clear(const Budget& budget) {
  parallel_each(members_.size(), [&](std::size_t i) {
    const io::Scene& scene = *members_[i].scene;
    if (!scene.has_cloud_mask() && !scene.mask()) return;
    CloudCount sky;
    std::size_t clear = 0;
    scan({scene.info(), {&scene}}, budget.shared_by(thread_count()).without_refusal(), [&](const Window& window) {
      const Window part = intersection(window, members_[i].footprint);
      if (part.empty()) return;
      const Tile masks = scene.read_masks(part);
      sky.add(masks);
      clear += std::ranges::count(masks.valid, 1);
    });
    // What lies beyond the swath is neither clear nor cloud.
    const std::size_t seen =
        scene.mask() && !scene.mask()->is_cloud_mask() ? members_[i].footprint.pixels() : sky.clear + sky.cloud;
    members_[i].clear_share = static_cast<double>(clear) / static_cast<double>(std::max<std::size_t>(seen, 1));
  });
}

SeriesSummary Series::summary() const {
  SeriesSummary summary{spec_.recipe, std::vector<SeriesSummary::Period>(period_count()), left_out_};
  const std::vector<double> gaps = composite_->gap_shares();
  for (int index = 0; index < std::ssize(summary.periods); ++index) {
    SeriesSummary::Period& period = summary.periods[index];
    if (calendar_) {
      period = {calendar_->name(index), std::max(calendar_->from, calendar_->first_day(index)),
                std::min(calendar_->to, calendar_->last_day(index))};
    }
    if (!gaps.empty()) period.gap_share = gaps[index];
  }
  for (const Member& member : members_)
    summary.periods[period_of(member)].acquisitions.push_back(
        {member.acquisition.name, member.acquisition.date, member.clear_share});
  return summary;
}

}  // namespace geo::jobs
