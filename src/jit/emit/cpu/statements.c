/* The statements of a CPU kernel: loads, scalar ops and stores. */
#include "jit/emit/cpu/cpu.h"
#include "jit/ir/user.h"
#include "jit/tuning/cpu.h"

bool ar_cpu_is_vector(const ar_cpu_writer *writer, int value)
{
    return value >= 0 && writer->vectors[value] &&
           (writer->tail || writer->roles[value] != AR_UNIFORM);
}

/* A level may have several axes, and what follows only the outer ones is the same in every lane. */
bool ar_cpu_is_same_in_lanes(const ar_cpu_writer *writer, const ar_instr *instr)
{

    bool placed = instr->op == AR_OP_LOAD || instr->op == AR_OP_INDEX;
    bool same = placed ? ar_cpu_lane_step(writer, instr) == AR_LITERAL(0) : instr->op <= AR_OP_CAST;
    for (int i = 0; i < 4; i++)
        same = same && !ar_cpu_is_vector(writer, instr->arg[i]);
    return same && !instr->carried;
}

void ar_cpu_find_vectors(ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    for (int value = 0; value < kernel->instr_count; value++) {
        const ar_instr *instr = &kernel->instrs[value];
        writer->vectors[value] = writer->width > 1 &&
                                 instr->levels >> writer->schedule->vector_level & 1 &&
                                 !ar_cpu_is_same_in_lanes(writer, instr);
    }
}

ar_label ar_cpu_operand(const ar_cpu_writer *writer, int value, bool vector)
{
    if (vector && !ar_cpu_is_vector(writer, value))
        return ar_label_of("splat_%s(v%d)", ar_type_name(writer->kernel->instrs[value].type),
                           value);
    return ar_label_of("v%d", value);
}

ar_label ar_cpu_apply(ar_op op, ar_dtype type, bool vector, const char *a, const char *b)
{
    const char *prefix = vector ? "v" : "";
    if (ar_op_is_math(op) && ar_dtype_is(type, AR_KIND_FLOAT))
        return ar_label_of("%smath_%s(math[%d], %s, %s)", prefix, ar_type_name(type),
                           ar_math_entry(op, type), a, b ? b : a);
    return ar_label_of("%s%s(%s%s%s)", prefix, ar_function_name(op, type, type).text, a,
                       b ? ", " : "", b ? b : "");
}

static const ar_access *access_of(const ar_cpu_writer *writer, const ar_instr *instr)
{
    return &ar_kernel_accesses(writer->kernel)[instr->access];
}

ar_ref ar_cpu_lane_step(const ar_cpu_writer *writer, const ar_instr *instr)
{
    return ar_cpu_step(writer->kernel, writer->schedule, instr->access, writer->axis);
}

void ar_cpu_print_position(const ar_cpu_writer *writer, int access)
{
    const ar_kernel *kernel = writer->kernel;
    int y = ar_last_axis(&kernel->levels[0]) - 1;
    ar_text_add(writer->out, "(0");
    for (int axis = y < 0 ? 0 : y; axis < kernel->axis_count; axis++)
        ar_print_term(writer->out, ar_label_of("c%d", axis).text,
                      ar_cpu_step(kernel, writer->schedule, access, axis));
    ar_text_add(writer->out, ")");
}

/* Opens a block with `at` pointing to the first lane's element. */
static void open_access(const ar_cpu_writer *writer, const ar_instr *instr)
{
    ar_dtype dtype = access_of(writer, instr)->dtype;
    ar_text_add(writer->out, "{ %s *at = b%d + %d * ", ar_type_name(dtype), instr->access,
                ar_dtype_parts(dtype));
    ar_cpu_print_position(writer, instr->access);
    ar_text_add(writer->out, "; ");
}

/* Between a stored type and its compute type. Bytes go by way of 16 bits, since GCC converts
 * vectors lane by lane if their sizes differ more than twofold. */
static ar_label converted(const char *vector, ar_dtype stored, const char *to)
{
    if (ar_dtypes[stored].size == 1)
        return ar_label_of("CONVERT(CONVERT(%s, vi16), v%s)", vector, to);
    return ar_label_of("CONVERT(%s, v%s)", vector, to);
}

