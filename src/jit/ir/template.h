/* Work that the kernel IR cannot express: vendor routines, scans, sorts, scatters and users' own
 * kernels. In a graph it is one OPAQUE node, with a RESULT node for each output. Its operands reach
 * memory, dense and row-major, so it is a kernel boundary but not a flush.
 *
 * A template turns the node into steps, once for each plan. On a GPU those are kernels that it
 * writes itself, for both dialects at once (jit/emit/dialect.h). On the CPU, which must work
 * without a compiler, they are routines of the backend. */
#ifndef AR_JIT_IR_TEMPLATE_H
#define AR_JIT_IR_TEMPLATE_H

#include "base/text.h"
#include "jit/ir/plan.h"

/* Buffers are named by their slots. A failed allocation is remembered, so a template checks none.
 */
typedef struct {
    /* Kernels must keep within its max_group_size and shared_bytes, which are lowered for another
     * try if the device refuses one. */
    const ar_target *target;
    bool checked;                /* accesses are to be checked, where the template can */
    const int *inputs, *outputs; /* an output that updates an input starts with its elements */
} ar_builder;

/* The problem is what the op recorded for its template: types, sizes and options. */
typedef struct ar_template {
    void (*build)(ar_builder *builder, const void *problem);
} ar_template;

/* One launch. */
typedef struct {
    ar_label name; /* for people: in explanations, traces and errors */
    const int *buffers;
    int buffer_count;
    int read_count; /* the first buffers, which it only reads */
    /* With `with_scalars` the node's scalars come before these, 8 bytes to each part. Kernels are
     * cached by their source, so sizes belong here. A kernel takes at least 8 bytes. */
    const void *arguments;
    size_t argument_bytes;
    bool with_scalars;
    int64_t groups;
    int group_size;
    /* For a kernel that checks its accesses: the elements of each buffer, and their names with a
     * null after each. It then takes the watch (jit/ir/plan.h) as one more buffer. */
    const int64_t *lengths;
    const char *labels;
} ar_pass;

/* Sets a pass's `buffers` and `buffer_count`. AR_SLOT_COUNTERS may be among them. */
#define AR_BUFFERS(...)                                                                            \
    .buffers = (const int[]){__VA_ARGS__},                                                         \
    .buffer_count = (int)(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))

/* A buffer with nothing in it, until the node's last step. */
int ar_scratch(ar_builder *builder, size_t bytes);
/* Takes over the text, which defines AR_KERNEL_NAME. */
void ar_add_source(ar_builder *builder, ar_text *source, const ar_pass *pass);
/* The backend prepares a routine once for each problem, whose padding must be zero. */
void ar_add_routine(ar_builder *builder, const char *routine, const void *problem, size_t bytes,
                    const ar_pass *pass);

/* The templates that rewrite rules know. */

/* Its problem is an ar_gemm, which is recorded as a plain product of dense operands. Neither is
 * empty. */
extern const ar_template ar_gemm_template;

/* Its problem is an ar_scatter_problem. Its inputs are the target, which its output updates, and
 * then the indices and the values, where there are any. */
extern const ar_template ar_scatter_template;

#endif
