/* Prints the statements of a stencil's kernel, once for each of a thread's points. */
#include "jit/templates/stencil/values.h"

#include "base/util.h"
#include "jit/emit/emit.h"
#include "jit/emit/functions.h"

/* A number up to this is likely to belong to the stencil's shape, and is a literal. */
#define LARGEST_LITERAL 8

/* One of a thread's points in a trip. */
typedef struct {
    int row, line;
} point;

/* Equal numbers are one argument, which shows the compiler what positions have in common. */
static ar_label number(ar_stencil_printer *state, int32_t value)
{
    if (value >= -LARGEST_LITERAL && value <= LARGEST_LITERAL)
        return ar_label_of("%d", value);
    int place = AR_FIXED_NUMBERS;
    while (place < state->number_count && state->numbers[place] != value)
        place++;
    /* One to spare, for padding. */
    state->out->failed |= !AR_RESERVE(state->numbers, state->number_capacity, place + 2);
    if (place == state->number_count && !state->out->failed)
        state->numbers[state->number_count++] = value;
    return ar_label_of("a.p[%d]", place);
}

static ar_label name(const ar_stencil *stencil, char letter, int which, point at)
{
    const ar_stencil_instr *value = &stencil->instrs[which];
    return ar_label_of("%c%d_%d_%d", letter, which,
                       ar_varies(value, AR_Z) ? at.row + value->depth : 0,
                       ar_varies(value, AR_Y) ? at.line : 0);
}

static ar_label operand(const ar_stencil *stencil, const ar_stencil_instr *value, int arg, point at)
{
    int which = value->instr.arg[arg];
    at.row += ar_row_read(value, &stencil->instrs[which]);
    at.line += ar_shift(value, AR_Y);
    return name(stencil, 'v', which, at);
}

/* A point's coordinate in the value's box, before it is taken round the grid. */
static const char *coordinate(ar_stencil_printer *state, const ar_stencil_instr *value, int axis,
                              point at)
{
    ar_label own = axis == AR_Z   ? ar_label_of("z + %d", at.row + value->lead)
                   : axis == AR_Y ? ar_label_of("y + %d", at.line)
                   : state->stencil->rank > 1
                       ? ar_label_of("x")
                       : ar_label_of("x + (z + %d) * %d", at.row + value->lead,
                                     ar_stored_extent(state->stencil, AR_X));
    return ar_text_fragment(state->out, "(u32)(%s - %s)", own.text,
                            number(state, value->box.origin[axis]).text);
}

static const char *wrapped(ar_stencil_printer *state, const ar_stencil_instr *value, int axis,
                           point at)
{
    const char *plain = coordinate(state, value, axis, at);
    return ar_text_fragment(state->out, "wrap(%s, %s)", plain,
                            number(state, state->stencil->period[axis]).text);
}

/* Z comes last, since the rest is the same on every trip. A load may lie outside its box, except
 * along `safe_axis`, which may be -1. */
static const char *element(ar_stencil_printer *state, const ar_stencil_instr *value, point at,
                           int part, int safe_axis)
{
    const ar_grid_box *box = &value->box;
    const char *sum = ar_text_fragment(state->out, "%s", number(state, box->offset).text);
    for (int axis = AR_X; axis >= 0; axis--) {
        if (!box->stride[axis])
            continue;
        const char *place = coordinate(state, value, axis, at);
        if (value->instr.op == AR_OP_LOAD && axis != safe_axis) {
            place = wrapped(state, value, axis, at);
            place = ar_text_fragment(state->out, "least(%s, %s - 1)", place,
                                     number(state, box->extent[axis]).text);
        }
        sum = ar_text_fragment(state->out, "%s + %s * %s", sum, place,
                               number(state, box->stride[axis]).text);
    }
    return ar_text_fragment(state->out, "b%d[(u32)(%s) * %du + %d]", box->buffer, sum,
                            ar_dtype_parts(box->dtype), part);
}

static ar_label shared_element(const ar_stencil *stencil, int which, point at, int across)
{
    const ar_tiling *tiling = &stencil->tiling;
    int line =
        (at.row - stencil->instrs[which].first_shared) * ar_tile_extent(tiling, AR_Y) + at.line;
    return ar_label_of("s%d[own + %d]", which,
                       stencil->instrs[which].padding + line * tiling->threads[AR_X] + across);
}

