// libFuzzer's entry for .npy files. ci/fuzz builds and runs it.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "core/type_info.hpp"
#include "datasets/npy/file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("npy", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) {
    std::abort();
  }
  ew::Result<ew::npy::Reader> reader = ew::npy::Reader::open(path);
  if (!reader) return 0;
  const ew::npy::Header header = reader->header();
  const auto count = static_cast<std::size_t>(ew::element_count(header.shape));
  if (count > size) std::abort();  // A header alone must not be able to claim memory.

  // The last byte chooses the type to read as, so that every conversion is reached.
  const ew::Type type = ew::kTypes[data[size - 1] % ew::kTypes.size()].type;
  std::vector<char> elements(count * ew::size_of(type));
  const bool converts = header.dtype != ew::npy::dtype_of(type);
  if (!reader->read(type, elements.data()) && !converts) std::abort();

  const auto written = ew::npy::parse_header(ew::npy::format_header(type, header.shape));
  if (!written || written->shape != header.shape) std::abort();
  return 0;
}
