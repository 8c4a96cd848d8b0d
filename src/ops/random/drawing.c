/* The arguments of the distributions, and the parts that draws are made of. */
#include "ops/random/drawing.h"

#include "ops/core/invoke.h"
#include "ops/core/views.h"

#include <math.h>

/* Each part of a draw has the generator's stream, and a key that lies this far past the last. */
#define PART_STEP 0x6A09E667F3BCC909U
/* Ten standard deviations below the largest i64. */
#define LARGEST_MEAN 9.223372006484771e18

typedef struct {
    double low, high;
    bool above, below; /* the ends themselves are left out */
    const char *text;
} interval;

static const interval domains[] = {
    [AR_ANY_REAL] = {-INFINITY, INFINITY, false, false, "a number"},
    [AR_NOT_NEGATIVE] = {0, INFINITY, false, false, "at least 0"},
    [AR_POSITIVE] = {0, INFINITY, true, false, "above 0"},
    [AR_ABOVE_ONE] = {1, INFINITY, true, false, "above 1"},
    [AR_CHANCE] = {0, 1, false, false, "in [0, 1]"},
    [AR_CHANCE_ABOVE_ZERO] = {0, 1, true, false, "in (0, 1]"},
    [AR_CHANCE_BELOW_ONE] = {0, 1, false, true, "in [0, 1)"},
    [AR_MEAN_COUNT] = {0, LARGEST_MEAN, false, false, "between 0 and about 9.2e18"},
    [AR_WHOLE_COUNT] = {0, INFINITY, false, false, "at least 0"},
};

void ar_demand(ar_drawing *d, ar_node *condition)
{
    d->valid = d->valid ? OP2(AND, d->valid, condition) : condition;
}

static void demand_domain(ar_drawing *d, ar_node *node, const ar_parameter *parameter)
{
    const interval *domain = &domains[parameter->domain];
    if (parameter->domain == AR_ANY_REAL || !node || !node->size)
        return;
    ar_node *inside =
        ar_apply(d->call, domain->above ? AR_OP_LT : AR_OP_LE, INT((int64_t)domain->low), node);
    if (domain->high < INFINITY)
        inside =
            OP2(AND, inside,
                ar_apply(d->call, domain->below ? AR_OP_LT : AR_OP_LE, node, NUM(domain->high)));
    if (parameter->vectors)
        inside = ar_reduce(d->call, AR_OP_MIN, inside, (uint64_t)1 << (node->rank - 1), false);
    ar_demand(d, inside);
}

/* The value counts as the working type rounds it. Among floats, NaN gives NaN as it does elsewhere.
 */
static bool check_value(ar_drawing *d, double value, const ar_parameter *parameter)
{
    const interval *domain = &domains[parameter->domain];
    double held = d->real == AR_F32 ? (float)value : value;
    if ((isnan(held) && d->dtype != AR_I64) ||
        ((domain->above ? held > domain->low : held >= domain->low) &&
         (domain->below ? held < domain->high : held <= domain->high)))
        return true;
    return ar_raise(d->call, AR_ERR_ARGUMENT, "`%s` must be %s in %s, and is %g", parameter->name,
                    domain->text, ar_dtypes[d->real].name, value);
}

static void convert(ar_drawing *d, int i, const ar_parameter *parameter)
{
    ar_node *node = d->in[i];
    ar_dtype dtype = parameter->domain == AR_WHOLE_COUNT ? AR_I64 : d->real;
    bool weak = node->op == AR_NODE_WEAK;
    d->known[i] = weak ? ar_weak_value(node) : NAN;
    if (weak && !check_value(d, d->known[i], parameter))
        return;
    d->in[i] = weak ? ar_fill(d->call, d->device, node, dtype, 0, NULL) : AS(dtype, node);
    if (isnan(d->known[i]))
        demand_domain(d, d->in[i], parameter);
}

static ar_node *look_up(ar_drawing *d, const ar_parameter *parameter)
{
    ar_node *node = ar_operand_as(d->call, parameter->array, AR_ROLE(parameter->name));
    int kinds =
        parameter->domain == AR_WHOLE_COUNT ? AR_KINDS_INTEGER | AR_KIND_BOOL : AR_KINDS_ORDERED;
    if (!node)
        return NULL;
    if (!ar_dtype_is(node->dtype, kinds))
        return ar_raise(d->call, AR_ERR_TYPE, "`%s` cannot be of %s", parameter->name,
                        AR_TYPE_OF(node));
    if (parameter->vectors && node->rank == 0)
        return ar_raise(d->call, AR_ERR_SHAPE, "`%s` must have an axis", parameter->name);
    if (d->device && node->device)
        ar_check_together(d->call, "the parameters", d->device, node->device);
    d->device = d->device ? d->device : node->device;
    ar_check_fits(d->call, node, node->rank - parameter->vectors, parameter->name, &d->shape);
    return d->call->error ? NULL : node;
}

