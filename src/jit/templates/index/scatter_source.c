/* The GPU kernels of a scatter. Positions are unsigned, so negative steps work by wrapping. */
#include "jit/emit/dialect.h"
#include "jit/templates/index/scatter.h"

typedef struct {
    ar_text *out;
    const ar_target *target;
    const ar_scatter_problem *problem;
    const ar_scatter_kernel *kernel;
} writer;

static const char opencl_shared_add[] =
    "INLINE void add_shared(LOCAL word *p, word x) {\n"
    "  union { word value; u32 bits; } old, next; u32 seen; old.value = *p;\n"
    "  do { seen = old.bits; next.value = old.value + x;\n"
    "    old.bits = atomic_cmpxchg((LOCAL u32 *)p, seen, next.bits); } while (old.bits != seen); "
    "}\n";

static void print_helpers(const writer *w)
{
    bool cuda = w->target->dialect == AR_DIALECT_CUDA;
    bool long_winners = ar_winner_dtype(w->problem) == AR_U64;
    if (w->problem->add) {
        ar_print_atomics(w->out, w->target);
        ar_text_line(w->out, "#define add_global atomic_add_%s", ar_dtypes[w->problem->word].name);
    }
    if (w->kernel->role == AR_SCATTER_BINNED)
        ar_text_add(w->out, "%s",
                    cuda                         ? "#define add_shared add_global\n"
                    : w->problem->word == AR_U32 ? "#define add_shared atomic_add\n"
                                                 : opencl_shared_add);
    if (w->kernel->role != AR_SCATTER_CONTEST)
        return;
    if (cuda)
        ar_text_line(w->out, "#define raise_to(p, x) atomicMax((%s *)(p), x)",
                     long_winners ? "unsigned long long" : "u32");
    else if (long_winners)
        ar_text_add(w->out, "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
                            "#define raise_to atom_max\n");
    else
        ar_text_line(w->out, "#define raise_to atomic_max");
}

static void print_prelude(const writer *w)
{
    const ar_scatter_problem *problem = w->problem;
    ar_print_types(w->out, w->target);
    ar_print_dialect(w->out, w->target);
    ar_text_line(w->out, "typedef %s idx; typedef %s winner;", w->kernel->wide ? "u64" : "u32",
                 ar_dtypes[ar_winner_dtype(problem)].name);
    if (!ar_scatter_picks_winners(w->kernel->role))
        ar_text_line(w->out, "typedef %s word; enum { PARTS = %d };", ar_dtypes[problem->word].name,
                     problem->parts);
    ar_text_line(w->out, "enum { SIZE = %d, BATCH = %d };", w->kernel->group_size,
                 w->kernel->batch);
    print_helpers(w);
    ar_text_line(w->out,
                 "typedef struct { i64 offset; %s i64 points, turns, scale, wrap, words; struct { "
                 "i64 extent, target, index, value, key; } axes[%d]; } argument_list;",
                 problem->has_values ? "" : ar_label_of("u64 value[%d];", problem->parts).text,
                 w->kernel->rank);
}

static void open_kernel(const writer *w)
{
    ar_scatter_role role = w->kernel->role;
    bool picks = ar_scatter_picks_winners(role);
    ar_label indices = {""};
    if (w->problem->index_dtype)
        indices =
            ar_label_of("GLOBAL const %s *indices, ", ar_dtypes[w->problem->index_dtype].name);
    ar_label buffers =
        ar_label_of("%s%s%s%s", indices.text,
                    w->problem->has_values && !picks ? "GLOBAL const word *values, " : "",
                    role == AR_SCATTER_SETTLE ? "GLOBAL const winner *winners, " : "",
                    picks ? "GLOBAL winner *winners" : "GLOBAL word *target");
    ar_open_kernel(w->out, w->target, w->kernel->group_size, buffers.text);
}

/* Splits `rest` into coordinates of the axes from `first` up to `end`. */
static void print_steps(const writer *w, int first, int end)
{
    for (int d = end - 1; d >= first; d--) {
        ar_label axis = ar_label_of("(idx)arguments.axes[%d]", d);
        if (d > first)
            ar_text_line(w->out, "c = rest %% %s.extent; rest /= %s.extent;", axis.text, axis.text);
        else
            ar_text_line(w->out, "c = rest;");
        ar_text_line(w->out, "to[b] += c * %s.target; at[b] += c * %s.index;", axis.text,
                     axis.text);
        ar_text_line(w->out, "from += c * %s.value; key[b] += c * %s.key;", axis.text, axis.text);
    }
}

