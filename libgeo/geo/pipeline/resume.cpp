#include "geo/pipeline/resume.hpp"

#include "geo/core/stopwatch.hpp"

namespace geo {
namespace {

/// Tiles that come quicker than this are computed again in about the time that keeping them would take.
constexpr double most_bytes_a_second = 200e6;

std::size_t bytes_of(const Tile& tile) {
  std::size_t bytes = tile.valid.size();
  for (const Plane& plane : tile.bands) bytes += plane.bytes().size();
  return bytes;
}

class ResumablePass {
 public:
  ResumablePass(const RasterSource& source, const Kernel& kernel, const TilePlan& plan,
                const std::function<void(Tile&)>& write, const Progress& progress, const Resuming& resuming)
      : source_(source), kernel_(kernel), plan_(plan), write_(write), progress_(progress), resuming_(resuming) {}

  /// The first tiles were finished before the pass proved long, so they are computed again.
  void take_over(const Checkpoint& checkpoint) {
    run_stretch([&](std::size_t next) { return next == checkpoint.first; }, write_);
    resuming_.log->replay([&](Tile& tile) {
      result_.taken_over += tile.window.pixels();
      write_(tile);
    });
    Findings findings(checkpoint.findings);
    exchange(findings);
    first_kept_ = checkpoint.first;
    done_ = checkpoint.end;
    taken_tiles_ = checkpoint.end - checkpoint.first;
  }

  ResumedRun finish() {
    while (done_ < plan_.count()) {
      const Stopwatch stretch;
      const std::size_t first = done_;
      run_stretch(
          [&](std::size_t next) { return next > first && stretch.seconds() >= resuming_.seconds_between_checkpoints; },
          [&](Tile& tile) {
            keep(tile);
            write_(tile);
          });
      if (!first_kept_ || done_ == plan_.count()) continue;
      Findings findings;
      exchange(findings);
      resuming_.log->secure({plan_.tile, *first_kept_, done_, findings.bytes()});
    }
    return result_;
  }

 private:
  void exchange(Findings& findings) const {
    source_.exchange(findings);
    if (resuming_.other_findings) resuming_.other_findings(findings);
  }

  void keep(const Tile& tile) {
    bytes_ += bytes_of(tile);
    const double seconds = watch_.seconds();
    const bool is_long = seconds >= resuming_.seconds_between_checkpoints / 4;
    if (!first_kept_ && is_long && static_cast<double>(bytes_) < most_bytes_a_second * seconds) first_kept_ = done_;
    if (first_kept_) resuming_.log->add(tile);
  }

  /// The progress is that of the tiles which this run computes, so that the time left is right.
  void run_stretch(const std::function<bool(std::size_t)>& ends_before, const std::function<void(Tile&)>& write) {
    const StageSeconds stages = run_tiles(source_, kernel_, plan_, {done_, ends_before}, [&](Tile& tile) {
      write(tile);
      ++done_;
      if (progress_)
        progress_(static_cast<double>(done_ - taken_tiles_) / static_cast<double>(plan_.count() - taken_tiles_));
    });
    result_.stages.read += stages.read;
    result_.stages.compute += stages.compute;
    result_.stages.write += stages.write;
  }

  const RasterSource& source_;
  const Kernel& kernel_;
  TilePlan plan_;
  const std::function<void(Tile&)>& write_;
  const Progress& progress_;
  const Resuming& resuming_;
  Stopwatch watch_;
  std::size_t done_ = 0;
  std::size_t taken_tiles_ = 0;
  std::size_t bytes_ = 0;
  std::optional<std::size_t> first_kept_;
  ResumedRun result_;
};

}  // namespace

ResumedRun resume_tiles(const RasterSource& source, const Kernel& kernel, TilePlan plan,
                        const std::function<void(Tile&)>& write, const Progress& progress, const Resuming& resuming) {
  if (!resuming.log) return {run_tiles(source, kernel, plan, write, progress)};
  const std::optional<Checkpoint> earlier = resuming.log->recall();
  // Another machine may have planned other tiles, and larger ones may not fit this one.
  const auto pixels_of = [](Size size) { return Window{0, 0, size.width, size.height}.pixels(); };
  const bool goes_on = earlier && pixels_of(earlier->tile) <= pixels_of(plan.tile);
  if (goes_on) plan.tile = earlier->tile;
  ResumablePass pass(source, kernel, plan, write, progress, resuming);
  if (goes_on) pass.take_over(*earlier);
  return pass.finish();
}

}  // namespace geo
