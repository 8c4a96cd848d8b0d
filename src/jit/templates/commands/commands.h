/* The kernel in which one group of a GPU interprets commands (jit/ir/command.h).
 *
 * The commands are its arguments, so nothing is uploaded and the host never waits. It has a case
 * for each cheap op in each type, and gets one for any other when that is first needed. So it
 * compiles quickly, and for most programs only once. */
#ifndef AR_JIT_TEMPLATES_COMMANDS_COMMANDS_H
#define AR_JIT_TEMPLATES_COMMANDS_COMMANDS_H

#include "jit/ir/command.h"
#include "jit/ir/ops.h"

#include <arrayrt/backend.h>

/* Those of one launch. It is given this many, though some may be the same. */
#define AR_BATCH_BUFFERS 16
#define AR_MOST_BATCHED 48

/* The number of the case for each op in each type, or 0 if there is none. A cast to some type
 * counts as an op of its own. */
typedef struct {
    uint16_t codes[AR_OP_COUNT + AR_DTYPE_COUNT][AR_DTYPE_COUNT];
} ar_command_cases;

/* The kernel's arguments, of which it takes the first ar_batch_bytes. */
typedef struct {
    int64_t count;
    ar_command commands[AR_MOST_BATCHED];
} ar_batch;

int ar_batch_length(const ar_target *target);
size_t ar_batch_bytes(const ar_target *target);
int ar_batch_threads(const ar_target *target);

/* Adds the cases that the commands need, to a set that starts as zeros. True if any was new, and
 * then the kernel must be printed again. */
bool ar_add_command_cases(ar_command_cases *cases, const ar_command *commands, int count);
/* Whether any of those would be new, and not one of the cheap ops. */
bool ar_needs_rare_case(const ar_command_cases *cases, const ar_command *commands, int count,
                        const ar_target *target);
/* Adds the cheap ops too, and numbers all cases. Release the text with free(). Null if memory ran
 * out. */
char *ar_command_source(ar_command_cases *cases, const ar_target *target);

/* Sets a command's `code`, which picks its case. A reduction also gets its identity as the third
 * input, and as `team` the number of threads that share a row. */
void ar_encode_command(ar_command *command, const ar_command_cases *cases, int threads);

#endif