/* A point past the end loads what the last one does, so that no load waits on a branch. */
static void print_loads(const writer *w)
{
    const ar_scatter_kernel *kernel = w->kernel;
    ar_text_line(w->out, "idx c, from = 0, rest = first + b * SIZE;");
    ar_text_line(w->out, "rest = rest < points ? rest : points - 1;");
    ar_text_line(w->out, "to[b] = (idx)arguments.offset; at[b] = key[b] = 0;");
    print_steps(w, kernel->serial_rank, kernel->rank);
    if (kernel->serial_rank)
        ar_text_line(w->out, "rest = turn;");
    print_steps(w, 0, kernel->serial_rank);
    if (w->problem->index_dtype) {
        ar_text_line(w->out, "i64 index = indices[at[b]];");
        ar_text_line(w->out, "c = (idx)index + (index < 0 ? (idx)arguments.wrap : 0);");
        ar_text_line(w->out, "to[b] += c * (idx)arguments.scale; key[b] += c;");
    }
    if (ar_scatter_picks_winners(kernel->role))
        return;
    for (int part = 0; part < w->problem->parts; part++)
        if (w->problem->has_values)
            ar_text_line(w->out, "x[b][%d] = values[from * PARTS + %d];", part, part);
        else
            ar_text_line(w->out, "x[b][%d] = %s(arguments.value[%d]));", part,
                         w->problem->word == AR_F32   ? "as_f32((u32)"
                         : w->problem->word == AR_F64 ? "as_f64("
                                                      : "((word)",
                         part);
}

static void print_stores(const writer *w)
{
    ar_scatter_role role = w->kernel->role;
    if (role == AR_SCATTER_CLAIM)
        ar_text_line(w->out, "winners[key[b]] = (winner)at[b];");
    if (role == AR_SCATTER_CONTEST)
        ar_text_line(w->out,
                     "if (winners[key[b]] < at[b]) raise_to(winners + key[b], (winner)at[b]);");
    if (role == AR_SCATTER_SETTLE)
        ar_text_line(w->out, "if (winners[key[b]] != at[b]) continue;");
    for (int part = 0; !ar_scatter_picks_winners(role) && part < w->problem->parts; part++) {
        ar_label place = ar_label_of("to[b] * PARTS + %d", part);
        if (role == AR_SCATTER_BINNED)
            ar_text_line(w->out, "add_shared(bins + (%s), x[b][%d]);", place.text, part);
        else if (w->problem->add)
            ar_text_line(w->out, "add_global(target + (%s), x[b][%d]);", place.text, part);
        else
            ar_text_line(w->out, "target[%s] = x[b][%d];", place.text, part);
    }
}

static void print_loop(const writer *w)
{
    ar_text_line(w->out, "idx points = (idx)arguments.points;");
    ar_text_line(w->out, "for (idx first = (idx)GROUP * (SIZE * BATCH) + THREAD; first < points; "
                         "first += (idx)GROUPS * (SIZE * BATCH))");
    ar_text_line(w->out, "%s{",
                 w->kernel->serial_rank ? "for (idx turn = 0; turn < arguments.turns; turn++) "
                                        : "");
    ar_text_line(w->out, "idx to[BATCH], at[BATCH], key[BATCH];");
    if (!ar_scatter_picks_winners(w->kernel->role))
        ar_text_line(w->out, "word x[BATCH][PARTS];");
    ar_text_line(w->out, "#pragma unroll");
    ar_text_line(w->out, "for (int b = 0; b < BATCH; b++) {");
    print_loads(w);
    ar_text_line(w->out, "}");
    ar_text_line(w->out, "#pragma unroll");
    ar_text_line(w->out, "for (int b = 0; b < BATCH; b++) {");
    ar_text_line(w->out, "if (first + b * SIZE >= points) continue;");
    print_stores(w);
    ar_text_line(w->out, "}");
    ar_text_line(w->out, "}");
}

/* Sums start from -0, which changes nothing that it is added to. */
static void print_binned(const writer *w)
{
    static const char each_bin[] = "for (u32 i = THREAD; i < (u32)arguments.words; i += SIZE)";
    ar_text_line(w->out, "SHARED word bins[%d];", w->kernel->bins);
    ar_text_line(w->out, "%s bins[i] = %s;", each_bin,
                 ar_dtype_is(w->problem->word, AR_KIND_FLOAT) ? "-0.0f" : "0");
    ar_text_line(w->out, "BARRIER;");
    print_loop(w);
    ar_text_line(w->out, "BARRIER;");
    ar_text_line(w->out, "%s add_global(target + i, bins[i]);", each_bin);
}

void ar_print_scatter(ar_text *out, const ar_target *target, const ar_scatter_problem *problem,
                      const ar_scatter_kernel *kernel)
{
    writer w = {out, target, problem, kernel};
    print_prelude(&w);
    open_kernel(&w);
    if (kernel->role == AR_SCATTER_BINNED)
        print_binned(&w);
    else
        print_loop(&w);
    ar_text_line(out, "}");
}
