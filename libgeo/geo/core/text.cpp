#include "geo/core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <zlib.h>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <regex>

#include "geo/core/error.hpp"

namespace geo {
namespace {

icu::UnicodeString to_unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(text.size())});
}

std::size_t end_of_word(const std::string& text, std::size_t from) {
  return std::min(text.find_first_of(" \t\n", from), text.size());
}

bool word_has_equals(const std::string& text, std::size_t from) {
  return text.find('=', from) < end_of_word(text, from);
}

/// The user and the password of the URL whose host would start at `host`. A password may hold an @ itself.
void erase_credentials(std::string& text, std::size_t host) {
  const std::size_t end = std::min(text.find_first_of("/?", host), end_of_word(text, host));
  const std::size_t sign = std::string_view(text).substr(host, end - host).rfind('@');
  if (sign != std::string::npos) text.erase(host, sign + 1);
}

/// Signed URLs hold quotes, brackets and even spaces, so a query runs on as long as its words assign something. The
/// punctuation of the sentence round it stays, and so does the member of an archive, as in /vsizip/{URL}/a.tif.
void erase_query(std::string& text, std::size_t host) {
  const std::size_t begin = text.find_first_of("?\n", host);
  if (begin == std::string::npos || text[begin] != '?') return;
  if (begin > end_of_word(text, host) && !word_has_equals(text, begin)) return;
  std::size_t end = end_of_word(text, begin);
  while (end < text.size() && text[end] == ' ' && word_has_equals(text, end + 1)) end = end_of_word(text, end + 1);
  end = std::min(end, text.find("}/", begin));
  end = text.find_last_not_of(",.:;)'\"}", end - 1) + 1;
  text.erase(begin, end - begin);
}

}  // namespace

std::string trim(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
    if (!text.empty() && std::isspace(static_cast<unsigned char>(text.front()))) text.remove_prefix(1);
    if (!text.empty() && std::isspace(static_cast<unsigned char>(text.back()))) text.remove_suffix(1);
  }
  return std::string(text);
}

std::string casefold(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string folded;
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(to_unicode(text), status).toUTF8String(folded);
  return trim(folded);
}

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return capitals;
}

std::string ending_of(std::string_view path) {
  return casefold(std::filesystem::path(without_secrets(path)).extension().string());
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND && text.find('\0') == std::string_view::npos;
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  const icu::UnicodeString letters(bytes.data(), static_cast<int>(bytes.size()), encoding.c_str());
  if (letters.isBogus())
    throw UsageError("{} takes a name such as windows-1252 or utf-16, not '{}'", option("encoding"), encoding);
  std::string text;
  return letters.toUTF8String(text);
}

std::size_t display_width(std::string_view text) {
  const icu::UnicodeString letters = to_unicode(text);
  std::size_t width = 0;
  for (int at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UChar32 letter = letters.char32At(at);
    if (U_GET_GC_MASK(letter) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) continue;
    const int kind = u_getIntPropertyValue(letter, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::string printable(std::string_view text, bool as_lines) {
  icu::UnicodeString letters = to_unicode(text);
  for (int at = 0; at < letters.length(); ++at) {
    const bool steers = u_isISOControl(letters[at]) || u_hasBinaryProperty(letters[at], UCHAR_BIDI_CONTROL);
    if (steers && (letters[at] != '\n' || !as_lines)) letters.setCharAt(at, ' ');
  }
  std::string safe;
  return letters.toUTF8String(safe);
}

std::string without_secrets(std::string_view text) {
  std::string result(text);
  for (const std::string_view start : {"://", "/vsicurl"}) {
    for (std::size_t at = result.find(start); at != std::string::npos; at = result.find(start, at + 1)) {
      const bool is_gdals_own = std::string_view(result).substr(0, at).ends_with("vrt");
      if (is_gdals_own && start == "://") continue;
      erase_credentials(result, at + start.size());
      erase_query(result, at + start.size());
    }
  }
  if (result.find('=') == std::string::npos) return result;
  static const std::regex password(R"(\b(password|pwd)=('[^']{0,200}'|[^\s'"]{1,200}))", std::regex::icase);
  return std::regex_replace(result, password, "$1=");
}

std::size_t typos_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] =
          i == 0 || j == 0
              ? i + j
              : std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (std::string piece = trim(text.substr(0, end)); !piece.empty()) pieces.push_back(std::move(piece));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string with_commas(double number, int decimals) {
  std::string text = fmt::format("{:.{}f}", number, decimals);
  const int first = text.starts_with('-') ? 1 : 0;
  for (int at = static_cast<int>(std::min(text.find('.'), text.size())) - 3; at > first; at -= 3)
    text.insert(text.begin() + at, ',');
  return text;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  const std::string plural = many.empty() ? fmt::format("{}s", one) : std::string(many);
  return fmt::format("{} {}", with_commas(static_cast<double>(count)), count == 1 ? one : plural);
}

std::string defuse_formula(const std::string& text) {
  return text.find_first_of("=+-@\t\r") == 0 && !parse_number(text) ? '\'' + text : text;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

std::string hash_of(std::string_view text) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

}  // namespace geo
