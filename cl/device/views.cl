// Moves vectors between tensors and registers. A vector is LANES consecutive elements of the
// output in row-major order, whatever the shape, and each tensor is reached in its own way.
// cl/view.hpp has the host's side of these types.

enum { DENSE, ROWS, SPLAT, WALK };

typedef struct {
  ulong extent;
  ulong stride;
  ulong reciprocal;
  uint shift;
  uint short_reciprocal;
} Axis;

typedef struct {
  ulong offset;
  ulong to_next_row;
  uint access;
  uint outermost;
  Axis axes[8];
} View;

// Which vectors a work-item has. They are a work-group apart, so that neighbours touch neighbours.
typedef struct {
  ulong first;  // The index of the first element of the first.
  uint step;
  uint left;  // Elements of the output from there on, counted only as far as its vectors reach.
} Share;

FUNCTION ulong first_of(Share share, uint vector) { return share.first + vector * share.step; }

FUNCTION bool is_whole(Share share, uint vector) {
  return vector * share.step + LANES <= share.left;
}

FUNCTION uint lanes_in_output(Share share, uint vector) {
  return clamp((int)(share.left - vector * share.step), 0, LANES);
}

// The byte at which each vector starts, unless the tensor is walked.
FUNCTION void locate_vectors(const View* view, uint size, Share share, ulong* offsets) {
  if (view->access == DENSE) {
    foreach (v, VECTORS) offsets[v] = view->offset + first_of(share, v) * size;
    return;
  }
  // Counting in half vectors keeps indices to 31 bits and divisors above 1.
  const uint unit = LANES / 2;
  uint index[VECTORS];
  foreach (v, VECTORS) {
    index[v] = (uint)(share.first / unit) + v * (share.step / unit);
    offsets[v] = view->offset;
  }
  uint extent = (uint)(view->axes[0].extent / unit);
  uint shift = view->axes[0].shift - (31 - clz(unit));
  ulong stride = view->axes[0].stride * unit;
#pragma unroll 1
  for (uint i = 0; i < view->outermost; ++i) {
    foreach (v, VECTORS) {
      const uint outer = mul_hi(index[v], view->axes[i].short_reciprocal) >> shift;
      offsets[v] += (index[v] - outer * extent) * stride;
      index[v] = outer;
    }
    extent = (uint)view->axes[i + 1].extent;
    shift = view->axes[i + 1].shift;
    stride = view->axes[i + 1].stride;
  }
  foreach (v, VECTORS) offsets[v] += index[v] * stride;
}

// For WALK: an element's byte, and how many steps the two inner axes have left, up to LANES.
typedef struct {
  ulong offset;
  uint columns;
  uint rows;
} Cursor;

FUNCTION uint up_to_lanes(ulong count) { return (uint)min(count, (ulong)LANES); }

FUNCTION Cursor locate_element(const View* view, ulong index) {
  Cursor cursor = {view->offset, LANES, LANES};
#pragma unroll 1
  for (uint i = 0; i < view->outermost; ++i) {
    const ulong outer = mul_hi(index, view->axes[i].reciprocal) >> view->axes[i].shift;
    const ulong coordinate = index - outer * view->axes[i].extent;
    const uint left = up_to_lanes(view->axes[i].extent - coordinate);
    if (i == 0) cursor.columns = left;
    if (i == 1) cursor.rows = left;
    cursor.offset += coordinate * view->axes[i].stride;
    index = outer;
  }
  cursor.offset += index * view->axes[view->outermost].stride;
  return cursor;
}

// The offset of the element with this index, which follows the one that the cursor last gave.
// Moving along a row or to the next one takes only additions.
FUNCTION ulong advance(Cursor* cursor, const View* view, ulong index) {
  if (cursor->rows == 0) *cursor = locate_element(view, index);
  const ulong offset = cursor->offset;
  const bool row_ends = --cursor->columns == 0;
  cursor->offset += row_ends ? view->to_next_row : view->axes[0].stride;
  cursor->columns = row_ends ? up_to_lanes(view->axes[0].extent) : cursor->columns;
  cursor->rows -= row_ends;
  return offset;
}

