/* Any text is refused, or gives a sound matrix that survives being written. */
#include "io/market/market.h"
#include "memory_file.h"

/* A few bytes may rightly ask for millions of empty rows, which would take all of the time. */
#define MOST_ROWS 4096

static bool peek(const char *path, ar_market_header *header)
{
    ar_error error;
    ar_source source;
    ar_lines lines;
    REQUIRE(ar_source_open(&source, path, &error) == AR_OK);
    bool sound =
        ar_lines_open(&lines, &source) == AR_OK && ar_market_read_header(&lines, header) == AR_OK;
    ar_lines_close(&lines);
    ar_source_close(&source);
    return sound;
}

/* Kernels trust this. */
static void require_structure(const ar_host_array *matrix)
{
    REQUIRE(matrix->pointers[0] == 0);
    for (int64_t row = 0; row < matrix->shape.dims[0]; row++) {
        REQUIRE(matrix->pointers[row] <= matrix->pointers[row + 1]);
        for (int64_t i = matrix->pointers[row], before = -1; i < matrix->pointers[row + 1]; i++) {
            REQUIRE(matrix->columns[i] > before && matrix->columns[i] < matrix->shape.dims[1]);
            before = matrix->columns[i];
        }
    }
}

static void require_round_trip(ar_host_array *matrix, ar_market_header header)
{
    header.count = 0;
    header.symmetry = AR_MARKET_GENERAL;
    if (header.field == AR_MARKET_PATTERN)
        header.field = AR_MARKET_REAL;
    /* As one row, a dense matrix is the same in either order. */
    if (!matrix->pointers) {
        matrix->shape.dims[1] = header.dims[1] *= header.dims[0];
        matrix->shape.dims[0] = header.dims[0] = 1;
    }
    ar_host_array again = {0};
    ar_error error;
    const char *path = memory_file("", 0);
    REQUIRE(ar_market_write(matrix, &header, path, &error) == AR_OK);
    REQUIRE(read_or_refuse(path, &again));
    require_same(matrix, &again);
    ar_host_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const char *path = memory_file(data, bytes);
    ar_market_header header = {0};
    bool is_market = peek(path, &header);
    if (is_market && header.format == AR_MARKET_COORDINATE && header.dims[0] > MOST_ROWS)
        return 0;
    ar_host_array matrix = {0};
    if (read_or_refuse(path, &matrix) && is_market) {
        if (matrix.pointers)
            require_structure(&matrix);
        require_round_trip(&matrix, header);
    }
    ar_host_free(&matrix);
    return 0;
}
