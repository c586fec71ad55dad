#include "geo/io/products/fields.hpp"

#include <cpl_minixml.h>
#include <gdal_mdreader.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

void collect(const CPLXMLNode* node, const std::string& group, std::vector<Fields::Field>& fields) {
  for (; node; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    const char* band = CPLGetXMLValue(node, "band_id", nullptr);
    fields.push_back({group, band ? fmt::format("{} {}", node->pszValue, band) : node->pszValue,
                      trim(CPLGetXMLValue(node, nullptr, ""))});
    collect(node->psChild, node->pszValue, fields);
  }
}

}  // namespace

Fields::Fields(const std::string& path) : path_(path) {
  const std::string text = read_bytes(path);
  const std::string ending = ending_of(path);
  if (ending == ".xml") {
    read_xml(text);
  } else if (ending == ".json") {
    read_json(text);
  } else {
    read_odl(text);
  }
}

void Fields::read_xml(const std::string& text) {
  const GdalErrors errors;
  const Handle<CPLXMLNode*, CPLDestroyXMLNode> root(CPLParseXMLString(text.c_str()));
  if (!root) refuse(errors.failure());
  collect(root.get(), "", fields_);
}

void Fields::read_json(const std::string& text) {
  const auto document = nlohmann::json::parse(text, nullptr, false);
  if (!document.is_object() || document.empty()) refuse("it is not a JSON object");
  for (const auto& [group, members] : document.front().items()) {
    for (const auto& [name, value] : members.items()) {
      if (value.is_primitive())
        fields_.push_back({group, name, value.is_string() ? value.get<std::string>() : value.dump()});
    }
  }
}

/// GDAL offers its parser only as the reader of what lies beside a Landsat band, so it is shown such a pair of names.
void Fields::read_odl(const std::string& text) {
  const GdalErrors errors;
  const std::string stem = fmt::format("/vsimem/{}/L", fmt::ptr(this));
  const std::string name = stem + "_MTL.txt";
  VSIFCloseL(
      VSIFileFromMemBuffer(name.c_str(), reinterpret_cast<GByte*>(const_cast<char*>(text.data())), text.size(), FALSE));
  GDALMDReaderManager manager;
  GDALMDReaderBase* reader = manager.GetReader((stem + "_B1.TIF").c_str(), nullptr, MDR_LS);
  const CPLStringList items(CSLDuplicate(reader ? reader->GetMetadataDomain("IMD") : nullptr));
  VSIUnlink(name.c_str());
  if (items.empty()) refuse("it is not in the Object Description Language, or has no END");
  for (int i = 0; i < items.size(); ++i) {
    const std::string_view item = items[i];
    const std::size_t sign = item.find('=');
    const std::vector<std::string> names = split(item.substr(0, sign), ".");
    if (names.size() > 1) fields_.push_back({names.end()[-2], names.back(), join(split(item.substr(sign + 1), "\""))});
  }
}

void Fields::drop_group(const std::string& group) {
  std::erase_if(fields_, [&](const Field& field) { return field.group == group; });
}

std::optional<std::string> Fields::text(const std::string& name, const std::string& group) const {
  const auto found = std::ranges::find_if(
      fields_, [&](const Field& field) { return field.name == name && field.group.ends_with(group); });
  return found == fields_.end() ? std::nullopt : std::optional(found->value);
}

std::optional<double> Fields::number(const std::string& name, const std::string& group) const {
  const auto written = text(name, group);
  if (!written) return std::nullopt;
  const auto value = parse_number(*written);
  if (!value || !std::isfinite(*value)) refuse(fmt::format("its {} is '{:.40}', and no number", name, *written));
  return value;
}

void Fields::refuse(const std::string& why) const {
  throw InputError("{} is truncated or damaged: {:.300}", path_, why);
}

}  // namespace geo::io
