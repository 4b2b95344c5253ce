/* Four f32 kernels, each with a fault of another severity, and the mildest first: add loses the
 * sign of a zero, sub drops NaN, mul is always wrong, and div changes its input. $OPS says how many
 * of them it offers. Its reasons, kernel names and version are $TEXT. $BROKEN may say that its
 * "name" is that too, or that it fails to "open" or to "run". */
#include <ew/plugin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char* text(void) { return getenv("TEXT"); }
static int is_broken(const char* step) { return strcmp(getenv("BROKEN"), step) == 0; }

static int32_t prepare(ew_job* job) {
  job->reason = job->kernel = text();
  return job->op < atoi(getenv("OPS")) && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

static float compute(int32_t op, float x, float y) {
  if (op == EW_OP_ADD) return x + y == 0 ? 0.0F : x + y;
  if (op == EW_OP_SUB) return isnan(x) ? 1 : x - y;
  return op == EW_OP_MUL ? 42 : x / y;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  job->reason = text();
  if (is_broken("run")) return EW_FAILED;
  for (int64_t i = 0; i < job->out->count; ++i) {
    ((float*)out)[i] = compute(job->op, ((const float*)a)[i], ((const float*)b)[i]);
  }
  if (job->op == EW_OP_DIV && job->out->count == 5) *(float*)a = 43;
  return EW_OK;
}

static const char* open_it(const ew_backend* declared) {
  (void)declared;
  return is_broken("open") ? text() : NULL;
}

static ew_backend backend = {.size = sizeof(ew_backend),
                             .abi = EW_PLUGIN_ABI,
                             .name = "mixed",
                             .open = open_it,
                             .prepare = prepare,
                             .run = run};

const ew_backend* ew_plugin_backend(uint32_t index) {
  backend.version = text();
  if (is_broken("name")) backend.name = text();
  return index == 0 ? &backend : NULL;
}
