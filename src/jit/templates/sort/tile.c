#include "jit/templates/sort/tile.h"

#include "base/util.h"
#include "jit/emit/dialect.h"

#define MOST_THREADS 256
#define MOST_ITEMS 16
/* A group shrinks before its threads get fewer keys than this. */
#define FEW_ITEMS 4
/* The threads of a team, which is a warp where there is PTX. */
#define LANES 32
/* CUDA is to leave registers for this many groups on a unit, so that some work while others wait.
 */
#define RESIDENT_GROUPS 3

/* A team holds a run of the tile, and item i of its lanes is the i-th stretch of that run. */
static const char common[] =
    "#define TILE (THREADS * ITEMS)\n"
    "#define TEAMS (THREADS / LANES)\n"
    "#define OWN_DIGITS (DIGITS / THREADS)\n"
    "#define FIRST_ITEM (i32)((u32)THREAD / LANES * LANES * ITEMS + (u32)THREAD % LANES)\n"
    "#define ITEM(i) (FIRST_ITEM + (i) * (i32)LANES)\n"
    "#define HAS_ITEM(i, count) ((i) * (i32)LANES < (i32)(count) - FIRST_ITEM)\n"
    "#define EACH_ITEM(i) UNROLL for (i32 i = 0; i < (i32)ITEMS; i++)\n"
    "#define EACH_OWN_DIGIT(d) \\\n"
    "  for (u32 own = 0, d = THREAD * OWN_DIGITS; own < OWN_DIGITS; own++, d++)\n"
    "#define DIGIT_OF(x) ((u32)(grade_of(arguments.order, x) >> arguments.shift) % DIGITS)\n"
    "typedef struct {\n"
    "  key_order order; i64 rows;\n"
    "  u32 length, with_values, with_positions, chunks, chunk_length, scanners, shift, last;\n"
    "} argument_list;\n"
    "typedef struct {\n"
    "  u32 sums[THREADS], block_sums[(THREADS + 15) / 16];\n"
    "  u16 tallies[TEAMS][DIGITS];\n"
    "  u8 digits[THREADS];\n"
    "} workspace;\n"
    "INLINE u32 least(u32 a, u32 b) { return a < b ? a : b; }\n";

/* peers_of has a bit for each lane of the team that has the same digit. It is a TEAM_BARRIER too.
 */
static const char peers_by_vote[] =
    "#define UNROLL _Pragma(\"unroll\")\n"
    "#define TEAM_BARRIER asm volatile(\"bar.warp.sync -1;\" ::: \"memory\")\n"
    "INLINE u32 bits_in(u32 x) { u32 n; asm(\"popc.b32 %0, %1;\" : \"=r\"(n) : \"r\"(x)); return "
    "n; }\n"
    "INLINE u32 peers_of(LOCAL workspace *work, u32 digit) {\n"
    "  u32 peers = ~0u;\n"
    "  UNROLL for (u32 bit = 1; bit < DIGITS; bit *= 2) {\n"
    "    u32 alike;\n"
    "    asm volatile(\"{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;\"\n"
    "                 \" @!p not.b32 %0, %0; }\" : \"=r\"(alike) : \"r\"(digit & bit));\n"
    "    peers &= alike;\n"
    "  }\n"
    "  TEAM_BARRIER;\n"
    "  return peers;\n"
    "}\n";

static const char peers_by_memory[] =
    "#define UNROLL\n"
    "#define TEAM_BARRIER BARRIER\n"
    "#define bits_in popcount\n"
    "INLINE u32 peers_of(LOCAL workspace *work, u32 digit) {\n"
    "  u32 peers = 0;\n"
    "  work->digits[THREAD] = digit;\n"
    "  TEAM_BARRIER;\n"
    "  for (u32 lane = 0; lane < LANES; lane++)\n"
    "    peers |= (u32)(work->digits[THREAD / LANES * LANES + lane] == digit) << lane;\n"
    "  return peers;\n"
    "}\n";

/* sum_before adds up the x of the threads before this one. place_items turns each item's digit into
 * its place in the tile after a stable sort by digit, and leaves in tallies[0] where each digit
 * begins. A BARRIER must come between two calls of it. */
