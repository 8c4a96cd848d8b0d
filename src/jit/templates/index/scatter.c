/* Chooses the steps of a scatter. Their work follows the number of points, not the target's size.
 */
#include "jit/templates/index/scatter.h"

#include "base/util.h"

#define GROUP_SIZE 256
#define BATCH 4
#define MAX_GROUPS (1 << 22)
/* So many indices that may meet, one thread stores in order. */
#define FEW_TURNS 64
/* Sums in shared memory pay when each word takes many terms. */
#define TERMS_PER_BIN 64
#define FEWEST_BINNED_POINTS 65536
#define FEWEST_BINS 1024
#define BINNED_GROUP_SIZE 512
#define BINNED_GROUPS_PER_UNIT 4

typedef struct {
    ar_builder *builder;
    const ar_scatter_problem *problem;
    int winners; /* a slot */
    int64_t points;
    int64_t turns; /* points that may meet in one place */
} scatter;

static int list_buffers(const scatter *job, ar_scatter_role role, int *buffers, int *read_count)
{
    const int *input = job->builder->inputs + 1;
    int count = 0;
    if (job->problem->index_dtype)
        buffers[count++] = *input++;
    if (job->problem->has_values && !ar_scatter_picks_winners(role))
        buffers[count++] = *input;
    if (role == AR_SCATTER_SETTLE)
        buffers[count++] = job->winners;
    *read_count = count;
    buffers[count] = ar_scatter_picks_winners(role) ? job->winners : job->builder->outputs[0];
    return count + 1;
}

static ar_label name_of(const ar_scatter_problem *problem, ar_scatter_role role)
{
    return ar_label_of("%s", ar_scatter_picks_winners(role) ? "scatter: last of each index"
                             : problem->add                 ? "scatter-add"
                                                            : "scatter");
}

/* Fills in a step through the winners for each axis, and gives their number. Places that differ
 * only on axes that the indices do not vary with have one winner. */
static int64_t lay_out_winners(const ar_scatter_problem *problem, int64_t *keys)
{
    int64_t count = problem->wrap;
    for (int d = problem->rank - 1; d >= 0; d--) {
        const ar_scatter_axis *axis = &problem->axes[d];
        keys[d] = axis->target && axis->index ? count : 0;
        count *= keys[d] ? axis->extent : 1;
    }
    return count;
}

static void describe(const ar_scatter_problem *problem, bool in_order, ar_scatter_kernel *kernel,
                     ar_scatter_arguments *arguments)
{
    int64_t keys[AR_MAX_RANK];
    lay_out_winners(problem, keys);
    *arguments = (ar_scatter_arguments){.points = 1,
                                        .turns = 1,
                                        .scale = problem->scale,
                                        .wrap = problem->wrap,
                                        .words = problem->target_size * problem->parts};
    for (int serial = 1; serial >= 0; serial--)
        for (int d = 0; d < problem->rank; d++) {
            const ar_scatter_axis *axis = &problem->axes[d];
            if ((in_order && !axis->target) != serial ||
                (ar_scatter_picks_winners(kernel->role) && !axis->index))
                continue;
            arguments->axes[kernel->rank].extent = axis->extent;
            arguments->axes[kernel->rank].target = axis->target;
            arguments->axes[kernel->rank].index = axis->index;
            arguments->axes[kernel->rank].value = axis->value;
            arguments->axes[kernel->rank++].key = keys[d];
            kernel->serial_rank += serial;
            *(serial ? &arguments->turns : &arguments->points) *= axis->extent;
        }
}

/* Words of shared memory, of few different sizes; or 0 if adding there would not pay. OpenCL has
 * atomics there for 32 bits only. */
