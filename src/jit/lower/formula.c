#include "jit/lower/formula.h"

#include "jit/lower/draft.h"

#include <stdlib.h>

#define UNUSED (-1)
#define USED 0

/* The operands stand in the draft as the scalars of a graph of three nodes. */
static ar_value expand(ar_draft *draft, ar_formula_key key)
{
    ar_value operands[3] = {{-1, -1}, {-1, -1}, {-1, -1}};
    for (int i = 0; i < 3 && key.operands[i]; i++) {
        operands[i].re = ar_build_scalar(draft, i, 0);
        if (ar_dtype_parts(key.operands[i]) == 2)
            operands[i].im = ar_build_scalar(draft, i, 1);
    }
    if (draft->now.state != AR_DRAFT_OK)
        return operands[0];
    return ar_expand_elementwise(draft, key.op, key.operands[0], key.result, operands, key.halves);
}

static void mark_used(const ar_draft *draft, ar_value result, int *numbers)
{
    int count = draft->now.instr_count;
    for (int i = 0; i < count; i++)
        numbers[i] = i == result.re || i == result.im ? USED : UNUSED;
    for (int i = count; i-- > 0;)
        for (int a = 0; a < 3 && numbers[i] == USED; a++)
            if (draft->instrs[i].instr.arg[a] >= 0)
                numbers[draft->instrs[i].instr.arg[a]] = USED;
}

/* Gives the instruction's number among the formula's values. */
static int take_over(ar_formula *formula, const ar_draft *draft, const ar_instr *instr,
                     const int *numbers)
{
    if (instr->op == AR_OP_SCALAR)
        return 2 * draft->scalars[instr->bits].node + draft->scalars[instr->bits].part;
    ar_formula_step *step = &formula->steps[formula->count];
    *step = (ar_formula_step){instr->bits, {-1, -1, -1}, instr->op, instr->type, instr->type, -1};
    for (int a = 0; a < 3 && instr->arg[a] >= 0; a++)
        step->arg[a] = (int16_t)numbers[instr->arg[a]];
    if (instr->op != AR_OP_CONST)
        step->type = (uint8_t)ar_value_type(draft, instr->arg[instr->op == AR_OP_SELECT]);
    return AR_FORMULA_INPUTS + formula->count++;
}

static void set_part(ar_formula *formula, int part, int value)
{
    int own = value - AR_FORMULA_INPUTS;
    if (own < 0 || formula->steps[own].op == AR_OP_CONST || formula->steps[own].part >= 0) {
        uint8_t type = (uint8_t)ar_dtypes[formula->key.result].compute;
        own = formula->count++;
        formula->steps[own] =
            (ar_formula_step){0, {(int16_t)value, -1, -1}, AR_OP_CAST, type, type, -1};
    }
    formula->steps[own].part = (int8_t)part;
}

static ar_formula *read_draft(const ar_draft *draft, ar_formula_key key, ar_value result)
{
    size_t most = (size_t)draft->now.instr_count + 2;
    ar_formula *formula = malloc(sizeof *formula + most * sizeof *formula->steps);
    if (!formula)
        return NULL;
    formula->key = key;
    formula->count = 0;
    int numbers[AR_MAX_INSTRS];
    mark_used(draft, result, numbers);
    for (int i = 0; i < draft->now.instr_count; i++)
        if (numbers[i] == USED)
            numbers[i] = take_over(formula, draft, &draft->instrs[i].instr, numbers);
    set_part(formula, 0, numbers[result.re]);
    if (result.im >= 0)
        set_part(formula, 1, numbers[result.im]);
    return formula;
}

ar_formula *ar_make_formula(ar_formula_key key)
{
    ar_graph_node nodes[3] = {
        {.dtype = key.operands[0]}, {.dtype = key.operands[1]}, {.dtype = key.operands[2]}};
    ar_graph graph = {.nodes = nodes, .count = 3};
    ar_planner planner = {.graph = &graph};
    ar_draft *draft = ar_draft_new(&planner);
    if (!draft)
        return NULL;
    ar_value result = expand(draft, key);
    ar_formula *formula = draft->now.state == AR_DRAFT_OK ? read_draft(draft, key, result) : NULL;
    ar_draft_free(draft);
    return formula;
}
