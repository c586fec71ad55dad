#include "geo/core/legend.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"

namespace geo {
namespace {

template <class Test>
const LandClass* only_one(const Legend& legend, Test test) {
  const auto found = std::find_if(legend.begin(), legend.end(), test);
  return found == legend.end() || std::any_of(found + 1, legend.end(), test) ? nullptr : &*found;
}

bool are_numbered_differently(const Legend& legend, const Legend& style) {
  std::multimap<std::string, ClassId> ids;
  for (const LandClass& styled : style) ids.emplace(casefold(styled.name), styled.id);
  return std::ranges::any_of(legend, [&](const LandClass& land_class) {
    const std::string name = casefold(land_class.name);
    return !name.empty() && ids.count(name) == 1 && ids.find(name)->second != land_class.id;
  });
}

}  // namespace

std::string to_hex(Colour colour) { return fmt::format("#{:06x}", colour); }

Colour mix_colours(Colour base, Colour other, double share) {
  Colour mixed = 0;
  for (const int shift : {0, 8, 16})
    mixed |= static_cast<Colour>((1 - share) * (base >> shift & 255) + share * (other >> shift & 255)) << shift;
  return mixed;
}

std::optional<Colour> parse_colour(std::string_view text) {
  Colour colour = 0;
  if (const auto parts = split(text, ",; -"); parts.size() == 3 || parts.size() == 4) {
    for (int channel = 0; channel < 3; ++channel) {
      const auto level = to_class_id(parse_number(parts[channel]).value_or(-1));
      if (!level || *level < 0 || *level > 255) return std::nullopt;
      colour = colour << 8 | *level;
    }
    return colour;
  }
  const bool marked = text.starts_with('#');
  std::string digits(text.substr(marked ? 1 : 0));
  if (marked && digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  const char* end = digits.data() + digits.size();
  if (digits.size() != 6 || std::from_chars(digits.data(), end, colour, 16).ptr != end) return std::nullopt;
  return colour;
}

std::optional<ClassId> to_class_id(double value) {
  if (value != std::floor(value) || std::abs(value) > std::numeric_limits<ClassId>::max()) return std::nullopt;
  return static_cast<ClassId>(value);
}

Colour LandClass::shade() const {
  if (colour) return *colour;
  static constexpr std::array<Colour, 13> first = {0x8c8c8c, 0xd1495b, 0xedc948, 0x9ccc65, 0xb08d57, 0x1b7837, 0x3b75c4,
                                                   0xe8d8b8, 0x76c7c0, 0x9467bd, 0xf28e2b, 0xf4a6c8, 0x5c4033};
  if (id >= 0 && id < static_cast<ClassId>(first.size())) return first[id];
  // Steps of the golden angle keep the hues of neighbouring ids apart.
  const double hue = id * 2.399963;
  const double light = 115 + 30 * (std::abs(id) % 3);
  const auto channel = [&](double phase) { return static_cast<Colour>(light + 78 * std::cos(hue - phase)); };
  return channel(0) << 16 | channel(2.094) << 8 | channel(4.189);
}

Legend::Legend(std::vector<LandClass> classes, std::map<ClassId, ClassId> aliases)
    : classes_(std::move(classes)), aliases_(std::move(aliases)) {
  std::ranges::sort(classes_, {}, &LandClass::id);
}

std::size_t Legend::index_of(ClassId id) const {
  return std::ranges::lower_bound(classes_, id, {}, &LandClass::id) - classes_.begin();
}

const LandClass* Legend::find(ClassId id) const {
  const std::size_t index = index_of(id);
  return index < size() && classes_[index].id == id ? &classes_[index] : nullptr;
}

const LandClass* Legend::find_name(std::string_view name) const {
  const std::string key = casefold(name);
  return only_one(*this, [&](const LandClass& other) { return !other.name.empty() && casefold(other.name) == key; });
}

const LandClass* Legend::find_colour(Colour colour) const {
  return only_one(*this, [&](const LandClass& other) { return other.colour == colour; });
}

LandClass Legend::get(ClassId id) const {
  const LandClass* known = find(id);
  if (known) return *known;
  const LandClass* meant = aliases_.contains(id) ? find(aliases_.at(id)) : nullptr;
  return meant ? overlay({id}, *meant) : LandClass{id};
}

std::vector<std::string> Legend::labels() const {
  std::vector<std::string> all(classes_.size());
  std::ranges::transform(classes_, all.begin(), &LandClass::label);
  return all;
}

void Legend::set(LandClass land_class) {
  const auto place = classes_.begin() + static_cast<std::ptrdiff_t>(index_of(land_class.id));
  if (find(land_class.id)) {
    *place = std::move(land_class);
  } else {
    classes_.insert(place, std::move(land_class));
  }
}

const LandClass* find_class(const Legend& legend, std::string_view word) {
  if (const LandClass* named = legend.find_name(word)) return named;
  const auto id = to_class_id(parse_number(word).value_or(NAN));
  return id ? legend.find(*id) : nullptr;
}

std::string list_classes(const Legend& legend) {
  std::vector<std::string> entries;
  for (const LandClass& land_class : legend)
    entries.push_back(trim(fmt::format("{} {}", land_class.id, land_class.name)));
  return fmt::format("{:.400}", join(entries));
}

Legend with_named(Legend seen, const Legend& legend) {
  std::set<std::string> names;
  for (const LandClass& land_class : seen) names.insert(casefold(land_class.name));
  for (const LandClass& land_class : legend) {
    if (!land_class.name.empty() && !seen.find(land_class.id) && !names.contains(casefold(land_class.name)))
      seen.set(land_class);
  }
  return seen;
}

Legend restyle(const Legend& legend, const Legend& style) {
  const bool by_name = are_numbered_differently(legend, style);
  std::vector<LandClass> classes;
  for (const LandClass& land_class : legend) {
    // A class that has a name of its own does not take one through an alias.
    LandClass styled = land_class.name.empty() || style.find(land_class.id) ? style.get(land_class.id) : LandClass{};
    if (by_name || land_class.id_is_made_up || styled.id_is_made_up) {
      const LandClass* named = style.find_name(land_class.name);
      styled = named ? *named : LandClass{};
    }
    classes.push_back(overlay(land_class, styled));
  }
  return Legend(std::move(classes));
}

Legend extend(const Legend& legend, const Legend& style) {
  if (are_numbered_differently(legend, style)) return restyle(legend, style);
  Legend all({legend.begin(), legend.end()});
  for (const LandClass& styled : style) {
    if (!styled.id_is_made_up) all.set(all.get(styled.id));
  }
  all = restyle(all, style);
  return Legend({all.begin(), all.end()}, style.aliases());
}

Legend with_natural_colours(const Legend& legend) {
  // The words for each of the first default colours, from that of id 1 on.
  static constexpr std::array words = {"urban built developed town village city",
                                       "crop agri arable farm field",
                                       "grass herb pasture meadow",
                                       "shrub scrub heath",
                                       "forest wood tree",
                                       "water lake river",
                                       "bare sand sediment barren rock soil",
                                       "wetland marsh swamp"};
  std::vector<LandClass> classes(legend.begin(), legend.end());
  std::set<Colour> used;
  for (LandClass& land_class : classes) {
    const std::string name = ' ' + casefold(land_class.name);
    for (ClassId id = 1; id <= std::ssize(words) && !land_class.colour; ++id) {
      const auto in_name = [&](const std::string& word) { return name.find(' ' + word) != std::string::npos; };
      const Colour colour = LandClass{id}.shade();
      if (std::ranges::any_of(split(words[id - 1], " "), in_name) && !used.contains(colour)) land_class.colour = colour;
    }
    if (land_class.colour) used.insert(*land_class.colour);
  }
  ClassId spare = std::ssize(words) + 1;
  for (LandClass& land_class : classes) {
    const auto taken = [&] { return used.contains(land_class.shade()); };
    if (land_class.colour) continue;
    while (taken() && spare < 2 * limits::classes) land_class.colour = LandClass{spare++}.shade();
    used.insert(land_class.shade());
  }
  return Legend(std::move(classes));
}

MapCoding choose_coding(const Legend& legend, bool with_unclassified) {
  if (legend.empty()) return {};
  for (const PixelType type : {PixelType::uint8, PixelType::uint16, PixelType::int16, PixelType::int32}) {
    const auto top = static_cast<ClassId>(largest_of(type));
    MapCoding coding{.type = type, .nodata = legend.find(0) ? top : 0};
    if (legend[0].id < lowest_of(type) || legend[legend.size() - 1].id > top || legend.find(coding.nodata)) continue;
    if (!with_unclassified) return coding;
    for (ClassId value = top; value > 0; --value) {
      if (value == coding.nodata || legend.find(value)) continue;
      coding.unclassified = value;
      return coding;
    }
  }
  throw InputError("the class ids leave no value free for nodata; renumber the largest");
}

}  // namespace geo
