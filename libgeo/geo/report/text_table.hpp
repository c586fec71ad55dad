#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace geo {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up `rows`: the first `text_columns` to the left, the others to the right.
std::string align_columns(const TextRows& rows, std::size_t text_columns);

/// "45 s", "3 min 20 s" or "2 h 5 min", rounded up to a second.
std::string duration_text(double seconds);

/// Without it, Excel would not read a CSV file as UTF-8.
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// A CSV cell that stays text.
std::string csv_text(const std::string& text);

/// Writes the header of a CSV file, and returns what ends each of its rows. Any `warnings` are a last column, so that
/// it stays one plain table.
std::string begin_csv(std::ostream& out, std::string_view titles, const std::vector<std::string>& warnings);

}  // namespace geo
