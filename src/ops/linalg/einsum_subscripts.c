/* Reads index notation, and checks it against the operands' shapes. */
#include "base/util.h"
#include "ops/linalg/einsum.h"

#include <inttypes.h>
#include <string.h>

/* Symbols are letters, or LETTERS + k for the axis of "..." that is k from its end. */
#define LETTERS 128
#define SYMBOLS (LETTERS + AR_MAX_RANK)

typedef struct {
    ar_call *call;
    ar_equation *equation;
    const char *next;
    int label_count, widest_ellipsis;
    int labels[SYMBOLS]; /* counted from 1 */
    int uses[SYMBOLS];
} reader;

/* One operand's or the result's part of the text. */
typedef struct {
    int count, ellipsis; /* how many letters, and how many of them come before "..."; or -1 */
    int symbols[2 * AR_MAX_RANK];
} spelling;

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool read_spelling(reader *state, spelling *word)
{
    word->count = 0;
    word->ellipsis = -1;
    for (; *state->next && *state->next != ',' && strncmp(state->next, "->", 2) != 0;
         state->next++) {
        if (word->ellipsis < 0 && strncmp(state->next, "...", 3) == 0) {
            word->ellipsis = word->count;
            state->next += 2;
        } else if (is_letter(*state->next) && word->count < AR_MAX_RANK) {
            word->symbols[word->count++] = (unsigned char)*state->next;
        } else if (*state->next != ' ') {
            return ar_raise(state->call, AR_ERR_ARGUMENT,
                            "the subscripts make no sense from \"%.20s\" on: each term has at most "
                            "%d letters and one \"...\"",
                            state->next, AR_MAX_RANK);
        }
    }
    return true;
}

static void open_ellipsis(spelling *word, int axes)
{
    int *at = word->symbols + word->ellipsis;
    memmove(at + axes, at, (size_t)(word->count - word->ellipsis) * sizeof *at);
    for (int k = 0; k < axes; k++)
        at[k] = LETTERS + axes - 1 - k;
    word->count += axes;
}

/* Extents of 1 broadcast between operands, but not along a diagonal. */
static bool label_axis(reader *state, int operand, int axis, int symbol)
{
    ar_term *term = &state->equation->terms[operand];
    int64_t own = term->node->dims[axis];
    if (!state->labels[symbol]) {
        if (state->label_count == AR_MAX_LABELS)
            return ar_raise(state->call, AR_ERR_SHAPE, "there are more than %d different axes",
                            AR_MAX_LABELS);
        state->equation->extents[state->label_count] = 1;
        state->labels[symbol] = ++state->label_count;
    }
    term->labels[axis] = (uint8_t)(state->labels[symbol] - 1);
    int64_t *extent = &state->equation->extents[term->labels[axis]],
            other = own == 1 || *extent == 1 ? own : *extent;
    for (int earlier = 0; earlier < axis && other == own; earlier++)
        if (term->labels[earlier] == term->labels[axis])
            other = term->node->dims[earlier];
    if (other != own)
        return ar_raise(state->call, AR_ERR_SHAPE,
                        "%s has extent %" PRId64 " on axis %d of operand %d, shape %s, but %" PRId64
                        " before",
                        symbol < LETTERS ? (char[]){(char)symbol, '\0'} : "...", own, axis, operand,
                        AR_SHAPE_OF(term->node), other);
    *extent = own == 1 ? *extent : own;
    state->uses[symbol] += state->uses[symbol] < 2;
    return true;
}

static bool read_operand(reader *state, int operand)
{
    ar_term *term = &state->equation->terms[operand];
    spelling word;
    if (!read_spelling(state, &word))
        return false;
    int left = term->node->rank - word.count;
    if (left < 0 || (left > 0 && word.ellipsis < 0))
        return ar_raise(state->call, AR_ERR_SHAPE, "operand %d has shape %s, but %d letters",
                        operand, AR_SHAPE_OF(term->node), word.count);
    if (left)
        open_ellipsis(&word, left);
    state->widest_ellipsis = (int)ar_max64(state->widest_ellipsis, left);
    term->rank = word.count;
    for (int axis = 0; axis < word.count; axis++)
        if (!label_axis(state, operand, axis, word.symbols[axis]))
            return false;
    return true;
}

static bool spell_result(reader *state, spelling *word)
{
    if (!*state->next) {
        word->count = word->ellipsis = 0;
        for (int symbol = 0; symbol < LETTERS; symbol++)
            if (state->uses[symbol] == 1)
                word->symbols[word->count++] = symbol;
        return true;
    }
    state->next += 2;
    if (!read_spelling(state, word))
        return false;
    if (*state->next)
        return ar_raise(state->call, AR_ERR_ARGUMENT, "\"%.20s\" follows the result's subscripts",
                        state->next);
    return word->ellipsis >= 0 || !state->widest_ellipsis ||
           ar_raise(state->call, AR_ERR_ARGUMENT,
                    "the operands have axes in \"...\", so the result needs one too");
}

static bool read_result(reader *state)
{
    ar_term *result = &state->equation->result;
    spelling word;
    if (!spell_result(state, &word))
        return false;
    if (word.count + state->widest_ellipsis > AR_MAX_RANK)
        return ar_raise(state->call, AR_ERR_SHAPE, "the result would have more than %d axes",
                        AR_MAX_RANK);
    if (state->widest_ellipsis)
        open_ellipsis(&word, state->widest_ellipsis);
    for (result->rank = 0; result->rank < word.count; result->rank++) {
        int symbol = word.symbols[result->rank];
        if (state->uses[symbol] <= 0)
            return ar_raise(state->call, AR_ERR_ARGUMENT, "%c is in the result %s", symbol,
                            state->uses[symbol] ? "twice" : "but in no operand");
        state->uses[symbol] = -1;
        result->labels[result->rank] = (uint8_t)(state->labels[symbol] - 1);
    }
    return true;
}

bool ar_read_subscripts(ar_call *call, const char *subscripts, ar_equation *equation)
{
    reader state = {.call = call, .equation = equation, .next = subscripts};
    const char *arrow = strstr(subscripts, "->");
    int64_t terms = 1;
    for (const char *at = subscripts; *at && at != arrow; at++)
        terms += *at == ',';
    if (terms != equation->count)
        return ar_raise(call, AR_ERR_ARGUMENT, "\"%.200s\" names %" PRId64 " operands, not %d",
                        subscripts, terms, equation->count);
    for (int i = 0; i < equation->count; i++) {
        if (!read_operand(&state, i))
            return false;
        state.next += *state.next == ',';
    }
    return read_result(&state);
}
