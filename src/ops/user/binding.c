#include "ops/user/binding.h"

#include "base/util.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

ar_argument ar_param_in(ar_array a)
{
    return (ar_argument){.kind = AR_ARGUMENT_INPUT, .array = a};
}

ar_argument ar_param_out(ar_array *result, ar_shape shape)
{
    return (ar_argument){.kind = AR_ARGUMENT_OUTPUT, .result = result, .shape = shape};
}

ar_argument ar_param_update(ar_array *result, ar_array a)
{
    return (ar_argument){.kind = AR_ARGUMENT_UPDATE, .array = a, .result = result};
}

ar_argument ar_param_type(const char *name, ar_dtype dtype)
{
    return (ar_argument){.kind = AR_ARGUMENT_TYPE, .dtype = dtype, .name = name};
}

ar_argument ar_param_constant(const char *name, int64_t value)
{
    return (ar_argument){.kind = AR_ARGUMENT_CONSTANT, .name = name, .value = value};
}

static bool is_named(const ar_argument *argument)
{
    return argument->kind == AR_ARGUMENT_TYPE || argument->kind == AR_ARGUMENT_CONSTANT;
}

static ar_dtype built_in_type(const ar_token *word)
{
    static const char *const c_names[AR_DTYPE_COUNT] = {
        [AR_I16] = "short",    [AR_I32] = "int",   [AR_I64] = "long",
        [AR_U32] = "unsigned", [AR_F32] = "float", [AR_F64] = "double"};
    for (ar_dtype dtype = AR_BOOL; dtype < AR_DTYPE_COUNT; dtype++)
        if (ar_token_is(word, ar_dtypes[dtype].name) ||
            (c_names[dtype] && ar_token_is(word, c_names[dtype])))
            return dtype;
    return AR_NO_DTYPE;
}

static const ar_argument *argument_named(const ar_user_call *bound, const ar_token *word)
{
    for (int i = 0; i < bound->argument_count; i++)
        if (is_named(&bound->arguments[i]) && bound->arguments[i].name &&
            ar_token_is(word, bound->arguments[i].name))
            return &bound->arguments[i];
    return NULL;
}

static bool check_name(ar_call *call, const ar_user_call *bound, const ar_argument *argument)
{
    const char *name = argument->name;
    if (!name || !ar_is_identifier(name) || strlen(name) > 63)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "\"%.80s\" is not a C identifier of at most 63 characters",
                        name ? name : "(null)");
    ar_token word = {.text = name, .length = (int)strlen(name)};
    if (built_in_type(&word) || strncmp(name, "AR_", 3) == 0 || strncmp(name, "ar_", 3) == 0)
        return ar_raise(call, AR_ERR_ARGUMENT, "the name %s is taken", name);
    if (argument_named(bound, &word) != argument)
        return ar_raise(call, AR_ERR_ARGUMENT, "%s is given twice", name);
    return argument->kind != AR_ARGUMENT_TYPE || ar_check_dtype(call, argument->dtype);
}

static bool pair_up(ar_call *call, ar_user_call *bound)
{
    int given = 0;
    for (int i = 0; i < bound->argument_count; i++) {
        const ar_argument *argument = &bound->arguments[i];
        if ((unsigned)argument->kind > AR_ARGUMENT_CONSTANT)
            return ar_raise(call, AR_ERR_ARGUMENT, "argument %d is of no known kind", i + 1);
        if (is_named(argument) && !check_name(call, bound, argument))
            return false;
        if (!is_named(argument) && given++ < bound->count)
            bound->given[given - 1] = argument;
    }
    return given == bound->count ||
           ar_raise(call, AR_ERR_ARGUMENT, "%s takes %d inputs and outputs, not %d",
                    bound->source->name, bound->count, given);
}

static bool look_up(ar_call *call, ar_user_call *bound, int i)
{
    const ar_argument *argument = bound->given[i];
    const ar_parameter *parameter = &bound->parameters[i];
    bool writes = parameter->role == AR_USER_WRITES;
    if (writes == (argument->kind == AR_ARGUMENT_INPUT))
        return ar_raise(call, AR_ERR_ARGUMENT, "parameter %.*s of %s %s",
                        AR_TOKEN_TEXT(parameter->name), bound->source->name,
                        writes ? "is not const, so it takes ar_param_out or ar_param_update"
                               : "is only read, so it takes ar_param_in");
    if (writes && !argument->result)
        return ar_raise(call, AR_ERR_ARGUMENT, "the place for result %.*s is null",
                        AR_TOKEN_TEXT(parameter->name));
    if (argument->kind == AR_ARGUMENT_OUTPUT)
        return ar_check_rank(call, &argument->shape);
    bound->nodes[i] = ar_operand_as(call, argument->array,
                                    (ar_role){"arguments", (int)(argument - bound->arguments)});
    if (bound->nodes[i] && !bound->device)
        bound->device = bound->nodes[i]->device;
    return bound->nodes[i];
}

ar_dtype ar_visible_type(ar_dtype dtype)
{
    return dtype == AR_F16 || dtype == AR_BF16 ? AR_F32 : dtype;
}

