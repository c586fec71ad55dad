#pragma once

#include "context.hpp"

namespace landsift {
namespace opt {

inline const Option batch_scenes{.name = "scene",
                                 .kind = Kind::raster,
                                 .value_name = "SCENE",
                                 .help = "Each is one scene: a multiband file, or a folder of band files",
                                 .arity = Arity::many,
                                 .positional = true};
inline const Option list{
    .name = "list", .kind = Kind::file, .value_name = "FILE", .help = "A text file with a scene on each line"};
inline const Option shard{.name = "shard",
                          .kind = Kind::text,
                          .value_name = "I/N",
                          .help = "Do only every N-th scene, from the I-th on; I counts from 1"};

}  // namespace opt

struct BatchScene {
  std::string path;
  std::string name;  ///< of its map, without the extension
};

struct BatchList {
  std::vector<BatchScene> scenes;  ///< of this shard
  std::string summary_name;        ///< "summary", or "summary-2-of-8"
};

/// Two scenes with the same name are a `UsageError`, whichever shards they fall to.
BatchList read_batch_list(const Arguments& args);

}  // namespace landsift
