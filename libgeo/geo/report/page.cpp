#include "geo/report/page.hpp"

#include <fmt/format.h>

#include "geo/core/text.hpp"

namespace geo {
namespace {

constexpr const char* style = R"(
*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;background:#fff;max-width:1240px;margin:0 auto;padding:24px}
h1{font-size:1.6em;margin:0 0 .6em;overflow-wrap:anywhere}
h2{font-size:1.15em;margin:1.7em 0 .4em;border-bottom:1px solid #ccc;break-after:avoid}
p{margin:.3em 0 .7em;color:#555;break-after:avoid}
figure{margin:0;break-inside:avoid}
.cards{display:flex;flex-wrap:wrap;gap:10px}
.cards div{background:#f2f5f8;border-radius:6px;padding:8px 14px}.cards b{display:block;font-size:1.25em}
.notes{background:#fff7e0;border-left:4px solid #e0a800;padding:8px 12px 8px 30px;overflow-wrap:anywhere}
.maps{display:grid;grid-template-columns:1fr 1fr;gap:18px}
.maps figure{min-width:0}.maps figure:only-child{grid-column:1/-1}.maps figcaption{font-size:.9em;margin:0 0 3px 3.7%}.source{break-before:avoid;break-after:auto}.together{max-width:900px}
.drawing{position:relative}.drawing img{position:absolute;image-rendering:pixelated}.drawing svg{position:relative;display:block}
.legend,.key{columns:15em;list-style:none;padding:0;margin:.4em 0;font-size:.9em}.legend li,.key li{break-inside:avoid;overflow-wrap:anywhere}
.swatch{display:inline-block;width:.85em;height:.85em;margin:0 .4em -.08em 0;border:1px solid #777}
table{border-collapse:collapse;font-variant-numeric:tabular-nums}tr{break-inside:avoid}
.list{width:100%}.list td,.list th{padding:3px 8px;border-bottom:1px solid #e6e6e6;text-align:right;white-space:nowrap}
.list td:first-child,.list th:first-child,.settings td{text-align:left;white-space:normal;overflow-wrap:anywhere}
.list th[colspan]{text-align:center}.list td:first-child{min-width:11em}.list .plot{width:16%}.settings td:first-child{width:14em}
.bar{position:relative;height:12px;background:#eee}.bar s,.bar u{position:absolute;top:0;left:0;height:100%}
.bar s{background:#7fb0dc}.bar u{border:solid #111;border-width:0 1px;background:linear-gradient(#111,#111) center/100% 1px no-repeat}
.list .loss{padding-right:0}.list .gain{padding-left:1px}.loss s{background:#d9785c;left:auto!important;right:0}
.scroll{overflow-x:auto;break-inside:avoid}
.matrix td{text-align:right;padding:5px 9px}.matrix th{font-weight:400}.matrix .axis{font-weight:700}
.matrix .hit{font-weight:700}.matrix .sum{color:#555}.matrix .left{text-align:right;padding-right:6px}
.matrix span{display:inline-block;overflow:hidden;text-overflow:ellipsis;white-space:nowrap;vertical-align:bottom}
.left span{max-width:16em}.top{vertical-align:bottom;padding-bottom:4px}
.top span,.side span{writing-mode:vertical-rl;transform:rotate(180deg);max-height:14em}
.dense{font-size:min(12px,calc(400px/var(--n)))}.dense td{padding:.4em .1em;min-width:2.2em;text-align:center}
.dense td:not([colspan]){border:1px solid #eee}.dense .hit{font-weight:400}
.spectra{display:grid;grid-template-columns:repeat(auto-fill,minmax(210px,1fr));gap:6px 14px;font-size:.9em}
.courses{grid-template-columns:repeat(auto-fill,minmax(300px,1fr))}.scatter{grid-template-columns:repeat(auto-fill,minmax(min(380px,100%),1fr))}
.list .total{font-weight:700}.list th.zone{text-align:left;padding-top:14px}.list tbody:has(.zone){break-inside:avoid}
.list .word{text-align:left;white-space:normal;overflow-wrap:anywhere}
svg{width:100%;font-size:9px;fill:#555}
@media print{body{font-size:11px;padding:0}.list .plot{width:11%}.scroll{overflow:visible}.dense{font-size:min(9px,calc(215px/var(--n)))}}
@media screen and (max-width:700px){.maps{grid-template-columns:1fr}}
)";

std::string overview(const PageFrame& frame) {
  std::string html = R"(<div class="cards">)";
  for (const auto& row : frame.headlines)
    html += fmt::format("<div>{}<b>{}</b></div>", escape_markup(row[0]), escape_markup(row[1]));
  html += "</div>";
  std::string notes;
  for (const std::string& warning : frame.warnings) notes += "<li>Warning: " + escape_markup(warning) + ".</li>";
  for (const std::string& note : frame.notes) notes += "<li>" + escape_markup(note) + "</li>";
  return notes.empty() ? html : html + R"(<ul class="notes">)" + notes + "</ul>";
}

}  // namespace

std::string table_html(const TextRows& rows, std::size_t text_columns) {
  std::string html = R"(<table class="list">)";
  for (const char* tag = "th"; const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool is_word = column > 0 && column < text_columns;
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, is_word ? R"( class="word")" : "", escape_markup(row[column]));
    }
    html += "</tr>\n";
    tag = "td";
  }
  return html + "</table>";
}

std::string html_page(const PageFrame& frame, const std::string& body) {
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>{0}</title><style>{1}</style></head><body><h1>{0}</h1>
)",
                                 escape_markup(frame.title), style);
  html += overview(frame) + body + R"(<h2>Inputs and settings</h2><table class="list settings">)";
  for (const auto& [name, value] : frame.settings)
    html += "<tr>" + cell(escape_markup(name)) + cell(escape_markup(value)) + "</tr>\n";
  return html + "</table></body></html>\n";
}

}  // namespace geo