static const char teamwork[] =
    "INLINE u32 sum_before(LOCAL workspace *work, u32 x) {\n"
    "  u32 thread = THREAD, sum = 0;\n"
    "  work->sums[thread] = x;\n"
    "  BARRIER;\n"
    "  for (u32 t = thread & ~15u; t < thread; t++) sum += work->sums[t];\n"
    "  if (thread % 16 == 15) work->block_sums[thread / 16] = sum + x;\n"
    "  BARRIER;\n"
    "  for (u32 block = 0; block < thread / 16; block++) sum += work->block_sums[block];\n"
    "  return sum;\n"
    "}\n"
    "INLINE void place_items(LOCAL workspace *work, u32 *places) {\n"
    "  LOCAL u16 *tally = work->tallies[THREAD / LANES];\n"
    "  u32 lane = THREAD % LANES, total = 0;\n"
    "  for (u32 d = 0; d < DIGITS; d += LANES) tally[d + lane] = 0;\n"
    "  EACH_ITEM(i) {\n"
    "    u32 digit = places[i], peers = peers_of(work, digit);\n"
    "    u32 ahead = tally[digit] + bits_in(peers & ((1u << lane) - 1));\n"
    "    TEAM_BARRIER;\n"
    "    if (peers >> lane == 1) tally[digit] = ahead + 1;\n"
    "    places[i] = ahead * DIGITS + digit;\n"
    "  }\n"
    "  BARRIER;\n"
    "  EACH_OWN_DIGIT(d) for (u32 team = 0; team < TEAMS; team++) total += "
    "work->tallies[team][d];\n"
    "  u32 start = sum_before(work, total);\n"
    "  EACH_OWN_DIGIT(d) for (u32 team = 0; team < TEAMS; team++) {\n"
    "    u32 count = work->tallies[team][d];\n"
    "    work->tallies[team][d] = start;\n"
    "    start += count;\n"
    "  }\n"
    "  BARRIER;\n"
    "  EACH_ITEM(i) places[i] = tally[places[i] % DIGITS] + places[i] / DIGITS;\n"
    "}\n";

#define FIND_ROWS                                                                                  \
    "  u32 length = arguments.length, rows = TILE / length;\n"                                     \
    "  i64 row = (i64)GROUP * rows, base = row * length;\n"                                        \
    "  u32 count = (arguments.rows - row < rows ? (u32)(arguments.rows - row) : rows) * length;\n"

#define FIND_CHUNK                                                                                 \
    "  u32 row = (u32)GROUP / arguments.chunks, chunk = (u32)GROUP % arguments.chunks;\n"          \
    "  u32 begin = chunk * arguments.chunk_length;\n"                                              \
    "  u32 end = least(begin + arguments.chunk_length, arguments.length);\n"                       \
    "  i64 base = (i64)row * arguments.length, line = (i64)row * DIGITS;\n"

static const char by_counting[] =
    "  SHARED word grades[TILE];\n" FIND_ROWS "  EACH_ITEM(i) if (HAS_ITEM(i, count))\n"
    "    grades[ITEM(i)] = grade_of(arguments.order, keys[base + ITEM(i)]);\n"
    "  BARRIER;\n"
    "  for (u32 at = THREAD; at < count; at += THREADS) {\n"
    "    u32 position = at % length, first = at - position, place = first;\n"
    "    word own = grades[at];\n"
    "    for (u32 k = 0; k < length; k++) {\n"
    "      word other = grades[first + k];\n"
    "      place += k < position ? other <= own : other < own;\n"
    "    }\n"
    "    if (arguments.with_values) values[base + place] = keys[base + at];\n"
    "    if (arguments.with_positions) positions[base + place] = position;\n"
    "  }\n"
    "}\n";

/* The last digit is the row. What fills up the tile has the highest digits, so it stays last. */
static const char in_tile[] =
    "  SHARED workspace work;\n"
    "  SHARED key staged_grades[TILE];\n"
    "  SHARED u16 staged_origins[TILE];\n" FIND_ROWS "  word grades[ITEMS];\n"
    "  u32 origins[ITEMS], places[ITEMS], passes = sizeof(key) + (count > length);\n"
    "  EACH_ITEM(i) {\n"
    "    origins[i] = ITEM(i);\n"
    "    grades[i] = HAS_ITEM(i, count) ? grade_of(arguments.order, keys[base + ITEM(i)]) : "
    "~(word)0;\n"
    "  }\n"
    "  for (u32 pass = 0; pass < passes; pass++) {\n"
    "    EACH_ITEM(i)\n"
    "      places[i] = pass < sizeof(key) ? (u32)(grades[i] >> 8 * pass) % DIGITS : origins[i] / "
    "length;\n"
    "    place_items(&work, places);\n"
    "    EACH_ITEM(i) { staged_grades[places[i]] = grades[i]; staged_origins[places[i]] = "
    "origins[i]; }\n"
    "    BARRIER;\n"
    "    EACH_ITEM(i) { grades[i] = staged_grades[ITEM(i)]; origins[i] = staged_origins[ITEM(i)]; "
    "}\n"
    "  }\n"
    "  EACH_ITEM(i) if (HAS_ITEM(i, count)) {\n"
    "    if (arguments.with_values) values[base + ITEM(i)] = keys[base + origins[i]];\n"
    "    if (arguments.with_positions) positions[base + ITEM(i)] = origins[i] % length;\n"
    "  }\n"
    "}\n";

