/* Files and text. */
#include "binding.h"

FAMILY(files);

static ar_status write_file(ar_array a, const char *path, int file_type, int format, int field,
                            int symmetry)
{
    ar_save_options options = {sizeof options, file_type, format, field, symmetry};
    return ar_save(a, path, &options);
}

BIND(load, ar_load, PATH)
BIND_STATUS(save, write_file, ARRAY, PATH, INT, INT, INT, INT)

FUNCTION(text, ARRAY, INT, INT, INT64, INT, FLAG)
{
    ar_print_options options = {sizeof options, (int)in[1].integer, (int)in[2].integer,
                                in[3].integer,  (int)in[4].integer, in[5].flag};
    char *text;
    WITHOUT_GIL(text = ar_array_str(in[0].array, &options));
    return wrap_text(text);
}
