/* Derivatives of lambdas, over the tapes of derivatives.h.
 *
 * Arguments and results are trees: an array, or a std::vector or std::tuple of trees. A derivative
 * by one argument has that argument's form, and one by several is a tuple. */
#ifndef ARRAYRT_CPP_TRANSFORMS_HPP
#define ARRAYRT_CPP_TRANSFORMS_HPP

#include <arrayrt/cpp/functions.hpp>
#include <arrayrt/cpp/trees.hpp>

namespace ar
{
namespace detail
{

/* Where the exception of a rule or a stage waits, while C unwinds to the call that needed it. */
inline thread_local std::exception_ptr *waiting_exception = nullptr;

template <class Call> arrays rethrowing(Call call)
{
    std::exception_ptr thrown;
    const struct restorer {
        std::exception_ptr *outer;
        ~restorer()
        {
            waiting_exception = outer;
        }
    } held{std::exchange(waiting_exception, &thrown)};
    try {
        return call();
    } catch (const error &) {
        if (thrown)
            std::rethrow_exception(thrown);
        throw;
    }
}

/* Gives C the arrays that a call returns, or its failure. */
template <class Call> void report(Call call, ar_array *results, size_t length) noexcept
{
    try {
        hand_over(call(), results, static_cast<int>(length));
    } catch (...) {
        if (waiting_exception)
            *waiting_exception = std::current_exception();
        std::fill_n(results, length, ar_fail(AR_ERR_RUNTIME, "a callback threw an exception"));
    }
}

/* A function that a tape keeps has often outlived the block that made it. A lambda that is plain
 * data but has no standard layout is one that holds references. */
template <class F> void require_lasting()
{
    static_assert(std::is_standard_layout_v<F> || !std::is_trivially_copyable_v<F>,
                  "this function is called later, on the way back: capture with [=], not [&]");
}

/* `body` takes a step's number and a tree like `input`, and gives a list of `outputs` arrays. */
template <class Tree, class Body> stage stage_of(const Tree &input, size_t outputs, Body body)
{
    auto run = [outline = outline_of(input), outputs, body = std::move(body)](
                   int64_t step, const ar_array *given, ar_array *results) mutable {
        report([&] { return body(step, shared(outline, given)); }, results, outputs);
    };
    using Run = decltype(run);
    return {new Run(std::move(run)),
            [](void *context, int64_t step, const ar_array *given, ar_array *results) {
                (*static_cast<Run *>(context))(step, given, results);
            },
            [](void *context) { delete static_cast<Run *>(context); }};
}

template <class Run> custom_rule rule_of(Run run)
{
    custom_rule rule;
    rule.context = new Run(std::move(run));
    rule.backward = [](void *context, const ar_array *inputs, const ar_array *outputs,
                       const ar_array *cotangents, ar_array *results) {
        (*static_cast<Run *>(context))(inputs, outputs, cotangents, results);
    };
    rule.release = [](void *context) { delete static_cast<Run *>(context); };
    return rule;
}

/* One call of a function, on a reverse tape that lasts as long as this object. */
template <class Inputs, class Output> struct recording {
    tape_guard guard;
    Inputs variables;
    Output output;

    arrays pull_back(const arrays &outputs, const arrays &cotangents, bool keep) const
    {
        return rethrowing([&] { return vjp(guard, outputs, cotangents, leaves(variables), keep); });
    }
    auto as_asked(const arrays &gradients) const
    {
        return unwrapped(rebuilt(variables, gradients));
    }
};

template <class F, class... Args> auto record(F &f, const Args &...args)
{
    tape_guard guard;
    auto variables = map_tree([&](const array &a) { return watch(guard, a); }, std::tie(args...));
    auto output = copied(std::apply(f, copied(variables)));
    tape_stop(guard);
    return recording<decltype(variables), decltype(output)>{std::move(guard), std::move(variables),
                                                            std::move(output)};
}

/* The derivatives of `y` by each variable. Rows are evaluated, so that all have the same plan. */
template <class Recording> arrays blocks_of(const Recording &call, const array &y)
{
    if (y.dtype() == c64 || y.dtype() == c128)
        throw error(AR_ERR_TYPE, "jacobian: the result must be real; vjp and jvp take any");
    arrays blocks = leaves(call.variables);
    std::vector<arrays> rows(blocks.size());
    const array places = reshape(arange(i64, 0, static_cast<double>(y.size())), y.shape());
    for (int64_t place = 0; place < y.size(); place++) {
        const arrays row =
            call.pull_back({y}, {where(equal(places, place), 1, zeros_like(y))}, true);
        eval_many(row);
        for (size_t i = 0; i < row.size(); i++)
            rows[i].push_back(row[i]);
    }
    for (size_t i = 0; i < blocks.size(); i++) {
        const shape first = y.shape(), last = blocks[i].shape();
        std::vector<int64_t> extents(first.begin(), first.end());
        extents.insert(extents.end(), last.begin(), last.end());
        blocks[i] =
            rows[i].empty() ? zeros(blocks[i].dtype(), extents) : reshape(stack(rows[i]), extents);
    }
    return blocks;
}

} // namespace detail

/* A function that gives the value of `f`, one real float, and its gradient by all its arguments. */
template <class F> [[nodiscard]] auto value_and_grad(F f)
{
    return [f](const auto &...args) {
        auto call = detail::record(f, args...);
        const detail::arrays variables = detail::leaves(call.variables);
        const detail::arrays gradients =
            detail::rethrowing([&] { return grad(call.guard.release(), call.output, variables); });
        return std::pair(call.output, call.as_asked(gradients));
    };
}

template <class F> [[nodiscard]] auto grad(F f)
{
    return [both = value_and_grad(f)](const auto &...args) { return both(args...).second; };
}

/* f(args...), and a function from its cotangent to the arguments', which holds the tape. */
template <class F, class... Args, detail::only_if<!std::is_convertible_v<F &, ar_tape>> = 0>
[[nodiscard]] auto vjp(F &&f, const Args &...args)
{
    auto made = detail::record(f, args...);
    auto output = made.output;
    return std::pair(std::move(output), [call = std::move(made)](const auto &cotangent) {
        return call.as_asked(
            call.pull_back(detail::leaves(call.output), detail::leaves(cotangent), true));
    });
}

/* f(x), and its derivative along `direction`, in one pass. A tuple is several arguments. */
template <class F, class Tree, class Direction>
[[nodiscard]] auto jvp(F &&f, const Tree &x, const Direction &direction)
{
    const tape_guard guard(AR_TAPE_FORWARD);
    detail::arrays variables = detail::leaves(x), tangents = detail::leaves(direction);
    for (int i = 0; i < detail::shared_count(variables, tangents); i++)
        variables[i] = watch_along(guard, variables[i], tangents[i]);
    const auto y = detail::copied(std::apply(f, detail::wrapped(detail::rebuilt(x, variables))));
    return std::pair(y, detail::map_tree([&](const array &a) { return tangent(guard, a); }, y));
}

/* A function that gives, for each result of `f`, its derivatives with the result's axes first. It
 * calls `f` once, and goes back through it for each element. */
template <class F> [[nodiscard]] auto jacobian(F f)
{
    return [f](const auto &...args) {
        const auto call = detail::record(f, args...);
        return detail::map_tree(
            [&](const array &y) { return call.as_asked(detail::blocks_of(call, y)); }, call.output);
    };
}

template <class F> [[nodiscard]] auto hessian(F f)
{
    return jacobian(jacobian(f));
}

/* `f`, with the derivative that backward(args..., output, cotangent) gives. `f` gets constants, so
 * it may use a kernel or the host. In the result of `backward`, an array made with {} is zeros. */
template <class F, class Backward> [[nodiscard]] auto custom_vjp(F f, Backward backward)
{
    detail::require_lasting<Backward>();
    return [f, backward](const auto &...args) {
        using namespace detail;
        const auto inputs = copied(std::tie(args...));
        const auto output = copied(std::apply(f, map_tree(stop_gradient, inputs)));
        for (const array &y : leaves(output))
            if (tapes_watching(y))
                throw error(AR_ERR_ARGUMENT, "custom_vjp: a watched array must be an argument");
        const auto run = [backward, x = outline_of(inputs),
                          y = outline_of(output)](const ar_array *given, const ar_array *outputs,
                                                  const ar_array *cotangents, ar_array *results) {
            const auto all_of_them = [&] {
                return std::tuple_cat(shared(x, given),
                                      std::make_tuple(shared(y, outputs), shared(y, cotangents)));
            };
            report([&] { return leaves(std::apply(backward, all_of_them())); }, results,
                   leaves(x).size());
        };
        const arrays from = leaves(inputs), to = leaves(output);
        return rebuilt(output, rethrowing([&] { return attach_rule(from, to, rule_of(run)); }));
    };
}

/* `f`, whose gradient keeps only its arguments, and calls it again on the way back. */
template <class F> [[nodiscard]] auto checkpoint(F f)
{
    detail::require_lasting<F>();
    return [f](const auto &...args) {
        using namespace detail;
        const uint64_t began = ar_tape_clock();
        const auto inputs = copied(std::tie(args...));
        const auto output = copied(std::apply(f, copied(inputs)));
        /* Only a call tells how many results there are, so C's first call gets those of this one.
         */
        const arrays from = leaves(inputs), to = leaves(output);
        const auto body = [f, first = &to](int64_t, const auto &given) mutable {
            return first ? *std::exchange(first, nullptr) : leaves(std::apply(f, given));
        };
        stage again = stage_of(inputs, to.size(), body);
        again.began = began;
        return rebuilt(output, checkpoint(from, again, count(to)));
    };
}

/* state = f(step, state) for each step from 0 on, in the memory of about sqrt(steps) of them. A
 * tuple is several arguments. */
template <class Tree, class F, detail::only_if<!std::is_same_v<F, stage>> = 0>
[[nodiscard]] auto checkpoint_loop(const Tree &state, int64_t steps, F f)
{
    using namespace detail;
    require_lasting<F>();
    const auto body = [f](int64_t step, const auto &now) {
        return leaves(std::apply(f, std::tuple_cat(std::make_tuple(step), wrapped(now))));
    };
    const arrays from = leaves(state);
    return rebuilt(state, rethrowing([&] {
                       return checkpoint_loop(from, steps, stage_of(state, from.size(), body));
                   }));
}

} // namespace ar

#endif
