/* Runs one task. One level is cut into tiles; the loops outside it take a point at a time, and
 * those inside it take a point at a time for the whole tile at once. */
#include "backend/cpu/interpreter/interpreter.h"

#include "backend/cpu/interpreter/machine.h"
#include "backend/cpu/interpreter/stacked.h"
#include "base/util.h"

#include <string.h>

static void run_body(machine *m, int stage);

/* How many accumulators a reduction has. */
static int accumulators_of(const machine *m, const ar_instr *reduce)
{
    int level = ar_instr_level(m->kernel, reduce);
    if (m->rows > 1)
        return (int)m->task->nx;
    return level > m->interpreter->tile_level ? m->n : ar_accumulators_at(m->schedule, level);
}

/* Fills a tile with a scalar value, if some instruction needs it as a vector. */
static void spread(const machine *m, int value)
{
    const ar_interpreted *step = &m->interpreter->steps[value];
    if (step->spread < 0)
        return;
    uint64_t bits;
    memcpy(&bits, m->values[value], sizeof bits); /* every value has room for 8 bytes */
    m->interpreter->primitives->ramp[size_of(m->kernel->instrs[value].type) / 8](
        m->scratch + step->spread, bits, 0, m->widest);
}

/* The first field of a compound reduction does the work of all, whose values are their homes. */
static void accumulate(const machine *m, int value)
{
    const ar_instr *instr = &m->kernel->instrs[value];
    const ar_interpreted *step = &m->interpreter->steps[value];
    const ar_primitives *primitives = m->interpreter->primitives;
    const void *terms = m->values[step->operand[0]];
    const void *second = step->operand[1] < 0 ? NULL : m->values[step->operand[1]];
    int n = ar_instr_level(m->kernel, instr) >= m->interpreter->tile_level ? m->n : 1;
    if (!ar_compound_fields(instr->combine))
        ar_accumulator_for(primitives, m->kernel, instr)(m->scratch + step->home,
                                                         m->scratch + step->positions, terms,
                                                         second, n, accumulators_of(m, instr));
    else if (!instr->part)
        ar_compound_for(primitives, instr)
            ->step(m->values + value, terms, second, n, accumulators_of(m, instr));
}

static void run_instr(machine *m, int value)
{
    const ar_instr *instr = &m->kernel->instrs[value];
    const ar_interpreted *step = &m->interpreter->steps[value];
    const ar_primitives *primitives = m->interpreter->primitives;
    char *out = m->values[value], **values = m->values;
    const int16_t *operand = step->operand;
    int n = step->vector ? m->n : 1;
    if (step->map) {
        const char *a = values[operand[0]];
        step->map(out, a, operand[1] < 0 ? a : values[operand[1]],
                  operand[2] < 0 ? a : values[operand[2]], n);
    } else if (instr->access >= 0) {
        ar_interpret_access(m, value, out, n);
    } else if (instr->op == AR_OP_REDUCE) {
        accumulate(m, value);
        return;
    } else if (instr->op == AR_OP_PHILOX) {
        primitives->philox((uint32_t *)out, (const uint32_t *)values[operand[0]],
                           (const uint32_t *)values[operand[1]],
                           *(const uint64_t *)values[operand[2]],
                           *(const uint64_t *)values[operand[3]], instr->part, n);
    } else if (instr->op == AR_OP_VARIATE) {
        primitives->variates[instr->part][m->kernel->instrs[instr->arg[1]].type == AR_F64](
            out, (const uint64_t *)values[operand[0]], values[operand[1]], values[operand[2]],
            values[operand[3]], n);
    } else if (instr->op == AR_OP_CONST || instr->op == AR_OP_SCALAR) {
        memcpy(out, instr->op == AR_OP_CONST ? &instr->bits : &m->task->scalars[instr->bits], 8);
    } else {
        primitives->apply_math[instr->type == AR_F64](
            m->task->math[ar_math_entry(instr->op, instr->type)], out, values[operand[0]],
            values[operand[operand[1] >= 0]], n);
    }
    spread(m, value);
}

static void run_stage(machine *m, int stage)
{
    const ar_kernel *kernel = m->kernel;
    int end = kernel->stage_first[stage + 1];
    int64_t slot = m->point * (m->schedule->vector_level == 0 ? m->widest : 1);
    for (int i = 0; kernel->multipass && kernel->stage_level[stage] == 1 && i < end; i++) {
        if (!kernel->instrs[i].carried)
            continue;
        m->values[i] = m->task->carried +
                       m->interpreter->steps[i].carried * m->task->carried_bytes +
                       slot * size_of(kernel->instrs[i].type);
        if (kernel->instrs[i].stage < stage)
            spread(m, i);
    }
    for (int i = kernel->stage_first[stage]; i < end; i++)
        run_instr(m, i);
}