/* Integers are worked out as precisely as their parameters are given. */
static ar_dtype working_type(const ar_drawing *d)
{
    if (d->dtype != AR_I64)
        return ar_dtypes[ar_dtype_widened(d->dtype)].part;
    bool narrow = false, wide = false;
    for (int i = 0; i < AR_MAX_PARAMETERS && d->in[i]; i++)
        if (d->in[i]->op != AR_NODE_WEAK && ar_dtype_is(d->in[i]->dtype, AR_KIND_FLOAT))
            *(d->in[i]->dtype == AR_F64 ? &wide : &narrow) = true;
    return d->device->target.has_f64 && (wide || !narrow) ? AR_F64 : AR_F32;
}

static bool read_parameters(ar_drawing *d, const ar_parameter *parameters)
{
    for (int i = 0; parameters[i].name; i++)
        if (!(d->in[i] = look_up(d, &parameters[i])))
            return false;
    if (!d->device && !(d->device = ar_call_device(d->call)))
        return false;
    d->real = working_type(d);
    for (int i = 0; parameters[i].name; i++)
        convert(d, i, &parameters[i]);
    return !d->call->error;
}

static ar_node *with_invalid_marked(const ar_drawing *d, ar_node *drawn)
{
    if (!drawn || !d->valid)
        return drawn;
    ar_node *valid = d->valid;
    if (drawn->rank > d->shape.rank)
        valid = ar_with_new_axes(d->call, valid, (uint64_t)1 << valid->rank);
    return IF(valid, drawn, d->dtype == AR_I64 ? INT(-1) : NUM(NAN));
}

ar_array ar_draw_from(const char *function, ar_distribution *build, ar_rng *rng, ar_dtype dtype,
                      int kinds, const ar_shape *shape, const ar_parameter *parameters)
{
    ar_call call = ar_begin(function);
    if (!ar_check_draw(&call, rng, dtype, kinds, shape))
        return ar_finish(&call, NULL);
    ar_drawing d = {.call = &call, .rng = *rng, .dtype = dtype, .shape = *shape};
    ar_node *drawn = read_parameters(&d, parameters) ? build(&d) : NULL;
    return ar_finish_draw(&call, rng, ar_cast(&call, with_invalid_marked(&d, drawn), dtype));
}

ar_node *ar_part(const ar_drawing *d, int part, ar_draw what, ar_dtype dtype, ar_node *argument)
{
    ar_rng own = {d->rng.seed + (uint64_t)part * PART_STEP, d->rng.stream};
    return ar_draw_on(d->call, d->device, &own, what, dtype, &d->shape, argument);
}

ar_node *ar_uniform_part(const ar_drawing *d, int part)
{
    return ar_part(d, part, AR_DRAW_OPEN, d->real, NULL);
}

ar_node *ar_normal_part(const ar_drawing *d, int part)
{
    return ar_part(d, part, AR_DRAW_NORMAL, d->real, NULL);
}

ar_node *ar_exponential_part(const ar_drawing *d, int part)
{
    return OP1(NEG, OP1(LOG, ar_uniform_part(d, part)));
}

ar_node *ar_variate_part(const ar_drawing *d, int part, ar_variate variate, ar_node *a, ar_node *b,
                         ar_node *c)
{
    ar_node *operands[] = {ar_part(d, part, AR_DRAW_BITS, AR_U64, NULL), AS(d->real, a),
                           AS(d->real, b), AS(d->real, c)};
    if (d->call->error)
        return NULL;
    ar_node *inputs[3];
    ar_chain_operands(d->call, operands, 2 + (b != NULL) + (c != NULL), d->shape.rank,
                      d->shape.dims, inputs);
    bool counts = variate != AR_VARIATE_GAMMA && variate != AR_VARIATE_VON_MISES;
    ar_node *node = ar_make_node(d->call, AR_OP_VARIATE, counts ? AR_I64 : d->real, d->shape.rank,
                                 d->shape.dims, sizeof(ar_variate_attributes), d->device, inputs);
    if (node)
        ar_attributes(node)->variate = (ar_variate_attributes){.variate = variate};
    return node;
}
