/* Users' own code. It arrives as C with these marks in it, and so is the same for every dialect:
 *
 *   AR_INLINE, AR_GLOBAL   before a function, and before a kernel's pointer
 *   AR_OWN(name)           a function's name; the text defines this one itself
 *   AR_AT(buffer, index)   a subscript of a kernel's array
 *   AR_WATCH               after a kernel's last parameter */
#ifndef AR_JIT_IR_USER_H
#define AR_JIT_IR_USER_H

#include "jit/ir/template.h"

#define AR_MAX_FUNCTION_OPERANDS 32
/* Of a kernel's arguments, for the watch and the sizes of the launch. */
#define AR_USER_SPARE_WORDS 3

typedef enum { AR_USER_VALUE, AR_USER_READS, AR_USER_WRITES } ar_user_role;

typedef struct {
    int64_t length;
    uint8_t role, dtype;
    uint8_t
        buffer; /* of an array: among the node's inputs that are only read, and then its outputs */
    bool converts; /* it is written as C's bool, and not as a byte */
    char name[36];
} ar_user_parameter;

/* The problem of a user's kernel. Its text follows the parameters. */
typedef struct {
    int64_t threads, parameter_count;
    char name[64];
    ar_user_parameter parameters[];
} ar_user_kernel;

#endif
