/* Tiles for window.h, and its GPU kernel. */
#include "jit/templates/filters/window.h"

#include "base/util.h"
#include "jit/emit/dialect.h"

#define GROUP_SIZE 256
/* Outputs of a thread. They share each weight, and hide one another's latency. */
#define POINTS 8
/* Leaves room for several groups on a compute unit. */
#define SHARED_BYTES 32768
/* Within a processor's second cache. */
#define CPU_HELD_BYTES 262144
#define CPU_TILE_BYTES 65536

#define AR_PORTABLE(...) #__VA_ARGS__ "\n",
static const char *const geometry[] = {
#include "jit/templates/filters/window.def"
    NULL};

static const char *const operations[] = {
    [AR_WINDOW_SUM] = "#define TAKE(i, x) sum[i] = fma(*weight, x, sum[i])\n",
    [AR_WINDOW_SPARSE_SUM] = "#define TAKE(i, x) { word taken = fma(*weight, x, sum[i]); \\\n"
                             "  sum[i] = *weight != 0 ? taken : sum[i]; }\n",
    [AR_WINDOW_INNER_SUM] =
        "#define TAKE(i, x) { union { word value; pattern all; } u; u.value = x; \\\n"
        "  word taken = fma(*weight, u.value, sum[i]); \\\n"
        "  sum[i] = u.all == (pattern)1 << (BITS - 1) ? sum[i] : taken; }\n",
    [AR_WINDOW_WHOLE_SUM] = "#define TAKE(i, x) sum[i] += *weight * x\n",
    [AR_WINDOW_LEAST] = "#define ROUNDS 1\n#define START (~LOWEST)\n"
                        "#define TAKE(i, x) sum[i] = min(sum[i], x)\n"
                        "#define END_ROUND(i) best[i] = sum[i]\n",
    [AR_WINDOW_RANK] = "#define ROUNDS BITS\n#define START 0\n"
                       "#define TRIAL(i) (best[i] ^ (word)((u64)1 << (BITS - 1 - turn)))\n"
                       "#define TAKE(i, x) sum[i] += x < TRIAL(i)\n"
                       "#define END_ROUND(i) if (sum[i] <= (word)p->rank) best[i] = TRIAL(i)\n",
};

static const char sums[] =
    "#define ROUNDS 1\n#define HELD(x) (x)\n#define START 0\n#define LOWEST 0\n"
    "#define END_ROUND(i) best[i] = sum[i]\n#define RESULT(x) (x)\n";

static const char keys[] = "#define HELD(x) " AR_QUOTE(
    AR_KEY_OF(word, p, x)) "\n#define RESULT(x) " AR_QUOTE(AR_BITS_OF(word, p, x)) "\n";

/* Left alone, NVRTC takes so many registers that only two groups share a compute unit, and then too
 * few are loading at any time. */
static const char four_groups[] =
    "#undef KERNEL\n#define KERNEL(n) extern \"C\" __global__ __launch_bounds__(n, 4)\n";

/* Away from the edges a thread has several loads in flight. MULHI divides by the pitch, which is
 * exact for numbers this small. */
static const char hold[] =
    "INLINE void hold(const argument_list *p, GLOBAL const word *in, LOCAL word *held,\n"
    "                 i64 image, i64 plane, i64 row, i64 column) {\n"
    "  u32 pitch = (u32)p->held_columns, total = (u32)p->held_rows * pitch;\n"
    "  u32 inverse = 0xffffffffu / pitch + 1;\n"
    "  i64 width = p->length[2] * p->spacing;\n"
    "  if (plane >= 0 && plane < p->length[0] && row >= 0 && column >= 0 &&\n"
    "      row + p->held_rows <= p->length[1] && column + pitch <= width) {\n"
    "    in += ((image * p->length[0] + plane) * p->length[1] + row) * width + column;\n"
    "    for (u32 first = THREAD; first < total; first += 5 * THREADS) {\n"
    "      word loaded[5];\n"
    "      EACH(i, 5) {\n"
    "        u32 at = min(first + i * THREADS, total - 1), y = MULHI(at, inverse);\n"
    "        loaded[i] = READ(in[y * width + (at - y * pitch)]);\n"
    "      }\n"
    "      EACH(i, 5) if (first + i * THREADS < total)\n"
    "        held[first + i * THREADS] = HELD(loaded[i]);\n"
    "    }\n"
    "  } else {\n"
    "    SHARE(at, total) {\n"
    "      u32 y = MULHI(at, inverse);\n"
    "      i64 x = column + (at - y * pitch);\n"
    "      i64 start = source_row(p, image, plane, row + y), along = source_column(p, x);\n"
    "      word loaded = start < 0 || along < 0 ? WORD_OF(constant_at(p, x))\n"
    "                                           : READ(in[start + along]);\n"
    "      held[at] = HELD(loaded);\n"
    "    }\n"
    "  }\n"
    "}\n";

