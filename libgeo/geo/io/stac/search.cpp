#include "geo/io/stac/search.hpp"

#include "geo/io/http.hpp"
#include "geo/io/stac/items.hpp"
#include "geo/io/stac/links.hpp"
#include "geo/io/url.hpp"

namespace geo::io {
namespace {

/// Servers send 10 unless they are told, and some refuse many more than this.
constexpr int items_per_page = 100;

constexpr int status_not_found = 404;
constexpr int status_wrong_method = 405;
constexpr int status_not_implemented = 501;

Url endpoint_of(const StacSearch& search) {
  Url url(url_of(search.url));
  while (url.path.ends_with('/')) url.path.pop_back();
  if (!url.path.ends_with("/search")) url.path += "/search";
  return url;
}

/// As the body of a POST has them.
Json terms_of(const StacSearch& search) {
  const LonLatBox& box = search.box;
  Json terms = {{"collections", Json::array({search.collection})},
                {"bbox", {box.west, box.south, box.east, box.north}}};
  if (search.from || search.to) {
    const std::string start = search.from ? date_text(*search.from) + "T00:00:00Z" : "..";
    const std::string end = search.to ? date_text(*search.to) + "T23:59:59.999Z" : "..";
    terms["datetime"] = start + '/' + end;
  }
  if (!endpoint_of(search).has_parameter("limit")) terms["limit"] = items_per_page;
  return terms;
}

/// As the query of a GET has it.
std::string text_of_term(const Json& term) {
  if (term.is_string()) return text_of(term);
  if (!term.is_array()) return term.dump();
  std::vector<std::string> texts;
  for (const Json& json : term) texts.push_back(text_of_term(json));
  return join(texts, ",");
}

bool is_unknown_method(const RefusedRequest& refusal) {
  const int status = refusal.status;
  return status == status_not_found || status == status_wrong_method || status == status_not_implemented;
}

struct FirstPage {
  StacRequest request;
  Json document;
};

FirstPage ask_for_first_page(const StacRequest& request) { return {request, read_stac_document(request)}; }

/// Servers refuse a GET with all manner of statuses.
FirstPage ask_by_get_or_post(const Url& endpoint, const Json& terms) {
  Url with_terms = endpoint;
  for (const auto& [name, term] : terms.items()) with_terms.set_parameter(name, text_of_term(term));
  try {
    return ask_for_first_page({with_terms.text()});
  } catch (const RefusedRequest& of_get) {
    try {
      return ask_for_first_page({endpoint.text(), terms});
    } catch (const RefusedRequest& of_post) {
      throw RefusedRequest(is_unknown_method(of_post) ? of_get : of_post);
    }
  }
}

/// An asset keeps the rest of its query, which may be the signature that it is read with.
void drop_secrets_in(Json& value, const Url& secrets) {
  if (value.is_structured()) {
    for (Json& json : value) drop_secrets_in(json, secrets);
  } else if (!url_of(text_of(value)).empty()) {
    Url url(url_of(text_of(value)));
    const std::string before = url.text();
    url.drop_secrets_of(secrets);
    if (url.text() != before) value = url.text();
  }
}

/// Links may repeat the request in any form, so only where they lead is kept. Those that leave the web are dropped.
Json public_links(const StacItem& item) {
  Json links = Json::array();
  for (const Json& link : member(item.json, "links")) {
    const std::string href = text_of(member(link, "href"));
    const bool is_on_web = href.find("://") == std::string::npos || !url_of(href).empty();
    if (href.empty() || !is_on_web) continue;
    Json json = {{"href", Url(url_of(item.document)).follow(href).public_text()}};
    for (const char* key : {"rel", "type", "title"}) {
      if (link.contains(key)) json[key] = link[key];
    }
    links.push_back(std::move(json));
  }
  return links;
}

Json fit_to_save(StacItem item, const Url& secrets) {
  for (Json& asset : item.json["assets"]) {
    if (member(asset, "href").is_string()) asset["href"] = absolute_link(text_of(asset["href"]), item.document);
  }
  item.json["links"] = public_links(item);
  drop_secrets_in(item.json, secrets);
  return std::move(item.json);
}

}  // namespace

std::vector<Json> search_stac(const StacSearch& search) {
  const Url endpoint = endpoint_of(search);
  FirstPage first = ask_by_get_or_post(endpoint, terms_of(search));
  const bool is_result = member(first.document, "features").is_array();
  auto items = is_result ? gather_stac_items(first.request, std::move(first.document)) : std::nullopt;
  if (!items) {
    throw InputError("{} did not answer with STAC Items; give the URL of a STAC API, or of its /search",
                     endpoint.public_text());
  }
  std::vector<Json> saved;
  for (StacItem& item : *items) saved.push_back(fit_to_save(std::move(item), endpoint));
  return saved;
}

}  // namespace geo::io
