// The part of `Series` that tells what it is made of.

#include <map>
#include <set>

#include "geo/core/parallel.hpp"
#include "geo/jobs/scenes/series.hpp"
#include "geo/pipeline/cloud_count.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::jobs {

/// It comes before the stacks' files are taken.
void Series::describe_kinds() {
  std::map<std::string, std::size_t> by_description;
  for (const Member& member : members_) {
    const Stack& stack = *member.stack;
    const Delivery& delivery = stack.files.deliveries()[0];
    const Quality& quality = delivery.quality;
    SeriesSummary::Kind kind{member.sensor, 0, stack.name, stack.files.product()};
    if (!kind.product.empty()) kind.product_from = delivery.product.source();
    kind.time_from = delivery.time.source();
    if (quality && !spec_.reading.keep_clouds) kind.quality = quality.layer ? quality.layer->name : quality.name;
    if (!stack.mask.empty()) kind.quality = flag_of("mask");  // a value of the JSON, so alike in all front ends
    std::string description =
        fmt::format("{} {} {} {}", kind.sensor, kind.product, static_cast<int>(kind.time_from), kind.quality);
    for (const int position : stack.positions) {
      const Band& band = kind.bands.emplace_back(stack.files.bands()[position]);
      // The scale of Landsat's Level-1 differs with the sun's height, and makes no other kind.
      const bool varies = delivery.product && delivery.product->units_vary == Product::UnitsVary::with_metadata;
      description += fmt::format(" {} {} {} {}", band.common_name, name_of(band.type), varies ? 0 : band.scale,
                                 varies ? 0 : band.offset);
    }
    const auto [found, is_new] = by_description.emplace(description, kinds_.size());
    if (is_new) kinds_.push_back(std::move(kind));
    ++kinds_[found->second].count;
  }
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
  SeriesSummary summary{spec_.recipe, std::vector<SeriesSummary::Period>(period_count()), left_out_, kinds_};
  for (int index = 0; calendar_ && index < std::ssize(summary.periods); ++index) {
    summary.periods[index] = {calendar_->name(index), std::max(calendar_->from, calendar_->first_day(index)),
                              std::min(calendar_->to, calendar_->last_day(index))};
  }
  for (const Composite* composite : composites_) {
    const std::vector<double> gaps = composite->gap_shares();
    for (std::size_t index = 0; index < gaps.size(); ++index)
      summary.periods[index].gap_share = std::max(summary.periods[index].gap_share.value_or(0), gaps[index]);
  }
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const Member& member = members_[i];
    std::vector<SeriesSummary::Acquisition>& all = summary.periods[period_of(member)].acquisitions;
    if (i == 0 || members_[i - 1].acquisition != member.acquisition) {
      all.push_back({member.stack->name, member.date, member.clear_share, member.sensor});
      continue;
    }
    SeriesSummary::Acquisition& acquisition = all.back();
    ++acquisition.tiles;
    if (acquisition.clear_share && member.clear_share)
      *acquisition.clear_share += (*member.clear_share - *acquisition.clear_share) / acquisition.tiles;
  }
  return summary;
}

}  // namespace geo::jobs
