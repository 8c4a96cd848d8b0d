/* Commands: what the direct tier turns small work into. Each is one scalar op over a grid of rows
 * and columns, on operands that lie anywhere in a table of buffers. A device runs a list of them in
 * order, and each sees what those before it have stored.
 *
 * Commands know no complex numbers and no halves. A load widens to the compute type, and makes a
 * bool 0 or 1; a store keeps the low bits. The output overlaps no input, unless the command is a
 * MAP and the two are the very same elements, or it has a single element.
 *
 * This header is portable (jit/templates/common/portable.h): the GPUs' kernel includes it. */
#ifndef AR_JIT_IR_COMMAND_H
#define AR_JIT_IR_COMMAND_H

#include <stdint.h>

/* Of a backend without groups. It has no problem, and its arguments are the commands. */
#define AR_ROUTINE_COMMANDS "commands"

/* In place of a buffer. */
#define AR_CONSTANT 0xffff

typedef struct {
    union {
        int32_t step[2]; /* from one row to the next, and from one column to the next */
        uint64_t bits;   /* of a constant, in its compute type */
    };
    int32_t offset; /* in elements, like the steps */
    uint16_t buffer;
    uint8_t dtype; /* as it is stored; AR_NO_DTYPE if there is no such operand */
    uint8_t unused;
} ar_command_operand;

/* An index moves an operand on by `scale` elements for each of its units, after `wrap` has been
 * added to a negative one. Those two are the steps of the third input. */
typedef enum {
    AR_COMMAND_MAP,     /* out = op(in[0], in[1], in[2]); a CAST to the same type copies */
    AR_COMMAND_RAMP,    /* out = the constant in[0] + the column */
    AR_COMMAND_REDUCE,  /* combines each row of in[0] by `op`; a sum may have a factor, in[1] */
    AR_COMMAND_GATHER,  /* out = in[0], moved on by the index in[1], which is not negative */
    AR_COMMAND_SCATTER, /* out, moved on by the index in[1], = in[0]; no two points meet */
    AR_COMMAND_SCATTER_IN_ORDER, /* likewise, but they may meet; `op` is CAST to set, or ADD */
} ar_command_kind;

typedef struct {
    uint8_t kind, op;
    uint8_t type, result; /* compute types: of the operands (a select's alternatives), and of out */
    int32_t rows, columns;
    uint16_t code, team; /* for a GPU: see jit/templates/commands/commands.h */
    ar_command_operand out, in[3];
} ar_command;

#endif
