/* The rules of a plan: each kernel's loops, instructions and accesses, and each step's buffers.
 * What a schedule adds for its own target is not checked. */
#include "jit/ir/validate.h"

static const char *check_loops(const ar_kernel *kernel)
{
    AR_REQUIRE(kernel->level_count >= 1 && kernel->level_count <= AR_MAX_LEVELS &&
                   kernel->stage_count >= 2 && kernel->stage_count <= AR_MAX_STAGES,
               "it has too few or too many levels or stages");
    int axes = 0;
    for (int level = 0; level < kernel->level_count; level++) {
        AR_REQUIRE(kernel->levels[level].first_axis == axes && kernel->levels[level].axis_count > 0,
                   "its levels do not take the axes in turn");
        axes += kernel->levels[level].axis_count;
    }
    AR_REQUIRE(axes == kernel->axis_count, "an axis belongs to no level");
    for (int axis = 0; axis < axes; axis++)
        AR_REQUIRE(kernel->extent[axis] < kernel->param_count, "an extent has no argument");
    AR_REQUIRE(kernel->stage_level[0] == -1 && kernel->stage_level[kernel->stage_count - 1] == 0,
               "its stages do not begin outside the loops and end in the parallel one");
    for (int stage = 1; stage < kernel->stage_count; stage++) {
        int level = kernel->stage_level[stage], change = level - kernel->stage_level[stage - 1];
        AR_REQUIRE(level >= 0 && level < kernel->level_count && (change == 1 || change == -1),
                   "a stage neither opens nor closes one loop");
    }
    AR_REQUIRE(kernel->stage_first[0] == 0 &&
                   kernel->stage_first[kernel->stage_count] == kernel->instr_count,
               "an instruction belongs to no stage");
    return NULL;
}

/* Whether the loop of a value's stage has closed by a later stage. */
static bool has_closed(const ar_kernel *kernel, const ar_instr *value, int later)
{
    for (int stage = value->stage + 1; stage <= later; stage++)
        if (kernel->stage_level[stage] < ar_instr_level(kernel, value))
            return true;
    return false;
}

static const char *check_operands(const ar_kernel *kernel, int i)
{
    const ar_instr *instr = &kernel->instrs[i];
    AR_REQUIRE(instr->stage < kernel->stage_count && i >= kernel->stage_first[instr->stage] &&
                   i < kernel->stage_first[instr->stage + 1],
               "it lies outside its stage");
    for (int a = 0; a < 4; a++) {
        if (instr->arg[a] < 0)
            continue;
        AR_REQUIRE(instr->arg[a] < i, "an operand does not come before it");
        const ar_instr *operand = &kernel->instrs[instr->arg[a]];
        bool closed = has_closed(kernel, operand, instr->stage);
        AR_REQUIRE(operand->op != AR_OP_STORE, "an operand has no value");
        AR_REQUIRE(operand->op != AR_OP_REDUCE || closed,
                   "it uses a reduction whose loop is still open");
        AR_REQUIRE(operand->op == AR_OP_REDUCE || !closed || operand->carried,
                   "it uses a value whose loop has closed");
    }
    return NULL;
}

/* AR_NO_DTYPE if there is no such operand. */
static ar_dtype operand_type(const ar_kernel *kernel, const ar_instr *instr, int a)
{
    return instr->arg[a] < 0 ? AR_NO_DTYPE : kernel->instrs[instr->arg[a]].type;
}

static const char *check_scalar_op(const ar_kernel *kernel, const ar_instr *instr)
{
    AR_REQUIRE(instr->op < AR_SCALAR_OP_COUNT, "its op is not one of a kernel");
    ar_dtype type = operand_type(kernel, instr, 0);
    for (int a = 0; a < 4; a++)
        AR_REQUIRE(operand_type(kernel, instr, a) ==
                       (a < ar_ops[instr->op].arity ? type : AR_NO_DTYPE),
                   "its operands differ in type, or from its op's in number");
    AR_REQUIRE(instr->type == ar_op_result(instr->op, type), "its type is not its op's result");
    return NULL;
}

