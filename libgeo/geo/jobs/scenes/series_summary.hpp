#pragma once

#include "geo/catalogue/delivery.hpp"
#include "geo/features/scene_recipe.hpp"

namespace geo::jobs {

/// What results say of a series.
struct SeriesSummary {
  struct Acquisition {
    std::string name;  ///< of its first tile
    std::optional<Date> date;
    std::optional<double> clear_share;  ///< if it has a mask, and they have been counted
    int sensor = 0;
    int tiles = 1;
  };
  struct Period {
    std::string name;
    std::optional<Date> from;  ///< none for all of the time
    std::optional<Date> to;
    std::vector<Acquisition> acquisitions;
    std::optional<double> gap_share;  ///< as `Composite::gap_shares`, of the sensor that has the most
  };
  /// What is known of some deliveries, of which the same is known.
  struct Kind {
    int sensor = 0;
    std::size_t count = 0;
    std::string first_name;
    std::string product;  ///< may be empty
    Source product_from = Source::unknown;
    Source time_from = Source::unknown;
    std::string quality;  ///< the name of the layer that hides their clouds; may be empty
    std::vector<Band> bands;
  };

  SceneRecipe recipe;
  std::vector<Period> periods;
  std::size_t left_out = 0;  ///< deliveries outside the periods or the grid, and older processings
  std::vector<Kind> kinds;
};

}  // namespace geo::jobs
