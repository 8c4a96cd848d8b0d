/* Appending instructions to a draft. An instruction that is already there is reused. */
#include "jit/lower/draft.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

ar_draft *ar_draft_new(ar_planner *planner)
{
    ar_draft *draft = calloc(1, sizeof *draft);
    if (!draft)
        return NULL;
    draft->planner = planner;
    draft->number = planner->draft_count;
    draft->opaque = draft->pointers = -1;
    /* Value 0 and position 0 exist from the start, so that a failure can return them. */
    ar_position origin = ar_fixed_position(0);
    ar_build_const(draft, AR_I32, 0);
    ar_position_number(draft, &origin);
    if (draft->now.state == AR_DRAFT_OK)
        return draft;
    ar_draft_free(draft);
    return NULL;
}

void ar_draft_free(ar_draft *draft)
{
    free(draft->instrs);
    free(draft->accesses);
    free(draft->positions);
    free(draft->guards);
    free(draft->memos);
    free(draft->scalars);
    free(draft);
}

bool ar_draft_room(ar_draft *draft, bool reserved)
{
    if (!reserved)
        draft->now.state = AR_DRAFT_NO_MEMORY;
    return draft->now.state == AR_DRAFT_OK;
}

int ar_draft_unfit(ar_draft *draft)
{
    if (draft->now.state == AR_DRAFT_OK)
        draft->now.state = AR_DRAFT_UNFIT;
    return 0;
}

ar_dtype ar_value_type(const ar_draft *draft, int value)
{
    return draft->instrs[value].instr.type;
}

static ar_instr make(ar_op op, ar_dtype type, int a, int b, int c)
{
    return (ar_instr){.op = (uint8_t)op,
                      .type = (uint8_t)type,
                      .arg = {(int16_t)a, (int16_t)b, (int16_t)c, AR_NO_VALUE},
                      .access = -1};
}

static int append(ar_draft *draft, ar_instr instr, uint64_t axes, uint64_t over)
{
    int count = draft->now.instr_count;
    if (count == AR_MAX_INSTRS)
        return ar_draft_unfit(draft);
    if (!ar_draft_room(draft, AR_RESERVE(draft->instrs, draft->instr_capacity, count + 1)))
        return 0;
    draft->instrs[count] = (ar_draft_instr){instr, axes, over};
    return draft->now.instr_count++;
}

/* Reuses an equal instruction, which can only lie after the newest of its operands. */
static int intern(ar_draft *draft, ar_instr instr, uint64_t axes)
{
    int newest = 0;
    for (int i = 0; i < 4; i++)
        if (instr.arg[i] >= 0) {
            axes |= draft->instrs[instr.arg[i]].axes;
            newest = (int)ar_max64(newest, instr.arg[i]);
        }
    for (int i = newest; i < draft->now.instr_count; i++)
        if (memcmp(&draft->instrs[i].instr, &instr, offsetof(ar_instr, stage)) == 0)
            return i;
    return append(draft, instr, axes, axes);
}

int ar_build_instr(ar_draft *draft, ar_instr instr, uint64_t axes)
{
    return intern(draft, instr, axes);
}

int ar_build_const(ar_draft *draft, ar_dtype type, uint64_t bits)
{
    ar_instr instr = make(AR_OP_CONST, type, AR_NO_VALUE, AR_NO_VALUE, AR_NO_VALUE);
    instr.bits = ar_dtypes[type].size == 4 ? (uint32_t)bits : bits;
    return intern(draft, instr, 0);
}

int ar_build_number(ar_draft *draft, ar_dtype type, double number)
{
    return ar_build_const(draft, type, ar_bits_of_double(type, number));
}

int ar_build_scalar(ar_draft *draft, int node, int part)
{
    int number = 0, count = draft->now.scalar_count;
    while (number < count &&
           (draft->scalars[number].node != node || draft->scalars[number].part != part))
        number++;
    if (number == count) {
        if (!ar_draft_room(draft, AR_RESERVE(draft->scalars, draft->scalar_capacity, count + 1)))
            return 0;
        draft->scalars[draft->now.scalar_count++] = (ar_scalar_use){node, part};
    }
    ar_dtype type = ar_dtypes[draft->planner->graph->nodes[node].dtype].compute;
    ar_instr instr = make(AR_OP_SCALAR, type, AR_NO_VALUE, AR_NO_VALUE, AR_NO_VALUE);
    instr.bits = (uint64_t)number;
    return intern(draft, instr, 0);
}

