// The one kernel. Body, tail and every layout go through the same `compute`, so equal inputs give
// equal bits. The cell's own source, which comes before this file, defines one of:
//   element(a, b)                    the result for one lane
//   element(a, b, constants)         likewise, with HAS_CONSTANTS and a type `Constants`
//   compute(a, b, constants, table)  the result for a vector, with HAS_COMPUTE
// For `select` that function gives a, and the kernel puts b in the lanes where c is 0.

#ifndef HAS_CONSTANTS
typedef uint Constants;
#endif

#ifndef HAS_COMPUTE
FUNCTION Vector compute(Vector a, Vector b, Constants constants, global const uchar* table) {
  Vector out = {{0}};
  foreach (lane, LANES) {
    const A_TYPE x = LANE_AS(A_TYPE, &a, lane);
    const B_TYPE y = LANE_AS(B_TYPE, &b, lane);
#ifdef HAS_CONSTANTS
    set_lane(&out, sizeof(OUT_TYPE), lane, element(x, y, constants));
#else
    set_lane(&out, sizeof(OUT_TYPE), lane, element(x, y));
#endif
  }
  return out;
}
#endif

FUNCTION Vector choose(Vector a, Vector b, Vector c) {
  Vector out = {{0}};
  foreach (lane, LANES) {
    const Bits x = get_lane(&a, sizeof(A_TYPE), lane);
    const Bits y = get_lane(&b, sizeof(A_TYPE), lane);
    set_lane(&out, sizeof(A_TYPE), lane, get_lane(&c, 1, lane) != 0 ? x : y);
  }
  return out;
}

kernel void elementwise(global const uchar* a, View a_view,
#if INPUTS > 1
                        global const uchar* b, View b_view,
#endif
#if INPUTS > 2
                        global const uchar* c, View c_view,
#endif
                        global uchar* out, View out_view, ulong count, Constants constants,
                        global const uchar* restrict table, Limits limits) {
  const uint step = (uint)get_local_size(0) * LANES;
  const ulong first = (ulong)get_group_id(0) * (step * VECTORS) + (uint)get_local_id(0) * LANES;
  if (first >= count) return;
  const ItemRange range = {first, step, (uint)min(count - first, (ulong)(step * VECTORS))};

  Vector x[VECTORS];
  Vector y[VECTORS];
  load(a, &a_view, sizeof(A_TYPE), range, x);
#if INPUTS > 1
  load(b, &b_view, sizeof(B_TYPE), range, y);
#endif
  foreach (v, VECTORS) x[v] = compute(x[v], INPUTS > 1 ? y[v] : x[v], constants, table);
#if INPUTS > 2
  Vector conditions[VECTORS];
  load(c, &c_view, 1, range, conditions);
  foreach (v, VECTORS) x[v] = choose(x[v], y[v], conditions[v]);
#endif
  if (CLAMPS && limits.apply) {
    foreach (v, VECTORS) x[v] = limit(x[v], &limits);
  }
  store(out, &out_view, sizeof(OUT_TYPE), range, x);
}
