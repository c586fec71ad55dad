#include "geo/jobs/scenes/provenance.hpp"

#include "geo/scene/calendar.hpp"
#include "geo/scene/index.hpp"

namespace geo::jobs {
namespace {

/// The metadata joins the values of `--index` with commas, which min and max have too.
std::vector<std::string> split_outside_brackets(const std::string& text) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char letter : text) {
    if (letter == '(') ++depth;
    if (letter == ')') --depth;
    if (letter == ',' && depth == 0) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  std::erase(pieces, "");
  return pieces;
}

void check_formulas(const Provenance& trained, const std::string& model, const Provenance& given,
                    const std::string& scene) {
  for (const std::string& text : trained.indices) {
    const Index then(text);
    for (const std::string& other : given.indices) {
      const Index now(other);
      if (casefold(now.name()) != casefold(then.name()) || now.formula() == then.formula()) continue;
      throw InputError("the index {} of {} has the formula {:.100}, and {} was trained on {:.100}; give --index '{}'",
                       now.name(), scene, now.formula(), model, then.formula(), then.text());
    }
  }
}

/// A model that was trained with the same periods empty has learnt from what fills them.
void check_empty_periods(const Job& job, const Provenance& trained, const std::string& model, const Provenance& given,
                         const std::string& scene) {
  const std::vector<int>& counts = given.acquisitions;
  const bool knows_training = trained.acquisitions.size() == counts.size();
  std::size_t empty = 0;
  std::size_t full_then = 0;
  std::size_t empty_only_now = 0;
  for (std::size_t period = 0; period < counts.size(); ++period) {
    const bool was_full = !knows_training || trained.acquisitions[period] > 0;
    empty += counts[period] == 0 ? 1 : 0;
    full_then += was_full ? 1 : 0;
    empty_only_now += was_full && counts[period] == 0 ? 1 : 0;
  }
  if (3 * empty <= counts.size() || 3 * empty_only_now <= full_then) return;
  const std::string cause =
      fmt::format("{} has no acquisition in {} of the {} of {}", scene, empty, counted(counts.size(), "period"), model);
  if (job.allowed().gaps) return job.warnings().add("{}", cause);
  throw InputError("{}; for a map in mid-season, train with --to; to fill them in, give --allow gaps", cause);
}

}  // namespace

Provenance provenance_of(const io::BandStack& files) {
  if (files.metadata("LANDSIFT_COMMAND") != "composite") return {};
  const std::string period = files.metadata("LANDSIFT_PERIOD");
  Provenance known{period.empty() ? "all" : period};
  for (const std::string& text : split_outside_brackets(files.metadata("LANDSIFT_INDEX")))
    known.indices.push_back(trim(text));
  for (const std::string& count : split(files.metadata(acquisitions_key), ","))
    known.acquisitions.push_back(to_class_id(parse_number(count).value_or(0)).value_or(0));
  return known;
}

void check_provenance(const Job& job, const Provenance& trained, const std::string& model, const Provenance& given,
                      const std::string& scene) {
  check_formulas(trained, model, given, scene);
  const bool have_periods = !trained.period.empty() && !given.period.empty();
  if (have_periods && parse_period(trained.period) != parse_period(given.period)) {
    throw InputError("{0} is made with --period {1}, and {2} was trained on --period {3}; give --period {3}", scene,
                     given.period, model, trained.period);
  }
  check_empty_periods(job, trained, model, given, scene);
}

}  // namespace geo::jobs
