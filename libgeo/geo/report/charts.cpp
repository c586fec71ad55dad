#include "geo/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geo/core/text.hpp"

namespace geo {
namespace {

constexpr std::size_t most_roomy_classes = 12;
constexpr std::size_t most_drawn_classes = 128;

/// In a dense table it has at most four characters, such as "0.4", "987", "12k" or "3.4M".
std::string amount_text(double amount, const MatrixStyle& style, bool dense) {
  const double count = amount * style.factor;
  if (!dense) return with_commas(count, style.decimals);
  if (count < 999.5) return with_commas(count, count < 99.95 ? std::min(style.decimals, 1) : 0);
  const bool millions = count >= 999'500;
  const double scaled = count / (millions ? 1e6 : 1e3);
  return fmt::format("{:.{}f}{}", scaled, scaled < 9.95 ? 1 : 0, millions ? 'M' : 'k');
}

std::string heat_cell(const ErrorMatrix& matrix, std::size_t row, std::size_t column, const MatrixStyle& style,
                      bool dense) {
  const double count = matrix(row, column);
  const char* kind = row == column ? " class=\"hit\"" : "";
  if (count == 0) return fmt::format("<td{}>{}</td>", kind, dense ? "" : amount_text(0, style, false));
  const double share = count / matrix.in_reference(row);
  const double strength = 0.06 + 0.94 * std::sqrt(share);
  return fmt::format(R"html(<td{} style="background:rgba({},{:.2f}){}" title="{} of {} {} {} ({:.1f}%)">{}</td>)html",
                     kind, row == column ? "24,95,165" : "194,52,14", strength, strength > 0.62 ? ";color:#fff" : "",
                     amount_text(count, style, false), escape_markup(matrix.classes()[row].label()), style.relation,
                     escape_markup(matrix.classes()[column].label()), 100 * share, amount_text(count, style, dense));
}

/// Bands along the bottom, and up the side the range of all the spectra with their deviations.
class SpectrumAxes {
 public:
  explicit SpectrumAxes(const Signatures& signatures) : bands_(signatures.bands) {
    for (const auto& spectrum : signatures.classes) {
      for (std::size_t band = 0; band < bands_.size(); ++band) {
        low_ = std::min(low_, spectrum.mean[band] - spectrum.deviation[band]);
        high_ = std::max(high_, spectrum.mean[band] + spectrum.deviation[band]);
      }
    }
  }

