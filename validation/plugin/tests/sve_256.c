// An SVE add whose loop takes every vector to be 256 bits.
#include <arm_sve.h>
#include <ew/plugin.h>

static ew_backend backend;

static const char* open_backend(const ew_backend* self) {
  (void)self;
  backend.vector_bytes = (uint32_t)svcntb();
  return NULL;
}

static int32_t prepare(ew_job* job) {
  return job->op == EW_OP_ADD && job->a->type == EW_TYPE_F32 ? EW_OK : EW_UNSUPPORTED;
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  for (int64_t i = 0; i < job->out->count; i += 8) {
    const svbool_t active = svwhilelt_b32_s64(i, job->out->count);
    const svfloat32_t x = svld1_f32(active, (const float*)a + i);
    const svfloat32_t y = svld1_f32(active, (const float*)b + i);
    svst1_f32(active, (float*)out + i, svadd_f32_x(active, x, y));
  }
  return EW_OK;
}

static ew_backend backend = {
    .size = sizeof(ew_backend),
    .abi = EW_PLUGIN_ABI,
    .name = "sve-256",
    .cpu_features = "sve",
    .open = open_backend,
    .prepare = prepare,
    .run = run,
};

const ew_backend* ew_plugin_backend(uint32_t index) { return index == 0 ? &backend : NULL; }
