/* The frame of the kernel that jit/ir/stencil.h describes. Threads past the end of the grid go on
 * like the others, so that all reach each barrier. */
#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/emit/emit.h"
#include "jit/emit/functions.h"
#include "jit/templates/stencil/values.h"

#include <stdlib.h>
#include <string.h>

/* The last barrier keeps the next trip from overwriting what a slower thread has yet to read. */
static void print_trip(ar_stencil_printer *state)
{
    const ar_stencil *stencil = state->stencil;
    for (int i = 0; i < stencil->instr_count; i++)
        if (stencil->instrs[i].instr.op == AR_OP_LOAD)
            ar_print_stencil_value(state, i);
    ar_print_next_loads(state);
    int unshared = 0;
    for (int i = 0; i < stencil->instr_count; i++) {
        if (stencil->instrs[i].barrier) {
            for (; unshared < i; unshared++)
                ar_print_sharing(state, unshared);
            ar_text_line(state->out, "BARRIER;");
        }
        if (stencil->instrs[i].instr.op != AR_OP_LOAD)
            ar_print_stencil_value(state, i);
    }
    ar_print_kept_rows(state, false);
    if (unshared)
        ar_text_line(state->out, "BARRIER;");
}

/* The first point along X that anything is stored at. */
static int first_stored(const ar_stencil *stencil)
{
    int64_t first = stencil->period[AR_X];
    for (int i = 0; i < stencil->instr_count; i++)
        if (stencil->instrs[i].instr.op == AR_OP_STORE)
            first = ar_min64(first, stencil->instrs[i].box.origin[AR_X]);
    return (int)first;
}

/* Neighbouring groups have neighbouring tiles, so that they find each other's halo in the cache.
 * The last threads of a line have the halo on both sides, so that the stores of a warp are aligned.
 */
static void print_places(ar_stencil_printer *state)
{
    const ar_stencil *stencil = state->stencil;
    ar_text *out = state->out;
    int width = stencil->tiling.threads[AR_X], lines = stencil->tiling.points[AR_Y];
    ar_text_line(out, "const u32 thread = THREAD, group = GROUP, stack = group / a.p[%d];",
                 AR_TILES_X);
    ar_text_line(out,
                 "const i32 tx = (thread + %d) %% %d, ty = thread / %d * %d, own = ty * %d + tx;",
                 stencil->margin[AR_X], width, width, lines, width);
    ar_text_line(out, "const i32 x = (i32)(group %% a.p[%d]) * %d + tx + %d;", AR_TILES_X,
                 ar_stored_extent(stencil, AR_X), first_stored(stencil) - stencil->margin[AR_X]);
    ar_text_line(out, "const i32 y = (i32)(stack %% a.p[%d]) * %d + ty - %d;", AR_TILES_Y,
                 ar_stored_extent(stencil, AR_Y), stencil->margin[AR_Y]);
    ar_text_line(out, "const i32 top = stack / a.p[%d] * a.p[%d], end = top + a.p[%d];", AR_TILES_Y,
                 AR_STORED_ROWS, AR_STORED_ROWS);
    for (int line = 0; line < lines; line++)
        ar_text_line(out, "const bool stores%d = (u32)(tx - %d) < %d && (u32)(ty + %d) < %d;", line,
                     stencil->margin[AR_X], ar_stored_extent(stencil, AR_X),
                     line - stencil->margin[AR_Y], ar_stored_extent(stencil, AR_Y));
    ar_text_line(out, "i32 z = top - %d;", stencil->halo[AR_Z]);
}

static int group_size(const ar_stencil *stencil)
{
    return stencil->tiling.threads[AR_Y] * stencil->tiling.threads[AR_X];
}

