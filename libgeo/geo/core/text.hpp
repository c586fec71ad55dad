#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace geo {

std::string trim(std::string_view text);

/// The form in which names are compared: Unicode case folded, normalised, without outer spaces. Accents stay.
std::string casefold(std::string_view text);

/// Of the letters a to z.
std::string in_capitals(std::string_view text);

/// A file name's extension in lower case, such as ".tif".
std::string ending_of(std::string_view path);

bool is_utf8(std::string_view text);

/// `encoding` is a name such as "windows-1252"; an unknown one is a `UsageError`.
std::string to_utf8(std::string_view bytes, const std::string& encoding);

/// The columns that a terminal gives it: two for a wide letter, and none for a combining mark.
std::size_t display_width(std::string_view text);

/// `text` with spaces for the characters that would steer a terminal. Line ends stay if `as_lines`.
std::string printable(std::string_view text, bool as_lines = false);

/// `text` without the queries and passwords of the URLs in it, and without the passwords of connection strings.
std::string without_secrets(std::string_view text);

/// How many letters must be added, dropped, changed or swapped with the next.
std::size_t typos_between(std::string_view a, std::string_view b);

/// The trimmed pieces of `text` between any of the `separators`, without empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

std::string join(const std::vector<std::string>& pieces, std::string_view separator = ", ");

/// The number that is the whole of `text`, written with a decimal point.
std::optional<double> parse_number(std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(double number, int decimals = 0);

/// "1 point", "2,000 points".
std::string counted(std::size_t count, std::string_view one, std::string_view many = {});

/// `text` with an apostrophe in front if a spreadsheet would take it for a formula.
std::string defuse_formula(const std::string& text);

/// `text` as the content of an XML or HTML element or quoted attribute.
std::string escape_markup(std::string_view text);

/// Eight hexadecimal digits that tell one text from another, and stand for it where it must not be shown.
std::string hash_of(std::string_view text);

}  // namespace geo
