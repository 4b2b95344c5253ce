// Moves vectors between tensors and registers. A vector is LANES consecutive elements of the
// output in row-major order, whatever the shape, and each tensor is reached in its own way.
// cl/view.hpp has the host's side of these types.

enum { DENSE, ROWS, SPLAT, WALK, PATTERN };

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

// The vectors that one work-item computes. They are a work-group apart, so that neighbouring
// work-items touch neighbouring memory.
typedef struct {
  ulong first;  // The index in the output of the first vector's first element.
  uint step;
  // The number of elements from `first` to the end of the output, or to the end of these vectors if
  // that comes sooner.
  uint left;
} ItemRange;

FUNCTION ulong first_of(ItemRange range, uint vector) { return range.first + vector * range.step; }

FUNCTION bool is_whole(ItemRange range, uint vector) {
  return vector * range.step + LANES <= range.left;
}

FUNCTION uint lanes_in_output(ItemRange range, uint vector) {
  return clamp((int)(range.left - vector * range.step), 0, LANES);
}

// Finds the byte offset at which each vector starts. The access must be DENSE, ROWS or SPLAT.
FUNCTION void locate_vectors(const View* view, uint size, ItemRange range, ulong* offsets) {
  if (view->access == DENSE) {
    foreach (v, VECTORS) offsets[v] = view->offset + first_of(range, v) * size;
    return;
  }
  // Indices are counted in half vectors, which keeps them within 31 bits and every divisor above 1.
  const uint unit = LANES / 2;
  uint index[VECTORS];
  foreach (v, VECTORS) {
    index[v] = (uint)(range.first / unit) + v * (range.step / unit);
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

// A position in a tensor whose access is WALK. It holds an element's byte offset, and how many
// steps each of the two inner axes has left, counted up to LANES.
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

// Returns the offset of the element with this index, which must follow the one that the cursor last
// gave. Moving along a row, or to the next row, takes only additions.
FUNCTION ulong advance(Cursor* cursor, const View* view, ulong index) {
  if (cursor->rows == 0) *cursor = locate_element(view, index);
  const ulong offset = cursor->offset;
  const bool row_ends = --cursor->columns == 0;
  cursor->offset += row_ends ? view->to_next_row : view->axes[0].stride;
  cursor->columns = row_ends ? up_to_lanes(view->axes[0].extent) : cursor->columns;
  cursor->rows -= row_ends;
  return offset;
}

FUNCTION Bits load_element(global const uchar* at, uint size) {
  if (size == 8) return *(global const ulong*)at;
  return size == 1 ? *at : size == 2 ? *(global const ushort*)at : *(global const uint*)at;
}

FUNCTION void store_element(global uchar* at, uint size, Bits bits) {
  if (size == 1) *at = (uchar)bits;
  if (size == 2) *(global ushort*)at = (ushort)bits;
  if (size == 4) *(global uint*)at = (uint)bits;
  if (size == 8) *(global ulong*)at = bits;
}

FUNCTION Vector load_whole(global const uchar* at, uint size) {
  if (LANES * size <= 4) return from_words((uint4)((uint)load_element(at, LANES * size), 0, 0, 0));
  return from_words(LANES * size == 16 ? *(global const uint4*)at
                                       : (uint4)(*(global const uint2*)at, 0, 0));
}

FUNCTION void store_whole(global uchar* at, uint size, Vector vector) {
  const uint4 words = to_words(vector);
  if (LANES * size <= 4) store_element(at, LANES * size, words.x);
  if (LANES * size == 8) *(global uint2*)at = words.xy;
  if (LANES * size == 16) *(global uint4*)at = words;
}

// Lanes past the end of the output repeat the last one.
FUNCTION Vector gather(global const uchar* buffer, const View* view, uint size, ulong first,
                       uint lanes) {
  Vector vector = {{0}};
  Cursor cursor = {0, 0, 0};
  Bits bits = 0;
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
    store_element(buffer + advance(&cursor, view, first + lane), size, get_lane(&vector, size, 0));
    shift_lanes(&vector, size, 0);
  }
}

FUNCTION bool walks(const View* view, ItemRange range, uint vector) {
  return view->access == WALK || !is_whole(range, vector);
}

// `pattern` holds 8 bytes of a sequence that repeats after `period` bytes. This returns the 8 that
// start `bytes` later, which must be fewer than a period.
FUNCTION ulong later_in(ulong pattern, uint period, uint bytes) {
  return pattern >> (8 * bytes) | pattern << (8 * (period - bytes));
}

// The index must be below 2^31.
FUNCTION uint column_of(const Axis* row, uint index) {
  return index - (mul_hi(index, row->short_reciprocal) >> row->shift) * (uint)row->extent;
}

// Makes the vectors of a tensor whose access is PATTERN. A row of narrow elements is read only
// once.
FUNCTION void repeat_row(global const uchar* buffer, const View* view, uint size, ItemRange range,
                         Vector* vectors) {
  const Axis row = view->axes[0];
  const uint extent = (uint)row.extent;
  const uint start = column_of(&row, column_of(&row, (uint)(range.first / LANES)) * LANES);
  buffer += view->offset;
  if (size == 4) {
    foreach (v, VECTORS) {
      uint column = column_of(&row, start + v * range.step);
      foreach (lane, 4) {
        vectors[v].word[lane] = (uint)load_element(buffer + column * row.stride, size);
        column = column + 1 == extent ? 0 : column + 1;
      }
    }
    return;
  }

  const uint period = extent * size;
  ulong pattern = 0;
#pragma unroll 1
  for (uint i = 0; i < extent; ++i)
    pattern |= (ulong)load_element(buffer + i * row.stride, size) << (8 * size * i);
  if (period <= 4) pattern |= pattern << (8 * period);
  const uint filled = period <= 4 ? 2 * period : period;
  if (filled < 8) pattern |= pattern << (8 * filled);

  pattern = later_in(pattern, period, start * size);
  foreach (v, VECTORS) {
    const ulong next = later_in(pattern, period, column_of(&row, 8 / size) * size);
    vectors[v] = from_words(as_uint4((ulong2)(pattern, next)));
    pattern = later_in(pattern, period, column_of(&row, range.step) * size);
  }
}

// Loads a work-item's vectors. All the wide loads are started before any of their results is used.
FUNCTION void load(global const uchar* buffer, const View* view, uint size, ItemRange range,
                   Vector* vectors) {
  if (size <= 4 && view->access == PATTERN) {
    repeat_row(buffer, view, size, range, vectors);
    return;
  }
  if (view->access != WALK) {
    ulong offsets[VECTORS];
    locate_vectors(view, size, range, offsets);
    if (view->access == SPLAT) {
      Bits bits[VECTORS];
      foreach (v, VECTORS) {
        bits[v] = is_whole(range, v) ? load_element(buffer + offsets[v], size) : 0;
      }
      foreach (v, VECTORS) vectors[v] = splat(size, bits[v]);
    } else {
      foreach (v, VECTORS) {
        if (is_whole(range, v)) vectors[v] = load_whole(buffer + offsets[v], size);
      }
    }
  }
  if (!walks(view, range, VECTORS - 1)) return;
  foreach (v, VECTORS) {
    if (!walks(view, range, v)) continue;
    vectors[v] = gather(buffer, view, size, first_of(range, v), lanes_in_output(range, v));
  }
}

FUNCTION void store(global uchar* buffer, const View* view, uint size, ItemRange range,
                    const Vector* vectors) {
  if (view->access != WALK) {
    ulong offsets[VECTORS];
    locate_vectors(view, size, range, offsets);
    foreach (v, VECTORS) {
      if (is_whole(range, v)) store_whole(buffer + offsets[v], size, vectors[v]);
    }
  }
  if (!walks(view, range, VECTORS - 1)) return;
  foreach (v, VECTORS) {
    if (!walks(view, range, v)) continue;
    scatter(buffer, view, size, first_of(range, v), lanes_in_output(range, v), vectors[v]);
  }
}
