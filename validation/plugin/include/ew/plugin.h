/* The interface between ewcheck and a plug-in: a shared library that holds your kernels.
 * It is C99, and a plug-in links nothing of ours. docs/plugins.md is the guide.
 *
 * Built plug-ins keep working because of these rules:
 * - Each struct starts with its size, and grows only at its end.
 * - Zero is every field's default, and stands in for the fields that a shorter struct lacks.
 * - Constants keep their values. New ones appear, so decline any op or type that you do not know.
 */
#ifndef EW_PLUGIN_H
#define EW_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adding fields or constants does not change it. */
#define EW_PLUGIN_ABI 1

/* Whether the ewcheck that is running knows a field that was added after its first release. */
#define EW_HAS_FIELD(pointer, type, field) \
  ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

/* What `prepare` and `run` return. An unsupported case is counted apart, and is not a failure. */
enum { EW_OK = 0, EW_UNSUPPORTED = 1, EW_FAILED = 2 };

enum {
  EW_TYPE_F32 = 0,
  EW_TYPE_F16 = 1, /* IEEE binary16 */
  EW_TYPE_S8 = 2,
  EW_TYPE_U8 = 3,
  EW_TYPE_S16 = 4,
  EW_TYPE_U16 = 5,
  EW_TYPE_S32 = 6,
  EW_TYPE_U32 = 7,
  EW_TYPE_QASYMM8 = 8,        /* uint8_t codes */
  EW_TYPE_QASYMM8_SIGNED = 9, /* int8_t codes */
  EW_TYPE_QSYMM16 = 10,       /* int16_t codes */
  /* These need EW_TAKES_ALL_CELLS. */
  EW_TYPE_BF16 = 11,
  EW_TYPE_S64 = 12,
  EW_TYPE_BOOL = 13 /* One byte, 0 or 1 */
};

enum {
  EW_OP_ADD = 0,
  EW_OP_SUB = 1,
  EW_OP_MUL = 2,
  EW_OP_DIV = 3,
  EW_OP_MIN = 4,
  EW_OP_MAX = 5,
  EW_OP_SQUARED_DIFF = 6,
  EW_OP_PRELU = 7,
  EW_OP_POW = 8,
  EW_OP_EQUAL = 9,
  EW_OP_NOT_EQUAL = 10,
  EW_OP_GREATER = 11,
  EW_OP_GREATER_EQUAL = 12,
  EW_OP_LESS = 13,
  EW_OP_LESS_EQUAL = 14,
  EW_OP_RSQRT = 15,
  EW_OP_EXP = 16,
  EW_OP_LOG = 17,
  EW_OP_SIN = 18,
  EW_OP_ROUND = 19,
  EW_OP_NEG = 20,
  EW_OP_ABS = 21,
  /* These need EW_TAKES_ALL_CELLS. */
  EW_OP_RELU = 22,
  EW_OP_CLAMP = 23,
  EW_OP_LEAKY_RELU = 24,
  EW_OP_SQRT = 25,
  EW_OP_SQUARE = 26,
  EW_OP_RECIPROCAL = 27,
  EW_OP_FLOOR = 28,
  EW_OP_CEIL = 29,
  EW_OP_COPYSIGN = 30,
  EW_OP_AND = 31,
  EW_OP_OR = 32,
  EW_OP_XOR = 33,
  EW_OP_NOT = 34,
  EW_OP_SELECT = 35,
  EW_OP_CAST = 36,
  EW_OP_COS = 37,
  EW_OP_ATAN = 38,
  EW_OP_TANH = 39,
  EW_OP_ERF = 40,
  EW_OP_SIGMOID = 41,
  EW_OP_SILU = 42,
  EW_OP_GELU = 43,
  EW_OP_GELU_TANH = 44,
  EW_OP_ELU = 45,
  EW_OP_SOFTPLUS = 46,
  EW_OP_HARD_SWISH = 47
};

enum { EW_OVERFLOW_WRAP = 0, EW_OVERFLOW_SATURATE = 1 };

/* Where a quantized result goes when it lies exactly between two codes. */
enum {
  EW_ROUNDING_ANY = 0, /* In a declaration: it rounds as each job says. */
  EW_ROUNDING_HALF_EVEN = 1,
  EW_ROUNDING_HALF_AWAY = 2,
  EW_ROUNDING_HALF_UP = 3
};

/* With none of these, a back end gets contiguous tensors of one shape, an output apart from its
 * inputs, and one thread. */
enum {
  EW_TAKES_BROADCASTS = 1, /* Inputs whose shapes differ. */
  EW_TAKES_STRIDES = 2,    /* Tensors that are not contiguous. */
  EW_TAKES_IN_PLACE = 4,   /* An output that is one of the inputs. */
  EW_TAKES_THREADS = 8,    /* More threads than one. */
  EW_TAKES_CLAMP = 16,     /* A clamp that is fused into add, sub, mul or div. */
  /* Ops after EW_OP_ABS and types after EW_TYPE_QSYMM16, those of later releases included. */
  EW_TAKES_ALL_CELLS = 32
};

