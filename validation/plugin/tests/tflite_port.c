/* A port of TFLite's int8 mul, written as a microcontroller library would write it. With
 * -DSINGLE it rounds once. */
#include <ew/plugin.h>
#include <math.h>

static int32_t prepare(ew_job* job) {
  return job->op == EW_OP_MUL && job->a->type == EW_TYPE_QASYMM8_SIGNED ? EW_OK : EW_UNSUPPORTED;
}

static int64_t requantize(int64_t product, double factor) {
  int shift = 0;
  const int64_t multiplier = llround(frexp(factor, &shift) * 0x1p31);
  if (shift < -31) return 0;
#ifdef SINGLE
  return ((product * multiplier >> (30 - shift)) + 1) >> 1;
#else
  if (shift >= 0) return (product * (1LL << shift) * multiplier + (1 << 30)) >> 31;
  const int64_t high = (product * multiplier + (1 << 30)) >> 31;
  return (high + (1LL << (-shift - 1)) - (high < 0)) >> -shift;
#endif
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const double factor = (double)job->a->scale * job->b->scale / job->out->scale;
  for (int64_t i = 0; i < job->out->count; ++i) {
    const int64_t x = ((const int8_t*)a)[i] - job->a->zero_point;
    const int64_t y = ((const int8_t*)b)[i] - job->b->zero_point;
    const int64_t code = requantize(x * y, factor) + job->out->zero_point;
    ((int8_t*)out)[i] = (int8_t)(code < -128 ? -128 : code > 127 ? 127 : code);
  }
  return EW_OK;
}

#ifndef NAME
#define NAME "port"
#endif

static const ew_backend backend = {
    .size = sizeof(ew_backend), .abi = EW_PLUGIN_ABI, .name = NAME, .prepare = prepare, .run = run};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