static const char count_digits[] =
    "  SHARED u32 tally[DIGITS];\n" FIND_CHUNK "  EACH_OWN_DIGIT(d) tally[d] = 0;\n"
    "  BARRIER;\n"
    "  for (u32 first = begin; first < end; first += TILE) {\n"
    "    GLOBAL const key *from = keys + base + first + FIRST_ITEM;\n"
    "    word held[ITEMS];\n"
    "    EACH_ITEM(i) held[i] = HAS_ITEM(i, end - first) ? from[i * LANES] : 0;\n"
    "    EACH_ITEM(i) if (HAS_ITEM(i, end - first)) COUNT(&tally[DIGIT_OF(held[i])]);\n"
    "  }\n"
    "  BARRIER;\n"
    "  EACH_OWN_DIGIT(d) counts[(line + d) * arguments.chunks + chunk] = tally[d];\n"
    "}\n";

static const char scan_counts[] =
    "  SHARED workspace work;\n"
    "  SHARED u32 starts[THREADS];\n"
    "  u32 chunks = arguments.chunks, scanners = arguments.scanners, part = THREAD % scanners;\n"
    "  u32 share = (chunks + scanners - 1) / scanners, sum = 0;\n"
    "  u32 begin = part * share, end = least(begin + share, chunks);\n"
    "  i64 line = (i64)GROUP * (THREADS / scanners) + THREAD / scanners;\n"
    "  for (u32 chunk = begin; chunk < end; chunk++) sum += counts[line * chunks + chunk];\n"
    "  sum = sum_before(&work, sum);\n"
    "  starts[THREAD] = sum;\n"
    "  BARRIER;\n"
    "  sum -= starts[THREAD - part];\n"
    "  for (u32 chunk = begin; chunk < end; chunk++) {\n"
    "    u32 count = counts[line * chunks + chunk];\n"
    "    counts[line * chunks + chunk] = sum;\n"
    "    sum += count;\n"
    "  }\n"
    "  if (part == scanners - 1) totals[line] = sum;\n"
    "}\n";

/* The tile is sorted in shared memory first, so that neighbouring threads store side by side. A
 * key goes to its place in the tile plus its digit's leap. */
