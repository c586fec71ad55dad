#pragma once

#include <string>
#include <vector>

namespace geo {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up `rows`: the first `text_columns` to the left, the others to the right.
std::string align_columns(const TextRows& rows, std::size_t text_columns);

/// A CSV cell that stays text.
std::string csv_text(const std::string& text);

}  // namespace geo