/* Everything about a tensor but its address, which is aligned to its element and no more. */
typedef struct ew_tensor {
  uint32_t size;
  int32_t type; /* EW_TYPE_ */
  int32_t element_bytes;
  int32_t rank;
  const int64_t* shape;   /* Outermost first, as in NumPy. */
  const int64_t* strides; /* In elements, none negative. */
  /* One for each axis of the output: 0 wherever this tensor has extent 1 or lacks the axis. */
  const int64_t* broadcast_strides;
  int64_t count; /* The product of the extents. */
  float scale;   /* A code stands for (code - zero_point) * scale. */
  int32_t zero_point;
} ew_tensor;

struct ew_backend;

/* One op on tensors of fixed shapes. ewcheck owns it, and it stays at one address, with all that
 * it points to, from `prepare` to `destroy`. Several jobs may be alive at once. */
typedef struct ew_job {
  uint32_t size;
  int32_t op;       /* EW_OP_ */
  int32_t overflow; /* EW_OVERFLOW_; wrap wherever the policy changes nothing. */
  int32_t rounding; /* EW_ROUNDING_ */
  int64_t threads;  /* At least 1. */
  int64_t grain;    /* A hint: the fewest elements worth a thread, or 0. */
  const ew_tensor* a;
  const ew_tensor* b; /* NULL for unary ops. */
  const ew_tensor* out;
  const struct ew_backend* backend;

  /* The plug-in may set these, which start as NULL. Text is copied when the call returns. */
  void* state;
  const char* kernel; /* The name of the code that `prepare` chose. */
  const char* reason; /* Why a call did not return EW_OK. */

  /* The fields from here on are newer than the first release. */

  /* Which of the cell's kernels to run, from 0 to below the back end's `kernels_per_cell`. Decline
   * the job if the cell has fewer. */
  uint32_t kernel_index;

  /* These start as the back end's. `prepare` may change them to describe the kernel that it chose.
   */
  uint32_t loop_elements;
  uint32_t overread_bytes;
  int32_t only_rounding; /* EW_ROUNDING_; if it is not the job's, the job is not run. */

  /* The condition of EW_OP_SELECT, or NULL. During `run`, `c_data` is its address. */
  const ew_tensor* c;
  const void* c_data;

  float alpha;       /* Of leaky_relu and elu; for leaky_relu on floats, a value of their type. */
  int32_t has_clamp; /* Whether the bounds below apply. They always do for EW_OP_CLAMP. */
  /* For a float output the bounds are values of its type. For a quantized one they are real. */
  double low, high;
  /* For an integer or a quantized output, the same bounds as its elements. */
  int64_t low_element, high_element;
} ew_job;

/* Only `size`, `abi`, `name`, `prepare` and `run` are required. Calls come from one thread. */
typedef struct ew_backend {
  uint32_t size;    /* sizeof(ew_backend) */
  uint32_t abi;     /* EW_PLUGIN_ABI */
  const char* name; /* Up to 64 letters, digits, '_', '-' and '.'. */

  /* Accepts or declines a job, and does whatever needs no data. */
  int32_t (*prepare)(ew_job* job);
  /* Called any number of times, with any addresses. `b` is NULL for unary ops. */
  int32_t (*run)(ew_job* job, const void* a, const void* b, void* out);
  /* Called once for each job that `prepare` accepted. */
  void (*destroy)(ew_job* job);
  /* Called before the first `prepare`, if the CPU has `cpu_features`. It returns NULL, or why the
   * back end cannot run here. It may fill in the fields after `cpu_features`. */
  const char* (*open)(const struct ew_backend* backend);

  const char* cpu_features; /* What it needs, separated by spaces, such as "avx2 fma" or "sve2". */
  const char* version;      /* Of your kernels, for the results. */
  void* user;               /* Yours, for back ends that share their functions. */

  uint32_t takes;          /* EW_TAKES_ flags */
  uint32_t loop_elements;  /* How many elements its main loop takes at once. */
  uint32_t vector_bytes;   /* Or, where that depends on the type, the size of its vectors. */
  uint32_t true_value;     /* Of a comparison: 1, or 255 (the default). */
  int32_t rounding;        /* EW_ROUNDING_: the only mode that its quantized ops have. */
  uint32_t overread_bytes; /* How far it may read past the end of an input. */

  /* The most kernels that it has for one cell. Each is swept. It is read before `open`. */
  uint32_t kernels_per_cell;
  uint32_t reserved; /* Leave it 0. It keeps the struct from ending in padding. */
} ew_backend;

/* The one function that a plug-in defines: its back ends from index 0, and then NULL. It may be
 * called on a CPU that lacks their features. What it returns must stay valid. */
#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const ew_backend*
ew_plugin_backend(uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
