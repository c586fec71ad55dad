#pragma once

#include "geo/learn/validation/audit.hpp"
#include "geo/report/json.hpp"
#include "geo/report/page.hpp"

namespace geo {

/// How the user knows a feature.
struct FeatureName {
  std::string id;     ///< its FID or line, the name of its group, or the number of its block
  std::string layer;  ///< empty unless several were pooled

  std::string text() const { return layer.empty() ? id : id + " of " + layer; }
  /// None unless a whole number says all.
  std::optional<std::int64_t> number() const;
};

struct Audit {
  Legend legend;
  std::vector<AuditedFeature> features;
  std::vector<FeatureName> names;  ///< of each of those
  std::vector<Separability> separabilities;
  std::string unit;    ///< "feature", "block" or "group"
  std::string method;  ///< how they were held out, as "each of 25 features in turn"

  std::size_t suspects() const { return std::ranges::count_if(features, &AuditedFeature::is_suspect); }
};

Json audited_feature_json(const Audit& audit, std::size_t index);
Json separability_json(const Audit& audit);
std::string audit_text(const Audit& audit);

/// `spectra` has a chart for each of the first suspects: its own spectrum, its class's, and the likelier class's.
std::string audit_html(const Audit& audit, const std::vector<Signatures>& spectra, PageFrame frame);
void write_csv(const Audit& audit, std::ostream& out);

}  // namespace geo
