#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace geo::io {

/// At most `limit` bytes from the start of a file.
std::string read_bytes(const std::string& path, std::size_t limit = std::string::npos);

/// As UTF-8, without a byte-order mark. An empty `encoding` is UTF-8.
std::string read_text(const std::string& path, const std::string& encoding = {});

/// The scenes that a text file lists, one to a line.
std::vector<std::string> read_paths(const std::string& file, const std::string& encoding);

void write_bytes(const std::string& path, std::string_view bytes);

/// The same for contents that need not be in memory all at once.
void write_file(const std::string& path, const std::function<void(std::ostream&)>& fill);

std::string to_base64(std::string_view bytes);

}  // namespace geo::io