int ar_build_unary(ar_draft *draft, ar_op op, int a)
{
    return ar_build_binary(draft, op, a, AR_NO_VALUE);
}

int ar_build_binary(ar_draft *draft, ar_op op, int a, int b)
{
    ar_dtype type = ar_op_result(op, ar_value_type(draft, a));
    return intern(draft, make(op, type, a, b, AR_NO_VALUE), 0);
}

int ar_build_select(ar_draft *draft, int condition, int a, int b)
{
    return a == b ? a
                  : intern(draft, make(AR_OP_SELECT, ar_value_type(draft, a), condition, a, b), 0);
}

int ar_build_cast(ar_draft *draft, ar_dtype type, int a)
{
    if (ar_value_type(draft, a) == type)
        return a;
    return intern(draft, make(AR_OP_CAST, type, a, AR_NO_VALUE, AR_NO_VALUE), 0);
}

int ar_build_philox(ar_draft *draft, const int block[2], int stream, int seed, int word)
{
    ar_instr instr = make(AR_OP_PHILOX, AR_U32, block[0], block[1], stream);
    instr.arg[3] = (int16_t)seed;
    instr.part = (uint8_t)word;
    return intern(draft, instr, 0);
}

int ar_build_variate(ar_draft *draft, ar_variate variate, ar_dtype type, const int operands[4])
{
    ar_instr instr = make(AR_OP_VARIATE, type, operands[0], operands[1], operands[2]);
    instr.arg[3] = (int16_t)operands[3];
    instr.part = (uint8_t)variate;
    return intern(draft, instr, 0);
}

static int16_t access_number(ar_draft *draft, int node, int position, bool store)
{
    int count = draft->now.access_count;
    for (int i = 0; i < count; i++)
        if (draft->accesses[i].node == node && draft->accesses[i].position == position &&
            draft->accesses[i].store == store)
            return (int16_t)i;
    if (count == AR_MAX_ACCESSES)
        return (int16_t)ar_draft_unfit(draft);
    if (!ar_draft_room(draft, AR_RESERVE(draft->accesses, draft->access_capacity, count + 1)))
        return 0;
    draft->accesses[count] = (ar_draft_access){node, position, store, -1};
    return (int16_t)draft->now.access_count++;
}

int ar_build_position(ar_draft *draft, ar_dtype type, const ar_position *position)
{
    ar_position affine = *position;
    affine.dynamic = affine.guard = -1;
    int dynamic = position->dynamic, number = ar_position_number(draft, &affine);
    if (number == 0 && dynamic >= 0)
        return ar_build_cast(draft, type, dynamic);
    ar_instr instr = make(AR_OP_INDEX, type, AR_NO_VALUE, AR_NO_VALUE, AR_NO_VALUE);
    instr.access = access_number(draft, -1, number, false);
    int value = intern(draft, instr, ar_moving_axes(draft, number));
    return dynamic < 0
               ? value
               : ar_build_binary(draft, AR_OP_ADD, value, ar_build_cast(draft, type, dynamic));
}

int ar_decode_loaded(ar_draft *draft, ar_dtype dtype, int loaded)
{
    /* A host's bool may be any byte. */
    if (dtype == AR_BOOL)
        return ar_build_binary(draft, AR_OP_NE, loaded, ar_build_const(draft, AR_I32, 0));
    return ar_dtype_is_half(dtype) ? ar_decode_half(draft, dtype, loaded) : loaded;
}