/* Runs `count` points along a level's last axis, from its present coordinate. */
static void run_along(machine *m, int stage, int64_t count, int64_t point)
{
    int level = m->kernel->stage_level[stage], axis = ar_last_axis(&m->kernel->levels[level]);
    bool tiled = level == m->interpreter->tile_level;
    for (int64_t done = 0, taken; done < count; done += taken, m->coordinate[axis] += taken) {
        taken = tiled ? ar_min64(AR_TILE, count - done) : 1;
        if (tiled)
            m->n = (int)taken;
        m->point = point + done;
        run_body(m, stage);
    }
}

static void run_stacked(machine *m, int stage)
{
    int columns = m->n;
    int64_t *row = &m->coordinate[m->kernel->axis_count - 1];
    ar_repeat_for_rows(m->interpreter, m->values, columns, m->rows);
    for (*row = m->task->begin; *row < m->task->end; *row += m->rows) {
        m->n = columns * (int)ar_min64(m->rows, m->task->end - *row);
        run_stage(m, stage);
    }
    m->n = columns;
}

static void run_points(machine *m, int stage)
{
    const ar_kernel *kernel = m->kernel;
    int level = kernel->stage_level[stage];
    const ar_level *loop = &kernel->levels[level];
    int last = ar_last_axis(loop);
    int64_t point = 0, end = value_of(m, loop->size);
    if (loop->ragged) {
        point = integer_of(m, ar_first_reduce(kernel, stage)->arg[2]);
        end = integer_of(m, ar_first_reduce(kernel, stage)->arg[3]);
    } else if (level == 1 && kernel->split) {
        point = m->task->begin;
        end = m->task->end;
    }
    while (point < end) {
        int64_t rest = point;
        for (int axis = last; axis > loop->first_axis; axis--) {
            m->coordinate[axis] = rest % value_of(m, kernel->extent[axis]);
            rest /= value_of(m, kernel->extent[axis]);
        }
        m->coordinate[loop->first_axis] = rest;
        int64_t count =
            ar_min64(end - point, value_of(m, kernel->extent[last]) - m->coordinate[last]);
        run_along(m, stage, count, point);
        point += count;
    }
}

static void begin_reduction(const machine *m, int value)
{
    const ar_instr *instr = &m->kernel->instrs[value];
    const ar_interpreted *step = &m->interpreter->steps[value];
    const ar_primitives *primitives = m->interpreter->primitives;
    ar_dtype type = ar_reduce_type(m->kernel, instr);
    primitives->ramp[size_of(type) / 8](m->scratch + step->home, ar_reduce_start(m->kernel, instr),
                                        0, accumulators_of(m, instr));
    if (ar_op_is_arg(instr->combine))
        primitives->ramp[size_of(instr->type) / 8](m->scratch + step->positions,
                                                   ar_dtype_highest(instr->type), 0,
                                                   accumulators_of(m, instr));
}

static void fold_lanes(const machine *m, int value)
{
    const ar_instr *instr = &m->kernel->instrs[value];
    const ar_interpreted *step = &m->interpreter->steps[value];
    char *sums = m->scratch + step->home, *positions = m->scratch + step->positions;
    const ar_primitives *primitives = m->interpreter->primitives;
    for (int half = accumulators_of(m, instr) / 2; !step->vector && half > 0; half /= 2)
        if (!ar_compound_fields(instr->combine))
            ar_accumulator_for(primitives, m->kernel, instr)(
                sums, positions, sums + (ptrdiff_t)half * size_of(ar_reduce_type(m->kernel, instr)),
                ar_op_is_arg(instr->combine) ? positions + (ptrdiff_t)half * size_of(instr->type)
                                             : NULL,
                half, half);
        else if (!instr->part)
            ar_compound_for(primitives, instr)->merge(m->values + value, 0, half, half);
}

/* Moves a reduction's result to its place among the partial ones or, when finishing, back. */
static void exchange_partial(const machine *m, int value)
{
    const ar_instr *instr = &m->kernel->instrs[value];
    const ar_interpreted *step = &m->interpreter->steps[value];
    int x = ar_last_axis(&m->kernel->levels[0]);
    int64_t index = m->coordinate[x] + (x ? m->coordinate[x - 1] * m->task->pitch : 0);
    for (int i = 0; i <= ar_op_is_arg(instr->combine); i++) {
        int size = size_of(i ? instr->type : ar_reduce_type(m->kernel, instr));
        char *own = m->scratch + (i ? step->positions : step->home);
        char *shared = m->task->partial[2 * instr->bits + i] + index * size;
        memcpy(m->task->finish ? own : shared, m->task->finish ? shared : own,
               (size_t)size * (step->vector ? m->n : 1));
    }
}

