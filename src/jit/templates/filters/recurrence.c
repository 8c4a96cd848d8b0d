/* The GPU kernel of recurrence.h, and how signals are cut. */
#include "jit/templates/filters/recurrence.h"

#include "base/util.h"
#include "jit/emit/dialect.h"

/* Small, so that few signals still spread over the device. */
#define GROUP_SIZE 64
#define SHORTEST_CHUNK 512

#define AR_PORTABLE(...) #__VA_ARGS__ "\n",
static const char *const steps[] = {
#include "jit/templates/filters/recurrence.def"
    NULL};

enum { PROBE, CARRY, FINISH };

static const char real_numbers[] = "typedef real number;\n"
                                   "#define OF_REAL(x) ((number)(x))\n"
                                   "#define SIZE(x) fabs(x)\n"
                                   "#define MULTIPLY_ADD fma\n";

static const char complex_numbers[] =
    "typedef struct { real re, im; } number;\n"
    "INLINE number OF_REAL(real x) { number z = {x, 0}; return z; }\n"
    "#define SIZE(z) (fabs(z.re) + fabs(z.im))\n"
    "INLINE number MULTIPLY_ADD(number a, number b, number c) {\n"
    "  number z = {fma(a.re, b.re, fma(-a.im, b.im, c.re)), fma(a.re, b.im, fma(a.im, b.re, "
    "c.im))};\n"
    "  return z;\n"
    "}\n";

/* `work` holds the matrix, by columns, and then a state for each chunk of each signal: after PROBE
 * the one that the chunk before it leaves, and after CARRY the one that it starts in.
 *
 * A matrix with large entries would magnify rounding, as that of a narrow filter of high order
 * does. Then CARRY runs through the signal itself. */
static const char carry[] =
    "INLINE void run(number *state, const number *forward, const number *feedback,\n"
    "    GLOBAL const number *in, GLOBAL number *out, i64 step, i64 count, int reads, int writes) "
    "{\n"
    "  for (i64 first = 0; first < count; first += BATCH) {\n"
    "    number x[BATCH];\n"
    "    EACH(i, BATCH) x[i] = reads && first + i < count ? in[(first + i) * step] : ZERO;\n"
    "    EACH(i, BATCH) if (first + i < count) {\n"
    "      number y = advance(state, forward, feedback, x[i], SLOTS);\n"
    "      if (writes) out[(first + i) * step] = y;\n"
    "    }\n"
    "  }\n"
    "}\n"
    "INLINE int is_tame(GLOBAL const number *matrix, i64 order) {\n"
    "  int tame = 1;\n"
    "  for (i64 i = 0; i < order * order; i++) tame &= SIZE(matrix[i]) <= 16;\n"
    "  return tame;\n"
    "}\n"
    "INLINE void leap(number *state, GLOBAL const number *matrix, GLOBAL const number *before,\n"
    "                 i64 order) {\n"
    "  read_state(state, before + order, 1, order, SLOTS);\n"
    "  for (i64 j = 0; j < order; j++)\n"
    "    EACH(i, SLOTS) if (i < order)\n"
    "      state[i] = MULTIPLY_ADD(matrix[j * order + i], before[j], state[i]);\n"
    "}\n";

static const char body[] =
    "  const argument_list *p = &arguments;\n"
    "  i64 item = (i64)GROUP * THREADS + THREAD, signals = p->outer * p->inner, order = p->order;\n"
    "  i64 signal = item % signals, chunk = item / signals;\n"
    "  i64 column = p->stage == PROBE ? item - signals * (p->chunks - 1) : -1;\n"
    "  if (p->stage == PROBE ? column >= order : chunk >= (p->stage == CARRY ? 1 : p->chunks))\n"
    "    return;\n"
    "  number forward[SLOTS + 1], feedback[SLOTS + 1], state[SLOTS];\n"
    "  read_coefficients(forward, b, p->forward_count, SLOTS);\n"
    "  read_coefficients(feedback, a, p->feedback_count, SLOTS);\n"
    "  GLOBAL number *own = work + (order + signal * p->chunks + chunk) * order;\n"
    "  i64 ends = start_of(p, signal, order);\n"
    "  if (p->stage == PROBE) { EACH(i, SLOTS) state[i] = OF_REAL(i == column); }\n"
    "  else if (chunk) read_state(state, own, 1, order, SLOTS);\n"
    "  else read_state(state, initial + ends, p->inner, p->has_initial ? order : 0, SLOTS);\n"
    "  int leaps = p->stage == CARRY && is_tame(work, order);\n"
    "  if (p->stage == CARRY) write_state(own, state, 1, order, SLOTS);\n"
    "  for (i64 end = p->stage == CARRY ? p->chunks - 1 : chunk + 1; chunk < end; chunk++) {\n"
    "    i64 first = column < 0 ? chunk * p->chunk : 0;\n"
    "    i64 at = start_of(p, signal, p->length) + first * p->inner;\n"
    "    if (leaps) leap(state, work, own, order);\n"
    "    else run(state, forward, feedback, in + at, out + at, p->inner,\n"
    "             min(p->chunk, p->length - first), column < 0, p->stage == FINISH);\n"
    "    own += order;\n"
    "    if (p->stage != FINISH)\n"
    "      write_state(column < 0 ? own : work + column * order, state, 1, order, SLOTS);\n"
    "  }\n"
    "  if (p->stage == FINISH && chunk == p->chunks)\n"
    "    write_state(last + ends, state, p->inner, order, SLOTS);\n"
    "}\n";

