#include "cuda/series/libraries.hpp"

#include <optional>

#include "geo/platform/libraries.hpp"

namespace geo::gpu {
namespace {

class Loader {
 public:
  explicit Loader(void* library) : library_(library), is_complete_(library != nullptr) {}

  template <class Function>
  void bind(Function*& function, const char* name) {
    function = library_ ? reinterpret_cast<Function*>(platform::symbol_in(library_, name)) : nullptr;
    is_complete_ &= function != nullptr;
  }
  bool is_complete() const { return is_complete_; }

 private:
  void* library_;
  bool is_complete_;
};

std::optional<Nvcomp> load_nvcomp() {
  Loader loader(platform::load_library("nvcomp", 6, "nvidia/libnvcomp"));
  Nvcomp library{};
  loader.bind(library.scratch_size, "nvcompBatchedDeflateDecompressGetTempSize");
  loader.bind(library.inflate, "nvcompBatchedDeflateDecompressAsync");
  return loader.is_complete() ? std::optional(library) : std::nullopt;
}

std::optional<Nvjpeg2000> load_nvjpeg2000() {
  Loader loader(platform::load_library("nvjpeg2k", 0, "nvidia/nvjpeg2k"));
  Nvjpeg2000 library{};
  loader.bind(library.make_handle, "nvjpeg2kCreateSimple");
  loader.bind(library.free_handle, "nvjpeg2kDestroy");
  loader.bind(library.make_state, "nvjpeg2kDecodeStateCreate");
  loader.bind(library.free_state, "nvjpeg2kDecodeStateDestroy");
  loader.bind(library.make_parsed, "nvjpeg2kStreamCreate");
  loader.bind(library.free_parsed, "nvjpeg2kStreamDestroy");
  loader.bind(library.pad_device_memory, "nvjpeg2kSetDeviceMemoryPadding");
  loader.bind(library.pad_pinned_memory, "nvjpeg2kSetPinnedMemoryPadding");
  loader.bind(library.parse, "nvjpeg2kStreamParse");
  loader.bind(library.decode_tile, "nvjpeg2kDecodeTile");
  return loader.is_complete() ? std::optional(library) : std::nullopt;
}

}  // namespace

const Nvcomp* nvcomp() {
  static const std::optional<Nvcomp> library = load_nvcomp();
  return library ? &*library : nullptr;
}

const Nvjpeg2000* nvjpeg2000() {
  static const std::optional<Nvjpeg2000> library = load_nvjpeg2000();
  return library ? &*library : nullptr;
}

}  // namespace geo::gpu
