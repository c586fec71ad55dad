#include "geo/report/text_table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <cmath>

#include "geo/core/text.hpp"

namespace geo {

std::string align_columns(const TextRows& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(printable(row[i])));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - display_width(cell), ' ');
      line += "  " + (i < text_columns ? cell + padding : padding + cell);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string duration_text(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  return fmt::format("{} min", whole / 60) + (whole % 60 == 0 ? "" : fmt::format(" {} s", whole % 60));
}

std::string csv_text(const std::string& text) {
  std::string cell = defuse_formula(text);
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  for (std::size_t at = cell.find('"'); at != std::string::npos; at = cell.find('"', at + 2)) cell.insert(at, 1, '"');
  return '"' + cell + '"';
}

std::string begin_csv(std::ostream& out, std::string_view titles, const std::vector<std::string>& warnings) {
  out << byte_order_mark << titles << (warnings.empty() ? "\n" : ",warnings\n");
  return warnings.empty() ? "\n" : ',' + csv_text(join(warnings, "; ")) + '\n';
}

}  // namespace geo