static void print_lane_list(const ar_cpu_writer *writer, int first, int step, int odd_offset)
{
    for (int lane = 0; lane < writer->width; lane++)
        ar_text_add(writer->out, ", %d",
                    odd_offset ? first + lane / 2 + lane % 2 * odd_offset : first + lane * step);
}

/* Lane by lane. Lanes past the tail repeat the first, and guarded ones are not touched. */
static void print_gather(const ar_cpu_writer *writer, const ar_instr *instr, const char *mask)
{
    ar_text *out = writer->out;
    ar_dtype dtype = access_of(writer, instr)->dtype;
    ar_label step = ar_ref_text(ar_cpu_lane_step(writer, instr));
    bool dynamic = ar_cpu_is_vector(writer, instr->arg[0]),
         guarded = ar_cpu_is_vector(writer, instr->arg[1]);
    if (dynamic) {
        const char *type = ar_type_name(writer->kernel->instrs[instr->arg[0]].type);
        ar_text_add(out, "v%s k = %s; ", type, ar_cpu_operand(writer, instr->arg[0], true).text);
        if (writer->tail && !guarded)
            ar_text_add(out, "k = blend_%s(CONVERT(live, mask_%s), k, splat_%s(k[0])); ", type,
                        type, type);
    }
    ar_text_add(out, "vi32 m = %s; v%s x = {", mask, ar_type_name(dtype));
    for (int lane = 0; lane < writer->width; lane++) {
        if (guarded)
            ar_text_add(out, "!m[%d] ? 0 : ", lane);
        ar_text_add(out, "at[%d + %d * (%d * %s", instr->part, ar_dtype_parts(dtype), lane,
                    step.text);
        if (writer->tail)
            ar_text_add(out, " * (%d < n)", lane);
        if (dynamic)
            ar_text_add(out, " + (i64)k[%d]", lane);
        ar_text_add(out, ")], ");
    }
    ar_text_add(out, "}; ");
}

/* One core reads memory faster in many streams than in one. So a kernel with few may fetch the next
 * block of eight pages across them, a line from each in turn. Rows abreast need no help. */
void ar_cpu_print_prefetch(const ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    int streams = 0;
    for (int i = 0; i < kernel->instr_count; i++)
        streams += kernel->instrs[i].op == AR_OP_LOAD &&
                   writer->schedule->accesses[kernel->instrs[i].access].uncached;
    if (writer->schedule->jammed_rows)
        return;
    if (streams > ar_cpu_tuning.page_prefetch_streams ||
        !(ar_cpu_tuning.page_prefetch_vendors >> writer->target->vendor & 1))
        ar_text_add(writer->out, "__builtin_prefetch((char *)at + %d); ",
                    ar_cpu_tuning.prefetch_bytes);
    else
        ar_text_add(writer->out, "u64 u = (u64)at; __builtin_prefetch((char *)((u | 32767) + 1 + "
                                 "(u & 448) * 64 + (u & 32767) / 8), 0, 2); ");
}

static void print_vector_load(const ar_cpu_writer *writer, const ar_instr *instr)
{
    ar_text *out = writer->out;
    ar_dtype dtype = access_of(writer, instr)->dtype;
    const char *type = ar_type_name(dtype);
    bool guarded = ar_cpu_is_vector(writer, instr->arg[1]), masked = writer->tail || guarded;
    bool contiguous = !ar_cpu_is_vector(writer, instr->arg[0]) &&
                      ar_cpu_lane_step(writer, instr) == AR_LITERAL(1);
    ar_label mask = {"~(vi32){0}"};
    if (writer->tail)
        mask = ar_label_of("live");
    if (guarded)
        mask = ar_label_of("%s & -v%d", mask.text, instr->arg[1]);
    if (contiguous && !masked && writer->schedule->accesses[instr->access].uncached)
        ar_cpu_print_prefetch(writer);
    if (contiguous && ar_dtype_parts(dtype) == 1) {
        ar_text_add(out, "v%s x = load_%s%s(at%s%s); ", type, masked ? "some_" : "", type,
                    masked ? ", " : "", masked ? mask.text : "");
    } else if (contiguous && !masked) {
        ar_text_add(out, "v%s x = SHUFFLE(i%d, load_%s(at), load_%s(at + W)", type,
                    4 * ar_dtypes[dtype].size, type, type);
        print_lane_list(writer, instr->part, 2, 0);
        ar_text_add(out, "); ");
    } else {
        print_gather(writer, instr, mask.text);
    }
}

