#include "validation/backends/opencl/opencl.hpp"

namespace ew {

BackendEntry opencl_backend(const BackendSettings& /*settings*/) {
  return {"opencl", []() -> Result<std::unique_ptr<Backend>> {
            return Status(Code::unavailable, "this ewcheck was built without OpenCL");
          }};
}

}  // namespace ew
