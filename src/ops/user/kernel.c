/* Recording a user's kernel. */
#include "jit/emit/user_kernel.h"
#include "ops/user/binding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS ((int64_t)1 << 36)

typedef struct {
    ar_user_call bound;
    ar_node *inputs[AR_MAX_PARAMETERS], *scalars[AR_MAX_PARAMETERS], *results[AR_MAX_PARAMETERS];
    ar_output outputs[AR_MAX_PARAMETERS];
    ar_invocation invocation;
} recording;

static bool check_signature(ar_call *call, const ar_source *source, int64_t threads)
{
    const ar_parameter *index = source->parameters;
    if (!ar_token_is(source->result_type, "void") || !source->parameter_count ||
        index->role != AR_USER_VALUE || !ar_token_is(index->type, "i64"))
        return ar_raise(call, AR_ERR_COMPILE,
                        "%s:%d: a kernel is declared `void %s(i64 i, ...)`, with its index first",
                        source->name, source->result_type->line, source->name);
    if (source->array_count == source->read_count)
        return ar_raise(call, AR_ERR_ARGUMENT, "%s has no array to write to", source->name);
    return (threads >= 0 && threads <= MAX_THREADS) ||
           ar_raise(call, AR_ERR_ARGUMENT, "%" PRId64 " threads are not between 0 and 2^36",
                    threads);
}

static void add_output(recording *state, int i)
{
    ar_invocation *invocation = &state->invocation;
    const ar_shape *shape = &state->bound.given[i]->shape;
    ar_node *start = state->bound.nodes[i];
    ar_output output = {ar_visible_type(state->bound.dtypes[i]), shape->rank, shape->dims, 0};
    if (start) {
        state->inputs[invocation->input_count++] = start;
        output = (ar_output){start->dtype, start->rank, start->dims, invocation->input_count};
    }
    state->outputs[invocation->output_count++] = output;
}

/* The arrays that are only read come first among the inputs, as they do among the buffers. */
static bool sort_operands(ar_call *call, recording *state)
{
    const ar_user_call *bound = &state->bound;
    ar_invocation *invocation = &state->invocation;
    *invocation = (ar_invocation){.how = &ar_user_kernel_template,
                                  .inputs = state->inputs,
                                  .scalars = state->scalars,
                                  .outputs = state->outputs,
                                  .input_count = bound->source->read_count};
    size_t words = AR_USER_SPARE_WORDS;
    for (int i = 0; i < bound->count; i++) {
        const ar_parameter *parameter = &bound->parameters[i];
        bool by_value = parameter->role == AR_USER_VALUE;
        if (by_value && !bound->weak[i])
            return ar_raise(call, AR_ERR_ARGUMENT,
                            "parameter %.*s of %s is a scalar, so it takes ar_num, ar_int or the "
                            "like; for an array, declare it as a const pointer",
                            AR_TOKEN_TEXT(parameter->name), bound->source->name);
        words += by_value ? (size_t)ar_dtype_parts(bound->dtypes[i]) : 1;
        if (by_value)
            state->scalars[invocation->scalar_count++] = bound->nodes[i];
        else if (parameter->role == AR_USER_READS)
            state->inputs[parameter->buffer] = bound->nodes[i];
        else
            add_output(state, i);
    }
    return 8 * words <= bound->device->target.argument_bytes ||
           ar_raise(call, AR_ERR_LIMIT,
                    "%s needs %zu bytes of arguments, and device %s:%d takes %zu",
                    bound->source->name, 8 * words, bound->device->plugin->name, bound->device->id,
                    bound->device->target.argument_bytes);
}

/* The name is only for messages, so a long one is shortened, and then ends in "...". */
static void copy_name(ar_user_parameter *parameter, const ar_token *name)
{
    bool fits = name->length < (int)sizeof parameter->name;
    int kept = fits ? name->length : (int)(sizeof parameter->name - sizeof "...");
    snprintf(parameter->name, sizeof parameter->name, "%.*s%s", kept, name->text,
             fits ? "" : "...");
}