static bool is_own_line(const ar_stencil *stencil, int line)
{
    return line >= 0 && line < stencil->tiling.points[AR_Y];
}

static ar_label shifted(const ar_stencil *stencil, const ar_stencil_instr *value, point at)
{
    int source = value->instr.arg[0];
    point from = {at.row + ar_row_read(value, &stencil->instrs[source]),
                  at.line + ar_shift(value, AR_Y)};
    return !ar_shift(value, AR_X) && is_own_line(stencil, from.line)
               ? operand(stencil, value, 0, at)
               : shared_element(stencil, source, from, ar_shift(value, AR_X));
}

static ar_label scalar(const ar_instr *instr)
{
    return ar_label_of(
        ar_dtype_is(instr->type, AR_KIND_FLOAT) ? "as_%s((u%d)a.s[%d])" : "(%s)(u%d)a.s[%d]",
        ar_type_name(instr->type), 8 * ar_dtypes[instr->type].size, (int)instr->bits);
}

static void print_expression(ar_stencil_printer *state, int which, point at)
{
    const ar_stencil *stencil = state->stencil;
    const ar_stencil_instr *value = &stencil->instrs[which];
    const ar_instr *instr = &value->instr;
    ar_text *out = state->out;
    if (instr->op == AR_OP_CONST) {
        ar_text_add(out, "%s", ar_constant_text(instr->type, instr->bits).text);
    } else if (instr->op == AR_OP_SCALAR) {
        ar_text_add(out, "%s", scalar(instr).text);
    } else if (instr->op == AR_OP_LOAD) {
        ar_text_add(out, "%s", name(stencil, 'n', which, at).text);
    } else if (instr->op == AR_OP_VIEW) {
        ar_text_add(out, "%s", shifted(stencil, value, at).text);
    } else if (instr->op == AR_OP_INDEX) {
        ar_text_add(out, "%s < ", wrapped(state, value, instr->part, at));
        ar_text_add(out, "(u32)%s", number(state, value->box.extent[instr->part]).text);
    } else if (instr->op == AR_OP_SELECT) {
        ar_text_add(out, "%s ? %s : %s", operand(stencil, value, 0, at).text,
                    operand(stencil, value, 1, at).text, operand(stencil, value, 2, at).text);
    } else {
        ar_dtype operands = stencil->instrs[instr->arg[0]].instr.type;
        ar_text_add(out, "%s(%s", ar_function_name(instr->op, operands, instr->type).text,
                    operand(stencil, value, 0, at).text);
        if (instr->arg[1] >= 0)
            ar_text_add(out, ", %s", operand(stencil, value, 1, at).text);
        ar_text_add(out, ")");
    }
}

static void print_store(ar_stencil_printer *state, const ar_stencil_instr *value, point at)
{
    const ar_stencil *stencil = state->stencil;
    ar_text *out = state->out;
    ar_print_indent(out);
    ar_text_add(out, "if (stores%d", at.line);
    if (at.row < stencil->halo[AR_Z])
        ar_text_add(out, " & (z + %d >= top)", at.row);
    for (int axis = AR_X; axis >= 0; axis--)
        if (value->box.stride[axis]) {
            ar_text_add(out, " & (%s < ", coordinate(state, value, axis, at));
            ar_text_add(out, "(u32)%s)", number(state, value->box.extent[axis]).text);
        }
    ar_text_add(out, ") {");
    for (int part = 0; part < ar_dtype_parts(value->box.dtype); part++)
        ar_text_add(out, " %s = %s;", element(state, value, at, part, -1),
                    operand(stencil, value, part, at).text);
    ar_text_add(out, " }\n");
}

static int copy_count(const ar_stencil *stencil, int which)
{
    const ar_stencil_instr *value = &stencil->instrs[which];
    return ar_copies(value, &stencil->tiling, AR_Z) * ar_copies(value, &stencil->tiling, AR_Y);
}

static point point_of(const ar_stencil *stencil, int which, int copy)
{
    int lines = ar_copies(&stencil->instrs[which], &stencil->tiling, AR_Y);
    return (point){copy / lines, copy % lines};
}

