#include "geo/io/table.hpp"

#include <algorithm>
#include <cstring>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"

namespace geo::io {
namespace {

constexpr std::size_t most_title_lines = 30;

/// Splits CSV text by a spreadsheet's rules, under which only a quotation mark that starts a cell quotes it. The CSV
/// driver of GDAL 3.6 pairs all such marks, so two inch marks swallow the rows between them.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator) : rest_(text), ends_{separator, '\r', '\n'} {}

  std::vector<Table::Row> take(std::size_t most) {
    std::vector<Table::Row> rows;
    while (!rest_.empty() && rows.size() < most) {
      throw_if_cancelled();
      Table::Row& row = rows.emplace_back(Table::Row{line_++});
      for (bool more = true; more; rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1)) {
        row.cells.push_back(trim(take_cell(row.line)));
        more = rest_.starts_with(ends_[0]);
      }
    }
    return rows;
  }

  int unclosed_line = 0;  ///< of the first cell whose quotation mark has no partner

 private:
  std::size_t end_of_cell(std::size_t from) const { return std::min(rest_.find_first_of(ends_, from), rest_.size()); }

  std::string take_cell(int line) {
    const std::size_t opening = rest_.find_first_not_of(' ');
    if (opening != std::string_view::npos && rest_[opening] == '"') {
      std::string cell;
      std::size_t at = opening + 1;
      for (; at < rest_.size() && (rest_[at] != '"' || rest_.substr(at).starts_with("\"\"")); ++at) {
        cell += rest_[at];
        at += rest_[at] == '"' ? 1 : 0;
      }
      if (at < rest_.size() &&
          rest_.substr(at + 1, end_of_cell(at) - at - 1).find_first_not_of(' ') == std::string::npos) {
        rest_.remove_prefix(end_of_cell(at));
        line_ += static_cast<int>(std::ranges::count(cell, '\n'));
        return cell;
      }
      if (at >= end_of_cell(opening) && unclosed_line == 0) unclosed_line = line;
    }
    const std::string_view cell = rest_.substr(0, end_of_cell(0));
    rest_.remove_prefix(cell.size());
    return std::string(cell);
  }

  std::string_view rest_;
  std::string ends_;
  int line_ = 1;
};

}  // namespace

std::optional<Table> find_table(std::vector<Table::Row> rows, const HeaderTest& is_header, const std::string& name) {
  Table table;
  for (std::size_t index = 0; index < rows.size() && (!table.header.empty() || index < most_title_lines); ++index) {
    auto& [line, cells] = rows[index];
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (table.header.empty()) {
      if (is_header(cells)) table.header = cells;
    } else if (cells.size() > table.header.size()) {
      throw InputError("{}, line {}: {} cells under a header of {}; put quotes round a value that holds the separator",
                       name, line, cells.size(), table.header.size());
    } else if (!cells.empty() && cells != table.header && !(cells.size() == 1 && cells[0].starts_with("# "))) {
      cells.resize(table.header.size());
      table.rows.push_back({line, std::move(cells)});
    }
  }
  if (table.header.empty()) return std::nullopt;
  return table;
}

std::optional<Table> parse_csv(std::string_view text, const HeaderTest& is_header, const std::string& name) {
  for (const char separator : {',', ';', '\t', '|'}) {
    const auto top = CsvRows(text, separator).take(most_title_lines);
    if (std::ranges::none_of(top, is_header, &Table::Row::cells)) continue;
    CsvRows reader(text, separator);
    std::vector<Table::Row> rows = reader.take(std::string::npos);
    if (reader.unclosed_line > 0)
      throw InputError("{}, line {}: a quotation mark is never closed", name, reader.unclosed_line);
    auto table = find_table(std::move(rows), is_header, name);
    if (table) table->separator = separator;
    return table;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    auto found = std::ranges::find(header, name);
    if (found == header.end()) found = std::ranges::find(header, casefold(name), casefold);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

std::vector<std::string> words_of(std::string_view title) {
  std::string spaced;
  for (const char letter : title) {
    if (letter >= 'A' && letter <= 'Z' && !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z')
      spaced += ' ';
    spaced += letter;
  }
  return split(casefold(spaced), " _-.:/()[]");
}

bool is_missing(std::string_view cell) {
  constexpr std::string_view spellings[] = {"na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "<null>"};
  constexpr std::size_t longest = 6;
  if (cell.starts_with("-9999")) return parse_cell_number(cell) == -9999;
  return cell.empty() || (cell.size() <= longest && std::ranges::count(spellings, casefold(cell)) > 0);
}

bool has_point_as_for_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t point = cell.find('.');
  return point >= 1 && point <= 3 && cell.size() == point + 4 && cell[0] != '0' && parse_number(cell);
}

bool may_mark_thousands_by_points(const Table& table) {
  if (table.separator == 0 || table.separator == ',') return false;
  const auto shows_decimal_point = [](const std::string& cell) {
    return cell.find('.') != std::string::npos && parse_number(cell) && !has_point_as_for_thousands(cell);
  };
  return std::ranges::none_of(
      table.rows, [&](const Table::Row& row) { return std::ranges::any_of(row.cells, shows_decimal_point); });
}

std::optional<double> parse_cell_number(std::string_view text) {
  std::string plain = casefold(text);  // which turns no-break spaces into plain ones
  if (plain.starts_with("\u2212")) plain.replace(0, std::strlen("\u2212"), "-");
  std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '\''; });
  const std::size_t last = plain.find_last_of(".,");
  if (last != std::string::npos) {
    const char mark = plain[last];
    const bool repeated = std::ranges::count(plain, mark) > 1;
    std::erase(plain, repeated == (mark == ',') ? ',' : '.');
    std::ranges::replace(plain, ',', '.');
  }
  return parse_number(plain);
}

}  // namespace geo::io
