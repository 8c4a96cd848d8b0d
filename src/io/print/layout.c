/* Brackets, lines and gaps around the elements. */
#include "base/shape.h"
#include "base/util.h"
#include "io/print/print.h"

#include <inttypes.h>
#include <string.h>

#define GAP "..."

typedef struct {
    ar_text *text;
    const ar_host_array *shown;
    const int64_t *whole;
    ar_style style;
    int line_width;
    int64_t next;   /* element */
    int line_start; /* in the text */
} layout;

static void trim(ar_text *text)
{
    while (text->length && text->data[text->length - 1] == ' ')
        text->length--;
}

static void break_line(layout *out, int count, int indent)
{
    while (count--)
        ar_text_add(out->text, "\n");
    out->line_start = out->text->length;
    ar_text_add(out->text, "%*s", indent, "");
}

/* Each line keeps room for the brackets that may close on it. */
static void add_word(layout *out, const char *word, bool first)
{
    int rank = out->shown->shape.rank;
    int64_t needed = (int64_t)out->text->length - out->line_start + 1 + (int64_t)strlen(word);
    bool wraps = !first && needed > out->line_width - rank;
    if (wraps) {
        trim(out->text);
        break_line(out, 1, rank);
    }
    ar_text_add(out->text, "%s%s", first || wraps ? "" : " ", word);
}

static void add_block(layout *out, int axis)
{
    const ar_host_array *shown = out->shown;
    int64_t extent = shown->shape.dims[axis];
    int inner = shown->shape.rank - 1 - axis;
    ar_text_add(out->text, "[");
    for (int64_t i = 0; i < extent; i++) {
        bool after_gap = extent < out->whole[axis] && i == extent / 2;
        if (!inner) {
            if (after_gap)
                add_word(out, GAP, false);
            ar_element value = ar_read_element(shown->values, shown->dtype, out->next++);
            add_word(out, ar_spell_element(&out->style, value).text, i == 0);
            continue;
        }
        if (after_gap) {
            break_line(out, inner, axis + 1);
            ar_text_add(out->text, GAP);
        }
        if (i)
            break_line(out, inner, axis + 1);
        add_block(out, axis + 1);
    }
    ar_text_add(out->text, "]");
}

void ar_lay_out_dense(ar_text *text, const ar_host_array *shown, const int64_t *whole,
                      const ar_print_options *options)
{
    int64_t count = ar_shape_size(shown->shape.rank, shown->shape.dims);
    if (!count) {
        ar_text_add(text, "[]");
    } else if (!shown->shape.rank) {
        ar_element value = ar_read_element(shown->values, shown->dtype, 0);
        ar_text_add(text, "%s", ar_spell_scalar(shown->dtype, value).text);
    } else {
        layout out = {.text = text,
                      .shown = shown,
                      .whole = whole,
                      .style = ar_choose_style(shown->values, shown->dtype, count, options),
                      .line_width = options->line_width};
        add_block(&out, 0);
    }
}

static int widest(const int64_t *indices, int64_t count)
{
    int64_t most = 0;
    for (int64_t i = 0; i < count; i++)
        most = ar_max64(most, indices[i]);
    return (int)strlen(ar_label_of("%" PRId64, most).text);
}

void ar_lay_out_sparse(ar_text *text, const ar_shown_entries *shown,
                       const ar_print_options *options)
{
    ar_text_add(text, "<CSR matrix of %s, shape %s, %" PRId64 " stored %s>",
                ar_dtypes[shown->dtype].name, ar_format_shape(2, shown->dims).text, shown->stored,
                shown->stored == 1 ? "entry" : "entries");
    ar_style style = ar_choose_style(shown->values, shown->dtype, shown->count, options);
    int rows = widest(shown->rows, shown->count), columns = widest(shown->columns, shown->count);
    for (int64_t i = 0; i < shown->count; i++) {
        if (shown->count < shown->stored && i == shown->count / 2)
            ar_text_add(text, "\n  " GAP);
        ar_text_add(text, "\n  (%*" PRId64 ", %*" PRId64 ")  %s", rows, shown->rows[i], columns,
                    shown->columns[i],
                    ar_spell_element(&style, ar_read_element(shown->values, shown->dtype, i)).text);
        trim(text);
    }
}