static void print_load(const ar_cpu_writer *writer, int value)
{
    const ar_instr *instr = &writer->kernel->instrs[value];
    ar_text *out = writer->out;
    ar_dtype dtype = access_of(writer, instr)->dtype;
    const char *type = ar_type_name(instr->type);
    int offset = instr->arg[0], guard = instr->arg[1];
    open_access(writer, instr);
    if (offset >= 0 && !ar_cpu_is_vector(writer, offset))
        ar_text_add(out, "at += %d * (i64)v%d; ", ar_dtype_parts(dtype), offset);
    /* A load that is masked off whole may point at no page, which costs hundreds of cycles. */
    if (guard >= 0)
        ar_text_add(out, "if (!%s(v%d)) v%d = (%s%s){0}; else ",
                    ar_cpu_is_vector(writer, guard) ? "any_lane" : "", guard, value,
                    ar_cpu_is_vector(writer, value) ? "v" : "", type);
    if (!ar_cpu_is_vector(writer, value)) {
        ar_text_add(out, "v%d = at[%d]; }", value, instr->part);
        return;
    }
    ar_text_add(out, "{ ");
    print_vector_load(writer, instr);
    ar_text_add(out, "v%d = %s; } }", value, converted("x", dtype, type).text);
}

static void print_store(const ar_cpu_writer *writer, int value)
{
    const ar_instr *instr = &writer->kernel->instrs[value];
    ar_text *out = writer->out;
    ar_dtype dtype = access_of(writer, instr)->dtype;
    const char *type = ar_type_name(dtype),
               *store = writer->schedule->streaming ? "stream" : "store";
    int parts = ar_dtype_parts(dtype);
    bool vector = ar_cpu_is_vector(writer, value),
         contiguous = ar_cpu_lane_step(writer, instr) == AR_LITERAL(1);
    open_access(writer, instr);
    for (int part = 0; part < parts; part++) {
        if (vector)
            ar_text_add(
                out, "v%s x%d = %s; ", type, part,
                converted(ar_cpu_operand(writer, instr->arg[part], true).text, dtype, type).text);
        else
            ar_text_add(out, "at[%d] = v%d; ", part, instr->arg[part]);
    }
    for (int part = 0; vector && part < parts; part++) {
        if (!contiguous || (writer->tail && parts == 2)) {
            ar_text_add(out, "LANES if (l < %s) at[%d + %d * l * %s] = x%d[l]; ",
                        writer->tail ? "n" : "W", part, parts,
                        ar_ref_text(ar_cpu_lane_step(writer, instr)).text, part);
        } else if (writer->tail) {
            if (writer->subranges)
                ar_text_add(out, "if (n == W) %s_%s(at, x0); else ", store, type);
            ar_text_add(out, "store_some_%s(at, x0, live); ", type);
        } else if (parts == 1) {
            ar_text_add(out, "%s_%s(at, x0); ", store, type);
        } else {
            ar_text_add(out, "%s_%s(at + %d * W, SHUFFLE(i%d, x0, x1", store, type, part,
                        4 * ar_dtypes[dtype].size);
            print_lane_list(writer, part * writer->width / 2, 0, writer->width);
            ar_text_add(out, ")); ");
        }
    }
    ar_text_add(out, "}");
}

/* Lane by lane, and never on the lanes past a tail. */
static void print_function_call(const ar_cpu_writer *writer, int value)
{
    const ar_instr *instr = &writer->kernel->instrs[value];
    ar_text *out = writer->out;
    int values[2 * AR_MAX_FUNCTION_OPERANDS],
        count = ar_function_values(writer->kernel, instr, values);
    bool vector = ar_cpu_is_vector(writer, value);
    if (vector)
        ar_text_add(out, "({ v%s r = {0}; LANES if (%s) r[l] = ", ar_type_name(instr->type),
                    writer->tail ? "live[l]" : "1");
    ar_text_add(out, "!v%d%s ? 0 : %s(", instr->arg[0],
                ar_cpu_is_vector(writer, instr->arg[0]) ? "[l]" : "",
                ar_function_entry_name(instr->bits, instr->part).text);
    for (int i = 0; i < count; i++)
        ar_text_add(out, "v%d%s%s", values[i], ar_cpu_is_vector(writer, values[i]) ? "[l]" : "",
                    i + 1 < count ? ", " : ")");
    ar_text_add(out, "%s", vector ? "; r; })" : "");
}

