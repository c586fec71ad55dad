#include "geo/io/vector/band_columns.hpp"

#include <set>

#include "geo/core/error.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/numbers.hpp"

namespace geo::io {
namespace {

using Words = std::set<std::string>;

const Words words_of_ids{"id", "fid", "objectid", "uid", "unnamed"};
const Words words_of_classes{"class", "classvalue", "classcode", "label"};
const Words words_of_eastings{"x", "lon", "long", "lng", "longitude", "easting", "utmx", "xcoord"};
const Words words_of_northings{"y", "lat", "latitude", "northing", "utmy", "ycoord"};

/// The other words of a title that has one of `words`.
std::optional<std::vector<std::string>> words_beside(const std::string& title, const Words& words) {
  std::vector<std::string> own = words_of(title);
  const bool has_one = std::erase_if(own, [&](const std::string& word) { return words.contains(word); }) > 0;
  return has_one ? std::optional(own) : std::nullopt;
}

/// As TH_LONG is beside TH_LAT, and long_term_rain is not.
bool is_half_of_position(const std::string& title, const FeatureTable& table) {
  const auto has_partner = [&](const Words& words, const Words& partners) {
    const auto others = words_beside(title, words);
    return others && std::ranges::any_of(table.fields, [&](const Field& field) {
             return words_beside(field.name, partners) == others;
           });
  };
  return has_partner(words_of_eastings, words_of_northings) || has_partner(words_of_northings, words_of_eastings);
}

/// Whether most of its first cells that are filled in are numbers.
bool is_numeric(const FeatureTable& table, std::size_t field) {
  constexpr int enough = 100;
  int filled = 0;
  int numbers = 0;
  for (const Feature& row : table.features) {
    if (is_missing(row.values[field])) continue;
    numbers += number_in(row.values[field]) ? 1 : 0;
    if (++filled == enough) break;
  }
  return 2 * numbers > filled;
}

}  // namespace

bool is_extract(const FeatureTable& table) {
  const auto titles = {"lon", "lat", "class", "class_name", "group"};
  return std::ranges::all_of(titles, [&](const char* title) { return table.find_field(title).has_value(); });
}

bool is_reserved_title(const std::string& title) {
  static const Words others{"group", "row",   "col", "column",     "index",    "system:index",
                            "cell",  "cat",   "oid", "date",       "year",     "from",
                            "to",    "start", "end", "start_date", "end_date", "season"};
  const std::string own = casefold(title);
  return std::ranges::any_of(
      std::array{&others, &words_of_ids, &words_of_classes, &words_of_eastings, &words_of_northings},
      [&](const Words* words) { return words->contains(own); });
}

std::vector<std::string> usual_bands(const FeatureTable& table, const std::vector<std::string>& taken,
                                     Warnings& warnings) {
  std::vector<std::string> bands;
  std::vector<std::string> doubtful;
  const bool has_own_class_columns = is_extract(table);
  for (std::size_t field = 0; field < table.fields.size(); ++field) {
    const std::string& title = table.fields[field].name;
    if (table.fields[field].is_automatic || is_reserved_title(title) || find_column(taken, {title})) continue;
    if (casefold(title) == "class_name" || !is_numeric(table, field) || is_half_of_position(title, table)) continue;
    const bool may_be_class = !has_own_class_columns && words_beside(title, words_of_classes);
    if (may_be_class || words_beside(title, words_of_ids)) {
      doubtful.push_back(title);
      continue;
    }
    if (find_column(bands, {title})) throw InputError("{} has two columns {}; rename one", table.name, title);
    bands.push_back(title);
  }
  if (!doubtful.empty())
    warnings.add_reading("these columns of {} are taken for ids or classes, unless {} lists them: {:.200}", table.name,
                         option("bands"), join(doubtful));
  return bands;
}

}  // namespace geo::io
