/* The least that a plug-in needs: f32 add on contiguous tensors.
 *
 *   cc -O2 -shared -fPIC add.c -o add.so
 *   ewcheck run --plugin add.so
 */
#include <ew/plugin.h>

static int32_t prepare(ew_job* job) {
  return job->op == EW_OP_ADD && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const float* x = a;
  const float* y = b;
  float* sum = out;
  for (int64_t i = 0; i < job->out->count; ++i) sum[i] = x[i] + y[i];
  return EW_OK;
}

static const ew_backend backend = {
    .size = sizeof(ew_backend),
    .abi = EW_PLUGIN_ABI,
    .name = "my-add",
    .prepare = prepare,
    .run = run,
};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
