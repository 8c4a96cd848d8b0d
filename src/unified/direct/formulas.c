#include "unified/direct/formulas.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* A key's hash picks a pair of slots, and a third formula for one pair takes the older's place. */
#define PAIR_BITS 8

static ar_formula *pairs[1 << PAIR_BITS][2];

const ar_formula *ar_formula_of(const ar_node *node)
{
    ar_formula_key key = {.op = node->op, .result = node->dtype};
    for (int i = 0; i < 3 && node->input[i]; i++)
        key.operands[i] = node->input[i]->dtype;
    if (node->op == AR_OP_POWER)
        key.halves = (int16_t)ar_attributes(node)->power.halves;
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    ar_formula **pair = pairs[ar_mix(0, bits) >> (64 - PAIR_BITS)];
    for (int i = 0; i < 2; i++)
        if (pair[i] && memcmp(&pair[i]->key, &key, sizeof key) == 0)
            return pair[i];
    free(pair[1]);
    pair[1] = pair[0];
    return pair[0] = ar_make_formula(key);
}
