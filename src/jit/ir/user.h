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
        buffer; /* of an array: among the call's inputs that are only read, and then its outputs */
    bool converts; /* it is written as C's bool, and not as a byte */
    char name[36];
} ar_user_parameter;

/* The problem of a user's kernel. Its text follows the parameters. */
typedef struct {
    int64_t threads, parameter_count;
    char name[64];
    ar_user_parameter parameters[];
} ar_user_kernel;

/* user_kernel.c */
extern const ar_template ar_user_kernel_template;

/* user.c */
const char *ar_user_type_name(ar_dtype dtype);
/* Whether a word is a function or a macro that every dialect gives a user's code. */
bool ar_is_built_in(const char *word, size_t length);
/* A text with what it may use before it, and with that taken back afterwards. The type names of
 * ar_print_types come before. */
void ar_print_user_text(ar_text *out, const ar_target *target, const char *text, bool checked);
/* A value of a user's type, from its parts as a kernel holds them. */
ar_label ar_user_value(ar_dtype dtype, const char *re, const char *im);
/* What a FUNCTION instruction calls for each part of the result. */
ar_label ar_function_entry_name(uint64_t number, int part);
/* The values that a FUNCTION instruction passes on. Gives their number. */
int ar_function_values(const ar_kernel *kernel, const ar_instr *instr,
                       int values[2 * AR_MAX_FUNCTION_OPERANDS]);
void ar_print_function_entry(ar_text *out, const char *name, uint64_t number, ar_dtype result,
                             int count, const ar_dtype *dtypes);

#endif
