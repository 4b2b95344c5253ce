/* Quantized addition with a fault in it. docs/tutorial.md finds the fault and fixes it. */
#include <ew/plugin.h>
#include <math.h>

static int32_t prepare(ew_job* job) {
  return job->op == EW_OP_ADD && job->a->type == EW_TYPE_QASYMM8 ? EW_OK : EW_UNSUPPORTED;
}

static uint8_t add(const ew_job* job, uint8_t a, uint8_t b, double (*to_whole)(double)) {
  const double x = (a - job->a->zero_point) * (double)job->a->scale;
  const double y = (b - job->b->zero_point) * (double)job->b->scale;
  const double code = to_whole((x + y) / job->out->scale) + job->out->zero_point;
  return (uint8_t)fmax(0, fmin(255, code));
}

static int32_t run(ew_job* job, const void* first, const void* second, void* output) {
  const uint8_t *a = first, *b = second;
  uint8_t* out = output;
  int64_t i = 0;
  while (i + 8 <= job->out->count) {
    for (int lane = 0; lane < 8; ++lane, ++i) out[i] = add(job, a[i], b[i], rint);
  }
  for (; i < job->out->count; ++i) out[i] = add(job, a[i], b[i], round);
  return EW_OK;
}

static const ew_backend backend = {
    .size = sizeof(ew_backend),
    .abi = EW_PLUGIN_ABI,
    .name = "mine",
    .prepare = prepare,
    .run = run,
    .loop_elements = 8,
    .rounding = EW_ROUNDING_HALF_EVEN,
};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