ar_value ar_build_load(ar_draft *draft, int node, int position)
{
    ar_dtype dtype = draft->planner->graph->nodes[node].dtype;
    int guard = draft->positions[position].guard;
    ar_instr instr = make(AR_OP_LOAD, ar_dtypes[ar_dtype_stored(dtype)].compute,
                          draft->positions[position].dynamic,
                          guard < 0 ? AR_NO_VALUE : draft->guards[guard].value, AR_NO_VALUE);
    instr.access = access_number(draft, node, position, false);
    ar_value value = {intern(draft, instr, ar_moving_axes(draft, position)), AR_NO_VALUE};
    value.re = ar_decode_loaded(draft, dtype, value.re);
    instr.part = 1;
    if (ar_dtype_parts(dtype) == 2)
        value.im = intern(draft, instr, ar_moving_axes(draft, position));
    return value;
}

void ar_build_store(ar_draft *draft, int node, int position, ar_value value)
{
    ar_dtype dtype = draft->planner->graph->nodes[node].dtype;
    if (ar_dtype_is_half(dtype))
        value.re = ar_encode_half(draft, dtype, value.re);
    ar_instr instr = make(AR_OP_STORE, ar_value_type(draft, value.re), value.re, value.im,
                          draft->positions[position].dynamic);
    instr.access = access_number(draft, node, position, true);
    append(draft, instr, ar_moving_axes(draft, position), ar_moving_axes(draft, position));
}

int ar_build_reduce(ar_draft *draft, ar_op combine, const int arguments[4], int level)
{
    ar_dtype type = ar_value_type(draft, arguments[ar_op_is_arg(combine)]);
    ar_instr instr = make(AR_OP_REDUCE, type, arguments[0], arguments[1], arguments[2]);
    instr.arg[3] = (int16_t)arguments[3];
    instr.combine = (uint8_t)combine;
    uint64_t outer = 0, over = draft->now.level_axes[level];
    int first = draft->now.instr_count, fields = (int)ar_max64(1, ar_compound_fields(combine));
    for (int i = arguments[0]; i < first; i++) {
        instr.bits = draft->instrs[i].instr.bits;
        if (draft->instrs[i].over == over &&
            memcmp(&draft->instrs[i].instr, &instr, offsetof(ar_instr, stage)) == 0)
            return i;
    }
    if (draft->now.reduce_count + fields > AR_MAX_REDUCES)
        return ar_draft_unfit(draft);
    for (int t = 0; t < level; t++)
        outer |= draft->now.level_axes[t];
    for (; instr.part < fields; instr.part++) {
        instr.bits = (uint64_t)draft->now.reduce_count++;
        append(draft, instr, outer, over);
    }
    return draft->now.state == AR_DRAFT_OK ? first : 0;
}

/* A float sum of products takes both factors, for a fused multiply-add. */
int ar_build_sum(ar_draft *draft, int value, const int bounds[2], int level)
{
    int arguments[4] = {value, AR_NO_VALUE, bounds[0], bounds[1]};
    const ar_instr *term = &draft->instrs[value].instr;
    if (term->op == AR_OP_MUL && ar_dtype_is(term->type, AR_KIND_FLOAT)) {
        arguments[0] = term->arg[0];
        arguments[1] = term->arg[1];
    }
    return ar_build_reduce(draft, AR_OP_ADD, arguments, level);
}

/* An instruction has four operands, so the values go into a chain of LIST instructions. All of them
 * get the same axes, so that they end up in the FUNCTION's stage. Until the kernel is scheduled,
 * `bits` is the node. */
int ar_build_function(ar_draft *draft, int node, int part, const int *values, int count)
{
    uint64_t axes = 0;
    for (int i = 0; i < count; i++)
        axes |= draft->instrs[values[i]].axes;
    int rest = AR_NO_VALUE;
    for (int first = (count - 1) / 3 * 3; first >= 0; first -= 3) {
        ar_instr instr = make(AR_OP_LIST, AR_I32, AR_NO_VALUE, AR_NO_VALUE, AR_NO_VALUE);
        for (int i = 0; i < 3 && first + i < count; i++)
            instr.arg[i] = (int16_t)values[first + i];
        instr.arg[3] = (int16_t)rest;
        if (first == 0) {
            instr.op = AR_OP_FUNCTION;
            instr.type = (uint8_t)ar_dtypes[draft->planner->graph->nodes[node].dtype].compute;
            instr.part = (uint8_t)part;
            instr.bits = (uint64_t)node;
        }
        rest = append(draft, instr, axes, axes);
    }
    return rest;
}
