#include "geo/jobs/steps/report_files.hpp"

#include <cstring>

#include "geo/io/text_file.hpp"

namespace geo::jobs {
namespace {

/// Cuts them from the paths in `text`, each before those that it lies in.
void cut_folders(const std::set<std::string>& folders, std::string& text) {
  const auto is_gap = [&](std::size_t at) { return at >= text.size() || std::strchr(" ,;:'\"()=", text[at]); };
  std::for_each(folders.rbegin(), folders.rend(), [&](const std::string& folder) {
    for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
      if (is_gap(at - 1) && !is_gap(at + folder.size())) text.erase(at, folder.size());
    }
  });
}

}  // namespace

ReportFiles::ReportFiles(Job& job, const std::vector<std::string>& paths, std::vector<std::string> endings)
    : job_(job) {
  if (paths.empty() && !job.title().empty()) throw UsageError("--title needs a --report");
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
  PageFrame frame{without_secrets(title), std::move(settings), job_.warnings().texts()};
  const std::set<std::string> folders = job_.folders();
  cut_folders(folders, frame.title);
  for (auto& [name, value] : frame.settings) cut_folders(folders, value);
  for (std::string& warning : frame.warnings) cut_folders(folders, warning);
  if (!job_.title().empty()) frame.title = job_.title();
  return frame;
}

void ReportFiles::write(const std::string& ending, const std::function<void(std::ostream&)>& fill) const {
  for (const auto& [own, path] : staged_) {
    if (own == ending) io::write_file(path, fill);
  }
}

}  // namespace geo::jobs
