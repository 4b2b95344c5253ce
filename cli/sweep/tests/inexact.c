/* Kernels that trade exactness for speed, as the back end "inexact". $WORSE makes exp and add a
 * little less accurate. The over-read in abs and the wrong neg are faults that are no trade. */
#include <ew/plugin.h>
#include <math.h>
#include <stdlib.h>

static int32_t prepare(ew_job* job) {
  const int op = job->op;
  if (job->a->type == EW_TYPE_QASYMM8) return op == EW_OP_ADD ? EW_OK : EW_UNSUPPORTED;
  const int known = op == EW_OP_EXP || op == EW_OP_SIN || op == EW_OP_MAX || op == EW_OP_DIV ||
                    op == EW_OP_NEG || op == EW_OP_ABS;
  return known && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

/* The multipliers have 12 bits after the point, and wrap if a ratio of scales reaches 256. */
static void add_codes(const ew_job* job, const uint8_t* x, const uint8_t* y, uint8_t* z, int bias) {
  const double a = fmod(rint(4096.0 * job->a->scale / job->out->scale), 0x1p20) / 4096;
  const double b = fmod(rint(4096.0 * job->b->scale / job->out->scale), 0x1p20) / 4096;
  for (int64_t i = 0; i < job->out->count; ++i) {
    const double sum = a * (x[i] - job->a->zero_point) + b * (y[i] - job->b->zero_point);
    z[i] = (uint8_t)fmin(fmax(rint(sum) + job->out->zero_point + bias, 0), 255);
  }
}

static float compute(int op, float x, float y, int worse) {
  /* The error of exp grows with x, and it flushes its subnormal results. */
  if (op == EW_OP_EXP) {
    const float power = (float)(exp2(x * 1.442695f) * (worse ? 1 + 0x1p-20 : 1));
    return x == 0 ? 1 : power < 0x1p-126f ? 0 : power;
  }
  /* A short pi leaves an absolute error that grows without limit. */
  if (op == EW_OP_SIN) return (float)sin(remainder(x, 2 * (double)3.14159265f));
  if (op == EW_OP_MAX) return x > y ? x : y;
  if (op == EW_OP_DIV) return x * (1 / y);
  return op == EW_OP_ABS ? fabsf(x) : x;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const int worse = getenv("WORSE") != NULL;
  const int64_t count = job->out->count;
  if (job->a->type == EW_TYPE_QASYMM8) {
    add_codes(job, a, b, out, worse);
    return EW_OK;
  }
  const float* x = a;
  const float* y = b ? b : a;
  float* z = out;
  if (job->op == EW_OP_ABS && count > 0) (void)*(const volatile float*)(x + count);
  for (int64_t i = 0; i < count; ++i) z[i] = compute(job->op, x[i], y[i], worse);
  return EW_OK;
}

static const ew_backend backend = {.size = sizeof(ew_backend),
                                   .abi = EW_PLUGIN_ABI,
                                   .name = "inexact",
                                   .prepare = prepare,
                                   .run = run};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
