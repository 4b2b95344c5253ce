/* f32 add, which is wrong on tensors of $WRONG_FROM elements or more, and declines those of more
 * than $LONGEST. */
#include <ew/plugin.h>
#include <stdlib.h>

static int64_t setting(const char* name) { return getenv(name) ? atoll(getenv(name)) : INT64_MAX; }

static int32_t prepare(ew_job* job) {
  const int offered = job->op == EW_OP_ADD && job->a->type == EW_TYPE_F32;
  return offered && job->out->count <= setting("LONGEST") ? EW_OK : EW_UNSUPPORTED;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const int wrong = job->out->count >= setting("WRONG_FROM");
  const float* x = a;
  const float* y = b;
  float* z = out;
  for (int64_t i = 0; i < job->out->count; ++i) z[i] = wrong ? 42 : x[i] + y[i];
  return EW_OK;
}

static const ew_backend backend = {.size = sizeof(ew_backend),
                                   .abi = EW_PLUGIN_ABI,
                                   .name = "drifting",
                                   .prepare = prepare,
                                   .run = run};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