static const char scatter[] =
    "#define STORE(row, x) EACH_ITEM(i) if (HAS_ITEM(i, count)) (row)[places[i]] = x\n"
    "  SHARED workspace work;\n"
    "  SHARED key staged_keys[TILE];\n"
    "  SHARED u32 staged_origins[CARRIES ? TILE : 1], leaps[DIGITS];\n" FIND_CHUNK
    "  u32 next[OWN_DIGITS], sum = 0;\n"
    "  EACH_OWN_DIGIT(d) sum += totals[line + d];\n"
    "  sum = sum_before(&work, sum);\n"
    "  EACH_OWN_DIGIT(d) {\n"
    "    next[own] = sum + counts[(line + d) * arguments.chunks + chunk];\n"
    "    sum += totals[line + d];\n"
    "  }\n"
    "  for (u32 first = begin; first < end; first += TILE) {\n"
    "    GLOBAL const key *from = keys + base + first + FIRST_ITEM;\n"
    "    word held[ITEMS];\n"
    "    u32 places[ITEMS], count = end - first;\n"
    "    EACH_ITEM(i) held[i] = HAS_ITEM(i, count) ? from[i * LANES] : 0;\n"
    "    EACH_ITEM(i) places[i] = DIGIT_OF(held[i]) | (HAS_ITEM(i, count) ? 0 : DIGITS - 1);\n"
    "    place_items(&work, places);\n"
    "    EACH_OWN_DIGIT(d) {\n"
    "      leaps[d] = next[own] - work.tallies[0][d];\n"
    "      next[own] = leaps[d] + (d + 1 < DIGITS ? work.tallies[0][d + 1] : TILE);\n"
    "    }\n"
    "    EACH_ITEM(i) staged_keys[places[i]] = held[i];\n"
    "    if (CARRIES) {\n"
    "      GLOBAL const u32 *own_origins = origins + base + first + FIRST_ITEM;\n"
    "      u32 carried[ITEMS], loaded = arguments.shift ? count : 0;\n"
    "      EACH_ITEM(i) carried[i] = HAS_ITEM(i, loaded) ? own_origins[i * LANES] : first + "
    "ITEM(i);\n"
    "      EACH_ITEM(i) staged_origins[places[i]] = carried[i];\n"
    "    }\n"
    "    BARRIER;\n"
    "    EACH_ITEM(i) held[i] = staged_keys[ITEM(i)];\n"
    "    EACH_ITEM(i) places[i] = leaps[DIGIT_OF(held[i])] + ITEM(i);\n"
    "    if (arguments.with_values) STORE(values + base, held[i]);\n"
    "    if (CARRIES && arguments.last) STORE((GLOBAL i64 *)positions + base, "
    "staged_origins[ITEM(i)]);\n"
    "    if (CARRIES && !arguments.last) STORE(positions + base, staged_origins[ITEM(i)]);\n"
    "  }\n"
    "}\n";

#define ROW_BUFFERS "GLOBAL const key *keys, GLOBAL key *values, GLOBAL i64 *positions"

static const struct {
    const char *buffers, *body;
} kernels[] = {
    [AR_SORT_BY_COUNTING] = {ROW_BUFFERS, by_counting},
    [AR_SORT_IN_TILE] = {ROW_BUFFERS, in_tile},
    [AR_SORT_COUNT] = {"GLOBAL const key *keys, GLOBAL u32 *counts", count_digits},
    [AR_SORT_SCAN] = {"GLOBAL u32 *counts, GLOBAL u32 *totals", scan_counts},
    [AR_SORT_SCATTER] = {"GLOBAL const key *keys, GLOBAL const u32 *origins, "
                         "GLOBAL const u32 *counts, GLOBAL const u32 *totals, "
                         "GLOBAL key *values, GLOBAL u32 *positions",
                         scatter},
};

/* No less than a workspace and the leaps take, with their padding. */
static int64_t fixed_bytes(int64_t threads)
{
    return 6 * threads + (2 * ar_ceil_div(threads, LANES) + 4) * AR_DIGITS + 64;
}

ar_sort_tile ar_choose_sort_tile(const ar_target *target, int key_bytes, int extra_bytes)
{
    for (int64_t threads = ar_min64(MOST_THREADS, target->max_group_size);; threads /= 2) {
        int64_t room = (int64_t)target->shared_bytes - fixed_bytes(threads);
        int64_t items = room / (threads * (key_bytes + extra_bytes));
        if (items >= FEW_ITEMS || threads == 1)
            return (ar_sort_tile){key_bytes, (int)threads, (int)ar_clamp64(items, 1, MOST_ITEMS),
                                  false};
    }
}

void ar_print_sort_kernel(ar_text *out, const ar_target *target, ar_sort_kernel kernel,
                          const ar_sort_tile *tile)
{
    int lanes = (int)ar_min64(LANES, tile->threads);
    ar_print_order(out, target, tile->key_bytes);
    ar_text_add(out,
                "#define DIGITS %du\n#define THREADS %du\n#define LANES %du\n#define ITEMS %du\n"
                "#define CARRIES %d\n%s%s%s",
                AR_DIGITS, tile->threads, lanes, tile->items, tile->carries_positions, common,
                target->has_ptx ? peers_by_vote : peers_by_memory, teamwork);
    if (target->dialect == AR_DIALECT_CUDA)
        ar_text_add(
            out,
            "#undef KERNEL\n#define KERNEL(n) extern \"C\" __global__ __launch_bounds__(n, %d)\n",
            tile->key_bytes > 4 ? RESIDENT_GROUPS - 1 : RESIDENT_GROUPS);
    ar_open_kernel(out, target, tile->threads, kernels[kernel].buffers);
    ar_text_add(out, "%s", kernels[kernel].body);
}
