#pragma once

// Tables as people keep them: CSV files and spreadsheets, perhaps with a title, empty rows and a repeated header.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace geo::io {

/// The cells below the header, trimmed, without the empty rows.
struct Table {
  struct Row {
    int line = 0;
    std::vector<std::string> cells;  ///< one for each column
  };

  std::vector<std::string> header;
  std::vector<Row> rows;
  char separator = 0;  ///< of a CSV file
};

using HeaderTest = std::function<bool(const std::vector<std::string>&)>;

/// The header is the first of `rows` that passes the test, so titles above it do no harm. None if there is none.
std::optional<Table> find_table(std::vector<Table::Row> rows, const HeaderTest& is_header, const std::string& name);

/// The same of CSV text, with commas, semicolons, tabs or bars. `name` is for messages.
std::optional<Table> parse_csv(std::string_view text, const HeaderTest& is_header, const std::string& name);

/// The first column that has one of `names`, in the order of the names and in any letter case.
std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       std::initializer_list<std::string_view> names);

/// A column's title as words in lower case: "TH_LAT", "decimalLatitude" and "Easting (m)" have two each.
std::vector<std::string> words_of(std::string_view title);

/// Whether "1.458" may be a thousand times as much in this table: its cells are parted as where the comma marks
/// decimals, and no number in it shows that the point does.
bool may_mark_thousands_by_points(const Table& table);

/// Whether it has one to three digits, a point and three more.
bool has_point_as_for_thousands(std::string_view cell);

/// A number as a spreadsheet writes it: with a decimal point or comma, and perhaps with its thousands set apart.
std::optional<double> parse_cell_number(std::string_view text);

/// Whether it is how R, pandas, a spreadsheet or a database writes a missing value, such as "NA" or -9999.
bool is_missing(std::string_view cell);

}  // namespace geo::io