FUNCTION uint load_element(global const uchar* at, uint size) {
  return size == 1 ? *at : size == 2 ? *(global const ushort*)at : *(global const uint*)at;
}

FUNCTION void store_element(global uchar* at, uint size, uint bits) {
  if (size == 1) *at = (uchar)bits;
  if (size == 2) *(global ushort*)at = (ushort)bits;
  if (size == 4) *(global uint*)at = bits;
}

FUNCTION Vector load_whole(global const uchar* at, uint size) {
  return from_words(LANES * size == 16 ? *(global const uint4*)at
                                       : (uint4)(*(global const uint2*)at, 0, 0));
}

FUNCTION void store_whole(global uchar* at, uint size, Vector vector) {
  const uint4 words = to_words(vector);
  if (LANES * size == 4) *(global uint*)at = words.x;
  if (LANES * size == 8) *(global uint2*)at = words.xy;
  if (LANES * size == 16) *(global uint4*)at = words;
}

// Lanes past the end of the output repeat the last one.
FUNCTION Vector gather(global const uchar* buffer, const View* view, uint size, ulong first,
                       uint lanes) {
  Vector vector = {{0}};
  Cursor cursor = {0, 0, 0};
  uint bits = 0;
#pragma unroll 1
  for (uint lane = 0; lane < LANES; ++lane) {
    if (lane < lanes) bits = load_element(buffer + advance(&cursor, view, first + lane), size);
    shift_lanes(&vector, size, bits);
  }
  return vector;
}

FUNCTION void scatter(global uchar* buffer, const View* view, uint size, ulong first, uint lanes,
                      Vector vector) {
  Cursor cursor = {0, 0, 0};
#pragma unroll 1
  for (uint lane = 0; lane < lanes; ++lane) {
    store_element(buffer + advance(&cursor, view, first + lane), size, vector.word[0]);
    shift_lanes(&vector, size, 0);
  }
}

FUNCTION bool walks(const View* view, Share share, uint vector) {
  return view->access == WALK || !is_whole(share, vector);
}

// All the wide loads start before any is used.
FUNCTION void load(global const uchar* buffer, const View* view, uint size, Share share,
                   Vector* vectors) {
  if (view->access != WALK) {
    ulong offsets[VECTORS];
    locate_vectors(view, size, share, offsets);
    if (view->access == SPLAT) {
      uint bits[VECTORS];
      foreach (v, VECTORS) {
        bits[v] = is_whole(share, v) ? load_element(buffer + offsets[v], size) : 0;
      }
      foreach (v, VECTORS) vectors[v] = splat(size, bits[v]);
    } else {
      foreach (v, VECTORS) {
        if (is_whole(share, v)) vectors[v] = load_whole(buffer + offsets[v], size);
      }
    }
  }
  if (!walks(view, share, VECTORS - 1)) return;
  foreach (v, VECTORS) {
    if (!walks(view, share, v)) continue;
    vectors[v] = gather(buffer, view, size, first_of(share, v), lanes_in_output(share, v));
  }
}

FUNCTION void store(global uchar* buffer, const View* view, uint size, Share share,
                    const Vector* vectors) {
  if (view->access != WALK) {
    ulong offsets[VECTORS];
    locate_vectors(view, size, share, offsets);
    foreach (v, VECTORS) {
      if (is_whole(share, v)) store_whole(buffer + offsets[v], size, vectors[v]);
    }
  }
  if (!walks(view, share, VECTORS - 1)) return;
  foreach (v, VECTORS) {
    if (!walks(view, share, v)) continue;
    scatter(buffer, view, size, first_of(share, v), lanes_in_output(share, v), vectors[v]);
  }
}
