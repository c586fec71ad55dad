#pragma once

#include <optional>
#include <string>
#include <vector>

namespace geo::io {

/// The values of a metadata file in XML, JSON or ODL, each with the name of the group that it is in.
class Fields {
 public:
  struct Field {
    std::string group;
    std::string name;  ///< an XML element's band_id follows it, as in "OFFSET 3"
    std::string value;
  };

  /// Its ending tells the language.
  explicit Fields(const std::string& path);

  const std::vector<Field>& all() const { return fields_; }
  void drop_group(const std::string& group);

  /// The first of that name in a group whose name ends in `group`.
  std::optional<std::string> text(const std::string& name, const std::string& group = {}) const;
  /// The same. Any other text than a number is an `InputError`.
  std::optional<double> number(const std::string& name, const std::string& group = {}) const;

  /// Throws the `InputError` that calls the file damaged.
  [[noreturn]] void refuse(const std::string& why) const;

 private:
  void read_xml(const std::string& text);
  void read_json(const std::string& text);
  void read_odl(const std::string& text);

  std::string path_;
  std::vector<Field> fields_;
};

}  // namespace geo::io