static const char body[] =
    "  SHARED word held[CAPACITY];\n"
    "  const argument_list *p = &arguments;\n"
    "  tile_corner corner = corner_of(p, GROUP);\n"
    "  u32 mask = (u32)p->tile_columns - 1, shift = POPCOUNT(mask);\n"
    "  int plane = (int)(p->held_rows * p->held_columns), place[POINTS];\n"
    "  word sum[POINTS], best[POINTS];\n"
    "  EACH(i, POINTS) {\n"
    "    u32 point = THREAD + i * THREADS;\n"
    "    place[i] = (point >> shift) * (u32)p->held_columns + (point & mask);\n"
    "    sum[i] = START;\n"
    "    best[i] = LOWEST;\n"
    "  }\n"
    "  i64 z = 0, y = 0, x = 0;\n"
    "  for (int turn = 0; turn < ROUNDS;) {\n"
    "    int planes = piece_extent(p->size[0], p->piece[0], z);\n"
    "    for (int d = turn && is_one_piece(p) ? planes : 0; d < planes; d++)\n"
    "      hold(p, in, held + d * plane, corner.image, corner.plane - p->before[0] + z + d,\n"
    "           corner.row - p->before[1] + y, corner.column + (x - p->before[2]) * p->spacing);\n"
    "    BARRIER;\n"
    "    piece_walk walk = walk_of(p, piece_extent(p->size[1], p->piece[1], y),\n"
    "                              piece_extent(p->size[2], p->piece[2], x));\n"
    "    for (int d = 0; d < planes; d++)\n"
    "      for (int outer = 0; outer < walk.outer; outer++) {\n"
    "        GLOBAL const word *weight =\n"
    "            weights + weight_at(p, z + d, y, x) + outer * walk.outer_weights;\n"
    "        LOCAL const word *from = held + d * plane + outer * walk.outer_step;\n"
    "        _Pragma(\"unroll 4\") for (int inner = 0; inner < walk.inner; inner++) {\n"
    "          EACH(i, POINTS) TAKE(i, from[place[i]]);\n"
    "          from += walk.inner_step;\n"
    "          weight += walk.inner_weights;\n"
    "        }\n"
    "      }\n"
    "    if ((x += p->piece[2]) >= p->size[2]) { x = 0; y += p->piece[1]; }\n"
    "    if (y >= p->size[1]) { y = 0; z += p->piece[0]; }\n"
    "    if (z >= p->size[0]) {\n"
    "      EACH(i, POINTS) { END_ROUND(i); sum[i] = START; }\n"
    "      z = 0;\n"
    "      turn++;\n"
    "    }\n"
    "    BARRIER;\n"
    "  }\n"
    "  i64 width = p->count[2] * p->spacing;\n"
    "  out += output_of(p, corner);\n"
    "  EACH(i, POINTS) {\n"
    "    u32 point = THREAD + i * THREADS, row = point >> shift, column = point & mask;\n"
    "    if (row < p->count[1] - corner.row && column < width - corner.column)\n"
    "      out[row * width + column] = RESULT(best[i]);\n"
    "  }\n"
    "}\n";

/* Takes as much of the window as fits in `capacity` words, which hold at least a tile. */
static void choose_pieces(ar_window_problem *p, int64_t capacity)
{
    p->tiles_down = ar_ceil_div(p->count[1], p->tile_rows);
    p->tiles_across = ar_ceil_div(p->count[2] * p->spacing, p->tile_columns);
    for (int axis = 0; axis < 3; axis++)
        p->piece[axis] = ar_min64(p->size[axis], capacity);
    p->piece[2] = ar_min64(p->piece[2], ar_ceil_div(capacity, p->spacing));
    for (;;) {
        p->held_rows = p->tile_rows + p->piece[1] - 1;
        p->held_columns = p->tile_columns + (p->piece[2] - 1) * p->spacing;
        if (p->piece[0] * p->held_rows * p->held_columns <= capacity)
            return;
        bool tall = p->held_rows * p->tile_columns > p->held_columns * p->tile_rows;
        int axis = p->piece[0] > 1 ? 0 : tall ? 1 : 2;
        p->piece[axis] = ar_ceil_div(p->piece[axis], 2);
    }
}

