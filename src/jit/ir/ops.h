/* The operations of graphs and of kernels. The scalar ones, from ops.def, appear in both. A graph's
 * nodes have the attributes of attributes.h. */
#ifndef AR_JIT_IR_OPS_H
#define AR_JIT_IR_OPS_H

#include "base/dtype.h"
#include "jit/ir/compounds.h"
#include "jit/ir/variates.h"

typedef enum {
#define AR_OP(op, name, arity, cost) AR_OP_##op,
#include "jit/ir/ops.def"
    AR_SCALAR_OP_COUNT,

    /* In both. */
    AR_OP_SELECT = AR_SCALAR_OP_COUNT, /* condition, then, else */
    AR_OP_CAST,
    AR_OP_SCALAR, /* a value that arrives as an argument; in a graph it has any shape */
    AR_OP_INDEX,  /* in a graph, each element's row-major position */
    AR_OP_REDUCE,
    AR_OP_VARIATE,  /* key, parameters: see variates.h */
    AR_OP_FUNCTION, /* a user's elementwise function */
    AR_OP_LIST, /* as a last input: stands for its own inputs, so that there may be many operands */

    /* In graphs. */
    AR_OP_REAL,
    AR_OP_IMAG,
    AR_OP_CONJ,
    AR_OP_LEAF,           /* an array in memory */
    AR_OP_RANDOM,         /* seed, stream, and what its ar_draw takes */
    AR_OP_VIEW,           /* the input's elements at an offset and strides */
    AR_OP_DYNAMIC_SLICE,  /* source, start: a VIEW that an integer of rank 0 moves on */
    AR_OP_UPDATE_SLICE,   /* base, update: the base with a box replaced by the update */
    AR_OP_DYNAMIC_UPDATE, /* base, update, start: likewise, at strides from an integer start */
    AR_OP_GATHER,         /* source, indices: rows of the source; the indices are in range */
    AR_OP_SEGMENT,        /* body, pointers: sums of runs of rows */
    AR_OP_PARTIALS,       /* terms: partial results of reducing them, a row for each part */
    AR_OP_OPAQUE,         /* work that a template does: see template.h */
    AR_OP_RESULT,         /* one output of an OPAQUE node */

    /* In kernels. */
    AR_OP_CONST,
    AR_OP_LOAD,
    AR_OP_STORE,
    AR_OP_PHILOX,

    /* Ways to combine in a reduction, besides ADD, MUL, MIN and MAX. */
    AR_OP_ARGMIN,
    AR_OP_ARGMAX,

    /* Those that only graphs have, the statistics. All but a product give real floats. */
    AR_OP_VARIANCE,      /* a second input, if there is one, is the correction */
    AR_OP_STD,           /* likewise */
    AR_OP_NORM,          /* the root of the sum of squares */
    AR_OP_PRODUCT,       /* of inexact numbers; it leaves the range only if its result does */
    AR_OP_LOGSUMEXP,     /* of real numbers */
    AR_OP_EXP_SUM,       /* the sum of exp(x - the largest x), likewise */
    AR_OP_SQUARES_ABOUT, /* the sum of (x - c)^2; the second input, c, is a multiple of the sum */

/* Those that only kernels have. */
#define AR_COMPOUND_OP(op, ...) AR_OP_##op,
    AR_COMPOUNDS(AR_COMPOUND_OP)

        AR_OP_COUNT
} ar_op;

/* Each factor of a POWER may add an ULP to its error, or two if it is complex. */
#define AR_LARGEST_POWER 16
#define AR_LARGEST_COMPLEX_POWER 8

/* What a RANDOM node makes of its stream. */
typedef enum {
    AR_DRAW_UNIFORM, /* in a float or complex type */
    AR_DRAW_NORMAL,  /* likewise, but not a half */
    AR_DRAW_OPEN,    /* uniform on (0, 1), in f32 or f64 */
    AR_DRAW_BELOW,   /* u32 or u64 less than the third input */
    AR_DRAW_BITS,    /* u32 or u64; a third input is the block to start from */
} ar_draw;

typedef struct {
    const char *name;
    int arity; /* of a scalar op */
    int cost;  /* roughly, in additions */
} ar_op_row;

/* The cost of loading or storing an element. */
#define AR_ACCESS_COST 4

extern const ar_op_row ar_ops[AR_OP_COUNT];

bool ar_op_is_compare(ar_op op);
/* Whether its float forms come from the maths library. */
bool ar_op_is_math(ar_op op);
/* Roughly how many instructions an elementwise op of a graph becomes. One of the maths library
 * counts as several, for its code. */
int ar_op_size(ar_op op, ar_dtype operands, ar_dtype result);
/* The type that a kernel's scalar op gives for operands of a compute type. */
ar_dtype ar_op_result(ar_op op, ar_dtype type);

static inline bool ar_op_is_arg(ar_op op)
{
    return op == AR_OP_ARGMIN || op == AR_OP_ARGMAX;
}

static inline bool ar_op_is_statistic(ar_op op)
{
    return op >= AR_OP_VARIANCE && op <= AR_OP_SQUARES_ABOUT;
}

/* Whether sums of squares of this type's values can leave the range that they are worked on in. */
static inline bool ar_squares_may_overflow(ar_dtype dtype)
{
    return ar_dtype_is(dtype, AR_KINDS_INEXACT) && dtype != AR_F16;
}

/* The fields of a compound accumulator, or 0 if the op is none. */
int ar_compound_fields(ar_op op);
/* The floats in each of its terms. */
int ar_compound_parts(ar_op op);

/* Whether a reduction can combine its terms with the op, in graphs and kernels alike. */
static inline bool ar_op_combines(ar_op op)
{
    return op == AR_OP_ADD || op == AR_OP_MUL || op == AR_OP_MIN || op == AR_OP_MAX ||
           ar_op_is_arg(op);
}

/* The type of a graph's reduction of terms of a type. */
static inline ar_dtype ar_reduce_result(ar_op combine, ar_dtype terms)
{
    if (ar_op_is_statistic(combine) && combine != AR_OP_PRODUCT)
        return ar_dtypes[ar_dtype_inexact(terms)].part;
    return ar_op_is_arg(combine) ? AR_I64 : terms;
}

/* Whether each element of a node depends only on its operands' at the same place. A user's function
 * is left out, since its operands may lie in a LIST. */
static inline bool ar_op_is_elementwise(ar_op op)
{
    return op < AR_SCALAR_OP_COUNT || op == AR_OP_SELECT || op == AR_OP_CAST || op == AR_OP_REAL ||
           op == AR_OP_IMAG || op == AR_OP_CONJ;
}

/* Whether a node is computed whole, and from whole inputs, however little of it is read. */
static inline bool ar_op_is_boundary(ar_op op)
{
    return op == AR_OP_REDUCE || op == AR_OP_SEGMENT || op == AR_OP_OPAQUE ||
           op == AR_OP_DYNAMIC_UPDATE || op == AR_OP_PARTIALS;
}

/* The bits that a reduction, or the first field of a compound one, starts from, in a compute type.
 */
uint64_t ar_reduce_identity(ar_op combine, ar_dtype type);

#endif
