#include "geo/catalogue/moment.hpp"

#include <array>
#include <cmath>
#include <map>
#include <regex>

#include "geo/core/error.hpp"

namespace geo {
namespace {

namespace chrono = std::chrono;

constexpr int seconds_per_day = 86'400;
constexpr std::size_t longest_name = 1000;  // std::regex takes stack for each letter

/// The lower one wins, wherever it stands in the name.
enum class Certainty { whole_date, day_of_year, month };

struct Spelling {
  Certainty certainty;
  NamedMoment found;
};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string in_lower_case(std::string_view text) {
  std::string lower(text.substr(0, longest_name));
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

bool matches_at(const std::string& text, std::size_t at, std::smatch& found, const std::regex& pattern) {
  const auto start = text.begin() + static_cast<std::ptrdiff_t>(at);
  return std::regex_search(start, text.end(), found, pattern, std::regex_constants::match_continuous);
}

std::optional<Date> valid_date(int year, int month, int day) {
  const Date date = chrono::year(year) / month / day;
  return date.ok() ? std::optional(date) : std::nullopt;
}

std::optional<Date> day_of_year(int year, int day) {
  const Date date = chrono::sys_days(chrono::year(year) / chrono::January / 1) + chrono::days(day - 1);
  return date.year() == chrono::year(year) ? std::optional(date) : std::nullopt;
}

void add_time_of_day(const std::string& text, NamedMoment& named) {
  static const std::regex time(R"([-t_ ]?([01]\d|2[0-3])([-:._]?)([0-5]\d)\2([0-5]\d)(?!\d))");
  static const std::regex without_seconds(R"((?:t|[ _](?=\d\d:))([01]\d|2[0-3])(:?)([0-5]\d)()(?!\d))");
  const std::size_t end = named.start + named.length;
  std::smatch found;
  if (!matches_at(text, end, found, time) && !matches_at(text, end, found, without_seconds)) return;
  named.length += found.length();
  const int second = 3600 * std::stoi(found[1]) + 60 * std::stoi(found[3]) + std::stoi('0' + found.str(4));
  if (second > 0) named.moment.second = second;  // midnight is how most programs write a mere date
}

/// Landsat's older names run their path and row into the year, as in LE71700551999255AGS00.
bool follows_path_and_row(const std::string& text, std::size_t at) {
  static const std::regex start(R"(l[a-z]\d{7})");
  constexpr std::size_t length = 9;
  std::smatch found;
  return at >= length && text[at - length] == 'l' && matches_at(text, at - length, found, start);
}

/// The date whose year starts at `at`.
std::optional<Spelling> read_from_year(const std::string& text, std::size_t at) {
  static const std::regex whole(
      R"((19[7-9]\d|20\d\d)(?:(\d\d)(\d\d)(?=(\d{6})?(?!\d))|([-_./ ])(\d\d?)\5(\d\d?)(?!\d)))");
  static const std::regex numbered_day(R"((19[7-9]\d|20\d\d)(?:[-_.]?(doy|d)_?|[-_])?(\d{3})(?=(\d{6})?(?!\d)))");
  static const std::regex month(R"((19[7-9]\d|20\d\d)[-_](\d\d)(?![-_.]?\d))");
  const bool is_in_landsat_name = follows_path_and_row(text, at);
  if (at > 0 && is_digit(text[at - 1]) && !is_in_landsat_name) return std::nullopt;

  std::smatch found;
  const auto number = [&](int group) { return std::stoi(found[group]); };
  const auto spelt = [&](Certainty certainty, Date date) {
    return Spelling{certainty,
                    {{date, {}, certainty == Certainty::month}, at, static_cast<std::size_t>(found.length())}};
  };
  if (matches_at(text, at, found, whole)) {
    const int month_group = found[2].matched ? 2 : 6;
    const auto date = valid_date(number(1), number(month_group), number(month_group + 1));
    const bool may_count_tiles = found[5] == "_" && found.length() < std::ssize(std::string_view("2018_03_14"));
    if (date && !may_count_tiles) return spelt(Certainty::whole_date, *date);
  }
  if (matches_at(text, at, found, numbered_day)) {
    const std::string_view before = std::string_view(text).substr(0, at);
    const bool is_marked = is_in_landsat_name || found[2].matched || before.ends_with("doy") || before.ends_with(".a");
    const auto date = day_of_year(number(1), number(3));
    const bool is_resolution = !is_marked && text[at + found.length()] == 'm';  // as in 2018_250m
    if (date && !is_resolution) return spelt(is_marked ? Certainty::whole_date : Certainty::day_of_year, *date);
  }
  const bool follows_a_number = at >= 2 && is_digit(text[at - 2]) && (text[at - 1] == '-' || text[at - 1] == '.');
  if (!follows_a_number && matches_at(text, at, found, month)) {
    if (const auto date = valid_date(number(1), number(2), 1)) return spelt(Certainty::month, *date);
  }
  return std::nullopt;
}

/// As in 14Mar2018, 2018-Mar-14 and "March 14, 2018".
std::optional<Spelling> read_with_month_name(const std::string& text) {
  static constexpr std::array months{"january", "february", "march",     "april",   "may",      "june",
                                     "july",    "august",   "september", "october", "november", "december"};
  static const std::regex pattern(
      R"((?:^|\D)((\d\d?)[-_ ]?([a-z]{3,9})[-_ ]?(\d{4})|(\d{4})[-_ ]?([a-z]{3,9})[-_ ]?(\d\d?))(?!\d))"
      R"(|(?:^|[^a-z])(([a-z]{3,9})[-_ ](\d\d?),?[-_ ](\d{4}))(?!\d))");
  const auto is_there = [&](std::string_view month) { return text.find(month.substr(0, 3)) != std::string::npos; };
  if (std::ranges::none_of(months, is_there)) return std::nullopt;

  struct Groups {
    int all, day, month, year;
  };
  for (std::sregex_iterator found(text.begin(), text.end(), pattern), end; found != end; ++found) {
    for (const Groups groups : {Groups{1, 2, 3, 4}, Groups{1, 7, 6, 5}, Groups{8, 10, 9, 11}}) {
      if (!(*found)[groups.day].matched) continue;
      const auto is_it = [&](std::string_view month) { return month.starts_with(found->str(groups.month)); };
      const auto month = static_cast<int>(std::ranges::find_if(months, is_it) - months.begin()) + 1;
      const int year = std::stoi(found->str(groups.year));
      const auto date = valid_date(year, month, std::stoi(found->str(groups.day)));
      if (!date || year < 1970 || year > 2099) continue;
      return Spelling{Certainty::whole_date,
                      {{*date},
                       static_cast<std::size_t>(found->position(groups.all)),
                       static_cast<std::size_t>(found->length(groups.all))}};
    }
  }
  return std::nullopt;
}

}  // namespace

std::string moment_text(const Moment& moment) {
  if (!moment.second) return date_text(moment.date);
  const int second = *moment.second;
  return fmt::format("{} at {:02}:{:02}:{:02}", date_text(moment.date), second / 3600, second / 60 % 60, second % 60);
}

std::optional<NamedMoment> find_moment(std::string_view text) {
  const std::string lower = in_lower_case(text);
  std::optional<Spelling> best;
  const auto consider = [&](const std::optional<Spelling>& other) {
    if (other && (!best || other->certainty < best->certainty)) best = other;
  };
  for (std::size_t at = 0; at < lower.size(); ++at) {
    const std::string_view century = std::string_view(lower).substr(at, 2);
    if (century == "19" || century == "20") consider(read_from_year(lower, at));
  }
  consider(read_with_month_name(lower));
  if (!best) return std::nullopt;
  if (best->certainty != Certainty::month) add_time_of_day(lower, best->found);
  return best->found;
}

std::optional<Date> find_date(std::string_view text) {
  const auto found = find_moment(text);
  return found && !found->moment.is_month ? std::optional(found->moment.date) : std::nullopt;
}

std::string without_moment(std::string_view text) {
  constexpr const char* separators = "-_. ";
  std::string rest(text);
  const auto found = find_moment(text);
  if (!found) return rest;
  rest.erase(found->start, found->length);
  rest.erase(0, rest.find_first_not_of(separators));
  rest.erase(rest.find_last_not_of(separators) + 1);
  return rest;
}

std::vector<Moment> moments_on_axis(const std::vector<double>& values, const std::string& units,
                                    const std::string& calendar, const std::string& file) {
  static const std::map<std::string, double> seconds_in{{"day", seconds_per_day},
                                                        {"d", seconds_per_day},
                                                        {"hour", 3600},
                                                        {"hr", 3600},
                                                        {"h", 3600},
                                                        {"minute", 60},
                                                        {"min", 60},
                                                        {"second", 1},
                                                        {"sec", 1},
                                                        {"millisecond", 1e-3},
                                                        {"microsecond", 1e-6},
                                                        {"nanosecond", 1e-9}};
  static const std::regex pattern(
      R"(([a-z]+?)s? +since +(\d{1,4})-(\d\d?)-(\d\d?)(?:[ t]+(\d\d?)(?::(\d\d?)(?::(\d\d?(?:\.\d{1,9})?))?)?)?)"
      R"( *(?:z|utc|([-+])(\d\d?):?(\d\d)?)?)");
  const std::string lower = trim(in_lower_case(units));
  std::smatch found;
  const auto number = [&](int group) { return found[group].matched ? std::stod(found[group]) : 0; };
  const bool is_known = std::regex_match(lower, found, pattern) && seconds_in.contains(found[1]);
  const auto start =
      is_known ? valid_date(std::stoi(found[2]), std::stoi(found[3]), std::stoi(found[4])) : std::nullopt;
  if (!start) {
    throw InputError("the time axis of {} is in '{:.60}', and not in the likes of 'days since 2024-06-01'; give {}",
                     file, units, option("dates"));
  }
  // Before 1583 the standard calendar is the Julian.
  const std::string kind = casefold(calendar);
  const bool is_standard = kind.empty() || kind == "standard" || kind == "gregorian";
  const bool agrees_with_ours =
      kind == "proleptic_gregorian" || (is_standard && start->year() >= chrono::year(1583)) ||
      (kind == "julian" && start->year() > chrono::year(1900));  // its leap years are ours until 2100
  if (!agrees_with_ours) {
    throw InputError("the time axis of {} counts {:.60} by the calendar '{:.30}', and not by today's; give {}", file,
                     units, kind.empty() ? "standard" : kind, option("dates"));
  }
  const double zone = (found[8] == "-" ? -1 : 1) * (3600 * number(9) + 60 * number(10));
  const double first_second = 3600 * number(5) + 60 * number(6) + number(7) - zone;

  std::vector<Moment> moments;
  for (const double value : values) {
    const double seconds = std::round(first_second + value * seconds_in.at(found[1]));
    const double days = std::floor(seconds / seconds_per_day);
    constexpr double most_days = 1'000'000;
    if (!(std::abs(days) < most_days)) throw InputError("the time axis of {} holds {}, which is no time", file, value);
    Moment& moment = moments.emplace_back(Moment{chrono::sys_days(*start) + chrono::days(static_cast<int>(days))});
    if (const auto second = static_cast<int>(seconds - days * seconds_per_day); second > 0) moment.second = second;
  }
  return moments;
}

std::vector<Moment> moments_in_lines(const std::string& text, const std::string& file) {
  static const std::regex year_last(R"((?:^|\D)(\d\d?)([-./])(\d\d?)\2(19[7-9]\d|20\d\d)(?!\d))");
  std::vector<std::string> lines = split(text, "\r\n");
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with('#') || line.find_first_not_of(",;\t\"") == std::string::npos;
  });
  for (std::string& line : lines) line.resize(std::min(line.size(), longest_name));

