#include "geo/maps/reclass.hpp"

#include <cmath>

namespace geo {
namespace {

using Row = ReclassTable::Row;

std::optional<ClassId> id_in(const std::string& word) { return to_class_id(parse_number(word).value_or(NAN)); }

/// A class that rows make, with the rows' classes.
struct Target {
  const Row* first_row = nullptr;
  std::vector<LandClass> sources;
  LandClass typed;  // the name and the colour that the rows give
};

class Resolver {
 public:
  Resolver(const ReclassTable& table, const ClassesToReclass& classes)
      : table_(table), classes_(classes), all_(with_named(classes.present, classes.legend)) {}

  Reclassing run(Warnings& warnings) {
    assign_rows(warnings);
    for (const LandClass& land_class : all_) {
      if (!rows_.contains(land_class.id)) result_.set(land_class);
    }
    // Ids that the table gives come first, so that new names take what is left.
    for (const bool by_id : {true, false}) {
      for (const Target& target : targets_) {
        if (id_in(target.first_row->to).has_value() == by_id) add(target, by_id ? numbered(target) : named(target));
      }
    }
    Reclassing reclassing{all_, {}, result_};
    for (const LandClass& land_class : all_) {
      const bool is_dropped = rows_.contains(land_class.id) && rows_.at(land_class.id)->to.empty();
      reclassing.ids.push_back(is_dropped ? std::nullopt
                                          : std::optional(moved_.emplace(land_class.id, land_class.id).first->second));
    }
    return reclassing;
  }

 private:
  [[noreturn]] void refuse(const Row& row, const std::string& why) const {
    throw InputError("{}, line {}: {}", table_.file, row.line, why);
  }

  bool is_hidden(const LandClass& land_class) const { return land_class.id_is_made_up && !classes_.shows_ids; }

  const LandClass* find(const std::string& word) const {
    if (const LandClass* named = all_.find_name(word)) return named;
    const auto id = id_in(word);
    const LandClass* numbered = id ? all_.find(*id) : nullptr;
    if (numbered) return is_hidden(*numbered) ? nullptr : numbered;
    return id ? all_.find_name(classes_.legend.get(*id).name) : nullptr;  // a legend may number a class in two ways
  }

  void assign_rows(Warnings& warnings) {
    std::vector<const Row*> unknown;
    for (const Row& row : table_.rows) {
      const LandClass* source = find(row.from);
      if (!source) {
        unknown.push_back(&row);
      } else if (const auto [earlier, is_new] = rows_.emplace(source->id, &row); !is_new) {
        if (casefold(earlier->second->to) != casefold(row.to))
          refuse(row, fmt::format("'{}' goes to another class in line {}", row.from, earlier->second->line));
      } else if (!row.to.empty()) {
        join_target(row, *source);
      }
    }
    if (unknown.empty()) return;
    const auto has_row = [&](const LandClass& land_class) { return rows_.contains(land_class.id); };
    if (!table_.is_shared && !std::ranges::all_of(classes_.present, has_row)) {
      refuse(*unknown[0],
             fmt::format("{} has no class '{}'; mend it, or list it with {}. The classes are: {}", classes_.file,
                         unknown[0]->from, option("legend"), list_classes(classes_.present)));
    }
    warnings.add("{} of {} for no class of {}, such as '{}'", counted(unknown.size(), "row is", "rows are"),
                 table_.file, classes_.file, unknown[0]->from);
  }

  void join_target(const Row& row, const LandClass& source) {
    const auto is_same = [&](const Target& target) { return casefold(target.first_row->to) == casefold(row.to); };
    auto target = std::ranges::find_if(targets_, is_same);
    if (target == targets_.end()) target = targets_.insert(target, {&row});
    const LandClass& typed = target->typed;
    if ((row.colour && typed.colour && row.colour != typed.colour) ||
        (!row.name.empty() && !typed.name.empty() && casefold(row.name) != casefold(typed.name)))
      refuse(row, fmt::format("'{}' has another name or colour in an earlier line", row.to));
    target->typed = overlay({0, row.name, row.colour}, typed);
    target->sources.push_back(source);
  }

  /// It is the class that keeps this id, or else a class under a new number, or else a new one.
  LandClass numbered(const Target& target) const {
    const ClassId id = id_in(target.first_row->to).value();
    if (const LandClass* staying = result_.find(id)) {
      if (is_hidden(*staying))
        refuse(*target.first_row, fmt::format("{} names its classes, so write a name, not {}", classes_.file, id));
      return *staying;
    }
    const auto own = std::ranges::find(target.sources, id, &LandClass::id);
    const bool keeps_id = own != target.sources.end() && !is_hidden(*own);
    const LandClass& like = keeps_id ? *own : target.sources[0];
    return {id, keeps_id || target.sources.size() == 1 ? like.name : "", like.shade()};
  }

  /// It is the class of this name, or else a new one with the id and the colour of the first that joins it.
  LandClass named(const Target& target) const {
    const std::string& name = target.first_row->to;
    if (const LandClass* staying = result_.find_name(name)) return *staying;
    const LandClass* namesake = all_.find_name(name);
    LandClass made = overlay(namesake ? *namesake : target.sources[0], {0, name});
    made.colour = made.shade();
    made.id_is_made_up |= result_.find(made.id) || (!namesake && target.sources.size() > 1);
    for (ClassId next = 1; result_.find(made.id); ++next) made.id = next;
    return made;
  }

  void add(const Target& target, const LandClass& made) {
    result_.set(overlay(made, target.typed));
    for (const LandClass& source : target.sources) moved_[source.id] = made.id;
  }

  const ReclassTable& table_;
  const ClassesToReclass& classes_;
  Legend all_;
  std::map<ClassId, const Row*> rows_;
  std::vector<Target> targets_;
  std::map<ClassId, ClassId> moved_;
  Legend result_;
};

}  // namespace

bool adopt_legend(ReclassTable& table, const Legend& legend) {
  const auto lists_source = [&](const Row& row) {
    return find_class(legend, row.from) || legend.aliases().contains(id_in(row.from).value_or(0));
  };
  const auto lists_target = [&](const Row& row) { return row.to.empty() || find_class(legend, row.to); };
  if (legend.empty() || std::ranges::all_of(table.rows, lists_source) || !std::ranges::all_of(table.rows, lists_target))
    return false;
  for (Row& row : table.rows) {
    if (row.to.empty()) continue;
    const LandClass listed = overlay(*find_class(legend, row.to), {0, row.name, row.colour});
    row = {row.line, row.from, std::to_string(listed.id), listed.name, listed.colour};
  }
  return true;
}

Reclassing resolve(const ReclassTable& table, const ClassesToReclass& classes, Warnings& warnings) {
  Reclassing reclassing = Resolver(table, classes).run(warnings);
  const auto is_kept = [&](const LandClass& land_class) { return reclassing(land_class.id).has_value(); };
  if (!classes.present.empty() && std::ranges::none_of(classes.present, is_kept))
    throw InputError("{} makes every class of {} nodata; fill in its column 'to'", table.file, classes.file);
  return reclassing;
}

}  // namespace geo
