#include "geo/io/stac/items.hpp"

#include <atomic>
#include <deque>
#include <filesystem>
#include <set>

#include "geo/core/cancel.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/http.hpp"
#include "geo/io/library.hpp"
#include "geo/io/stac/links.hpp"
#include "geo/io/stac/pages.hpp"
#include "geo/io/url.hpp"

namespace geo::io {
namespace {

bool is_stac_item(const Json& value) {
  return member(value, "type") == "Feature" && member(value, "assets").is_object();
}

/// A Collection is a Catalog too. Before STAC 1.0 neither had a type.
bool is_stac_catalog(const Json& document) {
  const Json& type = member(document, "type");
  const bool is_old = type.is_null() && document.contains("stac_version") && !document.contains("features");
  return member(document, "links").is_array() && (type == "Catalog" || type == "Collection" || is_old);
}

/// An Item by itself is a page of one.
bool is_page_of_items(const Json& document) {
  const Json& features = document.is_array() ? document : member(document, "features");
  if (!features.is_array()) return is_stac_item(document);
  return features.empty() || is_stac_item(features[0]);
}

Json take_features(Json& page) {
  if (member(page, "features").is_array()) return std::move(page["features"]);
  return page.is_array() ? std::move(page) : Json::array({std::move(page)});
}

/// Follows the links from one document, and gathers the Items that they lead to.
class ItemGatherer {
 public:
  explicit ItemGatherer(const std::string& start) : start_(start), visited_{identity_of_document(start)} {}

  std::vector<StacItem> gather(const StacRequest& request, Json document) {
    take(request, std::move(document));
    for (; !children_.empty(); children_.pop_front()) take({children_.front()}, read({children_.front()}));
    return std::move(items_);
  }

 private:
  static std::string identity_of_document(const std::string& path) {
    if (!url_of(path).empty()) return url_of(path);
    std::error_code failed;
    const std::string canonical = is_remote(path) ? "" : std::filesystem::weakly_canonical(path, failed).string();
    return canonical.empty() ? path : canonical;
  }

  void take(const StacRequest& request, Json document) {
    if (is_stac_catalog(document)) return take_catalog(request.path, document);
    take_pages(request, std::move(document));
  }

  void take_catalog(const std::string& path, const Json& catalog) {
    if (++catalogs_ > limits::acquisitions) {
      throw InputError("{} leads to more than {} STAC Catalogs, which is the limit; give one of them", start_,
                       with_commas(limits::acquisitions));
    }
    for (const char* relation : {"child", "items", "next"})
      std::ranges::copy(unvisited_links(path, catalog, relation), std::back_inserter(children_));

    const std::vector<std::string> files = unvisited_links(path, catalog, "item");
    refuse_too_many(files.size());
    std::vector<Json> documents(files.size());
    parallel_each(files.size(), [&](std::size_t i) { documents[i] = read({files[i]}); });
    for (std::size_t i = 0; i < files.size(); ++i) take_pages({files[i]}, std::move(documents[i]));
  }

  void take_pages(StacRequest request, Json page) {
    for (PageTurner pages(start_);; page = read(request)) {
      if (!is_page_of_items(page))
        throw InputError("{} links to {}, which is no STAC; mend or remove that link", start_, request.path);
      const std::optional<StacRequest> next = pages.next_request(request, page);
      if (next) refuse_too_many(pages.matched().value_or(0));
      for (Json& feature : take_features(page)) add(std::move(feature), request.path);
      if (!next) return;
      request = *next;
    }
  }

  void add(Json item, const std::string& document) {
    if (!is_stac_item(item)) throw InputError("{} is damaged: among its STAC Items is one without assets", document);
    const std::string identity = identity_of_item(item);
    if (!identity.empty() && !identities_.insert(identity).second) return;
    items_.push_back({std::move(item), document});
    refuse_too_many(items_.size());
  }

  std::vector<std::string> unvisited_links(const std::string& path, const Json& catalog, const char* relation) {
    std::vector<std::string> targets;
    for (const Json& link : json_links(catalog, relation)) {
      std::string target = target_of_link(link, path);
      if (visited_.insert(identity_of_document(target)).second) targets.push_back(std::move(target));
    }
    return targets;
  }

  /// A server may leave the user's key out of its links, and want it all the same.
  Json read(const StacRequest& request) {
    throw_if_cancelled();
    const StacRequest keyed = with_key(request);
    if (needs_key_ || keyed.path == request.path) return read_stac_document(keyed);
    try {
      return read_stac_document(request);
    } catch (const RefusedRequest&) {
      needs_key_ = true;
      return read_stac_document(keyed);
    }
  }

  /// Only the server that the user gave it to gets it.
  StacRequest with_key(StacRequest request) const {
    if (url_of(request.path).empty() || url_of(start_).empty()) return request;
    Url url(url_of(request.path));
    url.take_secrets_of(Url(url_of(start_)));
    request.path = url.text();
    return request;
  }

  void refuse_too_many(std::size_t count) const {
    if (count <= limits::acquisitions) return;
    throw InputError("{} has at least {} STAC Items, and the limit is {}; search a smaller area or a shorter time",
                     start_, with_commas(static_cast<double>(count)), with_commas(limits::acquisitions));
  }

  std::string start_;
  std::set<std::string> visited_;
  std::deque<std::string> children_;  // that are still to be read
  int catalogs_ = 0;
  std::set<std::string> identities_;
  std::vector<StacItem> items_;
  std::atomic<bool> needs_key_ = false;
};

}  // namespace

std::optional<std::vector<StacItem>> gather_stac_items(const StacRequest& request, Json document) {
  if (!is_stac_catalog(document) && !is_page_of_items(document)) return std::nullopt;
  return ItemGatherer(request.path).gather(request, std::move(document));
}

std::optional<std::vector<StacItem>> find_stac_items(const std::string& path) {
  if (!is_stac_name(path)) return std::nullopt;
  auto items = gather_stac_items({path}, read_stac_document({path}));
  if (items && items->empty())
    throw NoStacItems("{} is empty: it has no STAC Items; search a larger area or a longer time", path);
  return items;
}

std::optional<StacItem> read_lone_stac_item(const std::string& path) {
  Json document = read_stac_document({path});
  if (!is_stac_item(document)) return std::nullopt;
  return StacItem{std::move(document), path};
}

}  // namespace geo::io
