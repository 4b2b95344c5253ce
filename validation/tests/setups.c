/* An f32 add whose process behaves in ways that could make a verdict false. Each environment
 * variable that `is` asks about turns on one of them. */
#define _GNU_SOURCE
#include <ew/plugin.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static int is(const char* name) { return getenv(name) != NULL; }

static sigjmp_buf recovery;
static void recover(int signal) { siglongjmp(recovery, signal); }

static int32_t prepare(ew_job* job) {
  if (job->op != EW_OP_ADD || job->a->type != EW_TYPE_F32) return EW_UNSUPPORTED;
  if (is("ONLY_EMPTY") && job->out->count > 0) return EW_UNSUPPORTED;
  if (is("ONLY_SHORT") && job->out->count >= 128) return EW_UNSUPPORTED;
  if (is("DECLARES_AN_OVERREAD")) job->overread_bytes = 16;
  return EW_OK;
}

static void read_past_the_end(const float* x, int64_t count) {
  if (is("HANDLES_SIGSEGV")) {
    if (sigsetjmp(recovery, 1) != 0) return;
    signal(SIGSEGV, recover);
  }
  (void)((const volatile float*)x)[count];
}

static void fork_a_helper(void) {
  if (fork() != 0) return;
  FILE* file = fopen("helpers", "a");
  fprintf(file, "%d\n", getpid());
  fclose(file);
  sleep(100);
  _exit(0);
}

/* After this, the process cannot get any more memory, as if the machine had none left. */
static void use_up_the_memory(void) {
  const struct rlimit none = {1 << 20, 1 << 20};
  setrlimit(RLIMIT_AS, &none);
}

static int32_t run(ew_job* job, const void* a, const void* b, void* out) {
  const float *x = a, *y = b;
  const int64_t count = job->out->count;
  if (is("PRINTS")) fprintf(stderr, "%300s\n", "a line of a log");
  if (is("OVERREADS") && count == 5) read_past_the_end(x, count);
  if (count == 7) {
    if (is("FORKS")) {
      fork_a_helper();
      usleep(20000);
    }
    if (is("IS_KILLED")) raise(SIGKILL);
    if (is("RUNS_OUT")) use_up_the_memory();
    if (is("CRASHES")) abort();
  }
  if (is("CRASHES_MOSTLY") && count > 0) abort();
  if (is("HANGS") && count == 1000) pause();
  for (int64_t i = 0; i < count; ++i) ((float*)out)[i] = x[i] + y[i];
  const volatile float subnormal = 0x1p-140F;
  if (is("NEEDS_SUBNORMALS") && count > 0) ((float*)out)[0] *= subnormal * 0x1p100F * 0x1p40F;
  if (is("WRONG_LATER") && count == 4096) ((float*)out)[0] = NAN;
  if (is("SECOND_IS_WRONG") && job->kernel_index == 1 && count > 0) ((float*)out)[0] = NAN;
  return EW_OK;
}

static ew_backend backend = {
    .size = sizeof(ew_backend), .abi = EW_PLUGIN_ABI, .prepare = prepare, .run = run};

const ew_backend* ew_plugin_backend(uint32_t index) {
  backend.name = is("NAME") ? getenv("NAME") : "mine";
  backend.kernels_per_cell = is("SECOND_IS_WRONG") ? 2 : 0;
  return index == 0 ? &backend : NULL;
}
