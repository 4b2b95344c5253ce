/* An f32 add, which test_plugins.py varies through these macros. */
#define _POSIX_C_SOURCE 200809L
#include <ew/plugin.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef ON_LOAD
#define ON_LOAD (void)0
#endif
#ifndef CHANGE
#define CHANGE (void)0
#endif
#ifndef COUNT
#define COUNT 1
#endif
#ifndef SUM
#define SUM x[i] + y[i]
#endif

float helper(float x, float y);

__attribute__((constructor)) static void on_load(void) { ON_LOAD; }

static int32_t prepare(ew_job* job) {
  return job->op == EW_OP_ADD && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const float *x = a, *y = b;
  for (int64_t i = 0; i < job->out->count; ++i) ((float*)out)[i] = SUM;
  return EW_OK;
}

/* As a later header might have it. */
static struct {
  ew_backend backend;
  int64_t later[2];
} it = {{.size = sizeof(ew_backend), .abi = 1, .name = "mine", .prepare = prepare, .run = run},
        {-1, -1}};

const ew_backend* ew_plugin_backend(uint32_t index) {
  CHANGE;
  return (int)index < COUNT ? &it.backend : NULL;
}
