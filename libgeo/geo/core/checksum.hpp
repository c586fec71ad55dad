#pragma once

#include <string>
#include <string_view>

namespace geo {

/// Eight hexadecimal digits that tell one text from another, and stand for it where it must not be shown.
std::string hash_of(std::string_view text);

}  // namespace geo