  // Which of the two numbers before the year is the day shows only where one is over 12.
  bool is_day_first = false;
  bool is_month_first = false;
  for (const std::string& line : lines) {
    std::smatch found;
    if (!std::regex_search(line, found, year_last)) continue;
    is_day_first |= std::stoi(found[1]) > 12;
    is_month_first |= std::stoi(found[3]) > 12;
  }

  std::vector<Moment> moments;
  for (const std::string& line : lines) {
    std::optional<Moment> moment;
    if (std::smatch found; std::regex_search(line, found, year_last)) {
      if (is_day_first == is_month_first)
        throw InputError("{} has dates such as {}, whose day and month could be either; write the year first", file,
                         line);
      const auto date = valid_date(std::stoi(found[4]), std::stoi(found[is_day_first ? 3 : 1]),
                                   std::stoi(found[is_day_first ? 1 : 3]));
      if (date) moment = Moment{*date};
    } else if (const auto named = find_moment(line)) {
      moment = named->moment;
    }
    const bool is_title =
        moments.empty() && std::ranges::any_of(line, [](unsigned char own) { return std::isalpha(own); });
    if (!moment && !is_title) throw InputError("{} has '{:.40}', which is no date such as 2018-03-14", file, line);
    if (moment) moments.push_back(*moment);
  }
  return moments;
}

}  // namespace geo