static void print_kernel(ar_stencil_printer *state, const ar_target *target)
{
    const ar_stencil *stencil = state->stencil;
    const ar_stencil_instr *end = stencil->instrs + stencil->instr_count;
    ar_text *out = state->out;
    ar_text_add(out, "KERNEL(%d) void " AR_KERNEL_NAME "(", group_size(stencil));
    for (int buffer = 0; buffer < stencil->input_count + stencil->output_count; buffer++) {
        const ar_stencil_instr *value = stencil->instrs;
        while (!value->box.dtype || value->box.buffer != buffer)
            value++;
        ar_text_add(out, "GLOBAL %s *b%d, ", ar_type_name(value->box.dtype), buffer);
    }
    ar_text_line(out, "argument_list a) {");
    for (const ar_stencil_instr *value = stencil->instrs; value < end; value++)
        if (value->shared_rows)
            ar_text_line(out, "SHARED %s s%d[%d];", ar_type_name(value->instr.type),
                         (int)(value - stencil->instrs), ar_shared_elements(stencil, value));
    print_places(state);
    ar_print_kept_rows(state, true);
    ar_print_entry(out, target);
    ar_print_first_loads(state);
    ar_text_line(out, "do {");
    print_trip(state);
    ar_text_line(out, "} while ((z += %d) < end);", stencil->tiling.points[AR_Z]);
    ar_text_line(out, "}");
}

/* Of the three numbers that `wrap` compares as unsigned, the least is the one on the grid. */
static void print_prelude(ar_text *out, const ar_stencil_printer *state, const ar_target *target)
{
    const ar_stencil *stencil = state->stencil;
    ar_kernel *kernel = calloc(1, sizeof *kernel + (size_t)stencil->instr_count * sizeof(ar_instr));
    out->failed |= !kernel;
    if (!kernel)
        return;
    for (; kernel->instr_count < stencil->instr_count; kernel->instr_count++)
        kernel->instrs[kernel->instr_count] = stencil->instrs[kernel->instr_count].instr;
    ar_print_types(out, target);
    ar_print_dialect(out, target);
    ar_print_functions(out, kernel, target);
    free(kernel);
    ar_text_add(
        out,
        "INLINE u32 least(u32 a, u32 b) { return a < b ? a : b; }\n"
        "INLINE u32 wrap(u32 c, u32 period) { return least(c - period, least(c + period, c)); }\n"
        "typedef struct {");
    if (stencil->scalar_count)
        ar_text_add(out, " u64 s[%d];", stencil->scalar_count);
    ar_text_add(out, " i32 p[%d]; } argument_list;\n\n", state->number_count);
}

/* The kernel is printed first, since that finds its arguments. */
static void build(ar_builder *builder, const void *problem)
{
    const ar_stencil *stencil = problem;
    const int32_t *tiles = stencil->tiling.tiles;
    ar_text body = {0}, source = {0};
    ar_stencil_printer state = {stencil, &body, .number_count = AR_FIXED_NUMBERS};
    body.failed = !AR_RESERVE(state.numbers, state.number_capacity, AR_FIXED_NUMBERS + 1);
    if (!body.failed)
        print_kernel(&state, builder->target);
    char *text = ar_text_finish(&body);
    source.failed = !text;
    if (text) {
        memcpy(state.numbers, (int32_t[]){tiles[AR_Y], tiles[AR_X], stencil->tiling.rows},
               AR_FIXED_NUMBERS * sizeof *state.numbers);
        if (state.number_count % 2)
            state.numbers[state.number_count++] = 0;
        print_prelude(&source, &state, builder->target);
        ar_text_add(&source, "%s", text);
    }
    int buffers[AR_MAX_OPERANDS + AR_MAX_OPERANDS],
        count = stencil->input_count + stencil->output_count;
    for (int i = 0; i < count; i++)
        buffers[i] = i < stencil->input_count ? builder->inputs[i]
                                              : builder->outputs[i - stencil->input_count];
    ar_add_source(builder, &source,
                  &(ar_pass){{"stencil steps"},
                             .buffers = buffers,
                             .buffer_count = count,
                             .read_count = stencil->input_count,
                             .arguments = state.numbers,
                             .argument_bytes = (size_t)state.number_count * sizeof *state.numbers,
                             .with_scalars = true,
                             .groups = (int64_t)tiles[AR_Z] * tiles[AR_Y] * tiles[AR_X],
                             .group_size = group_size(stencil)});
    free(text);
    free(state.numbers);
}

const ar_template ar_stencil_template = {build};