static const void *first_element(const machine *m, int load)
{
    const ar_instr *instr = &m->kernel->instrs[load];
    return m->task->base[instr->access] + m->task->origin[instr->access] * size_of(instr->type);
}

static void run_sparse_loop(const machine *m)
{
    const ar_sparse_loop *loop = &m->interpreter->sparse;
    const int16_t *operand = m->interpreter->steps[loop->reduce].operand;
    m->interpreter->primitives->sparse_dot[m->kernel->instrs[loop->reduce].type](
        m->values[loop->reduce], (const int32_t *)m->values[operand[2]],
        (const int32_t *)m->values[operand[3]], first_element(m, loop->columns),
        first_element(m, loop->values), first_element(m, loop->x), m->n,
        ar_accumulators_at(m->schedule, m->kernel->level_count - 1));
}

/* Runs the loop that opens at `stage`. */
static void run_loop(machine *m, int stage)
{
    const ar_kernel *kernel = m->kernel;
    int level = kernel->stage_level[stage], reduces[AR_MAX_REDUCES];
    if (kernel->levels[level].ragged && m->interpreter->sparse.reduce >= 0) {
        run_sparse_loop(m);
        return;
    }
    int count = ar_loop_reductions(kernel, stage, reduces);
    if (!m->task->finish) {
        for (int i = 0; i < count; i++)
            begin_reduction(m, reduces[i]);
        (m->rows > 1 ? run_stacked : run_points)(m, stage);
    }
    for (int i = 0; i < count; i++) {
        if (!m->task->finish)
            fold_lanes(m, reduces[i]);
        if (level == 1 && kernel->split)
            exchange_partial(m, reduces[i]);
        spread(m, reduces[i]);
    }
}

static void run_body(machine *m, int stage)
{
    const ar_kernel *kernel = m->kernel;
    int level = kernel->stage_level[stage];
    run_stage(m, stage);
    while (++stage < kernel->stage_count && kernel->stage_level[stage] > level) {
        run_loop(m, stage);
        if (level == 0 && kernel->split && !m->task->finish)
            break;
        stage = ar_loop_end(kernel, stage);
        run_stage(m, stage);
    }
}

/* Runs a row of the task for each point of the folded axes from `axis` on. */
static void run_folded(machine *m, int axis)
{
    if (axis == m->schedule->folded_axes) {
        m->coordinate[ar_last_axis(&m->kernel->levels[0])] = 0;
        run_along(m, 1, m->task->nx, 0);
        return;
    }
    int64_t *coordinate = &m->coordinate[axis];
    for (*coordinate = 0; *coordinate < value_of(m, m->kernel->extent[axis]); ++*coordinate)
        run_folded(m, axis + 1);
}

void ar_interpret(const ar_interpreter *interpreter, const ar_task *task, char *scratch)
{
    const ar_kernel *kernel = interpreter->kernel;
    int y = ar_cpu_y_axis(kernel, interpreter->schedule);
    machine m = {.interpreter = interpreter,
                 .kernel = kernel,
                 .schedule = interpreter->schedule,
                 .task = task,
                 .scratch = scratch,
                 .values = (char **)scratch,
                 .first_axis = y < 0 || interpreter->schedule->folded_axes ? 0 : y,
                 .tile_axis = ar_last_axis(&kernel->levels[interpreter->tile_level])};
    m.widest = (int)ar_min64(
        AR_TILE, interpreter->tile_level ? value_of(&m, kernel->extent[m.tile_axis]) : task->nx);
    m.rows = ar_stacked_rows(interpreter, task);
    m.widest *= m.rows;
    for (int i = 0; i < kernel->instr_count; i++) {
        const ar_interpreted *step = &interpreter->steps[i];
        m.values[i] = scratch + (step->positions ? step->positions : step->home);
        m.values[kernel->instr_count + i] = step->spread < 0 ? NULL : scratch + step->spread;
    }
    run_stage(&m, 0);
    for (int64_t row = 0; row < task->ny; row++) {
        if (y >= 0)
            m.coordinate[y] = row;
        run_folded(&m, 0);
    }
}