  std::string line(const Signatures::Spectrum& spectrum) const {
    std::string points;
    for (std::size_t band = 0; band < bands_.size(); ++band) points += point(spectrum, band, 0);
    return fmt::format(R"(<polyline points="{}" fill="none" stroke="#222" stroke-width="1.4"/>)", points);
  }

  std::string ribbon(const Signatures::Spectrum& spectrum) const {
    std::string points;
    for (std::size_t band = 0; band < bands_.size(); ++band)
      points = point(spectrum, band, 1).append(points).append(point(spectrum, band, -1));
    return fmt::format(R"(<polygon points="{0}" fill="{1}" stroke="{1}" opacity=".55"/>)", points,
                       to_hex(spectrum.land_class.shade()));
  }

  std::string figure(const std::string& caption, const std::string& shapes) const {
    std::string axes = R"(<path d="M44 4V102H222" fill="none" stroke="#888"/>)";
    for (const double value : {low_, (low_ + high_) / 2, high_}) {
      axes += fmt::format(R"(<text x="40" y="{:.0f}" text-anchor="end">{}</text>)", y(value) + 3,
                          with_commas(value, high_ - low_ < 10 ? 2 : 0));
    }
    for (std::size_t band = 0; band < bands_.size(); band += (bands_.size() + 12) / 13) {
      axes += fmt::format(R"svg(<text transform="translate({:.0f} 110) rotate(-40)" text-anchor="end">{}</text>)svg",
                          x(band) + 3, escape_markup(fmt::format("{:.14}", bands_[band])));
    }
    return fmt::format(
        R"(<figure><figcaption>{}</figcaption><svg viewBox="0 0 226 152" role="img">{}{}</svg></figure>)", caption,
        axes, shapes);
  }

 private:
  double x(std::size_t band) const {
    return 44 + 176 * (static_cast<double>(band) + 0.5) / static_cast<double>(bands_.size());
  }
  double y(double value) const { return 100 - 94 * (high_ > low_ ? (value - low_) / (high_ - low_) : 0.5); }
  std::string point(const Signatures::Spectrum& spectrum, std::size_t band, double deviations) const {
    return fmt::format("{:.1f},{:.1f} ", x(band), y(spectrum.mean[band] + deviations * spectrum.deviation[band]));
  }

  const std::vector<std::string>& bands_;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

}  // namespace

std::string swatch(Colour colour, const std::string& text) {
  return fmt::format(R"(<i class="swatch" style="background:{}"></i>{})", to_hex(colour), escape_markup(text));
}

std::string class_cell(const LandClass& land_class) {
  return R"(<td class="word">)" + swatch(land_class.shade(), land_class.label()) + "</td>";
}

std::string bar(Measure value, Measure low, Measure high) {
  if (!value) return "";
  const auto place = [](double share) { return 100 * std::clamp(share, 0.0, 1.0); };
  const std::string whisker = low && high ? fmt::format(R"(<u style="left:{:.1f}%;width:{:.1f}%"></u>)", place(*low),
                                                        place(*high) - place(*low))
                                          : "";
  return fmt::format(R"(<div class="bar"><s style="width:{:.1f}%"></s>{}</div>)", place(*value), whisker);
}

std::string heat_map(const ErrorMatrix& matrix, const MatrixStyle& style) {
  const std::size_t size = matrix.size();
  if (size > most_drawn_classes) return "<p>There are too many classes to draw; a CSV report has the matrix.</p>";
  const bool dense = size > most_roomy_classes;
  const auto title = [&](const LandClass& land_class) {
    return escape_markup(dense && !land_class.name.empty() ? fmt::format("{} {}", land_class.id, land_class.name)
                                                           : land_class.label());
  };
  const auto total = [&](double count) {
    return fmt::format("<td class=\"sum\">{}</td>", amount_text(count, style, dense));
  };
  std::string html =
      fmt::format(R"(<div class="scroll"><table class="matrix{}" style="--n:{}"><tr><td colspan="2"></td>)"
                  R"(<th class="axis" colspan="{}">{}</th></tr><tr><td colspan="2"></td>)",
                  dense ? " dense" : "", size, size, style.columns);
  for (const LandClass& land_class : matrix.classes())
    html += fmt::format(R"(<th class="top"><span>{}</span></th>)", title(land_class));
  html += R"(<th class="top"><span>Total</span></th></tr>)";
  for (std::size_t row = 0; row < size; ++row) {
    html += "\n<tr>";
    if (row == 0)
      html += fmt::format(R"(<th class="axis side" rowspan="{}"><span>{}</span></th>)", size + 1, style.rows);
    html += fmt::format(R"(<th class="left" title="{0}"><span>{0}</span></th>)", title(matrix.classes()[row]));
    for (std::size_t column = 0; column < size; ++column) html += heat_cell(matrix, row, column, style, dense);
    html += total(matrix.in_reference(row)) + "</tr>";
  }
  html += R"(<tr><th class="left">Total</th>)";
  for (std::size_t column = 0; column < size; ++column) html += total(matrix.in_map(column));
  return html + total(matrix.total()) + "</tr></table></div>";
}

std::string signature_charts(const Signatures& signatures) {
  const SpectrumAxes axes(signatures);
  std::string html = R"(<div class="spectra">)";
  for (const auto& spectrum :
       std::span(signatures.classes).first(std::min(signatures.classes.size(), most_drawn_classes))) {
    html += axes.figure(swatch(spectrum.land_class.shade(), spectrum.land_class.label()),
                        axes.ribbon(spectrum) + axes.line(spectrum));
  }
  return html + "</div>";
}

std::string comparison_chart(const std::string& caption, const Signatures& signatures) {
  const SpectrumAxes axes(signatures);
  std::string shapes;
  for (const auto& spectrum : std::span(signatures.classes).subspan(1)) shapes += axes.ribbon(spectrum);
  return axes.figure(caption, shapes + axes.line(signatures.classes[0]));
}

}  // namespace geo