/* A tile of `points`, a power of two, at least `least` wide. It is long the way that the window is,
 * so that little of what it holds is margin. `wide` is its width under a window of one row. */
static void choose_tile(ar_window_problem *p, int64_t points, int64_t least, int64_t narrow,
                        int64_t wide)
{
    int64_t columns = ar_max64(p->size[1] > 1 ? narrow : wide, points / ar_ceil_pow2(p->count[1]));
    columns = ar_min64(columns, ar_ceil_pow2(p->count[2] * p->spacing));
    p->tile_columns = ar_clamp64(columns, least, points);
    p->tile_rows = points / p->tile_columns;
}

static void add_routine(ar_builder *builder, ar_window_problem *p, const ar_pass *pass)
{
    int64_t block = AR_WINDOW_BLOCK_BYTES / p->bytes, taps = p->size[0] * p->size[1] * p->size[2];
    /* Much work for each output calls for more tasks. */
    int64_t bytes = taps > 1024 || p->op == AR_WINDOW_RANK ? CPU_TILE_BYTES / 8 : CPU_TILE_BYTES;
    choose_tile(p, bytes / p->bytes, block, 4 * block, 64 * block);
    p->tile_rows = ar_min64(p->tile_rows, p->count[1]);
    choose_pieces(p, CPU_HELD_BYTES / p->bytes);
    ar_add_routine(builder, AR_ROUTINE_WINDOW, p, sizeof *p, pass);
}

static void print_words(ar_text *out, const ar_target *target, const ar_window_problem *p)
{
    int bits = 8 * (int)p->bytes;
    ar_text_add(out, "#define POPCOUNT %s\n#define BITS %d\n%s",
                target->dialect == AR_DIALECT_CUDA ? "__popc" : "popcount", bits,
                operations[p->op]);
    ar_text_add(out, "typedef u%d pattern;\n#define READ(x) %s\n", bits,
                p->op == AR_WINDOW_INNER_SUM ? "((x) + 0)" : "(x)");
    if (p->op == AR_WINDOW_WHOLE_SUM)
        ar_text_add(out, "typedef u64 word;\n#define WORD_OF(x) (word)(x)\n%s", sums);
    else if (!ar_window_has_keys(p->op))
        ar_text_add(out, "typedef f%d word;\n#define WORD_OF(x) as_f%d((u%d)(x))\n%s", bits, bits,
                    bits, sums);
    else
        ar_text_add(out,
                    "typedef i%d word;\n#define WORD_OF(x) (word)(x)\n"
                    "#define LOWEST ((word)((u64)1 << (BITS - 1)))\n%s",
                    bits, keys);
}

static void add_kernel(ar_builder *builder, ar_window_problem *p, ar_pass *pass)
{
    const ar_target *target = builder->target;
    int64_t capacity = ar_min64(SHARED_BYTES, (int64_t)target->shared_bytes) / p->bytes;
    int threads = (int)ar_min64(GROUP_SIZE, target->max_group_size);
    while (threads > 1 && capacity < (int64_t)2 * POINTS * threads)
        threads /= 2;
    capacity = ar_max64(capacity, POINTS);
    choose_tile(p, (int64_t)POINTS * threads, 2, 32, 256);
    choose_pieces(p, capacity);
    ar_text out = ar_begin_portable(target, threads, AR_QUOTE(AR_WINDOW_FIELDS));
    ar_text_add(&out, "#define POINTS %d\n#define CAPACITY %d\n", POINTS, (int)capacity);
    print_words(&out, target, p);
    ar_print_pieces(&out, geometry);
    ar_text_add(&out, "%s", hold);
    if (target->dialect == AR_DIALECT_CUDA && p->bytes == 4)
        ar_text_add(&out, "%s", four_groups);
    ar_open_kernel(&out, target, threads,
                   "GLOBAL const word *in, GLOBAL const word *weights, GLOBAL word *out");
    ar_text_add(&out, "%s", body);
    pass->arguments = p;
    pass->argument_bytes = sizeof *p;
    pass->groups = ar_window_tiles(p);
    pass->group_size = threads;
    ar_add_source(builder, &out, pass);
}

static void build(ar_builder *builder, const void *problem)
{
    ar_window_problem p = *(const ar_window_problem *)problem;
    ar_pass pass = {{"window"},
                    AR_BUFFERS(builder->inputs[0], builder->inputs[1], builder->outputs[0]),
                    .read_count = 2};
    if (builder->target->dialect == AR_DIALECT_C)
        add_routine(builder, &p, &pass);
    else
        add_kernel(builder, &p, &pass);
}

const ar_template ar_window_template = {build};
