#pragma once

// What all HTML reports share. Each is one page that needs no other file.

#include <string>
#include <vector>

#include "geo/report/text_table.hpp"

namespace geo {

/// What every page says besides its results. All of it is plain text.
struct PageFrame {
  std::string title;
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  TextRows headlines;  ///< names and values
};

/// `body` is HTML. It comes after the headlines and notes, and before the settings.
std::string html_page(const PageFrame& frame, const std::string& body);

/// The first of `rows` is the header. All of it is plain text, and so many columns stand to the left.
std::string table_html(const TextRows& rows, std::size_t text_columns = 1);

inline std::string cell(const std::string& html) { return "<td>" + html + "</td>"; }
/// For a bar.
inline std::string plot_cell(const std::string& html) { return R"(<td class="plot">)" + html + "</td>"; }

}  // namespace geo
