#pragma once

// The Items that a path or a URL stands for, in whichever form STAC has them.

#include <optional>
#include <vector>

#include "geo/io/stac/document.hpp"

namespace geo::io {

struct StacItem {        // NOLINT(bugprone-exception-escape): an empty Json allocates nothing
  Json json;             ///< a Feature whose `assets` are an object
  std::string document;  ///< the path or URL that held it, from which its links start
};

/// A result or a catalogue is empty. An empty GeoJSON file looks the same.
class NoStacItems : public InputError {
 public:
  using InputError::InputError;
};

/// Those of an Item, of a list, of all the pages of a result, or of a Collection or a Catalog to any depth. Each comes
/// once. None if `path` is no STAC. The list is never empty: that is `NoStacItems`.
std::optional<std::vector<StacItem>> find_stac_items(const std::string& path);

/// The same from a `document` that `request` has already been answered with. Here the list may be empty.
std::optional<std::vector<StacItem>> gather_stac_items(const StacRequest& request, Json document);

/// None unless the file is one Item by itself. No link is opened.
std::optional<StacItem> read_lone_stac_item(const std::string& path);

/// An Item with assets of several dates stands for an Item of each date. Any other stands for itself.
std::vector<StacItem> split_by_date(const StacItem& item);

}  // namespace geo::io