static void print_expression(const ar_cpu_writer *writer, int value)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    ar_text *out = writer->out;
    const char *type = ar_type_name(instr->type);
    bool vector = ar_cpu_is_vector(writer, value);
    ar_label operands[3];
    for (int i = 0; i < 3 && instr->arg[i] >= 0; i++)
        operands[i] = ar_cpu_operand(writer, instr->arg[i], vector);
    if (instr->op == AR_OP_CONST) {
        ar_text_add(out, "%s", ar_constant_text(instr->type, instr->bits).text);
    } else if (instr->op == AR_OP_SCALAR) {
        ar_text_add(out, "*(const %s *)(t->scalars + %d)", type, (int)instr->bits);
    } else if (instr->op == AR_OP_INDEX) {
        ar_text_add(out, "(%s)(b%d + ", type, instr->access);
        ar_cpu_print_position(writer, instr->access);
        ar_text_add(out, ")");
        if (vector)
            ar_text_add(out, " + CONVERT(lane, v%s) * (%s)%s", type, type,
                        ar_ref_text(ar_cpu_lane_step(writer, instr)).text);
    } else if (instr->op == AR_OP_SELECT && ar_cpu_is_vector(writer, instr->arg[0])) {
        ar_text_add(out, "blend_%s(CONVERT(-%s, mask_%s), %s, %s)", type, operands[0].text, type,
                    operands[1].text, operands[2].text);
    } else if (instr->op == AR_OP_SELECT) {
        ar_text_add(out, "v%d ? %s : %s", instr->arg[0], operands[1].text, operands[2].text);
    } else if (instr->op == AR_OP_FUNCTION) {
        print_function_call(writer, value);
    } else if (instr->op == AR_OP_CAST) {
        ar_text_add(out, "%s%s(%s)", vector ? "v" : "",
                    ar_function_name(AR_OP_CAST, ar_operand_type(kernel, instr), instr->type).text,
                    operands[0].text);
    } else {
        ar_text_add(out, "%s",
                    ar_cpu_apply(instr->op, ar_operand_type(kernel, instr), vector,
                                 operands[0].text, instr->arg[1] >= 0 ? operands[1].text : NULL)
                        .text);
    }
}

static void print_philox(const ar_cpu_writer *writer, int value)
{
    const ar_instr *instr = &writer->kernel->instrs[value];
    bool vector = ar_cpu_is_vector(writer, value);
    const char *prefix = vector ? "v" : "";
    int owner = ar_block_owner(writer->kernel, value);
    if (owner == value)
        ar_text_add(writer->out, "%sblock q%d = %sphilox(%s, %s, v%d, v%d); ", prefix, value,
                    prefix, ar_cpu_operand(writer, instr->arg[0], vector).text,
                    ar_cpu_operand(writer, instr->arg[1], vector).text, instr->arg[2],
                    instr->arg[3]);
    ar_text_add(writer->out, "%su32 v%d = q%d.w[%d];", prefix, value, owner, instr->part);
}

void ar_cpu_print_instr(const ar_cpu_writer *writer, int value)
{
    const ar_instr *instr = &writer->kernel->instrs[value];
    ar_text *out = writer->out;
    if (instr->op == AR_OP_LIST)
        return;
    ar_text_add(out, "%*s", 2 * out->depth, "");
    if (instr->op == AR_OP_STORE) {
        print_store(writer, value);
    } else if (instr->op == AR_OP_PHILOX) {
        print_philox(writer, value);
    } else {
        ar_text_add(out, "%s%s v%d", ar_cpu_is_vector(writer, value) ? "v" : "",
                    ar_type_name(instr->type), value);
        ar_text_add(out, instr->op == AR_OP_LOAD ? "; " : " = ");
        if (instr->op == AR_OP_LOAD)
            print_load(writer, value);
        else
            print_expression(writer, value);
        ar_text_add(out, instr->op == AR_OP_LOAD ? "" : ";");
    }
    ar_text_add(out, "\n");
}
