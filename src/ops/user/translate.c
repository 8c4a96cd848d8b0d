/* Marks in a user's source what the dialects spell differently, with the macros of jit/ir/user.h.
 */
#include "ops/user/source.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* Subscripts within subscripts. */
#define MAX_NESTING 64

typedef struct {
    const ar_source *source;
    ar_text out;
    const char *copied; /* how far the text has gone to `out` */
    int function;       /* the one that it is in, or the next */
    bool used[AR_MAX_USER_FUNCTIONS];
    int found[AR_MAX_USER_FUNCTIONS], found_count; /* those that are used, as they were met */
    bool hidden[AR_MAX_PARAMETERS];                /* by a parameter of the macro that it is in */
    int depth;                                     /* of square brackets */
    uint64_t checked; /* bit d: the bracket at that depth is an array's */
} translator;

static void insert(translator *state, const char *at, const char *addition)
{
    ar_text_add(&state->out, "%.*s%s", (int)(at - state->copied), state->copied, addition);
    state->copied = at;
}

static void replace(translator *state, const ar_token *token, const char *with)
{
    insert(state, token->text, with);
    state->copied += token->length;
}

static void surround(translator *state, const ar_token *token, const char *before,
                     const char *after)
{
    insert(state, token->text, before);
    insert(state, token->text + token->length, after);
}

/* `n-->x` is a comparison. */
static bool is_member(const ar_source *source, const ar_token *token)
{
    if (token == source->tokens)
        return false;
    const char *before = token[-1].text;
    return *before == '.' ||
           (*before == '>' && before - source->text >= 2 && before[-1] == '-' && before[-2] != '-');
}

/* The function that a word calls, or -1. */
static int function_named(const ar_source *source, const ar_token *token)
{
    if (!token->is_word || token[1].text[0] != '(' || is_member(source, token))
        return -1;
    for (int i = 0; i < source->function_count; i++)
        if (ar_tokens_match(token, source->functions[i].name))
            return i;
    return -1;
}

/* A name may have a definition in each branch of an #if. */
static void note_call(translator *state, const ar_token *token)
{
    const ar_source *source = state->source;
    int first = function_named(source, token);
    if (first < 0 || state->used[first])
        return;
    for (int i = first; i < source->function_count; i++)
        if (ar_tokens_match(token, source->functions[i].name)) {
            state->used[i] = true;
            state->found[state->found_count++] = i;
        }
}

/* Any macro may be used. */
static void find_used(translator *state)
{
    const ar_source *source = state->source;
    note_call(state, source->result_type + 1);
    for (const ar_token *token = source->tokens; token->length; token++)
        if (token->in_directive)
            note_call(state, token);
    for (int i = 0; i < state->found_count; i++) {
        const ar_user_function *function = &source->functions[state->found[i]];
        for (const ar_token *token = function->name; token < function->last; token++)
            note_call(state, token);
    }
}

static bool is_in_kernel(const ar_source *source, const ar_token *token)
{
    return token > source->last_parenthesis && token < source->last_brace;
}

/* The array that a word stands for, in the kernel or in a macro. */
static const ar_parameter *array_named(const translator *state, const ar_token *token)
{
    const ar_source *source = state->source;
    if (!token->is_word || is_member(source, token) ||
        !(token->in_directive || is_in_kernel(source, token)))
        return NULL;
    for (int i = 0; i < source->parameter_count; i++)
        if (source->parameters[i].role != AR_USER_VALUE &&
            ar_tokens_match(token, source->parameters[i].name))
            return token->in_directive && state->hidden[i] ? NULL : &source->parameters[i];
    return NULL;
}

/* A macro has parameters if a parenthesis touches its name. */
static void enter_macro(translator *state, const ar_token *name)
{
    const ar_source *source = state->source;
    memset(state->hidden, 0, sizeof state->hidden);
    if (name->text[name->length] != '(')
        return;
    for (const ar_token *next = name + 2; next->is_word || next->text[0] == ','; next++)
        for (int i = 0; i < source->parameter_count; i++)
            state->hidden[i] |= ar_tokens_match(next, source->parameters[i].name);
}

