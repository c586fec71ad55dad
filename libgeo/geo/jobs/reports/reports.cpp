#include "geo/jobs/reports/reports.hpp"

#include <cstring>

#include "geo/io/text_file.hpp"

namespace geo::jobs {

ReportFiles::ReportFiles(Job& job, const std::vector<std::string>& paths, std::vector<std::string> endings)
    : job_(job) {
  if (paths.empty() && !job.title().empty()) throw UsageError("{} needs a {}", option("title"), option("report"));
  for (const std::string& path : paths) {
    const std::string ending = ending_of(path) == ".htm" ? ".html" : ending_of(path);
    if (std::ranges::count(endings, ending) == 0) {
      throw UsageError("a report ends in {} or {}, and {} does not", join({endings.begin(), endings.end() - 1}),
                       endings.back(), path);
    }
    staged_.emplace(ending, job.stage(path));
  }
}

PageFrame ReportFiles::frame(const std::string& title, Settings settings) const {
  return {job_.title().empty() ? job_.folders().cut_from(without_secrets(title)) : job_.title(), std::move(settings),
          job_.warnings_to_write()};
}

void ReportFiles::write(const std::string& ending, const std::function<void(std::ostream&)>& fill) const {
  for (const auto& [own, path] : staged_) {
    if (own == ending) io::write_file(path, fill);
  }
}

}  // namespace geo::jobs
