#include "geo/io/stac/pages.hpp"

#include "geo/io/stac/links.hpp"
#include "geo/io/url.hpp"

namespace geo::io {
namespace {

/// A server that filters each page after cutting it may send some that are empty.
constexpr int most_empty_pages = 100;

std::string identity_of_request(const StacRequest& request) {
  const std::string url = url_of(request.path);
  return fmt::format("{} {} {}", url.empty() ? request.path : url, request.body.dump(), Json(request.headers).dump());
}

/// Older servers give it in the page's context.
std::optional<std::size_t> number_matched(const Json& page) {
  for (const Json* value : {&member(page, "numberMatched"), &member(member(page, "context"), "matched")}) {
    if (value->is_number_unsigned()) return value->get<std::size_t>();
  }
  return std::nullopt;
}

/// A header may have a list of values.
std::string text_of_header(const Json& value) {
  if (!value.is_array()) return value.is_string() ? text_of(value) : value.dump();
  std::vector<std::string> texts;
  for (const Json& json : value) texts.push_back(text_of(json));
  return join(texts);
}

}  // namespace

std::vector<Json> json_links(const Json& document, const char* relation) {
  std::vector<Json> found;
  for (const Json& link : member(document, "links")) {
    const std::string type = text_of(member(link, "type"));
    const bool is_json = type.empty() || type.find("json") != std::string::npos;
    if (member(link, "rel") == relation && is_json) found.push_back(link);
  }
  return found;
}

std::string target_of_link(const Json& link, const std::string& path) {
  const std::string href = text_of(member(link, "href"));
  if (href.empty()) throw InputError("{} is damaged: a link to '{}' has no href", path, text_of(member(link, "rel")));
  const std::string target = resolve_link(href, path);
  return url_of(target).empty() ? target : url_of(target);
}

std::string identity_of_item(const Json& item) {
  const Json& id = member(item, "id");
  if (!id.is_number() && text_of(id).empty()) return "";
  return member(item, "collection").dump() + id.dump();
}

std::optional<StacRequest> PageTurner::next_request(const StacRequest& request, const Json& page) {
  const Json& features = member(page, "features");
  if (!features.is_array()) return std::nullopt;  // an Item's own next link leads to its neighbour in time
  if (!matched_) matched_ = number_matched(page);
  requests_.insert(identity_of_request(request));
  empty_pages_ = features.empty() ? empty_pages_ + 1 : 0;
  const std::size_t new_items = count_items(features);
  if (!features.empty() && new_items == 0) {
    refuse_loop("a page has only Items that came before");
    return std::nullopt;
  }

  const std::vector<Json> links = json_links(page, "next");
  if (has_lost_search_ && (items_ > matched_ || (links.empty() && items_ < matched_))) refuse_lost_search();
  if (links.empty()) return std::nullopt;
  StacRequest next = request_of_link(links[0], request);
  const bool repeats = requests_.contains(identity_of_request(next));
  if (!repeats && empty_pages_ < most_empty_pages) return next;
  refuse_loop(repeats ? "a next link leads to a page that came before" : "one empty page follows another");
  return std::nullopt;
}

std::size_t PageTurner::count_items(const Json& features) {
  const std::size_t before = items_;
  for (const Json& item : features) {
    const std::string identity = identity_of_item(item);
    if (identity.empty() || identities_.insert(identity).second) ++items_;
  }
  return items_ - before;
}

StacRequest PageTurner::request_of_link(const Json& link, const StacRequest& previous) {
  StacRequest next{target_of_link(link, previous.path)};
  const bool merges = member(link, "merge") == true;
  if (merges) next.headers = previous.headers;
  if (const Json& headers = member(link, "headers"); headers.is_object()) {
    for (const auto& [name, value] : headers.items()) next.headers[name] = text_of_header(value);
  }
  if (casefold(text_of(member(link, "method"))) != "post") return next;

  // Such a request may be a wider search than the first. Only the number of its Items can tell.
  has_lost_search_ |= merges && previous.body.is_null();
  if (has_lost_search_ && !matched_) refuse_lost_search();
  next.body = merges && previous.body.is_object() ? previous.body : Json::object();
  if (const Json& body = member(link, "body"); body.is_object()) next.body.update(body);
  return next;
}

void PageTurner::refuse_loop(const char* how) const {
  if (matched_ && items_ >= *matched_) return;
  throw InputError("the pages of {} go round in a loop after {}: {}; search a shorter time, or tell the server's owner",
                   name_, counted(items_, "STAC Item"), how);
}

void PageTurner::refuse_lost_search() const {
  throw InputError("{} is one page of a search whose terms it does not hold; get all pages with landsift search",
                   name_);
}

}  // namespace geo::io
