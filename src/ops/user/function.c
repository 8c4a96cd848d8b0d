/* Recording a user's elementwise function. */
#include "ops/user/binding.h"

#include "base/util.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool check_signature(ar_call *call, const ar_source *source)
{
    if (source->array_count || ar_token_is(source->result_type, "void"))
        return ar_raise(call, AR_ERR_COMPILE,
                        "%s:%d: an elementwise function takes values and returns one; for "
                        "pointers, use ar_run_kernel",
                        source->name, source->result_type->line);
    return (source->parameter_count >= 1 && source->parameter_count <= AR_MAX_FUNCTION_OPERANDS) ||
           ar_raise(call, AR_ERR_ARGUMENT, "%s has %d parameters, not 1 to %d", source->name,
                    source->parameter_count, AR_MAX_FUNCTION_OPERANDS);
}

static bool find_shape(ar_call *call, const ar_user_call *bound, ar_shape *shape)
{
    shape->rank = 0;
    for (int i = 0; i < bound->count; i++) {
        const ar_node *node = bound->nodes[i];
        ar_shape before = *shape;
        if (!ar_check_together(call, "the arrays", bound->device, node->device))
            return false;
        if (!ar_shape_broadcast(shape, node->rank, node->dims))
            return ar_raise(call, AR_ERR_SHAPE, "shapes %s and %s do not broadcast together",
                            ar_format_shape(before.rank, before.dims).text, AR_SHAPE_OF(node));
    }
    return true;
}

/* The source and its way in, and a number that tells them from all others. */
static char *text_of(const ar_user_call *bound, ar_dtype result, uint64_t *number)
{
    ar_text out = {0};
    ar_dtype dtypes[AR_MAX_FUNCTION_OPERANDS];
    for (int i = 0; i < bound->count; i++)
        dtypes[i] = bound->nodes[i]->dtype;
    /* The source sees bool and u8 alike, but its way in does not. */
    *number = ar_hash(dtypes, (size_t)bound->count * sizeof *dtypes, result);
    ar_print_bound_source(&out, bound, number);
    ar_print_function_entry(&out, bound->source->name, *number, result, bound->count, dtypes);
    return ar_text_finish(&out);
}

static ar_node *map(ar_call *call, const ar_source *source, int count, const ar_argument *arguments)
{
    ar_user_call bound;
    ar_shape shape;
    if (!check_signature(call, source) ||
        !ar_bind_arguments(call, source, 0, count, arguments, &bound) ||
        !find_shape(call, &bound, &shape))
        return NULL;
    ar_dtype dtype = ar_bound_type(call, &bound, source->result_type);
    if (!dtype)
        return NULL;
    uint64_t number;
    char *text = text_of(&bound, ar_visible_type(dtype), &number);
    if (!text)
        return ar_raise(call, AR_ERR_MEMORY, "out of host memory");
    size_t text_bytes = strlen(text) + 1;
    ar_node *inputs[3];
    ar_chain_operands(call, bound.nodes, bound.count, shape.rank, shape.dims, inputs);
    ar_node *node =
        ar_make_node(call, AR_OP_FUNCTION, ar_visible_type(dtype), shape.rank, shape.dims,
                     sizeof(ar_function_attributes) + text_bytes, bound.device, inputs);
    if (node) {
        ar_attributes(node)->function.number = number;
        memcpy(ar_attributes(node)->function.text, text, text_bytes);
    }
    free(text);
    return ar_cast(call, node, dtype);
}

ar_array ar_map_function(const char *source, const char *name, int count,
                         const ar_argument *arguments)
{
    ar_error error;
    ar_source *parsed;
    ar_status status = ar_read_source(source, name, &parsed, &error);
    ar_call call = ar_begin(__func__);
    ar_array result = ar_finish(&call, status == AR_OK ? map(&call, parsed, count, arguments)
                                                       : ar_raise_error(&call, &error));
    ar_free_source(parsed);
    return result;
}