static const char *check_kind(const ar_kernel *kernel, const ar_instr *instr)
{
    AR_REQUIRE(instr->type > AR_NO_DTYPE && instr->type < AR_DTYPE_COUNT &&
                   ar_dtypes[instr->type].compute == instr->type,
               "no register has its type");
    switch (instr->op) {
    case AR_OP_CONST:
    case AR_OP_INDEX:
    case AR_OP_LOAD:
    case AR_OP_LIST:
    case AR_OP_FUNCTION:
    case AR_OP_PHILOX:
    case AR_OP_VARIATE:
        return NULL;
    case AR_OP_SCALAR:
        return instr->bits < (uint64_t)kernel->scalar_count ? NULL : "it has no argument";
    case AR_OP_CAST:
    case AR_OP_STORE:
        return instr->arg[0] >= 0 ? NULL : "it has no operand";
    case AR_OP_SELECT:
        AR_REQUIRE(instr->arg[0] >= 0 && operand_type(kernel, instr, 1) == instr->type &&
                       operand_type(kernel, instr, 2) == instr->type,
                   "it does not choose between values of its own type");
        return NULL;
    case AR_OP_REDUCE:
        AR_REQUIRE(instr->arg[0] >= 0 &&
                       (ar_op_combines(instr->combine) ||
                        instr->part < ar_compound_fields(instr->combine)) &&
                       instr->bits < (uint64_t)kernel->reduce_count,
                   "it has no term, op or number");
        AR_REQUIRE(!instr->part ||
                       (instr[-1].combine == instr->combine && instr[-1].part == instr->part - 1),
                   "it does not follow the field before it");
        return ar_instr_level(kernel, instr) > 0 ? NULL : "it lies in no reducing loop";
    default:
        return check_scalar_op(kernel, instr);
    }
}

static int64_t value_of(const ar_step *step, ar_ref ref)
{
    if (ref < 0)
        return ar_ref_value(ref, NULL);
    const int64_t *params = (const int64_t *)step->arguments + step->kernel->scalar_count;
    return step->kernel->wide ? params[ref] : ((const int32_t *)params)[ref];
}

static const char *check_access(const ar_plan *plan, const ar_step *step, const ar_instr *instr)
{
    const ar_kernel *kernel = step->kernel;
    if (instr->op != AR_OP_LOAD && instr->op != AR_OP_STORE && instr->op != AR_OP_INDEX)
        return NULL;
    AR_REQUIRE(instr->access >= 0 && instr->access < kernel->access_count, "it has no access");
    const ar_access *access = &ar_kernel_accesses(kernel)[instr->access];
    AR_REQUIRE(access->offset < kernel->param_count, "its offset has no argument");
    int64_t least = value_of(step, access->offset), most = least;
    for (int axis = 0; axis < kernel->axis_count; axis++) {
        AR_REQUIRE(access->step[axis] < kernel->param_count, "a step has no argument");
        int64_t reach =
            value_of(step, access->step[axis]) * (value_of(step, kernel->extent[axis]) - 1);
        *(reach < 0 ? &least : &most) += reach;
    }
    if (instr->op == AR_OP_INDEX)
        return NULL;
    AR_REQUIRE(access->buffer >= 0 && access->buffer < step->buffer_count &&
                   step->buffers[access->buffer] >= 0,
               "it has no buffer");
    /* With a guard or a loaded offset, only running the kernel shows what an access reaches. */
    bool affine =
        instr->op == AR_OP_STORE ? instr->arg[2] < 0 : instr->arg[0] < 0 && instr->arg[1] < 0;
    const ar_slot *slot = &plan->slots[step->buffers[access->buffer]];
    AR_REQUIRE(!affine || (least >= 0 &&
                           (size_t)most < slot->bytes / (size_t)ar_dtypes[access->dtype].size),
               "it reaches outside its buffer");
    bool filled =
        slot->leaf >= 0 || (slot->first_write >= 0 && slot->first_write < step - plan->steps);
    AR_REQUIRE(instr->op == AR_OP_STORE || filled, "it reads a buffer that nothing has written");
    return NULL;
}

static const char *check_step(const ar_plan *plan, const ar_step *step)
{
    AR_REQUIRE(!!step->kernel + !!step->source + !!step->routine == 1,
               "it is not exactly one of a kernel, a source and a routine");
    for (int i = 0; i < step->buffer_count; i++)
        AR_REQUIRE(step->buffers[i] >= AR_SLOT_WATCH && step->buffers[i] < plan->slot_count,
                   "a buffer has no slot");
    return step->kernel ? check_loops(step->kernel) : NULL;
}

static ar_status validate_step(const ar_plan *plan, int number, ar_error *error)
{
    const ar_step *step = &plan->steps[number];
    const char *fault = check_step(plan, step);
    if (fault)
        return AR_FAIL(error, AR_ERR_COMPILE, "internal error in step %d, %s: %s", number,
                       step->name.text, fault);
    for (int i = 0; step->kernel && i < step->kernel->instr_count; i++) {
        const ar_instr *instr = &step->kernel->instrs[i];
        fault = check_operands(step->kernel, i);
        fault = fault ? fault : check_kind(step->kernel, instr);
        fault = fault ? fault : check_access(plan, step, instr);
        if (fault)
            return AR_FAIL(error, AR_ERR_COMPILE,
                           "internal error in step %d, %s, at instruction %d (%s): %s", number,
                           step->name.text, i,
                           instr->op < AR_OP_COUNT ? ar_ops[instr->op].name : "unknown", fault);
    }
    return AR_OK;
}

ar_status ar_validate_plan(const ar_plan *plan, ar_error *error)
{
    for (int i = 0; i < plan->step_count; i++)
        AR_TRY(validate_step(plan, i, error));
    return AR_OK;
}