static ar_text source_of(const ar_target *target, int threads, const ar_recurrence_problem *p)
{
    ar_dtype dtype = (ar_dtype)p->dtype;
    int slots = (int)ar_ceil_pow2(ar_max64(p->order, 2));
    ar_text out = ar_begin_portable(target, threads, AR_QUOTE(AR_RECURRENCE_FIELDS));
    ar_text_add(&out,
                "typedef %s real;\n%s#define ZERO OF_REAL(0)\n#define NAMED(name) name\n"
                "#define SLOTS %d\n#define BATCH %d\nenum { PROBE, CARRY, FINISH };\n",
                ar_dtypes[ar_dtypes[dtype].part].name,
                ar_dtype_parts(dtype) == 2 ? complex_numbers : real_numbers, slots,
                (int)ar_min64(16, AR_HIGHEST_RECURRENCE / slots));
    ar_print_pieces(&out, steps);
    ar_text_add(&out, "%s", carry);
    ar_open_kernel(&out, target, threads,
                   "GLOBAL const number *in, GLOBAL const number *b, GLOBAL const number *a, "
                   "GLOBAL const number *initial, GLOBAL number *out, GLOBAL number *last, "
                   "GLOBAL number *work");
    ar_text_add(&out, "%s", body);
    return out;
}

/* Chunks are run twice, and the steps between them one after another. */
static void cut(ar_recurrence_problem *p, const ar_target *target)
{
    int64_t wanted = 256 * (int64_t)target->compute_units / (p->outer * p->inner);
    int64_t chunk = SHORTEST_CHUNK;
    while (chunk < p->length && (4 * p->length / chunk > chunk || p->length / chunk > wanted))
        chunk *= 2;
    if (p->length / chunk >= 4) {
        p->chunk = chunk;
        p->chunks = ar_ceil_div(p->length, chunk);
    }
}

static void add_kernels(ar_builder *builder, ar_recurrence_problem *p)
{
    const int *in = builder->inputs, *out = builder->outputs;
    int threads = (int)ar_min64(GROUP_SIZE, builder->target->max_group_size);
    cut(p, builder->target);
    int64_t signals = p->outer * p->inner;
    int64_t numbers = p->chunks > 1 ? (p->order + signals * p->chunks) * p->order : 0;
    int work = ar_scratch(builder, (size_t)(numbers * ar_dtypes[p->dtype].size));
    const int64_t items[] = {[PROBE] = signals * (p->chunks - 1) + p->order,
                             [CARRY] = signals,
                             [FINISH] = signals * p->chunks};
    for (p->stage = p->chunks > 1 ? PROBE : FINISH; p->stage <= FINISH; p->stage++) {
        ar_text source = source_of(builder->target, threads, p);
        ar_add_source(builder, &source,
                      &(ar_pass){{"recurrence"},
                                 AR_BUFFERS(in[0], in[1], in[2], in[3], out[0], out[1], work),
                                 .read_count = 4,
                                 .arguments = p,
                                 .argument_bytes = sizeof *p,
                                 .groups = ar_ceil_div(items[p->stage], threads),
                                 .group_size = threads});
    }
}

static void build(ar_builder *builder, const void *problem)
{
    ar_recurrence_problem p = *(const ar_recurrence_problem *)problem;
    const int *in = builder->inputs, *out = builder->outputs;
    p.chunk = p.length;
    p.chunks = 1;
    if (builder->target->dialect != AR_DIALECT_C)
        add_kernels(builder, &p);
    else
        ar_add_routine(builder, AR_ROUTINE_RECURRENCE, &p, sizeof p,
                       &(ar_pass){{"recurrence"},
                                  AR_BUFFERS(in[0], in[1], in[2], in[3], out[0], out[1]),
                                  .read_count = 4});
}

const ar_template ar_recurrence_template = {build};