ar_dtype ar_bound_type(ar_call *call, const ar_user_call *bound, const ar_token *word)
{
    const ar_argument *named = argument_named(bound, word);
    if (built_in_type(word) || (named && named->kind == AR_ARGUMENT_TYPE))
        return named ? named->dtype : built_in_type(word);
    ar_node *inputs[AR_MAX_PARAMETERS];
    int count = 0;
    for (int i = 0; !named && i < bound->count; i++) {
        if (!ar_tokens_match(word, bound->parameters[i].type))
            continue;
        if (bound->dtypes[i])
            return bound->dtypes[i];
        if (bound->nodes[i])
            inputs[count++] = bound->nodes[i];
    }
    if (count)
        return ar_common_dtype(call, inputs, count);
    ar_raise(call, AR_ERR_TYPE,
             "%s:%d: %.*s is not a type, and no input has it; give it one with ar_param_type",
             bound->source->name, word->line, AR_TOKEN_TEXT(word));
    return AR_NO_DTYPE;
}

static ar_node *convert(ar_call *call, ar_user_call *bound, int i)
{
    ar_node *node = bound->nodes[i];
    ar_dtype dtype = bound->dtypes[i];
    bool weak = bound->weak[i] = node->op == AR_NODE_WEAK;
    if ((weak ? ar_promote_weak(dtype, node->dtype) : ar_promote(dtype, node->dtype)) != dtype)
        return ar_raise(call, AR_ERR_TYPE,
                        "parameter %.*s of %s is %s, which cannot hold %s; cast it with ar_astype",
                        AR_TOKEN_TEXT(bound->parameters[i].name), bound->source->name,
                        ar_dtypes[dtype].name, AR_TYPE_OF(node));
    if (!weak)
        return ar_cast(call, ar_cast(call, node, dtype), ar_visible_type(dtype));
    /* A scalar of a half type holds the bits of an f32. */
    node = ar_fill(call, bound->device, node, dtype, 0, NULL);
    if (node)
        node->dtype = (uint8_t)ar_visible_type(dtype);
    return node;
}

bool ar_bind_arguments(ar_call *call, const ar_source *source, int skipped, int count,
                       const ar_argument *arguments, ar_user_call *bound)
{
    if (count < 0 || count > AR_MAX_ARGUMENTS || (count && !arguments))
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "the list of %d arguments is null, negative or longer than %d", count,
                        AR_MAX_ARGUMENTS);
    *bound = (ar_user_call){.source = source,
                            .arguments = arguments,
                            .argument_count = count,
                            .parameters = source->parameters + skipped,
                            .count = source->parameter_count - skipped};
    if (!pair_up(call, bound))
        return false;
    for (int i = 0; i < bound->count; i++)
        if (!look_up(call, bound, i))
            return false;
    bound->device = bound->device ? bound->device : ar_call_device(call);
    for (int i = 0; i < bound->count && !call->error; i++)
        bound->dtypes[i] = ar_bound_type(call, bound, bound->parameters[i].type);
    for (int i = 0; i < bound->count && !call->error; i++)
        bound->nodes[i] = bound->nodes[i] ? convert(call, bound, i) : NULL;
    return !call->error;
}

/* Other code follows the source, and needs a macro such as `min` to be as it was. NVRTC ignores the
 * pragmas, but there `min` and the maths are functions. */
static void set_aside(ar_text *out, const ar_token *name)
{
    ar_text_add(out, "#pragma push_macro(\"%.*s\")\n", AR_TOKEN_TEXT(name));
}

static void put_back(ar_text *out, const ar_token *name)
{
    ar_text_add(out, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", AR_TOKEN_TEXT(name),
                AR_TOKEN_TEXT(name));
}

/* Defines a name, or with a null `meaning` takes it back. */
static void define(ar_text *out, const ar_token *name, const char *meaning)
{
    (meaning ? set_aside : put_back)(out, name);
    if (meaning)
        ar_text_add(out, "#undef %.*s\n#define %.*s %s\n", AR_TOKEN_TEXT(name), AR_TOKEN_TEXT(name),
                    meaning);
}

static void define_names(ar_text *out, const ar_user_call *bound, bool defined)
{
    for (int i = 0; i < bound->argument_count; i++) {
        const ar_argument *argument = &bound->arguments[i];
        if (!is_named(argument))
            continue;
        const char *meaning = argument->kind == AR_ARGUMENT_TYPE
                                  ? ar_user_type_name(ar_visible_type(argument->dtype))
                              : argument->value == INT64_MIN
                                  ? ar_text_fragment(out, "(-1 - %" PRId64 ")", INT64_MAX)
                                  : ar_text_fragment(out, "(%" PRId64 ")", argument->value);
        define(out, &(ar_token){.text = argument->name, .length = (int)strlen(argument->name)},
               defined ? meaning : NULL);
    }
    for (int i = 0; i < bound->count; i++) {
        const ar_token *type = bound->parameters[i].type;
        bool known = built_in_type(type) || argument_named(bound, type);
        for (int j = 0; j < i && !known; j++)
            known = ar_tokens_match(type, bound->parameters[j].type);
        if (!known)
            define(out, type,
                   defined ? ar_user_type_name(ar_visible_type(bound->dtypes[i])) : NULL);
    }
}

void ar_print_bound_source(ar_text *out, const ar_user_call *bound, uint64_t *suffix)
{
    int first = out->length;
    define_names(out, bound, true);
    const ar_source *source = bound->source;
    const char *translation = source->translation;
    for (int i = 0; i < source->macro_count; i++)
        set_aside(out, source->macros[i]);
    *suffix = ar_hash(translation, strlen(translation), *suffix);
    if (out->length > first)
        *suffix = ar_hash(out->data + first, (size_t)(out->length - first), *suffix);
    ar_text_add(out, "#undef AR_OWN\n#define AR_OWN(name) name##_%" PRIx64 "\n%s", *suffix,
                translation);
    for (int i = 0; i < source->macro_count; i++)
        put_back(out, source->macros[i]);
    define_names(out, bound, false);
}
