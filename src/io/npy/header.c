/* The header of a .npy file: a Python dictionary of three keys, which is parsed and never run. */
#include "base/shape.h"
#include "base/text.h"
#include "base/util.h"
#include "io/common/numbers.h"
#include "io/npy/npy.h"

#include <string.h>

#define SAFE_DIGITS 18 /* that always fit i64 */

enum { DESCR, FORTRAN_ORDER, SHAPE, KEY_COUNT };
static const char *const keys[KEY_COUNT] = {"descr", "fortran_order", "shape"};

typedef struct {
    const char *at;
    ar_error *error;
} parser;

#define FAIL(in, ...) AR_FAIL((in)->error, AR_ERR_FORMAT, __VA_ARGS__)

char ar_npy_letter(ar_dtype dtype)
{
    switch (ar_dtypes[dtype].kind) {
    case AR_KIND_BOOL:
        return 'b';
    case AR_KIND_SIGNED:
        return 'i';
    case AR_KIND_UNSIGNED:
        return 'u';
    case AR_KIND_FLOAT:
        return dtype == AR_BF16 ? '\0' : 'f';
    default:
        return 'c';
    }
}

static void skip_spaces(parser *in)
{
    in->at += strspn(in->at, " \t\r\n");
}

static bool take(parser *in, const char *token)
{
    skip_spaces(in);
    bool found = strncmp(in->at, token, strlen(token)) == 0;
    in->at += found ? strlen(token) : 0;
    return found;
}

static ar_status expected(const parser *in, const char *what)
{
    return FAIL(in, "expected %s, but found %s", what, *in->at ? ar_quote(in->at).text : "its end");
}

/* A long one is cut short, and then matches nothing. Python 2 may put a u before it. */
static ar_status read_string(parser *in, const char *what, ar_label *word)
{
    skip_spaces(in);
    const char *open = in->at + (*in->at == 'u');
    const char *close = *open == '\'' || *open == '"' ? strchr(open + 1, *open) : NULL;
    if (!close)
        return expected(in, what);
    *word = ar_label_of("%.*s", (int)(close - open - 1), open + 1);
    in->at = close + 1;
    return AR_OK;
}

static ar_status refuse_type(const parser *in, const char *descr, char letter)
{
    const char *cause = letter == 'O' ? "pickled Python objects, which are never loaded"
                        : letter == 'S' || letter == 'U' ? "strings, not numbers"
                        : letter == 'M' || letter == 'm' ? "dates or times; save them as int64"
                        : letter == 'V'                  ? "raw bytes, of no known type"
                                                         : "elements of no type that arrayrt has";
    return FAIL(in, "the descr %s stands for %s", ar_quote(descr).text, cause);
}

static ar_status read_type(parser *in, ar_dtype *dtype, bool *swapped)
{
    if (take(in, "[") || take(in, "(") || take(in, "{"))
        return FAIL(in, "the elements are records; save each field as an array of its own");
    ar_label descr;
    AR_TRY(read_string(in, "a type in quotes", &descr));
    char order = descr.text[0];
    const char *code = descr.text + (order && strchr("<>|=", order));
    *swapped = (order == '<' || order == '>') && order != AR_NPY_OWN_ORDER;
    for (*dtype = AR_BOOL; *dtype < AR_DTYPE_COUNT; ++*dtype)
        if (*code && *code == ar_npy_letter(*dtype) &&
            strcmp(code + 1, ar_label_of("%d", ar_dtypes[*dtype].size).text) == 0)
            return AR_OK;
    return refuse_type(in, descr.text, *code);
}

static ar_status read_order(parser *in, bool *column_major)
{
    *column_major = take(in, "True");
    return *column_major || take(in, "False") ? AR_OK : expected(in, "True or False");
}

/* Python 2 may put an L after an extent. */
static ar_status read_shape(parser *in, ar_shape *shape)
{
    if (!take(in, "("))
        return expected(in, "a shape in parentheses");
    for (bool separated = true; !take(in, ")"); separated = take(in, ",")) {
        uint64_t extent = 0;
        const char *end = ar_scan_digits(in->at, &extent);
        if (!separated || end == in->at)
            return expected(in, separated ? "an extent of 0 or more" : "\",\" or \")\"");
        if (end - in->at > SAFE_DIGITS)
            return FAIL(in, "the extent at %s is past the limit of 2^58", ar_quote(in->at).text);
        if (shape->rank == AR_MAX_RANK)
            return FAIL(in, "the shape is past the limit of %d axes", AR_MAX_RANK);
        shape->dims[shape->rank++] = (int64_t)extent;
        in->at = end + (*end == 'L');
    }
    if (ar_shape_size(shape->rank, shape->dims) < 0)
        return FAIL(in, "shape %s is past the limit of 2^58 elements",
                    ar_format_shape(shape->rank, shape->dims).text);
    return AR_OK;
}

static ar_status read_item(parser *in, bool seen[KEY_COUNT], ar_host_array *array, bool *swapped)
{
    ar_label name;
    AR_TRY(read_string(in, "a key in quotes", &name));
    int key = 0;
    while (key < KEY_COUNT && strcmp(name.text, keys[key]) != 0)
        key++;
    if (key == KEY_COUNT || seen[key])
        return FAIL(in, "the key %s %s", ar_quote(name.text).text,
                    key < KEY_COUNT ? "comes twice" : "is not descr, fortran_order or shape");
    seen[key] = true;
    if (!take(in, ":"))
        return expected(in, "\":\"");
    return key == DESCR   ? read_type(in, &array->dtype, swapped)
           : key == SHAPE ? read_shape(in, &array->shape)
                          : read_order(in, &array->column_major);
}

ar_status ar_npy_parse_header(const char *text, ar_host_array *array, bool *swapped,
                              ar_error *error)
{
    parser in = {text, error};
    bool seen[KEY_COUNT] = {false};
    if (!take(&in, "{"))
        return expected(&in, "\"{\"");
    for (bool separated = true; !take(&in, "}"); separated = take(&in, ",")) {
        if (!separated)
            return expected(&in, "\",\" or \"}\"");
        AR_TRY(read_item(&in, seen, array, swapped));
    }
    for (int key = 0; key < KEY_COUNT; key++)
        if (!seen[key])
            return FAIL(&in, "the key \"%s\" is missing", keys[key]);
    skip_spaces(&in);
    return *in.at ? expected(&in, "only spaces after \"}\"") : AR_OK;
}
