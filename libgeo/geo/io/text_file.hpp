#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace geo::io {

/// At most `limit` bytes from the start of a file.
std::string read_bytes(const std::string& path, std::size_t limit = std::string::npos);

/// A UTF-8 file, without its byte-order mark.
std::string read_text(const std::string& path);

void write_bytes(const std::string& path, std::string_view bytes);

/// The same for contents that need not be in memory all at once.
void write_file(const std::string& path, const std::function<void(std::ostream&)>& fill);

std::string to_base64(std::string_view bytes);

/// The cells of a CSV file below its header, trimmed, without the empty rows.
struct Table {
  struct Row {
    int line = 0;
    std::vector<std::string> cells;  ///< one for each column
  };

  std::vector<std::string> header;
  std::vector<Row> rows;
};

/// The first column that has one of `names`, in the order of the names and in any letter case.
std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       std::initializer_list<std::string_view> names);

/// Tries commas, semicolons, tabs and bars. The header is the first row that `is_header` accepts, so titles above it
/// do no harm. `expected` describes it, for the error if there is none.
Table read_table(const std::string& path, const std::function<bool(const std::vector<std::string>&)>& is_header,
                 std::string_view expected);

/// A number as a spreadsheet writes it: with a decimal point or comma, and perhaps with its thousands set apart.
std::optional<double> parse_cell_number(std::string_view text);

}  // namespace geo::io
