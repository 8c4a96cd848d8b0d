/* What a user's source declares, and its translation for the emitters (jit/ir/user.h). */
#ifndef AR_OPS_USER_SOURCE_H
#define AR_OPS_USER_SOURCE_H

#include "jit/emit/user.h"
#include "ops/user/tokens.h"

#define AR_MAX_PARAMETERS 241
#define AR_MAX_USER_FUNCTIONS 256

typedef struct {
    const ar_token *first, *type, *name;
    ar_user_role role;
    int buffer; /* of an array: those that are only read come first */
} ar_parameter;

typedef struct {
    const ar_token *first, *name, *last; /* `first` is past `static` and `inline` */
} ar_user_function;

typedef struct {
    const char *text, *name;
    ar_token *tokens;
    ar_user_function functions[AR_MAX_USER_FUNCTIONS];
    int function_count;
    const ar_token **macros; /* their names, as ar_compare_tokens orders them */
    int macro_count, macro_capacity;
    /* Of the function that is called: */
    const ar_token *result_type, *last_parenthesis, *last_brace;
    ar_parameter parameters[AR_MAX_PARAMETERS];
    int parameter_count, read_count, array_count;
    char *translation;
} ar_source;

/* parse.c. Free the source whether or not this succeeds. */
ar_status ar_read_source(const char *text, const char *name, ar_source **source, ar_error *error);
void ar_free_source(ar_source *source);
#define AR_SOURCE_ERROR(source, token, error, format, ...)                                         \
    AR_FAIL(error, AR_ERR_COMPILE, "%s:%d: " format, (source)->name, (token)->line, __VA_ARGS__)
/* For "%.*s". */
#define AR_TOKEN_TEXT(token) (token)->length, (token)->text

/* translate.c. Functions that are not called are left out, and every line keeps its number. */
ar_status ar_translate(ar_source *source, ar_error *error);

#endif
