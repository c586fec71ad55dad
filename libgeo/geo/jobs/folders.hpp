#pragma once

// Outputs are passed on, and the names of folders tell of clients and projects. So an output names files alone.

#include <functional>
#include <set>
#include <string>

namespace geo::jobs {

/// The last part of a path or a URL, without any secret.
std::string without_folders(const std::string& path);

/// The folders that a job's messages may name.
class Folders {
 public:
  /// It starts with the working directory.
  Folders();

  /// Adds all that this file lies in.
  void add(const std::string& path);

  /// `text` without them, and without the folders of any other absolute path.
  std::string cut_from(std::string text) const;

 private:
  std::set<std::string, std::greater<>> folders_;  // with their final slashes, each before those that it lies in
};

}  // namespace geo::jobs
