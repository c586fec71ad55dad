#include "geo/learn/file/model_file.hpp"

#include <zlib.h>

#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "geo/features/step_json.hpp"
#include "geo/learn/file/model_header.hpp"
#include "geo/learn/methods.hpp"

namespace geo {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

using nlohmann::json;

constexpr std::uint32_t format_version = 9;

constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

/// In the order of `ModelArray`.
constexpr const char* type_names[] = {"float32", "uint16", "uint32"};

template <class Range>
std::uint32_t add_to_checksum(std::uint32_t checksum, const Range& values) {
  // zlib takes a null pointer, which an empty range may have, as the request to start again.
  if (values.empty()) return checksum;
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(values.data()), values.size() * sizeof values[0]);
}

class Writer {
 public:
  explicit Writer(std::ostream& file) : file_(file) {}

  template <class Range>
  void put(const Range& values) {
    file_.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]);
    checksum_ = add_to_checksum(checksum_, values);
  }
  void put(const Matrix& matrix) { put(matrix.values); }
  void put_word(std::uint32_t word) { put(std::array{word}); }
  std::uint32_t checksum() const { return checksum_; }

 private:
  std::ostream& file_;
  std::uint32_t checksum_ = 0;
};

/// Takes nothing, and allocates for nothing, beyond the bytes that are left.
class Reader {
 public:
  Reader(std::istream& file, std::size_t bytes) : file_(file), left_(bytes) { file.seekg(0); }

  std::size_t left() const { return left_; }

  template <class Range>
  Range take(std::size_t count) {
    constexpr std::size_t each = sizeof(typename Range::value_type);
    if (count > left_ / each) throw Malformed("it is shorter than its header says");
    Range values;
    values.resize(count);
    left_ -= count * each;
    if (!file_.read(reinterpret_cast<char*>(values.data()), count * each)) throw Malformed("it cannot be read");
    return values;
  }
  std::uint32_t take_word() { return take<std::vector<std::uint32_t>>(1)[0]; }

 private:
  std::istream& file_;
  std::size_t left_;
};

/// The checksum that the file ends with, if it is right.
std::uint32_t verify(std::istream& file, std::size_t size) {
  Reader reader(file, size);
  std::uint32_t checksum = 0;
  while (reader.left() > sizeof checksum)
    checksum =
        add_to_checksum(checksum, reader.take<Buffer<char>>(std::min(chunk_bytes, reader.left() - sizeof checksum)));
  if (reader.take_word() != checksum) throw Malformed("its checksum is wrong");
  return checksum;
}

json shape_of(const Matrix& matrix) { return {matrix.rows, matrix.columns}; }

template <class T>
json shape_of(const Buffer<T>& values) {
  return json::array({values.size()});
}

ModelArray read_array(const json& entry, Reader& reader) {
  const auto length = [&](std::size_t axis) -> std::size_t {
    const json& value = entry.at("shape").at(axis);
    if (!value.is_number_unsigned() || value > std::numeric_limits<std::uint32_t>::max())
      throw Malformed("the shape of an array is out of range");
    return value;
  };
  if (entry.at("type") == "uint16") return reader.take<Buffer<std::uint16_t>>(length(0));
  if (entry.at("type") == "uint32") return reader.take<Buffer<std::uint32_t>>(length(0));
  if (entry.at("type") != "float32") throw Malformed("an array has an unknown type; is it from a newer landsift?");
  if (length(1) > std::numeric_limits<int>::max()) throw Malformed("the shape of an array is out of range");
  Matrix matrix;
  matrix.values = reader.take<Buffer<float>>(length(0) * length(1));
  matrix.rows = length(0);
  matrix.columns = static_cast<int>(length(1));
  return matrix;
}

/// The name of a member's array starts with this.
std::string prefix_of(const Model& member) { return member.recipe.method + '/'; }

ModelArray& array_called(const std::string& name, Model& model) {
  for (Model& member : model.members) {
    if (name.starts_with(prefix_of(member))) return member.arrays[name.substr(prefix_of(member).size())];
  }
  return model.arrays[name];
}

std::map<std::string, const ModelArray*> all_arrays(const Model& model) {
  std::map<std::string, const ModelArray*> arrays;
  for (const auto& [name, array] : model.arrays) arrays[name] = &array;
  for (const Model& member : model.members) {
    for (const auto& [name, array] : member.arrays) arrays[prefix_of(member) + name] = &array;
  }
  return arrays;
}

