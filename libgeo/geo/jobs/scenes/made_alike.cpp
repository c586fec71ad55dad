#include "geo/jobs/scenes/made_alike.hpp"

#include "geo/features/composite/calendar.hpp"
#include "geo/features/composite/seasons.hpp"
#include "geo/features/index/index.hpp"
#include "geo/features/step_json.hpp"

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

/// A composite without steps has only the options that were typed.
StepRecord steps_of_options(const io::BandStack& files) {
  StepRecord indices{"index", {}, {StepRecord()}};
  for (const std::string& text : split_outside_brackets(files.metadata("LANDSIFT_INDEX")))
    indices.settings["index"].push_back(trim(text));
  const std::string period = files.metadata("LANDSIFT_PERIOD");
  return {"composite", {{"period", {period.empty() ? "all" : period}}}, {indices}};
}

void check_formulas(const StepRecord& trained, const std::string& model, const StepRecord& given,
                    const std::string& scene) {
  StepSettings of_model = trained.all_settings();
  StepSettings of_scene = given.all_settings();
  for (const std::string& text : of_model["index"]) {
    const Index then(text);
    for (const std::string& other : of_scene["index"]) {
      const Index now(other);
      if (casefold(now.name()) != casefold(then.name()) || now.formula() == then.formula()) continue;
      throw InputError("the index {} of {} has the formula {:.100}, and {} was trained on {:.100}; give {}", now.name(),
                       scene, now.formula(), model, then.formula(), option("index", fmt::format("'{}'", then.text())));
    }
  }
}

void check_empty_periods(const Job& job, const StepRecord* trained, const std::string& model, const StepRecord& given,
                         const std::string& scene) {
  const std::vector<bool> is_full = periods_with_acquisitions(&given);
  if (!lacks_too_many_periods(periods_with_acquisitions(trained), is_full)) return;
  const std::string cause = fmt::format("{} has no acquisition in {} of the {} of {}", scene,
                                        std::ranges::count(is_full, false), counted(is_full.size(), "period"), model);
  if (job.allowed().gaps) return job.warnings().add("{}", cause);
  throw InputError("{}; for a map in mid-season, train with {}; to fill them in, give {}", cause, option("to"),
                   option("allow", "gaps"));
}

}  // namespace

std::optional<StepRecord> steps_that_made(const io::BandStack& files) try {
  if (files.metadata("LANDSIFT_COMMAND") != "composite") return std::nullopt;
  const std::string text = files.metadata(steps_key);
  if (text.empty()) return steps_of_options(files);
  const auto is_shallow = [](int depth, nlohmann::json::parse_event_t /*event*/, const nlohmann::json& /*value*/) {
    return depth < deepest_steps / 2;
  };
  return nlohmann::json::parse(text, is_shallow).get<StepRecord>();
} catch (const nlohmann::json::exception&) {
  throw InputError("the metadata {} of {} is damaged; make the composite again", steps_key, files.name());
}

std::vector<bool> periods_with_acquisitions(const StepRecord* composite) {
  std::vector<bool> is_full;
  if (!composite || !composite->settings.contains("acquisitions")) return is_full;
  for (const std::string& count : composite->settings.at("acquisitions")) is_full.push_back(count != "0");
  return is_full;
}

void check_made_alike(const Job& job, const StepRecord& trained, const std::string& model, const StepRecord& given,
                      const std::string& scene) {
  check_formulas(trained, model, given, scene);
  const StepRecord* then = trained.find("composite");
  const StepRecord* now = given.find("composite");
  if (!now) return;
  if (then && parse_period(then->setting("period")) != parse_period(now->setting("period"))) {
    const std::string as_trained = option("period", then->setting("period"));
    throw InputError("{} is made with {}, and {} was trained on {}; give {}", scene,
                     option("period", now->setting("period")), model, as_trained, as_trained);
  }
  check_empty_periods(job, then, model, *now, scene);
}

}  // namespace geo::jobs
