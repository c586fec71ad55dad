#pragma once

// Pictures of what a screen shows of a scene.

#include "geo/resident/feature_cache.hpp"
#include "geo/resident/message.hpp"

namespace geo::resident {

/// A part of a scene, thinned until it has no more pixels than the screen that shows it.
struct View {
  int step = 1;
  Window window;                          ///< on the grid that is thinned by that step
  std::vector<FeatureCache::Cell> cells;  ///< which hold its features
};

/// `part` is in the scene's pixels, and may reach beyond it. An `InputError` if none of it is in the scene.
View load_view(Job& job, FeatureCache& cache, const Window& part, std::size_t screen_pixels);

struct MapWanted {
  int thinning = 1;  ///< of the view, for a quick first look
  bool shows_uncertainty = false;
};

/// A byte for each pixel, which is 0 where there is no data. Elsewhere it is the place of its class in the model's
/// legend, from 1, or its uncertainty, from 1 for none to 255.
Reply map_view(Job& job, Mapper& mapper, FeatureCache& cache, const View& view, const MapWanted& wanted);

/// How the widest view so far was stretched. Each view's own values would give a town or a lake all colours from near.
struct ColourStretch {
  std::size_t scene_pixels = 0;  ///< that it covered
  std::vector<Ramp> of_bands;
};

/// The scene in true colour, as far as its bands allow, in 0xAARRGGBB. `period` is empty unless it has several.
Reply paint_view(const View& view, const std::vector<Band>& bands, const std::string& period, ColourStretch& stretch);

}  // namespace geo::resident
