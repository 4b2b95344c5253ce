/* f32 add on Arm in exactly eight instructions for each element, a call and a return among them. */
#include <ew/plugin.h>

static int32_t prepare(ew_job* job) {
  return job->op == EW_OP_ADD && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  int64_t count = job->out->count;
  __asm__ volatile(
      "   b 1f\n"
      "0: ret\n"
      "1: ldr s0, [%0], 4\n"
      "   ldr s1, [%1], 4\n"
      "   " OPERATION
      " s0, s0, s1\n"
      "   str s0, [%2], 4\n"
      "   bl 0b\n"
      "   subs %3, %3, 1\n"
      "   b.ne 1b\n"
      : "+r"(a), "+r"(b), "+r"(out), "+r"(count)
      :
      : "v0", "v1", "x30", "cc", "memory");
  return EW_OK;
}

static const ew_backend backend = {
    .size = sizeof(ew_backend),
    .abi = EW_PLUGIN_ABI,
    .name = "known",
    .prepare = prepare,
    .run = run,
};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