Model read_body(Reader& reader, int version) {
  const auto shallow = [](int depth, json::parse_event_t /*event*/, const json& /*value*/) {
    if (depth > deepest_steps) throw Malformed("its header is nested too deeply");
    return true;
  };
  json header = json::parse(reader.take<std::string>(reader.take_word()), shallow);
  upgrade_header(header, version);
  Model model = read_header(header);
  add_members(model);
  for (const json& entry : header.at("arrays")) array_called(entry.at("name"), model) = read_array(entry, reader);
  if (reader.left() > 0) throw Malformed("it is longer than its header says");
  if (!method_of(model.recipe).accepts(model)) throw Malformed("its arrays do not fit its method");

  if (const auto* classes = model.find<Buffer<std::uint16_t>>("classes"); classes && version == 1) {
    model.class_sizes.assign(model.legend.size(), 0);
    for (const std::uint16_t index : *classes) ++model.class_sizes[index];
  }
  if (model.class_sizes.size() != std::max<std::size_t>(model.legend.size(), 1))
    throw Malformed("it does not count the samples of each class");
  return model;
}

}  // namespace

std::uint32_t write_model(const Model& model, std::ostream& file, const std::filesystem::path& folder) {
  json header = header_of(model);
  if (model.preparation && !folder.empty()) {
    for (json& kept : header["preparation"]["files"]) kept["path"] = path_to_store(kept["path"], folder);
  }
  header["arrays"] = json::array();
  for (const auto& [name, array] : all_arrays(model)) {
    header["arrays"].push_back({{"name", name},
                                {"type", type_names[array->index()]},
                                {"shape", std::visit([](const auto& own) { return shape_of(own); }, *array)}});
  }
  const std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
  Writer writer(file);
  writer.put(model_magic);
  writer.put_word(format_version);
  writer.put_word(text.size());
  writer.put(text);
  for (const auto& [name, array] : all_arrays(model)) std::visit([&](const auto& own) { writer.put(own); }, *array);
  const std::uint32_t checksum = writer.checksum();
  writer.put_word(checksum);
  return checksum;
}

std::uint32_t checksum_of(const Model& model) {
  std::ostream nowhere(nullptr);
  return model.checksum ? *model.checksum : write_model(model, nowhere, ".");
}

Model read_model(std::istream& file, const std::string& name) try {
  std::string start(model_magic.size(), '\0');
  if (!file.read(start.data(), std::ssize(start)) || start != model_magic)
    throw InputError("{} is not a landsift model, or is damaged", name);
  const std::size_t size = file.seekg(0, std::ios::end).tellg();
  const std::uint32_t checksum = verify(file, size);

  Reader reader(file, size - sizeof checksum);
  reader.take<std::string>(model_magic.size());
  const std::uint32_t version = reader.take_word();
  if (version < 1 || version > format_version) {
    throw InputError("{} has model format {}, and this landsift reads up to {}; use a newer one", name, version,
                     format_version);
  }
  Model model = read_body(reader, static_cast<int>(version));
  model.checksum = checksum;
  return model;
} catch (const Malformed& error) {
  throw InputError("{} is truncated or damaged: {}", name, error.what());
} catch (const json::exception&) {
  throw InputError("{} is damaged: its header cannot be read", name);
}

void find_kept_files(Model& model, const std::filesystem::path& folder) {
  if (!model.preparation) return;
  for (KeptFile& file : model.preparation->files) file.path = find_stored_path(file.path, folder);
}

Model load_model(const std::string& path) {
  std::error_code error;
  static_cast<void>(std::filesystem::file_size(path, error));
  if (error) throw InputError("cannot open {}: {}", path, error.message());
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read {}: {}", path, std::strerror(errno));
  Model model = read_model(file, path);
  find_kept_files(model, std::filesystem::canonical(path).parent_path());
  return model;
}

Model load_classifier(const std::string& path) {
  Model model = load_model(path);
  check_is_of_pixels(model, path);
  if (model.quantities.empty()) return model;
  throw UsageError("{} estimates {:.200} and has no classes; give it to landsift estimate", path,
                   join(model.quantities));
}

}  // namespace geo