static int count_bins(const scatter *job)
{
    const ar_target *target = job->builder->target;
    int size = ar_dtypes[job->problem->word].size;
    int64_t words = job->problem->target_size * job->problem->parts;
    int64_t room = (int64_t)target->shared_bytes / size;
    if (words > room || job->points < ar_max64(FEWEST_BINNED_POINTS, TERMS_PER_BIN * words) ||
        (size > 4 && target->dialect != AR_DIALECT_CUDA))
        return 0;
    return (int)ar_min64(ar_max64(ar_ceil_pow2(words), FEWEST_BINS), room);
}

static void add_kernel(const scatter *job, ar_scatter_role role, bool in_order)
{
    const ar_target *target = job->builder->target;
    bool binned = role == AR_SCATTER_BINNED;
    ar_scatter_kernel kernel = {
        .role = role,
        .group_size =
            (int)ar_min64(binned ? BINNED_GROUP_SIZE : GROUP_SIZE, target->max_group_size),
        .batch = in_order ? 1 : BATCH,
        .bins = binned ? count_bins(job) : 0,
        .wide = ar_max64(job->points, job->problem->target_size) > INT32_MAX / 2};
    ar_scatter_arguments arguments;
    describe(job->problem, in_order, &kernel, &arguments);
    int64_t most = binned ? ar_min64((int64_t)BINNED_GROUPS_PER_UNIT * target->compute_units,
                                     job->points / (2 * arguments.words))
                          : MAX_GROUPS;
    int64_t groups = ar_ceil_div(arguments.points, (int64_t)kernel.group_size * kernel.batch);
    int buffers[4];
    ar_pass pass = {.name = name_of(job->problem, role),
                    .buffers = buffers,
                    .arguments = &arguments,
                    .argument_bytes = offsetof(ar_scatter_arguments, axes) +
                                      (size_t)kernel.rank * sizeof *arguments.axes,
                    .with_scalars = true,
                    .groups = ar_min64(groups, most),
                    .group_size = kernel.group_size};
    pass.buffer_count = list_buffers(job, role, buffers, &pass.read_count);
    ar_text source = {0};
    ar_print_scatter(&source, target, job->problem, &kernel);
    ar_add_source(job->builder, &source, &pass);
}

static void add_contest(scatter *job)
{
    int64_t keys[AR_MAX_RANK], count = lay_out_winners(job->problem, keys);
    job->winners =
        ar_scratch(job->builder, (size_t)(count * ar_dtypes[ar_winner_dtype(job->problem)].size));
    add_kernel(job, AR_SCATTER_CLAIM, false);
    add_kernel(job, AR_SCATTER_CONTEST, false);
    add_kernel(job, AR_SCATTER_SETTLE, false);
}

static void add_routine(const scatter *job)
{
    int buffers[4];
    ar_pass pass = {
        .name = name_of(job->problem, AR_SCATTER_DIRECT), .buffers = buffers, .with_scalars = true};
    pass.buffer_count = list_buffers(job, AR_SCATTER_DIRECT, buffers, &pass.read_count);
    ar_add_routine(job->builder, AR_ROUTINE_SCATTER, job->problem, ar_scatter_bytes(job->problem),
                   &pass);
}

static void build(ar_builder *builder, const void *given)
{
    const ar_scatter_problem *problem = given;
    scatter job = {.builder = builder, .problem = problem, .points = 1, .turns = 1};
    bool order_matters = false;
    for (int d = 0; d < problem->rank; d++) {
        const ar_scatter_axis *axis = &problem->axes[d];
        job.points *= axis->extent;
        job.turns *= axis->target ? 1 : axis->extent;
        order_matters |= problem->repeats && !axis->target && axis->value;
    }
    if (builder->target->dialect == AR_DIALECT_C)
        add_routine(&job);
    else if (problem->add)
        add_kernel(&job, count_bins(&job) ? AR_SCATTER_BINNED : AR_SCATTER_DIRECT, false);
    else if (order_matters && job.turns > FEW_TURNS)
        add_contest(&job);
    else
        add_kernel(&job, AR_SCATTER_DIRECT, order_matters);
}

const ar_template ar_scatter_template = {build};