static void mark_head(translator *state, const ar_token *token)
{
    const ar_source *source = state->source;
    if (token == source->functions[state->function].first)
        insert(state, token->text, "AR_INLINE ");
    for (int i = 0; token > source->result_type && token < source->last_parenthesis &&
                    i < source->parameter_count;
         i++) {
        const ar_parameter *parameter = &source->parameters[i];
        if (parameter->role != AR_USER_VALUE && token == parameter->first)
            insert(state, token->text, "AR_GLOBAL ");
        /* Outside code may have any byte for true, which would make no valid bool. */
        if (parameter->role == AR_USER_READS && token == parameter->type &&
            ar_token_is(token, "bool"))
            replace(state, token, "u8");
    }
    if (token == source->last_parenthesis && source->array_count)
        insert(state, token->text, " AR_WATCH");
}

static ar_status mark_bracket(translator *state, const ar_token *token, ar_error *error)
{
    if (token->text[0] == ']') {
        if (state->depth > 0 && state->checked >> --state->depth & 1)
            insert(state, token->text, "))");
        return AR_OK;
    }
    if (state->depth == MAX_NESTING)
        return AR_SOURCE_ERROR(state->source, token, error, "subscripts nest more than %d deep",
                               MAX_NESTING);
    const ar_parameter *array =
        token > state->source->tokens ? array_named(state, token - 1) : NULL;
    state->checked &= ~((uint64_t)1 << state->depth);
    state->checked |= (uint64_t)(array != NULL) << state->depth++;
    if (array)
        insert(state, token->text + 1, ar_text_fragment(&state->out, "AR_AT(%d, (", array->buffer));
    return AR_OK;
}

/* Some compilers would let it pass until they link, and others have such a function of their own.
 */
static bool is_unknown_call(const ar_source *source, const ar_token *token)
{
    static const char *const keywords[] = {"if",     "else", "for",    "while", "do",
                                           "switch", "case", "return", "sizeof"};
    if (!token->is_word || token->in_directive || token[1].text[0] != '(' ||
        ar_is_built_in(token->text, (size_t)token->length))
        return false;
    for (int i = 0; i < AR_COUNT(keywords); i++)
        if (ar_token_is(token, keywords[i]))
            return false;
    return !source->macros || !bsearch(&token, source->macros, (size_t)source->macro_count,
                                       sizeof(ar_token *), ar_compare_tokens);
}

/* CUDA has no `restrict`. */
static bool is_left_out(const translator *state, const ar_token *token)
{
    const ar_user_function *function = &state->source->functions[state->function];
    return !token->in_directive && (!state->used[state->function] || token < function->first ||
                                    ar_token_is(token, "restrict"));
}

static ar_status mark(translator *state, const ar_token *token, ar_error *error)
{
    const ar_source *source = state->source;
    if (token > source->functions[state->function].last &&
        state->function + 1 < source->function_count)
        state->function++;
    if (ar_defines_macro(token))
        enter_macro(state, token + 2);
    if (is_left_out(state, token)) {
        replace(state, token, "");
        return AR_OK;
    }
    mark_head(state, token);
    if (token->text[0] == '[' || token->text[0] == ']')
        return mark_bracket(state, token, error);
    if (function_named(source, token) >= 0)
        surround(state, token, "AR_OWN(", ")");
    else if (is_unknown_call(source, token))
        return AR_SOURCE_ERROR(source, token, error, "%.*s is neither defined here nor built in",
                               AR_TOKEN_TEXT(token));
    else if (!token->in_directive && array_named(state, token) && token[1].text[0] != '[')
        return AR_SOURCE_ERROR(source, token, error,
                               "array %.*s is used without a subscript; write %.*s[...], so that "
                               "its accesses can be checked",
                               AR_TOKEN_TEXT(token), AR_TOKEN_TEXT(token));
    return AR_OK;
}

ar_status ar_translate(ar_source *source, ar_error *error)
{
    translator state = {.source = source, .copied = source->text};
    ar_status status = AR_OK;
    find_used(&state);
    ar_text_add(&state.out, "#line 1 \"%s\"\n", source->name);
    for (const ar_token *token = source->tokens; token->length && status == AR_OK; token++)
        status = mark(&state, token, error);
    ar_text_add(&state.out, "%s\n\n#line 1 \"arrayrt\"\n", state.copied);
    source->translation = ar_text_finish(&state.out);
    return status != AR_OK || source->translation ? status : AR_FAIL_MEMORY(error);
}
