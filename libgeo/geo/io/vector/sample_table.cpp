#include "geo/io/vector/sample_table.hpp"

#include <map>
#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/cancel.hpp"
#include "geo/core/limits.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/band_columns.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/io/vector/numbers.hpp"
#include "geo/io/vector/table_gaps.hpp"
#include "geo/io/vector/table_years.hpp"

namespace geo::io {
namespace {

using Names = std::vector<std::string>;

Names chosen_bands(const FeatureTable& table, const Names& usual, const Names& words) {
  Names bands;
  for (const std::string& word : words) {
    const Names ends = split(word, "-");
    const auto first = choose_band(usual, ends.size() == 2 ? ends[0] : word);
    const auto last = choose_band(usual, ends.size() == 2 ? ends[1] : word);
    if (const auto field = table.find_field(word)) {
      bands.push_back(table.fields[*field].name);
    } else if (first && last && *first <= *last) {
      bands.insert(bands.end(), usual.begin() + *first, usual.begin() + *last + 1);
    } else {
      throw UsageError("{} has no column {}; its bands are: {:.600}", table.name, word, join(usual));
    }
  }
  if (std::set(bands.begin(), bands.end()).size() < bands.size())
    throw UsageError("{} lists a column twice", option("bands"));
  return bands;
}

/// `taken` are the columns that serve another purpose.
Names shared_bands(const std::vector<FeatureTable>& tables, const Names& words, const Names& taken,
                   Warnings& warnings) {
  Warnings overruled;
  Names bands = usual_bands(tables[0], taken, words.empty() ? warnings : overruled);
  if (!words.empty()) bands = chosen_bands(tables[0], bands, words);
  for (const std::string& band : bands) {
    if (find_column(taken, {band}))
      throw UsageError("{} lists {}, which holds the class, the group or a position", option("bands"), band);
  }
  std::set<std::string> unshared;
  for (const FeatureTable& table : std::span(tables).subspan(1)) {
    for (const std::string& own : words.empty() ? usual_bands(table, taken, warnings) : Names()) {
      if (!find_column(bands, {own})) unshared.insert(own);
    }
    std::erase_if(bands, [&](const std::string& band) {
      if (table.find_field(band)) return false;
      if (!words.empty()) throw InputError("{} has no column {}", table.name, band);
      unshared.insert(band);
      return true;
    });
    if (bands.empty()) {
      throw InputError("{} and {} have no band of the same name; rename their columns alike", tables[0].name,
                       table.name);
    }
  }
  if (bands.empty()) throw InputError("{} has no column of numbers but its class, ids and coordinates", tables[0].name);
  if (bands.size() > limits::bands)
    throw InputError("{} has {} bands; the limit is {}", tables[0].name, with_commas(static_cast<double>(bands.size())),
                     with_commas(limits::bands));
  if (!unshared.empty())
    warnings.add("left out, since not all tables have them: {:.600}", join({unshared.begin(), unshared.end()}));
  return bands;
}

/// A class's code among the bands would score 100% here, and be absent from every scene.
void refuse_class_codes(const SampleTable& table) {
  constexpr std::size_t rows_per_class = 5;
  if (table.classes.empty() || table.values.rows < rows_per_class * table.legend.size()) return;
  for (int band = 0; band < table.values.columns; ++band) {
    std::map<ClassId, float> codes;
    std::set<float> values;
    std::size_t row = 0;
    for (; row < table.values.rows; ++row) {
      const float value = table.values.row(row)[band];
      if (codes.emplace(table.classes[row], value).first->second != value) break;
      values.insert(value);
    }
    if (row < table.values.rows || values.size() < 2) continue;
    throw InputError(
        "the column {} of {} has one value for each class, so it seems to be a code of the class; list the bands with "
        "{}",
        table.bands[band], table.name, option("bands"));
  }
}

SampleTable read_table(const FeatureTable& table, const LabelSpec& spec, const Names& bands,
                       const SampleColumns& columns, Warnings& warnings) {
  const std::string& group = columns.group;
  if (table.features.empty()) throw InputError("{} has no rows", table.name);
  const bool has_classes = spec.quantities.empty();
  const QuantityFields quantities = read_quantities(table, spec, warnings);
  const FeatureClasses classes = has_classes ? read_classes(table, spec, warnings) : FeatureClasses();
  const auto group_field = table.find_field(group.empty() ? "group" : group);
  if (!group.empty() && !group_field)
    throw UsageError("{} has no column {} for {}", table.name, group, option("group"));
  std::vector<std::size_t> fields;
  for (const std::string& band : bands) fields.push_back(table.find_field(band).value());

  SampleTable samples{table.name, bands, Matrix(table.features.size(), static_cast<int>(bands.size()))};
  samples.quantities = {quantities.names, Matrix(0, quantities.values.columns)};
  samples.lost_names = classes.lost_names;
  const bool has_places = group.empty() && is_extract(table);
  const std::size_t longitude = table.find_field("lon").value_or(0);
  const std::size_t latitude = table.find_field("lat").value_or(0);
  NumberReader numbers(table);
  GapFiller gaps(bands);
  std::size_t filled = 0;
  std::size_t unlabelled = 0;
  for (std::size_t row = 0; row < table.features.size(); ++row) {
    throw_if_cancelled();
    const Names& cells = table.features[row].values;
    if (has_classes && !classes.ids[row]) ++unlabelled;
    const bool has_target = has_classes ? classes.ids[row].has_value() : quantities.is_complete[row];
    if (!has_target) continue;
    const std::span values(samples.values.row(samples.ids.size()), bands.size());
    for (std::size_t band = 0; band < bands.size(); ++band)
      values[band] = numbers.read(cells[fields[band]], bands[band]);
    const std::size_t filled_here = columns.fills_gaps ? gaps.fill(values) : 0;
    if (std::ranges::any_of(values, [](float value) { return std::isnan(value); })) {
      ++samples.incomplete;
      continue;
    }
    filled += filled_here;
    samples.ids.push_back(table.features[row].id);
    if (has_classes) {
      const ClassId id = samples.classes.emplace_back(classes.ids[row].value());
      if (!samples.legend.find(id)) samples.legend.set(classes.legend.get(id));
    } else {
      samples.quantities.values.append(quantities.values.row(row));
    }

    if (group_field) samples.groups.push_back(is_missing(cells[*group_field]) ? "" : cells[*group_field]);
    if (has_places)
      samples.places.push_back({number_in(cells[longitude]).value_or(NAN), number_in(cells[latitude]).value_or(NAN)});
  }
  numbers.check();
  samples.values.keep_first(samples.ids.size());
  if (unlabelled > 0)
    warnings.add("{} of {} no class, and left out", counted(unlabelled, "row"),
                 table.name + (unlabelled == 1 ? " has" : " have"));
  if (samples.ids.empty())
    throw InputError("no row of {} has {} and all its bands; choose fewer with {}", table.name,
                     has_classes ? "a class" : "its values", option("bands"));
  if (samples.incomplete > 0)
    warnings.add("{} of {} left out for a missing value", counted(samples.incomplete, "row"), table.name);
  if (filled > 0) {
    warnings.add("in {}, {} of {} filled in from the periods beside them; {} leaves such rows out", table.name,
                 with_commas(static_cast<double>(filled)), counted(samples.ids.size() * bands.size(), "value"),
                 option("fill", "none"));
  }
  return samples;
}

}  // namespace

std::vector<SampleTable> read_sample_tables(LabelSpec spec, const SampleColumns& columns, Warnings& warnings) {
  if (spec.field.empty()) spec.field = "class";
  spec.file.class_column = spec.field;
  std::vector<FeatureTable> tables = read_layers(spec.file);
  for (FeatureTable& table : std::span(tables).subspan(1)) name_periods_like(tables[0], table, warnings);
  if (spec.reclass) spec.reclass->is_shared |= tables.size() > 1;
  Names taken = spec.file.xy;
  taken.insert(taken.end(), {spec.field, columns.group});
  taken.insert(taken.end(), spec.quantities.begin(), spec.quantities.end());
  const Names bands = shared_bands(tables, columns.bands, taken, warnings);
  std::vector<SampleTable> all;
  all.reserve(tables.size());
  for (const FeatureTable& table : tables) {
    const SampleTable& sample_table = all.emplace_back(read_table(table, spec, bands, columns, warnings));
    if (columns.bands.empty()) refuse_class_codes(sample_table);
    if (tables.size() > 1 && !sample_table.lost_names.empty())
      throw InputError("in {}, {}, and tables are pooled by those names; mend them", sample_table.name,
                       sample_table.lost_names);
  }
  return all;
}

}  // namespace geo::io
