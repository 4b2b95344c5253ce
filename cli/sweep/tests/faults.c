/* f32 add and sub, with the faults that the letters in $FAULTS turn on: a wrong 'a'dd, a wrong
 * 's'ub, an add that changes its 'i'nput, one that is wrong at one 'l'ength which no suite has, and
 * one that 'c'rashes. It declines other cells for the reason in $REASON. */
#include <ew/plugin.h>
#include <stdlib.h>
#include <string.h>

static int has(char fault) { return getenv("FAULTS") && strchr(getenv("FAULTS"), fault); }

static int32_t prepare(ew_job* job) {
  job->reason = getenv("REASON");
  return job->op <= EW_OP_SUB && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const int adds = job->op == EW_OP_ADD;
  const int64_t count = job->out->count;
  const int wrong = adds ? has('a') || (has('l') && count == 7777) : has('s');
  const float* x = a;
  const float* y = b;
  float* z = out;
  if (adds && has('c')) abort();
  for (int64_t i = 0; i < count; ++i) z[i] = wrong ? 42 : adds ? x[i] + y[i] : x[i] - y[i];
  if (adds && has('i') && count == 5) *(float*)a = 43;
  return EW_OK;
}

static const ew_backend backend = {
    .size = sizeof(ew_backend), .abi = EW_PLUGIN_ABI, .name = "k", .prepare = prepare, .run = run};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
