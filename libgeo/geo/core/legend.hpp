#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geo/core/pixel_type.hpp"

namespace geo {

using ClassId = std::int32_t;

/// 0xRRGGBB.
using Colour = std::uint32_t;

std::string to_hex(Colour colour);

/// `base`, with this share of `other`.
Colour mix_colours(Colour base, Colour other, double share);
/// Reads "#1a9641", "1A9641", "#fa0" or "26, 150, 65".
std::optional<Colour> parse_colour(std::string_view text);

/// The class id that `value` is, if it is a whole number within range.
std::optional<ClassId> to_class_id(double value);

struct LandClass {
  ClassId id = 0;
  std::string name;  ///< may be empty
  std::optional<Colour> colour;
  bool id_is_made_up = false;  ///< the labels gave only a name, so the id means nothing to other files

  bool is_named() const { return !name.empty(); }

  /// The name, or else the id.
  std::string label() const { return name.empty() ? std::to_string(id) : name; }

  /// The colour, or else one that follows from the id.
  Colour shade() const;
};

/// `base`, with the name and the colour of `over` where that has them.
inline LandClass overlay(LandClass base, const LandClass& over) {
  if (!over.name.empty()) base.name = over.name;
  if (over.colour) base.colour = over.colour;
  return base;
}

/// Classes in order of id.
class Legend {
 public:
  Legend() = default;
  /// `aliases` are second numbers for some of the classes, each with the id that it stands for.
  explicit Legend(std::vector<LandClass> classes, std::map<ClassId, ClassId> aliases = {});

  std::size_t size() const { return classes_.size(); }
  bool empty() const { return classes_.empty(); }
  auto begin() const { return classes_.begin(); }
  auto end() const { return classes_.end(); }
  const LandClass& operator[](std::size_t index) const { return classes_[index]; }

  /// Where the class stands, or would stand.
  std::size_t index_of(ClassId id) const;
  const LandClass* find(ClassId id) const;

  /// The one class that has this name or colour; null if none or several do.
  const LandClass* find_name(std::string_view name) const;
  const LandClass* find_colour(Colour colour) const;

  /// The class with this id or, under it, the one with this alias; else a nameless one.
  LandClass get(ClassId id) const;

  /// The `label` of each class.
  std::vector<std::string> labels() const;

  /// Adds the class, or replaces the one with its id.
  void set(LandClass land_class);
  const std::map<ClassId, ClassId>& aliases() const { return aliases_; }

 private:
  std::vector<LandClass> classes_;
  std::map<ClassId, ClassId> aliases_;
};

/// The class that a user means by this name or id; null if there is none.
const LandClass* find_class(const Legend& legend, std::string_view word);

/// "1 Forest, 2 Water", for a message; a long list is cut short.
std::string list_classes(const Legend& legend);

/// `seen`, and the other classes that `legend` names. A palette alone lists values that are no classes.
Legend with_named(Legend seen, const Legend& legend);

/// The classes of `legend` with the names and colours of `style`. They are looked up by id, unless the ids are made up
/// or the two have one name under different ids; then by name.
Legend restyle(const Legend& legend, const Legend& style);

/// The same with the other classes of `style` too, as far as its ids apply: for a raster, whose values are not known.
Legend extend(const Legend& legend, const Legend& style);

/// Gives classes without a colour one that suits their name, such as blue for water, and no two of them the same.
Legend with_natural_colours(const Legend& legend);

/// How a class map stores its classes.
struct MapCoding {
  PixelType type = PixelType::uint8;
  ClassId nodata = 0;
  std::optional<ClassId> unclassified;
};

/// The smallest type that holds the ids, nodata and, if asked for, an "Unclassified" value.
MapCoding choose_coding(const Legend& legend, bool with_unclassified);

}  // namespace geo
