/* Takes a stencil's instructions out of their draft, and finds the operands of its kernel. */
#include "jit/lower/draft.h"
#include "jit/stencil/chain.h"

/* Numbers that a kernel may take as arguments: for a box, and besides. */
#define NUMBERS_PER_BOX 10
#define OWN_NUMBERS 8

/* Copies the instructions that lead to a store, each with its box. */
static void gather(const ar_draft *draft, const ar_grid_box *boxes, ar_stencil *stencil)
{
    bool live[AR_MAX_INSTRS] = {false};
    int16_t numbers[AR_MAX_INSTRS];
    for (int i = draft->now.instr_count - 1; i >= 0; i--) {
        const ar_instr *instr = &draft->instrs[i].instr;
        live[i] |= instr->op == AR_OP_STORE;
        for (int a = 0; live[i] && a < 3 && instr->arg[a] >= 0; a++)
            live[instr->arg[a]] = true;
    }
    for (int i = 0; i < draft->now.instr_count; i++) {
        if (!live[i])
            continue;
        numbers[i] = (int16_t)stencil->instr_count++;
        ar_stencil_instr *to = &stencil->instrs[numbers[i]];
        *to = (ar_stencil_instr){draft->instrs[i].instr, .axes = (int32_t)draft->instrs[i].axes};
        for (int a = 0; a < 3 && to->instr.arg[a] >= 0; a++)
            to->instr.arg[a] = numbers[to->instr.arg[a]];
        ar_op op = to->instr.op;
        if (op == AR_OP_LOAD || op == AR_OP_STORE || op == AR_OP_VIEW || op == AR_OP_INDEX)
            to->box = boxes[to->instr.bits];
    }
}

/* The node's place among the operands from `first` on, where it is added if need be. */
static int operand_number(ar_fusion *fusion, int first, int node)
{
    int number = first;
    while (number < fusion->operand_count && fusion->operands[number] != node)
        number++;
    if (number == fusion->operand_count && number < AR_MAX_OPERANDS)
        fusion->operands[fusion->operand_count++] = node;
    return number;
}

/* Numbers the buffers and the scalars. False if there are too many arguments. */
static bool list_operands(const ar_draft *draft, ar_fusion *fusion)
{
    ar_stencil *stencil = fusion->stencil;
    ar_stencil_instr *end = stencil->instrs + stencil->instr_count;
    int numbers = OWN_NUMBERS, first_part[AR_MAX_OPERANDS + 1], stores = 0;
    for (ar_stencil_instr *value = stencil->instrs; value < end; value++)
        if (value->instr.op == AR_OP_LOAD)
            value->box.buffer = operand_number(fusion, 0, value->box.buffer);
    stencil->input_count = fusion->operand_count;
    for (ar_stencil_instr *value = stencil->instrs; value < end; value++) {
        ar_op op = value->instr.op;
        numbers +=
            op == AR_OP_LOAD || op == AR_OP_STORE ? NUMBERS_PER_BOX : 2 * (op == AR_OP_INDEX);
        if (op == AR_OP_STORE)
            value->box.buffer = stencil->input_count + stores++;
        if (op != AR_OP_SCALAR)
            continue;
        ar_scalar_use use = draft->scalars[value->instr.bits];
        int known = fusion->operand_count;
        int number = operand_number(fusion, stencil->input_count, use.node);
        if (number == known) {
            first_part[number] = stencil->scalar_count;
            stencil->scalar_count += ar_dtype_parts(draft->planner->graph->nodes[use.node].dtype);
        }
        value->instr.bits = (uint64_t)first_part[number] + (uint64_t)use.part;
    }
    int bytes = 8 * (stencil->input_count + stores + stencil->scalar_count) + 4 * numbers;
    return fusion->operand_count < AR_MAX_OPERANDS &&
           (size_t)bytes <= draft->planner->target->argument_bytes;
}

bool ar_gather_stencil(const ar_draft *draft, const ar_grid_box *boxes, ar_fusion *fusion)
{
    gather(draft, boxes, fusion->stencil);
    return list_operands(draft, fusion);
}