void ar_print_stencil_value(ar_stencil_printer *state, int which)
{
    const ar_stencil *stencil = state->stencil;
    const ar_stencil_instr *value = &stencil->instrs[which];
    for (int copy = 0; copy < copy_count(stencil, which); copy++) {
        point at = point_of(stencil, which, copy);
        if (value->instr.op == AR_OP_STORE) {
            print_store(state, value, at);
            continue;
        }
        ar_print_indent(state->out);
        ar_text_add(state->out, "%s %s = ", ar_type_name(value->instr.type),
                    name(stencil, 'v', which, at).text);
        print_expression(state, which, at);
        ar_text_add(state->out, ";\n");
    }
}

static void print_loads(ar_stencil_printer *state, bool first, int safe_axis)
{
    const ar_stencil *stencil = state->stencil;
    for (int i = 0; i < stencil->instr_count; i++) {
        const ar_stencil_instr *value = &stencil->instrs[i];
        if (value->instr.op != AR_OP_LOAD || !(first || ar_varies(value, AR_Z)))
            continue;
        for (int copy = 0; copy < copy_count(stencil, i); copy++) {
            point at = point_of(stencil, i, copy), from = at;
            from.row += first ? 0 : stencil->tiling.points[AR_Z];
            ar_text_line(state->out, "%s%s%s = %s;", first ? ar_type_name(value->instr.type) : "",
                         first ? " " : "", name(stencil, 'n', i, at).text,
                         element(state, value, from, value->instr.part, safe_axis));
        }
    }
}

void ar_print_first_loads(ar_stencil_printer *state)
{
    print_loads(state, true, -1);
}

/* Nearly every trip has all of its rows inside the arrays, and then positions cost far less. */
void ar_print_next_loads(ar_stencil_printer *state)
{
    const ar_stencil *stencil = state->stencil;
    ar_text *out = state->out;
    int rows = stencil->tiling.points[AR_Z], walked = stencil->rank == 1 ? AR_X : AR_Z;
    const char *inside = "1";
    for (const ar_stencil_instr *value = stencil->instrs;
         value < stencil->instrs + stencil->instr_count; value++)
        for (int end = 0; end < 2 && value->instr.op == AR_OP_LOAD && value->box.stride[walked];
             end++) {
            const char *place =
                coordinate(state, value, walked, (point){rows + end * (rows - 1), 0});
            inside = ar_text_fragment(out, "%s & (%s < (u32)%s)", inside, place,
                                      number(state, value->box.extent[walked]).text);
        }
    ar_text_line(out, "if (z + %d >= end) {", rows);
    ar_text_line(out, "} else if (%s) {", inside);
    print_loads(state, false, walked);
    ar_text_line(out, "} else {");
    print_loads(state, false, -1);
    ar_text_line(out, "}");
}

static bool is_read_by_others(const ar_stencil *stencil, int which, int line)
{
    for (const ar_stencil_instr *reader = stencil->instrs + which;
         reader < stencil->instrs + stencil->instr_count; reader++)
        if (reader->instr.arg[0] == which &&
            (ar_shift(reader, AR_X) || !is_own_line(stencil, line - ar_shift(reader, AR_Y))))
            return true;
    return false;
}

void ar_print_sharing(ar_stencil_printer *state, int which)
{
    const ar_stencil *stencil = state->stencil;
    const ar_stencil_instr *value = &stencil->instrs[which];
    for (int line = 0; value->shared_rows && line < stencil->tiling.points[AR_Y]; line++)
        for (int row = 0; row < value->shared_rows && is_read_by_others(stencil, which, line);
             row++) {
            point at = {value->first_shared + row, line};
            ar_text_line(state->out, "%s = %s;", shared_element(stencil, which, at, 0).text,
                         name(stencil, 'v', which, at).text);
        }
}

void ar_print_kept_rows(ar_stencil_printer *state, bool first)
{
    const ar_stencil *stencil = state->stencil;
    for (int i = 0; i < stencil->instr_count; i++) {
        const ar_stencil_instr *value = &stencil->instrs[i];
        for (int row = -value->depth; row < 0; row++)
            for (int line = 0; line < ar_copies(value, &stencil->tiling, AR_Y); line++) {
                ar_label kept = name(stencil, 'v', i, (point){row, line});
                point later = {row + stencil->tiling.points[AR_Z], line};
                if (first)
                    ar_text_line(state->out, "%s %s = 0;", ar_type_name(value->instr.type),
                                 kept.text);
                else
                    ar_text_line(state->out, "%s = %s;", kept.text,
                                 name(stencil, 'v', i, later).text);
            }
    }
}
