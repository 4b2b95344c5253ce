/* Two back ends for qasymm8 add, with state, broadcasts and strides. "qadd-f64" is exact.
 * "qadd-f32" is how such a kernel is often written, and ewcheck finds where it is a step off.
 *
 *   cc -O2 -ffp-contract=off -shared -fPIC qadd.c -o qadd.so -lm
 *   ewcheck run --plugin qadd.so
 */
#include <ew/plugin.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  double a[256], b[256]; /* What each code stands for. */
  int in_f32;
} tables;

static const ew_backend backends[2];

static int32_t prepare(ew_job* job) {
  if (job->op != EW_OP_ADD || job->a->type != EW_TYPE_QASYMM8) {
    job->reason = "only qasymm8 add";
    return EW_UNSUPPORTED;
  }
  tables* t = malloc(sizeof *t);
  if (t == NULL) return EW_FAILED;
  for (int code = 0; code < 256; ++code) {
    t->a[code] = (code - job->a->zero_point) * (double)job->a->scale;
    t->b[code] = (code - job->b->zero_point) * (double)job->b->scale;
  }
  t->in_f32 = job->backend == &backends[1];
  job->state = t;
  return EW_OK;
}

/* Where a tensor keeps the element that goes with the output's `index`th. */
static int64_t offset(const ew_tensor* tensor, const ew_tensor* out, int64_t index) {
  int64_t sum = 0;
  for (int axis = out->rank - 1; axis >= 0; index /= out->shape[axis--]) {
    sum += index % out->shape[axis] * tensor->broadcast_strides[axis];
  }
  return sum;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const tables* t = job->state;
  const ew_tensor* o = job->out;
  for (int64_t i = 0; i < o->count; ++i) {
    const double x = t->a[((const uint8_t*)a)[offset(job->a, o, i)]];
    const double y = t->b[((const uint8_t*)b)[offset(job->b, o, i)]];
    const double steps = t->in_f32 ? ((float)x + (float)y) / o->scale : (x + y) / o->scale;
    ((uint8_t*)out)[offset(o, o, i)] = (uint8_t)fmax(0, fmin(255, round(steps) + o->zero_point));
  }
  return EW_OK;
}

static void destroy(ew_job* job) { free(job->state); }

#define BACKEND(its_name)                                               \
  {.size = sizeof(ew_backend),                                          \
   .abi = EW_PLUGIN_ABI,                                                \
   .name = (its_name),                                                  \
   .prepare = prepare,                                                  \
   .run = run,                                                          \
   .destroy = destroy,                                                  \
   .version = "1.0",                                                    \
   .takes = EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_IN_PLACE, \
   .rounding = EW_ROUNDING_HALF_AWAY /* As C's round. */}

static const ew_backend backends[2] = {BACKEND("qadd-f64"), BACKEND("qadd-f32")};

const ew_backend* ew_plugin_backend(uint32_t index) { return index < 2 ? &backends[index] : NULL; }
