/* f32 add, sub and mul, as the back end "planted". Compiled with -DEXTRA=N, add does N% of its work
 * twice, which changes no result. With -DWRONG, sub is wrong where a equals b. */
#include <ew/plugin.h>

#ifndef EXTRA
#define EXTRA 0
#endif
#ifndef WRONG
#define WRONG 0
#endif

/* Read at run time, so that every build has the same code at the same addresses. */
static const volatile int extra = EXTRA, wrong = WRONG;

static int32_t prepare(ew_job* job) {
  const int known = job->op == EW_OP_ADD || job->op == EW_OP_SUB || job->op == EW_OP_MUL;
  return known && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

__attribute__((noinline)) static void add(const float* x, const float* y, float* z, int64_t count) {
  for (int64_t i = 0; i < count; ++i) z[i] = x[i] + y[i];
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const int64_t count = job->out->count;
  const float* x = a;
  const float* y = b;
  float* z = out;
  if (job->op == EW_OP_ADD) {
    add(x, y, z, count * extra / 100);
    add(x, y, z, count);
  } else if (job->op == EW_OP_SUB) {
    const int faulty = wrong;
    for (int64_t i = 0; i < count; ++i) z[i] = faulty && x[i] == y[i] ? 1 : x[i] - y[i];
  } else {
    for (int64_t i = 0; i < count; ++i) z[i] = x[i] * y[i];
  }
  return EW_OK;
}

static const ew_backend backend = {
    .size = sizeof(ew_backend),
    .abi = EW_PLUGIN_ABI,
    .name = "planted",
    .prepare = prepare,
    .run = run,
};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