static void describe_parameters(const recording *state, ar_user_parameter *list)
{
    const ar_user_call *bound = &state->bound;
    for (int i = 0; i < bound->count; i++) {
        const ar_parameter *parameter = &bound->parameters[i];
        const ar_shape *shape = &bound->given[i]->shape;
        list[i].length =
            bound->nodes[i] ? bound->nodes[i]->size : ar_shape_size(shape->rank, shape->dims);
        list[i].role = (uint8_t)parameter->role;
        list[i].dtype = (uint8_t)ar_visible_type(bound->dtypes[i]);
        list[i].converts =
            parameter->role == AR_USER_WRITES && ar_token_is(parameter->type, "bool");
        list[i].buffer = (uint8_t)parameter->buffer;
        copy_name(&list[i], parameter->name);
    }
}

static bool invoke(ar_call *call, recording *state, int64_t threads)
{
    ar_text out = {0};
    uint64_t suffix = 0;
    ar_print_bound_source(&out, &state->bound, &suffix);
    char *text = ar_text_finish(&out);
    size_t head = sizeof(ar_user_kernel) + (size_t)state->bound.count * sizeof(ar_user_parameter);
    size_t bytes = text ? strlen(text) + 1 : 0;
    ar_user_kernel *kernel = text ? calloc(1, head + bytes) : NULL;
    if (kernel) {
        kernel->threads = threads;
        kernel->parameter_count = state->bound.count;
        ar_copy_string(kernel->name, sizeof kernel->name, state->bound.source->name);
        describe_parameters(state, kernel->parameters);
        memcpy((char *)kernel + head, text, bytes);
        state->invocation.problem = kernel;
        state->invocation.problem_bytes = head + bytes;
        ar_invoke(call, state->bound.device, &state->invocation, state->results);
    } else {
        ar_raise(call, AR_ERR_MEMORY, "out of host memory");
    }
    free(kernel);
    free(text);
    return !call->error;
}

/* In the order of the outputs, and in their declared types. */
static void settle_results(ar_call *call, recording *state, bool ran)
{
    const ar_user_call *bound = &state->bound;
    for (int i = 0, k = 0; i < bound->count; i++) {
        if (bound->parameters[i].role != AR_USER_WRITES)
            continue;
        const ar_output *output = &state->outputs[k];
        if (!ran)
            state->results[k] = bound->nodes[i] ? bound->nodes[i]
                                                : ar_fill_int(call, bound->device, 0, output->dtype,
                                                              output->rank, output->dims);
        state->results[k] = ar_cast(call, state->results[k], bound->dtypes[i]);
        k++;
    }
}

static bool has_result(const ar_argument *argument)
{
    return (argument->kind == AR_ARGUMENT_OUTPUT || argument->kind == AR_ARGUMENT_UPDATE) &&
           argument->result;
}

ar_status ar_run_kernel(const char *source, const char *name, int64_t threads, int count,
                        const ar_argument *arguments)
{
    ar_error error;
    ar_source *parsed;
    ar_status status = ar_read_source(source, name, &parsed, &error);
    recording *state = status == AR_OK ? malloc(sizeof *state) : NULL;
    ar_call call = ar_begin(__func__);
    if (status != AR_OK)
        ar_raise_error(&call, &error);
    else if (!state)
        ar_raise(&call, AR_ERR_MEMORY, "out of host memory");
    else if (check_signature(&call, parsed, threads) &&
             ar_bind_arguments(&call, parsed, 1, count, arguments, &state->bound) &&
             sort_operands(&call, state) && (!threads || invoke(&call, state, threads)))
        settle_results(&call, state, threads > 0);
    ar_node **results = state && !call.error ? state->results : NULL;
    ar_array *places[AR_MAX_ARGUMENTS];
    int place_count = 0;
    for (int i = 0; arguments && count <= AR_MAX_ARGUMENTS && i < count; i++)
        if (has_result(&arguments[i]))
            places[place_count++] = arguments[i].result;
    status = ar_finish_all(&call, place_count, results, places);
    free(state);
    ar_free_source(parsed);
    return status;
}
