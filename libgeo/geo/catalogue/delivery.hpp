#pragma once

#include <any>

#include "geo/catalogue/moment.hpp"
#include "geo/catalogue/place.hpp"
#include "geo/catalogue/product.hpp"

namespace geo {

/// Something that may be known of an input, and who says so.
template <class Value>
class Fact {
 public:
  Fact() = default;
  Fact(std::optional<Value> value, Source source)
      : value_(std::move(value)), source_(value_ ? source : Source::unknown) {}

  explicit operator bool() const { return value_.has_value(); }
  const Value& operator*() const { return value_.value(); }
  const Value* operator->() const { return &value_.value(); }
  const std::optional<Value>& if_known() const { return value_; }
  Source source() const { return source_; }

  /// Keeps what is known already.
  void fall_back_on(std::optional<Value> value, Source source) {
    if (!value_) *this = {std::move(value), source};
  }

 private:
  std::optional<Value> value_;
  Source source_ = Source::unknown;
};

struct BandFile {
  std::string path;                       ///< as GDAL opens it
  std::vector<BandFacts> bands;           ///< empty if only the file can tell
  std::vector<std::string> descriptions;  ///< of its bands, once it is open
  /// What its reader has made of it, if it is open already. Of a file with many dates, that is just one date's bands.
  std::any opened;
};

/// The file or the band that marks a delivery's clouds.
struct Quality {
  std::string name;                     ///< a word such as "scl"; empty if there is none
  std::string path;                     ///< of a file of its own
  std::optional<int> position;          ///< among the scene's bands, if it is one of them instead
  const QualityLayer* layer = nullptr;  ///< null if its codes are unknown
  bool is_taken = false;                ///< the user gives it as a mask or as labels
  bool needs_codes = true;              ///< if they are unknown, the run cannot go on without

  explicit operator bool() const { return !name.empty(); }
};

/// The files of one place at one time as the user has them, and what is known of them. An acquisition is one of these,
/// or several that are its tiles.
struct Delivery {
  enum class Form {
    rasters,  ///< named one by one
    folder,
    whole,  ///< an archive, or a metadata file
    item
  };

  std::string name;  ///< how messages refer to it
  Form form = Form::rasters;
  Fact<Product> product;
  Fact<Moment> time;
  std::string metadata;  ///< the file that was read, if any
  std::vector<BandFile> files;
  Quality quality;
  std::vector<BandFile> missing;         ///< the bands that the metadata lists, and that are not there
  std::vector<std::string> coarser;      ///< the same of those that are there at a lower resolution
  std::vector<std::string> left_out;     ///< the names of other rasters, which are not the product's
  std::optional<double> baseline;        ///< Sentinel-2's
  std::string version;                   ///< an id or a name, whose numbers rise when it is processed again
  std::string processed;                 ///< when, if its metadata says
  bool may_have_offset_applied = false;  ///< its catalogue is known to declare one that it has applied
  std::optional<Place> place;            ///< once a file of it is open
  std::string damage;                    ///< why it cannot be read, if that is known

  std::optional<Date> date() const { return time ? std::optional(time->date) : std::nullopt; }
  /// The codes of a layer that is called by this word: its product's, or those that the word alone tells; else null.
  const QualityLayer* layer_named(const std::string& word) const {
    const QualityLayer* quality_layer = product ? product->layer_named(word) : nullptr;
    return quality_layer ? quality_layer : layer_known_by_name(word);
  }
};

}  // namespace geo
