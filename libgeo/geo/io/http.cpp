#include "geo/io/http.hpp"

#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_time.h>

#include <ctime>
#include <iomanip>
#include <sstream>

#include "geo/core/cancel.hpp"
#include "geo/core/limits.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/retry.hpp"
#include "geo/io/url.hpp"

namespace geo::io {
namespace {

/// libcurl's numbers, which GDAL passes on.
enum class CurlCode {
  http2_error = 16,
  partial_file = 18,
  write_error = 23,
  timed_out = 28,
  handshake_failed = 35,
  empty_answer = 52,
  send_error = 55,
  receive_error = 56,
  file_too_large = 63,
  http2_stream_error = 92,
};

bool is_broken_transfer(CurlCode code) {
  using enum CurlCode;
  constexpr CurlCode codes[] = {http2_error,  partial_file, timed_out,     handshake_failed,
                                empty_answer, send_error,   receive_error, http2_stream_error};
  return std::ranges::count(codes, code) > 0;
}

/// Retry-After is a number of seconds or a time. 0 if there is none.
double seconds_until_retry(const CPLHTTPResult& result) {
  const std::string value = trim(CSLFetchNameValueDef(result.papszHeaders, "Retry-After", ""));
  if (const auto seconds = parse_number(value)) return std::max(0.0, *seconds);
  std::tm time{};
  std::istringstream text(value);
  text.imbue(std::locale::classic());
  if (!(text >> std::get_time(&time, "%a, %d %b %Y %H:%M:%S"))) return 0;
  return std::max(0.0, std::difftime(CPLYMDHMSToUnixTime(&time), std::time(nullptr)));
}

/// In newer versions of GDAL, headers that it is given replace those of the user's GDAL_HTTP_HEADERS.
std::string with_headers_of_user(std::vector<std::string> headers) {
  const std::string own = CPLGetConfigOption("GDAL_HTTP_HEADERS", "");
  const char* separator = own.find("\r\n") == std::string::npos ? "," : "\r\n";
  const CPLStringList pieces(CSLTokenizeString2(own.c_str(), separator, CSLT_HONOURSTRINGS));
  for (int i = 0; i < pieces.size(); ++i) {
    const std::string piece = pieces[i];
    const bool continues_value = i > 0 && piece.find(':') == std::string::npos;
    if (continues_value) {
      headers.back() += ',' + piece;
    } else {
      headers.push_back(trim(piece));
    }
  }
  return join(headers, "\r\n") + "\r\n";
}

[[noreturn]] void fail_to_fetch(const std::string& name, const CPLHTTPResult& result) {
  const std::string failure = text_or_empty(result.pszErrBuf);
  const auto code = static_cast<CurlCode>(result.nStatus);
  if (code == CurlCode::file_too_large || code == CurlCode::write_error)
    throw InputError("{} is larger than the limit of {} MB for a text file", name, limits::text_bytes >> 20);
  if (is_broken_transfer(code)) throw PassingError("cannot read {}: its server broke off ({})", name, failure);
  if (!failure.starts_with("HTTP error code"))
    throw UnreadableError("cannot read {}: its server cannot be reached ({})", name, failure);

  const int status = static_cast<int>(parse_number(failure.substr(failure.rfind(' ') + 1)).value_or(0));
  constexpr int not_implemented = 501;
  if (is_passing_status(status) && status != not_implemented) {
    PassingError error("cannot read {}: its server failed with HTTP status {}", name, status);
    error.seconds_to_wait = seconds_until_retry(result);
    throw PassingError(error);
  }
  RefusedRequest error(
      "cannot read {}: its server refused with HTTP status {}; check the URL, and any key that it needs", name, status);
  error.status = status;
  throw RefusedRequest(error);
}

}  // namespace

bool is_passing_status(int status) {
  constexpr int timeout = 408;
  constexpr int too_many_requests = 429;
  constexpr int first_server_error = 500;
  return status == timeout || status == too_many_requests || status >= first_server_error;
}

std::string fetch(const std::string& url, const std::string& json_body, std::vector<std::string> headers) {
  const GdalSettings settings;
  CPLStringList options;
  options.SetNameValue("MAX_RETRY", "0");  // GDAL's own retries ignore Retry-After, and cannot be cancelled
  options.SetNameValue("MAX_FILE_SIZE", std::to_string(limits::text_bytes).c_str());
  if (!json_body.empty()) {
    options.SetNameValue("POSTFIELDS", json_body.c_str());
    const auto is_type = [](const std::string& header) { return casefold(header).starts_with("content-type:"); };
    if (std::ranges::none_of(headers, is_type)) headers.emplace_back("Content-Type: application/json");
  }
  if (!headers.empty()) {
    options.SetNameValue("HEADERS", with_headers_of_user(std::move(headers)).c_str());
    CPLSetThreadLocalConfigOption("GDAL_HTTP_HEADERS", "");  // or GDAL 3.6 sends them twice
  }

  const auto goes_on = [](double, const char*, void*) { return is_cancelled() ? FALSE : TRUE; };
  throw_if_cancelled();
  const Handle<CPLHTTPResult*, CPLHTTPDestroyResult> result(
      CPLHTTPFetchEx(url.c_str(), options.List(), goes_on, nullptr, nullptr, nullptr));
  throw_if_cancelled();
  const std::string name = Url(url).public_text();
  if (!result) throw UnreadableError("cannot read {}: this GDAL was built without libcurl", name);
  if (result->pszErrBuf) fail_to_fetch(name, *result);
  return {result->pabyData, result->pabyData + result->nDataLen};
}

}  // namespace geo::io
