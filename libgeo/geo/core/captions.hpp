#pragma once

#include <string>
#include <string_view>

namespace geo {

/// What a form calls the option of this name, and so what messages call it in QGIS. Most are the name in words.
std::string caption_of(std::string_view name);

}  // namespace geo
