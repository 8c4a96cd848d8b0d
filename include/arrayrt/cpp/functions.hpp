/* The C++ form of arrayrt.h. scripts/describe-api writes this file, so do not edit it. */
// clang-format off
#ifndef ARRAYRT_CPP_FUNCTIONS_HPP
#define ARRAYRT_CPP_FUNCTIONS_HPP

#include <arrayrt/cpp/extras.hpp>

/* Parameters keep their names from C, which types and constants may have too. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"

namespace ar {

/* types.h */
using status = ar_status;
using dtype = ar_dtype;
inline constexpr auto ok = AR_OK;
inline constexpr auto err_argument = AR_ERR_ARGUMENT;
inline constexpr auto err_shape = AR_ERR_SHAPE;
inline constexpr auto err_type = AR_ERR_TYPE;
inline constexpr auto err_index = AR_ERR_INDEX;
inline constexpr auto err_stale = AR_ERR_STALE;
inline constexpr auto err_backend = AR_ERR_BACKEND;
inline constexpr auto err_device = AR_ERR_DEVICE;
inline constexpr auto err_memory = AR_ERR_MEMORY;
inline constexpr auto err_compile = AR_ERR_COMPILE;
inline constexpr auto err_runtime = AR_ERR_RUNTIME;
inline constexpr auto err_io = AR_ERR_IO;
inline constexpr auto err_format = AR_ERR_FORMAT;
inline constexpr auto err_unsupported = AR_ERR_UNSUPPORTED;
inline constexpr auto err_fault = AR_ERR_FAULT;
inline constexpr auto err_limit = AR_ERR_LIMIT;
inline constexpr auto err_linalg = AR_ERR_LINALG;
inline constexpr auto no_dtype = AR_NO_DTYPE;
inline constexpr auto bool_ = AR_BOOL;
inline constexpr auto i8 = AR_I8;
inline constexpr auto i16 = AR_I16;
inline constexpr auto i32 = AR_I32;
inline constexpr auto i64 = AR_I64;
inline constexpr auto u8 = AR_U8;
inline constexpr auto u16 = AR_U16;
inline constexpr auto u32 = AR_U32;
inline constexpr auto u64 = AR_U64;
inline constexpr auto f32 = AR_F32;
inline constexpr auto f64 = AR_F64;
inline constexpr auto c64 = AR_C64;
inline constexpr auto c128 = AR_C128;
inline constexpr auto f16 = AR_F16;
inline constexpr auto bf16 = AR_BF16;
[[nodiscard]] inline ar::shape make_shape(int rank, const int64_t *dims)
{
    return detail::checked(ar_make_shape(rank, dims));
}
[[nodiscard]] inline ar::axes make_axes(const std::vector<int> &axes, bool keep = false)
{
    return ar_make_axes(detail::count(axes), axes.data(), keep);
}
[[nodiscard]] inline ar::axes all_axes(bool keep)
{
    return ar_all_axes(keep);
}
[[nodiscard]] inline const char *dtype_name(ar_dtype dtype)
{
    return ar_dtype_name(dtype);
}
[[nodiscard]] inline size_t dtype_size(ar_dtype dtype)
{
    return ar_dtype_size(dtype);
}
[[nodiscard]] inline const char *version()
{
    return ar_version();
}

/* array.h */
[[nodiscard]] inline ar_dtype dtype_of(const ar::array &a)
{
    return detail::answer(ar_dtype_of(a.handle()), AR_NO_DTYPE);
}
[[nodiscard]] inline ar::shape shape_of(const ar::array &a)
{
    return detail::checked(ar_shape_of(a.handle()));
}
[[nodiscard]] inline int ndim(const ar::array &a)
{
    return detail::answer(ar_ndim(a.handle()), AR_NO_RANK);
}
[[nodiscard]] inline int64_t size(const ar::array &a)
{
    return detail::answer(ar_size(a.handle()), AR_NO_SIZE);
}
[[nodiscard]] inline int64_t dim(const ar::array &a, int axis)
{
    return detail::answer(ar_dim(a.handle(), axis), AR_NO_SIZE);
}
[[nodiscard]] inline const char *backend_of(const ar::array &a)
{
    return ar_backend_of(a.handle());
}
[[nodiscard]] inline int device_of(const ar::array &a)
{
    return detail::answer(ar_device_of(a.handle()), AR_NO_RANK);
}

/* compact.h */
using nonzero_result = std::vector<array>;
namespace detail {
inline std::vector<array> own(const ar_nonzero_result &given)
{
    return own(given.along, given.rank);
}
}
[[nodiscard]] inline ar::nonzero_result nonzero(const ar::array &a)
{
    return detail::settled(detail::own(ar_nonzero(a.handle())));
}
[[nodiscard]] inline ar::array flatnonzero(const ar::array &a)
{
    return detail::settled(detail::own(ar_flatnonzero(a.handle())));
}
[[nodiscard]] inline ar::array compress(const ar::array &condition, const ar::array &a, int axis)
{
    return detail::settled(detail::own(ar_compress(condition.handle(), a.handle(), axis)));
}
[[nodiscard]] inline ar::array extract(const ar::array &condition, const ar::array &a)
{
    return detail::settled(detail::own(ar_extract(condition.handle(), a.handle())));
}

/* manipulation.h */
using pad_mode = ar_pad_mode;
inline constexpr auto pad_constant = AR_PAD_CONSTANT;
inline constexpr auto pad_edge = AR_PAD_EDGE;
inline constexpr auto pad_reflect = AR_PAD_REFLECT;
inline constexpr auto pad_symmetric = AR_PAD_SYMMETRIC;
inline constexpr auto pad_wrap = AR_PAD_WRAP;
[[nodiscard]] inline ar::shape broadcast_shapes(const std::vector<ar::shape> &shapes)
{
    ar_shape result{};
    const auto result_ = ar_broadcast_shapes(detail::count(shapes), detail::converted<ar_shape>(shapes).data(), &result);
    detail::require(result_);
    return result;
}
[[nodiscard]] inline std::vector<ar::array> broadcast_arrays(const std::vector<ar::array> &arrays)
{
    auto results = detail::room_for<ar_array>(detail::count(arrays));
    const auto result_ = ar_broadcast_arrays(detail::count(arrays), detail::converted<ar_array>(arrays).data(), results.data());
    auto own_results = detail::own(results);
    detail::require(result_);
    return detail::settled(std::move(own_results));
}
[[nodiscard]] inline ar::array expand_dims(const ar::array &a, const ar::axes &axes)
{
    return detail::settled(detail::own(ar_expand_dims(a.handle(), axes)));
}
[[nodiscard]] inline ar::array squeeze(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_squeeze(a.handle(), axes)));
}
[[nodiscard]] inline ar::array flip(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_flip(a.handle(), axes)));
}
[[nodiscard]] inline ar::array moveaxis(const ar::array &a, const ar::axes &source, const ar::axes &destination)
{
    return detail::settled(detail::own(ar_moveaxis(a.handle(), source, destination)));
}
[[nodiscard]] inline ar::array matrix_transpose(const ar::array &a)
{
    return detail::settled(detail::own(ar_matrix_transpose(a.handle())));
}
[[nodiscard]] inline ar::array roll(const ar::array &a, const ar::axes &axes, const ar::shape &shifts)
{
    return detail::settled(detail::own(ar_roll(a.handle(), axes, shifts)));
}
[[nodiscard]] inline ar::array stack(const std::vector<ar::array> &arrays, int axis = 0)
{
    return detail::settled(detail::own(ar_stack(detail::count(arrays), detail::converted<ar_array>(arrays).data(), axis)));
}
[[nodiscard]] inline std::vector<ar::array> unstack(const ar::array &a, int axis, int count)
{
    auto results = detail::room_for<ar_array>(count);
    const auto result_ = ar_unstack(a.handle(), axis, count, results.data());
    auto own_results = detail::own(results);
    detail::require(result_);
    return detail::settled(std::move(own_results));
}
[[nodiscard]] inline ar::array tile(const ar::array &a, const ar::shape &repetitions)
{
    return detail::settled(detail::own(ar_tile(a.handle(), repetitions)));
}
[[nodiscard]] inline ar::array repeat(const ar::array &a, const ar::array &repeats, int axis)
{
    return detail::settled(detail::own(ar_repeat(a.handle(), repeats.handle(), axis)));
}
[[nodiscard]] inline ar::array pad(const ar::array &a, const ar::shape &before, const ar::shape &after, ar_pad_mode mode = AR_PAD_CONSTANT)
{
    return detail::settled(detail::own(ar_pad(a.handle(), before, after, mode)));
}
[[nodiscard]] inline ar::array pad_with(const ar::array &a, const ar::array &value, const ar::shape &before, const ar::shape &after)
{
    return detail::settled(detail::own(ar_pad_with(a.handle(), value.handle(), before, after)));
}

/* convolve.h */
using convolve_mode = ar_convolve_mode;
using convolve_method = ar_convolve_method;
struct convolve_options {
    ar_convolve_mode mode{};
    ar_convolve_method method{};
    ar_pad_mode boundary{};
    double value{};
    ar::shape origin{};
    int64_t integer_value{};
    bool skip_zeros{};

    explicit operator ar_convolve_options() const
    {
        ar_convolve_options lent_{};
        lent_.size = sizeof lent_;
        lent_.mode = mode;
        lent_.method = method;
        lent_.boundary = boundary;
        lent_.value = value;
        lent_.origin = origin;
        lent_.integer_value = integer_value;
        lent_.skip_zeros = skip_zeros;
        return lent_;
    }
};
inline constexpr auto convolve_full = AR_CONVOLVE_FULL;
inline constexpr auto convolve_same = AR_CONVOLVE_SAME;
inline constexpr auto convolve_valid = AR_CONVOLVE_VALID;
inline constexpr auto convolve_auto = AR_CONVOLVE_AUTO;
inline constexpr auto convolve_direct = AR_CONVOLVE_DIRECT;
inline constexpr auto convolve_fft = AR_CONVOLVE_FFT;
[[nodiscard]] inline ar::array convolve(const ar::array &a, const ar::array &weights, const ar::convolve_options &options = {})
{
    return detail::settled(detail::own(ar_convolve(a.handle(), weights.handle(), detail::address(ar_convolve_options(options)))));
}
[[nodiscard]] inline ar::array correlate(const ar::array &a, const ar::array &weights, const ar::convolve_options &options = {})
{
    return detail::settled(detail::own(ar_correlate(a.handle(), weights.handle(), detail::address(ar_convolve_options(options)))));
}

/* create.h */
using indexing = ar_indexing;
inline constexpr auto indexing_xy = AR_INDEXING_XY;
inline constexpr auto indexing_ij = AR_INDEXING_IJ;
[[nodiscard]] inline ar::array num(double value)
{
    return detail::settled(detail::own(ar_num(value)));
}
[[nodiscard]] inline ar::array int_(int64_t value)
{
    return detail::settled(detail::own(ar_int(value)));
}
[[nodiscard]] inline ar::array uint(uint64_t value)
{
    return detail::settled(detail::own(ar_uint(value)));
}
[[nodiscard]] inline ar::array complex(double real, double imag)
{
    return detail::settled(detail::own(ar_complex(real, imag)));
}
[[nodiscard]] inline ar::array from_host(const void *data, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_from_host(data, dtype, shape)));
}
[[nodiscard]] inline ar::array zeros(ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_zeros(dtype, shape)));
}
[[nodiscard]] inline ar::array ones(ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_ones(dtype, shape)));
}
[[nodiscard]] inline ar::array empty(ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_empty(dtype, shape)));
}
[[nodiscard]] inline ar::array full(const ar::array &value, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_full(value.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array zeros_like(const ar::array &a)
{
    return detail::settled(detail::own(ar_zeros_like(a.handle())));
}
[[nodiscard]] inline ar::array ones_like(const ar::array &a)
{
    return detail::settled(detail::own(ar_ones_like(a.handle())));
}
[[nodiscard]] inline ar::array empty_like(const ar::array &a)
{
    return detail::settled(detail::own(ar_empty_like(a.handle())));
}
[[nodiscard]] inline ar::array full_like(const ar::array &a, const ar::array &value)
{
    return detail::settled(detail::own(ar_full_like(a.handle(), value.handle())));
}
[[nodiscard]] inline ar::array eye(ar_dtype dtype, int64_t rows, int64_t columns, int64_t k = 0)
{
    return detail::settled(detail::own(ar_eye(dtype, rows, columns, k)));
}
[[nodiscard]] inline ar::array identity(ar_dtype dtype, int64_t n)
{
    return detail::settled(detail::own(ar_identity(dtype, n)));
}
[[nodiscard]] inline ar::array tril(const ar::array &a, int64_t k = 0)
{
    return detail::settled(detail::own(ar_tril(a.handle(), k)));
}
[[nodiscard]] inline ar::array triu(const ar::array &a, int64_t k = 0)
{
    return detail::settled(detail::own(ar_triu(a.handle(), k)));
}
[[nodiscard]] inline ar::array diag(const ar::array &a, int64_t k = 0)
{
    return detail::settled(detail::own(ar_diag(a.handle(), k)));
}
[[nodiscard]] inline ar::array arange(ar_dtype dtype, double start, double stop, double step = 1)
{
    return detail::settled(detail::own(ar_arange(dtype, start, stop, step)));
}
[[nodiscard]] inline ar::array arange_int(const ar::array &start, const ar::array &stop, const ar::array &step, ar_dtype dtype, bool endpoint = false)
{
    return detail::settled(detail::own(ar_arange_int(start.handle(), stop.handle(), step.handle(), dtype, endpoint)));
}
[[nodiscard]] inline ar::array linspace(const ar::array &start, const ar::array &stop, ar_dtype dtype, int64_t count, bool endpoint = true)
{
    return detail::settled(detail::own(ar_linspace(start.handle(), stop.handle(), dtype, count, endpoint)));
}
[[nodiscard]] inline std::vector<ar::array> meshgrid(const std::vector<ar::array> &vectors, ar_indexing indexing = AR_INDEXING_XY)
{
    auto results = detail::room_for<ar_array>(detail::count(vectors));
    const auto result_ = ar_meshgrid(detail::count(vectors), detail::converted<ar_array>(vectors).data(), indexing, results.data());
    auto own_results = detail::own(results);
    detail::require(result_);
    return detail::settled(std::move(own_results));
}

/* derivatives.h */
using tape = ar_tape;
using tape_mode = ar_tape_mode;
struct custom_rule {
    void *context{};
    decltype(ar_custom_rule::backward) backward{};
    decltype(ar_custom_rule::forward) forward{};
    decltype(ar_custom_rule::release) release{};
    bool ignores_values{};

    explicit operator ar_custom_rule() const
    {
        ar_custom_rule lent_{};
        lent_.size = sizeof lent_;
        lent_.context = context;
        lent_.backward = backward;
        lent_.forward = forward;
        lent_.release = release;
        lent_.ignores_values = ignores_values;
        return lent_;
    }
};
struct stage {
    void *context{};
    decltype(ar_stage::function) function{};
    decltype(ar_stage::release) release{};
    uint64_t began{};

    explicit operator ar_stage() const
    {
        ar_stage lent_{};
        lent_.size = sizeof lent_;
        lent_.context = context;
        lent_.function = function;
        lent_.release = release;
        lent_.began = began;
        return lent_;
    }
};
inline constexpr auto tape_reverse = AR_TAPE_REVERSE;
inline constexpr auto tape_forward = AR_TAPE_FORWARD;
[[nodiscard]] inline ar_tape tape_begin(ar_tape_mode mode)
{
    return ar_tape_begin(mode);
}
inline void tape_stop(ar_tape tape)
{
    detail::require(ar_tape_stop(tape));
}
inline void tape_end(ar_tape tape)
{
    detail::require(ar_tape_end(tape));
}
[[nodiscard]] inline ar::array watch(ar_tape tape, const ar::array &a)
{
    return detail::settled(detail::own(ar_watch(tape, a.handle())));
}
[[nodiscard]] inline ar::array watch_along(ar_tape tape, const ar::array &a, const ar::array &tangent)
{
    return detail::settled(detail::own(ar_watch_along(tape, a.handle(), tangent.handle())));
}
[[nodiscard]] inline ar::array stop_gradient(const ar::array &a)
{
    return detail::settled(detail::own(ar_stop_gradient(a.handle())));
}
[[nodiscard]] inline int tapes_recording()
{
    return detail::answer(ar_tapes_recording(), AR_NO_RANK);
}
[[nodiscard]] inline int tapes_watching(const ar::array &a)
{
    return detail::answer(ar_tapes_watching(a.handle()), AR_NO_RANK);
}
[[nodiscard]] inline std::vector<ar::array> grad(ar_tape tape, const ar::array &y, const std::vector<ar::array> &variables)
{
    auto gradients = detail::room_for<ar_array>(detail::count(variables));
    const auto result_ = ar_grad(tape, y.handle(), detail::count(variables), detail::converted<ar_array>(variables).data(), gradients.data());
    auto own_gradients = detail::own(gradients);
    detail::require(result_);
    return detail::settled(std::move(own_gradients));
}
[[nodiscard]] inline std::vector<ar::array> vjp(ar_tape tape, const std::vector<ar::array> &outputs, const std::vector<ar::array> &cotangents, const std::vector<ar::array> &variables, bool keep = false)
{
    auto gradients = detail::room_for<ar_array>(detail::count(variables));
    const auto result_ = ar_vjp(tape, detail::shared_count(outputs, cotangents), detail::converted<ar_array>(outputs).data(), detail::converted<ar_array>(cotangents).data(), detail::count(variables), detail::converted<ar_array>(variables).data(), keep, gradients.data());
    auto own_gradients = detail::own(gradients);
    detail::require(result_);
    return detail::settled(std::move(own_gradients));
}
[[nodiscard]] inline ar::array tangent(ar_tape tape, const ar::array &y)
{
    return detail::settled(detail::own(ar_tangent(tape, y.handle())));
}
[[nodiscard]] inline std::vector<ar::array> attach_rule(const std::vector<ar::array> &inputs, const std::vector<ar::array> &outputs, const ar::custom_rule &rule = {})
{
    auto results = detail::room_for<ar_array>(detail::count(outputs));
    const auto result_ = ar_attach_rule(detail::count(inputs), detail::converted<ar_array>(inputs).data(), detail::count(outputs), detail::converted<ar_array>(outputs).data(), detail::address(ar_custom_rule(rule)), results.data());
    auto own_results = detail::own(results);
    detail::require(result_);
    return detail::settled(std::move(own_results));
}
[[nodiscard]] inline uint64_t tape_clock()
{
    return ar_tape_clock();
}
[[nodiscard]] inline std::vector<ar::array> checkpoint(const std::vector<ar::array> &inputs, const ar::stage &stage, int output_count)
{
    auto results = detail::room_for<ar_array>(output_count);
    const auto result_ = ar_checkpoint(detail::count(inputs), detail::converted<ar_array>(inputs).data(), detail::address(ar_stage(stage)), output_count, results.data());
    auto own_results = detail::own(results);
    detail::require(result_);
    return detail::settled(std::move(own_results));
}
[[nodiscard]] inline std::vector<ar::array> checkpoint_loop(const std::vector<ar::array> &state, int64_t steps, const ar::stage &stage = {})
{
    auto results = detail::room_for<ar_array>(detail::count(state));
    const auto result_ = ar_checkpoint_loop(detail::count(state), detail::converted<ar_array>(state).data(), steps, detail::address(ar_stage(stage)), results.data());
    auto own_results = detail::own(results);
    detail::require(result_);
    return detail::settled(std::move(own_results));
}

/* device.h */
using backend_info = ar_backend_info;
using device_info = ar_device_info;
inline void set_backend(detail::text name)
{
    detail::require(ar_set_backend(name.chars));
}
inline void set_device(int device)
{
    detail::require(ar_set_device(device));
}
inline void set_thread_device(detail::text backend = nullptr, int device = 0)
{
    detail::require(ar_set_thread_device(backend.chars, device));
}
[[nodiscard]] inline const char *get_backend()
{
    return ar_get_backend();
}
[[nodiscard]] inline int get_device()
{
    return detail::answer(ar_get_device(), AR_NO_RANK);
}
[[nodiscard]] inline int device_count()
{
    return detail::answer(ar_device_count(), AR_NO_RANK);
}
[[nodiscard]] inline ar::array to_device(const ar::array &a, detail::text backend = nullptr, int device = 0)
{
    return detail::settled(detail::own(ar_to_device(a.handle(), backend.chars, device)));
}
[[nodiscard]] inline int backend_count()
{
    return detail::answer(ar_backend_count(), AR_NO_RANK);
}
[[nodiscard]] inline const char *backend_name(int index)
{
    return ar_backend_name(index);
}
[[nodiscard]] inline ar_backend_info get_backend_info(detail::text backend = nullptr)
{
    ar_backend_info info{};
    const auto result_ = ar_get_backend_info(backend.chars, &info);
    detail::require(result_);
    return info;
}
[[nodiscard]] inline ar_device_info get_device_info(detail::text backend = nullptr, int device = 0)
{
    ar_device_info info{};
    const auto result_ = ar_get_device_info(backend.chars, device, &info);
    detail::require(result_);
    return info;
}
inline void trim_memory()
{
    detail::require(ar_trim_memory());
}
inline void set_memory_limit(detail::text backend, int device, uint64_t bytes)
{
    detail::require(ar_set_memory_limit(backend.chars, device, bytes));
}
[[nodiscard]] inline uint64_t get_memory_limit(detail::text backend = nullptr, int device = 0)
{
    uint64_t bytes{};
    const auto result_ = ar_get_memory_limit(backend.chars, device, &bytes);
    detail::require(result_);
    return bytes;
}

/* differences.h */
[[nodiscard]] inline ar::array diff(const ar::array &a, const ar::array &prepend = {}, const ar::array &append = {}, int axis = -1, int64_t n = 1)
{
    return detail::settled(detail::own(ar_diff(a.handle(), prepend.handle(), append.handle(), axis, n)));
}
[[nodiscard]] inline ar::array gradient(const ar::array &a, const ar::array &spacing = 1, int axis = -1, int edge_order = 1)
{
    return detail::settled(detail::own(ar_gradient(a.handle(), spacing.handle(), axis, edge_order)));
}

/* random.h */
using rng = ar_rng;
[[nodiscard]] inline ar_rng rng_seed(uint64_t seed)
{
    return ar_rng_seed(seed);
}
[[nodiscard]] inline ar::array uniform(ar_rng &rng, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_uniform(&rng, dtype, shape)));
}
[[nodiscard]] inline ar::array uniform_between(ar_rng &rng, const ar::array &low, const ar::array &high, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_uniform_between(&rng, low.handle(), high.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array normal(ar_rng &rng, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_normal(&rng, dtype, shape)));
}
[[nodiscard]] inline ar::array integers(ar_rng &rng, const ar::array &low, const ar::array &high, ar_dtype dtype, const ar::shape &shape, bool endpoint = false)
{
    return detail::settled(detail::own(ar_integers(&rng, low.handle(), high.handle(), dtype, shape, endpoint)));
}
[[nodiscard]] inline ar::array random_bits(ar_rng &rng, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_bits(&rng, dtype, shape)));
}
[[nodiscard]] inline ar::array permutation(ar_rng &rng, int64_t count)
{
    return detail::settled(detail::own(ar_permutation(&rng, count)));
}
[[nodiscard]] inline ar::array shuffle(ar_rng &rng, const ar::array &a)
{
    return detail::settled(detail::own(ar_shuffle(&rng, a.handle())));
}
[[nodiscard]] inline ar::array permuted(ar_rng &rng, const ar::array &a, int axis)
{
    return detail::settled(detail::own(ar_permuted(&rng, a.handle(), axis)));
}
[[nodiscard]] inline ar::array choice(ar_rng &rng, int64_t count, const ar::array &weights, bool replace, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_choice(&rng, count, weights.handle(), replace, shape)));
}
[[nodiscard]] inline ar::array philox(ar_rng rng, uint64_t first, int64_t count)
{
    return detail::settled(detail::own(ar_philox(rng, first, count)));
}

/* distributions.h */
[[nodiscard]] inline ar::array random_normal(ar_rng &rng, const ar::array &loc, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_normal(&rng, loc.handle(), scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_lognormal(ar_rng &rng, const ar::array &mean, const ar::array &sigma, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_lognormal(&rng, mean.handle(), sigma.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_exponential(ar_rng &rng, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_exponential(&rng, scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_laplace(ar_rng &rng, const ar::array &loc, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_laplace(&rng, loc.handle(), scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_logistic(ar_rng &rng, const ar::array &loc, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_logistic(&rng, loc.handle(), scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_gumbel(ar_rng &rng, const ar::array &loc, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_gumbel(&rng, loc.handle(), scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_rayleigh(ar_rng &rng, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_rayleigh(&rng, scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_weibull(ar_rng &rng, const ar::array &a, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_weibull(&rng, a.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_pareto(ar_rng &rng, const ar::array &a, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_pareto(&rng, a.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_power(ar_rng &rng, const ar::array &a, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_power(&rng, a.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_cauchy(ar_rng &rng, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_cauchy(&rng, dtype, shape)));
}
[[nodiscard]] inline ar::array random_triangular(ar_rng &rng, const ar::array &left, const ar::array &mode, const ar::array &right, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_triangular(&rng, left.handle(), mode.handle(), right.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_wald(ar_rng &rng, const ar::array &mean, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_wald(&rng, mean.handle(), scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_vonmises(ar_rng &rng, const ar::array &mu, const ar::array &kappa, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_vonmises(&rng, mu.handle(), kappa.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_gamma(ar_rng &rng, const ar::array &k, const ar::array &scale, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_gamma(&rng, k.handle(), scale.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_beta(ar_rng &rng, const ar::array &a, const ar::array &b, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_beta(&rng, a.handle(), b.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_chisquare(ar_rng &rng, const ar::array &df, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_chisquare(&rng, df.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_noncentral_chisquare(ar_rng &rng, const ar::array &df, const ar::array &nonc, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_noncentral_chisquare(&rng, df.handle(), nonc.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_f(ar_rng &rng, const ar::array &dfnum, const ar::array &dfden, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_f(&rng, dfnum.handle(), dfden.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_noncentral_f(ar_rng &rng, const ar::array &dfnum, const ar::array &dfden, const ar::array &nonc, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_noncentral_f(&rng, dfnum.handle(), dfden.handle(), nonc.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_t(ar_rng &rng, const ar::array &df, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_t(&rng, df.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_binomial(ar_rng &rng, const ar::array &n, const ar::array &p, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_binomial(&rng, n.handle(), p.handle(), shape)));
}
[[nodiscard]] inline ar::array random_negative_binomial(ar_rng &rng, const ar::array &n, const ar::array &p, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_negative_binomial(&rng, n.handle(), p.handle(), shape)));
}
[[nodiscard]] inline ar::array random_poisson(ar_rng &rng, const ar::array &lam, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_poisson(&rng, lam.handle(), shape)));
}
[[nodiscard]] inline ar::array random_geometric(ar_rng &rng, const ar::array &p, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_geometric(&rng, p.handle(), shape)));
}
[[nodiscard]] inline ar::array random_hypergeometric(ar_rng &rng, const ar::array &ngood, const ar::array &nbad, const ar::array &nsample, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_hypergeometric(&rng, ngood.handle(), nbad.handle(), nsample.handle(), shape)));
}
[[nodiscard]] inline ar::array random_logseries(ar_rng &rng, const ar::array &p, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_logseries(&rng, p.handle(), shape)));
}
[[nodiscard]] inline ar::array random_zipf(ar_rng &rng, const ar::array &a, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_zipf(&rng, a.handle(), shape)));
}
[[nodiscard]] inline ar::array random_dirichlet(ar_rng &rng, const ar::array &alpha, ar_dtype dtype, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_dirichlet(&rng, alpha.handle(), dtype, shape)));
}
[[nodiscard]] inline ar::array random_multinomial(ar_rng &rng, const ar::array &n, const ar::array &weights, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_multinomial(&rng, n.handle(), weights.handle(), shape)));
}
[[nodiscard]] inline ar::array random_multivariate_hypergeometric(ar_rng &rng, const ar::array &colors, const ar::array &nsample, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_random_multivariate_hypergeometric(&rng, colors.handle(), nsample.handle(), shape)));
}

/* embed.h */
using export_mode = ar_export_mode;
struct wrap_options {
    const char *backend{};
    int device{};
    bool constant{};
    size_t offset{};
    decltype(ar_wrap_options::deleter) deleter{};
    void *deleter_data{};

    explicit operator ar_wrap_options() const
    {
        ar_wrap_options lent_{};
        lent_.size = sizeof lent_;
        lent_.backend = backend;
        lent_.device = device;
        lent_.constant = constant;
        lent_.offset = offset;
        lent_.deleter = deleter;
        lent_.deleter_data = deleter_data;
        return lent_;
    }
};
using event = ar_event;
inline constexpr auto read_only = AR_READ_ONLY;
inline constexpr auto read_write = AR_READ_WRITE;
[[nodiscard]] inline void *get_stream(detail::text backend = nullptr, int device = 0)
{
    void *stream{};
    const auto result_ = ar_get_stream(backend.chars, device, &stream);
    detail::require(result_);
    return stream;
}
[[nodiscard]] inline void *get_context(detail::text backend = nullptr, int device = 0)
{
    void *context{};
    const auto result_ = ar_get_context(backend.chars, device, &context);
    detail::require(result_);
    return context;
}
inline void order_after(detail::text backend, int device, void *stream)
{
    detail::require(ar_order_after(backend.chars, device, stream));
}
inline void order_before(detail::text backend, int device, void *stream)
{
    detail::require(ar_order_before(backend.chars, device, stream));
}
[[nodiscard]] inline std::tuple<void *, size_t> export_(const ar::array &a, ar_export_mode mode = AR_READ_ONLY)
{
    void *memory{};
    size_t offset{};
    const auto result_ = ar_export(a.handle(), mode, &memory, &offset);
    detail::require(result_);
    return std::tuple<void *, size_t>{memory, offset};
}
[[nodiscard]] inline ar::array wrap(void *memory, ar_dtype dtype, const ar::shape &shape, const ar::wrap_options &options = {})
{
    return detail::settled(detail::own(ar_wrap(memory, dtype, shape, detail::address(ar_wrap_options(options)))));
}
[[nodiscard]] inline bool is_changing(const ar::array &a)
{
    return ar_is_changing(a.handle());
}
[[nodiscard]] inline bool is_same(const ar::array &a, const ar::array &b)
{
    return ar_is_same(a.handle(), b.handle());
}
inline void eval_into(const ar::array &a, const ar::array &destination)
{
    detail::require(ar_eval_into(a.handle(), destination.handle()));
}
[[nodiscard]] inline void *allocate_pinned(detail::text backend, int device, size_t bytes)
{
    void *memory{};
    const auto result_ = ar_allocate_pinned(backend.chars, device, bytes, &memory);
    detail::require(result_);
    return memory;
}
inline void free_pinned(void *memory)
{
    detail::require(ar_free_pinned(memory));
}
[[nodiscard]] inline ar_event event_record(detail::text backend = nullptr, int device = 0)
{
    ar_event event{};
    const auto result_ = ar_event_record(backend.chars, device, &event);
    detail::require(result_);
    return event;
}
[[nodiscard]] inline bool event_poll(ar_event event)
{
    bool reached{};
    const auto result_ = ar_event_poll(event, &reached);
    detail::require(result_);
    return reached;
}
inline void event_wait(ar_event event)
{
    detail::require(ar_event_wait(event));
}
[[nodiscard]] inline ar::array from_host_async(const void *data, ar_dtype dtype, const ar::shape &shape, ar_event *done)
{
    return detail::settled(detail::own(ar_from_host_async(data, dtype, shape, done)));
}
[[nodiscard]] inline ar_event to_host_async(const ar::array &a, void *data, size_t bytes)
{
    ar_event done{};
    const auto result_ = ar_to_host_async(a.handle(), data, bytes, &done);
    detail::require(result_);
    return done;
}
[[nodiscard]] inline ar_event to_host_async_typed(const ar::array &a, void *data, size_t bytes, ar_dtype element)
{
    ar_event done{};
    const auto result_ = ar_to_host_async_typed(a.handle(), data, bytes, element, &done);
    detail::require(result_);
    return done;
}
inline ar_work_hook set_work_hook(ar_work_hook hook)
{
    return ar_set_work_hook(hook);
}

/* indexing.h */
using item_kind = ar_item_kind;
inline constexpr auto item_range = AR_ITEM_RANGE;
inline constexpr auto item_at = AR_ITEM_AT;
inline constexpr auto item_newaxis = AR_ITEM_NEWAXIS;
inline constexpr auto item_ellipsis = AR_ITEM_ELLIPSIS;
inline constexpr auto item_array = AR_ITEM_ARRAY;
[[nodiscard]] inline ar_index_item make_item(ar_item_kind kind, int64_t start, int64_t stop, int64_t step)
{
    return ar_make_item(kind, start, stop, step);
}
[[nodiscard]] inline ar::array slice(const ar::array &a, const ar::index &index)
{
    return detail::settled(detail::own(ar_slice(a.handle(), ar_index(index))));
}
[[nodiscard]] inline ar::array set_slice(const ar::array &a, const ar::index &index, const ar::array &values)
{
    return detail::settled(detail::own(ar_set_slice(a.handle(), ar_index(index), values.handle())));
}
[[nodiscard]] inline ar::array add_at(const ar::array &a, const ar::index &index, const ar::array &values)
{
    return detail::settled(detail::own(ar_add_at(a.handle(), ar_index(index), values.handle())));
}
[[nodiscard]] inline ar::array take(const ar::array &a, const ar::array &indices, int axis)
{
    return detail::settled(detail::own(ar_take(a.handle(), indices.handle(), axis)));
}
[[nodiscard]] inline ar::array take_along_axis(const ar::array &a, const ar::array &indices, int axis = -1)
{
    return detail::settled(detail::own(ar_take_along_axis(a.handle(), indices.handle(), axis)));
}
[[nodiscard]] inline ar::array put(const ar::array &a, const ar::array &indices, const ar::array &values)
{
    return detail::settled(detail::own(ar_put(a.handle(), indices.handle(), values.handle())));
}
[[nodiscard]] inline ar::array put_along_axis(const ar::array &a, const ar::array &indices, const ar::array &values, int axis = -1)
{
    return detail::settled(detail::own(ar_put_along_axis(a.handle(), indices.handle(), values.handle(), axis)));
}

/* views.h */
using layout = ar_layout;
[[nodiscard]] inline ar::array reshape(const ar::array &a, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_reshape(a.handle(), shape)));
}
[[nodiscard]] inline ar::array transpose(const ar::array &a)
{
    return detail::settled(detail::own(ar_transpose(a.handle())));
}
[[nodiscard]] inline ar::array permute_dims(const ar::array &a, const ar::axes &axes)
{
    return detail::settled(detail::own(ar_permute_dims(a.handle(), axes)));
}
[[nodiscard]] inline ar::array broadcast_to(const ar::array &a, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_broadcast_to(a.handle(), shape)));
}
[[nodiscard]] inline ar::array as_strided(const ar::array &a, const ar_layout &layout)
{
    return detail::settled(detail::own(ar_as_strided(a.handle(), detail::address(layout))));
}
[[nodiscard]] inline ar::array set_strided(const ar::array &a, const ar_layout &layout, const ar::index &index, const ar::array &values)
{
    return detail::settled(detail::own(ar_set_strided(a.handle(), detail::address(layout), ar_index(index), values.handle())));
}
[[nodiscard]] inline ar::array add_strided(const ar::array &a, const ar_layout &layout, const ar::index &index, const ar::array &values)
{
    return detail::settled(detail::own(ar_add_strided(a.handle(), detail::address(layout), ar_index(index), values.handle())));
}
[[nodiscard]] inline ar::array sliding_window_view(const ar::array &a, const ar::axes &axes, const ar::shape &window)
{
    return detail::settled(detail::own(ar_sliding_window_view(a.handle(), axes, window)));
}
[[nodiscard]] inline ar::array reinterpret(const ar::array &a, ar_dtype dtype)
{
    return detail::settled(detail::own(ar_reinterpret(a.handle(), dtype)));
}
[[nodiscard]] inline ar::array concat(const std::vector<ar::array> &arrays, int axis = 0)
{
    return detail::settled(detail::own(ar_concat(detail::count(arrays), detail::converted<ar_array>(arrays).data(), axis)));
}

/* dlpack.h */
using copy_mode = ar_copy_mode;
struct from_dlpack_options {
    const char *backend{};
    int device{};
    ar_copy_mode copy{};
    bool constant{};
    bool unordered{};

    explicit operator ar_from_dlpack_options() const
    {
        ar_from_dlpack_options lent_{};
        lent_.size = sizeof lent_;
        lent_.backend = backend;
        lent_.device = device;
        lent_.copy = copy;
        lent_.constant = constant;
        lent_.unordered = unordered;
        return lent_;
    }
};
struct to_dlpack_options {
    int device_type{};
    int device_id{};
    ar_copy_mode copy{};
    bool unordered{};
    void *stream{};
    const ar_layout *layout{};

    explicit operator ar_to_dlpack_options() const
    {
        ar_to_dlpack_options lent_{};
        lent_.size = sizeof lent_;
        lent_.device_type = device_type;
        lent_.device_id = device_id;
        lent_.copy = copy;
        lent_.unordered = unordered;
        lent_.stream = stream;
        lent_.layout = layout;
        return lent_;
    }
};
inline constexpr auto copy_if_needed = AR_COPY_IF_NEEDED;
inline constexpr auto copy_always = AR_COPY_ALWAYS;
inline constexpr auto copy_never = AR_COPY_NEVER;
[[nodiscard]] inline ar::array from_dlpack(struct DLManagedTensorVersioned *tensor, const ar::from_dlpack_options &options = {})
{
    return detail::settled(detail::own(ar_from_dlpack(tensor, detail::address(ar_from_dlpack_options(options)))));
}
[[nodiscard]] inline ar::array from_dlpack_legacy(struct DLManagedTensor *tensor, const ar::from_dlpack_options &options = {})
{
    return detail::settled(detail::own(ar_from_dlpack_legacy(tensor, detail::address(ar_from_dlpack_options(options)))));
}
inline void to_dlpack(const ar::array &a, ar_export_mode mode, const ar::to_dlpack_options &options, struct DLManagedTensorVersioned **tensor)
{
    detail::require(ar_to_dlpack(a.handle(), mode, detail::address(ar_to_dlpack_options(options)), tensor));
}
inline void to_dlpack_legacy(const ar::array &a, ar_export_mode mode, const ar::to_dlpack_options &options, struct DLManagedTensor **tensor)
{
    detail::require(ar_to_dlpack_legacy(a.handle(), mode, detail::address(ar_to_dlpack_options(options)), tensor));
}
inline void free_dlpack(struct DLManagedTensorVersioned *tensor)
{
    ar_free_dlpack(tensor);
}
inline void free_dlpack_legacy(struct DLManagedTensor *tensor)
{
    ar_free_dlpack_legacy(tensor);
}
[[nodiscard]] inline std::tuple<int, int> get_dlpack_device(const ar::array &a)
{
    int device_type{};
    int device_id{};
    const auto result_ = ar_get_dlpack_device(a.handle(), &device_type, &device_id);
    detail::require(result_);
    return std::tuple<int, int>{device_type, device_id};
}
[[nodiscard]] inline void *get_dlpack_stream(int device_type, int device_id)
{
    void *stream{};
    const auto result_ = ar_get_dlpack_stream(device_type, device_id, &stream);
    detail::require(result_);
    return stream;
}

/* dtypes.h */
using float_info = ar_float_info;
using integer_info = ar_integer_info;
inline constexpr auto dtypes_bool = AR_DTYPES_BOOL;
inline constexpr auto dtypes_signed_integer = AR_DTYPES_SIGNED_INTEGER;
inline constexpr auto dtypes_unsigned_integer = AR_DTYPES_UNSIGNED_INTEGER;
inline constexpr auto dtypes_real_floating = AR_DTYPES_REAL_FLOATING;
inline constexpr auto dtypes_complex_floating = AR_DTYPES_COMPLEX_FLOATING;
inline constexpr auto dtypes_integral = AR_DTYPES_INTEGRAL;
inline constexpr auto dtypes_numeric = AR_DTYPES_NUMERIC;
[[nodiscard]] inline bool isdtype(ar_dtype dtype, int kinds)
{
    return ar_isdtype(dtype, kinds);
}
[[nodiscard]] inline bool can_cast(ar_dtype from, ar_dtype to)
{
    return ar_can_cast(from, to);
}
[[nodiscard]] inline ar_dtype result_type(const std::vector<ar::array> &arrays, const std::vector<ar_dtype> &dtypes)
{
    ar_dtype result{};
    const auto result_ = ar_result_type(detail::count(arrays), detail::converted<ar_array>(arrays).data(), detail::count(dtypes), dtypes.data(), &result);
    detail::require(result_);
    return result;
}
[[nodiscard]] inline ar_float_info finfo(ar_dtype dtype)
{
    ar_float_info info{};
    const auto result_ = ar_finfo(dtype, &info);
    detail::require(result_);
    return info;
}
[[nodiscard]] inline ar_integer_info iinfo(ar_dtype dtype)
{
    ar_integer_info info{};
    const auto result_ = ar_iinfo(dtype, &info);
    detail::require(result_);
    return info;
}

/* einsum.h */
[[nodiscard]] inline ar::array einsum(detail::text subscripts, const std::vector<ar::array> &operands)
{
    return detail::settled(detail::own(ar_einsum(subscripts.chars, detail::count(operands), detail::converted<ar_array>(operands).data())));
}

/* elements.h */
using host_element = ar_host_element;

/* elementwise.h */
struct frexp_result {
    ar::array mantissa{};
    ar::array exponent{};

    explicit operator ar_frexp_result() const
    {
        ar_frexp_result lent_{};
        lent_.mantissa = mantissa.handle();
        lent_.exponent = exponent.handle();
        return lent_;
    }
};
namespace detail {
inline ar::frexp_result own(const ar_frexp_result &given) noexcept
{
    ar::frexp_result owned;
    owned.mantissa = own(given.mantissa);
    owned.exponent = own(given.exponent);
    return owned;
}
inline ar::frexp_result settled(ar::frexp_result owned)
{
    owned.mantissa = settled(std::move(owned.mantissa));
    owned.exponent = settled(std::move(owned.exponent));
    return owned;
}
}
[[nodiscard]] inline ar::array add(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_add(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array sub(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_sub(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array mul(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_mul(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array div(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_div(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array pow(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_pow(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array reciprocal(const ar::array &a)
{
    return detail::settled(detail::own(ar_reciprocal(a.handle())));
}
[[nodiscard]] inline ar::array positive(const ar::array &a)
{
    return detail::settled(detail::own(ar_positive(a.handle())));
}
[[nodiscard]] inline ar::array negative(const ar::array &a)
{
    return detail::settled(detail::own(ar_negative(a.handle())));
}
[[nodiscard]] inline ar::array square(const ar::array &a)
{
    return detail::settled(detail::own(ar_square(a.handle())));
}
[[nodiscard]] inline ar::array abs(const ar::array &a)
{
    return detail::settled(detail::own(ar_abs(a.handle())));
}
[[nodiscard]] inline ar::array sign(const ar::array &a)
{
    return detail::settled(detail::own(ar_sign(a.handle())));
}
[[nodiscard]] inline ar::array floor_divide(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_floor_divide(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array remainder(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_remainder(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array fmod(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_fmod(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array minimum(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_minimum(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array maximum(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_maximum(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array fmin(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_fmin(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array fmax(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_fmax(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array clip(const ar::array &a, const ar::array &min = {}, const ar::array &max = {})
{
    return detail::settled(detail::own(ar_clip(a.handle(), min.handle(), max.handle())));
}
[[nodiscard]] inline ar::array gcd(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_gcd(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array lcm(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_lcm(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array floor(const ar::array &a)
{
    return detail::settled(detail::own(ar_floor(a.handle())));
}
[[nodiscard]] inline ar::array ceil(const ar::array &a)
{
    return detail::settled(detail::own(ar_ceil(a.handle())));
}
[[nodiscard]] inline ar::array trunc(const ar::array &a)
{
    return detail::settled(detail::own(ar_trunc(a.handle())));
}
[[nodiscard]] inline ar::array round(const ar::array &a)
{
    return detail::settled(detail::own(ar_round(a.handle())));
}
[[nodiscard]] inline ar::array sqrt(const ar::array &a)
{
    return detail::settled(detail::own(ar_sqrt(a.handle())));
}
[[nodiscard]] inline ar::array exp(const ar::array &a)
{
    return detail::settled(detail::own(ar_exp(a.handle())));
}
[[nodiscard]] inline ar::array expm1(const ar::array &a)
{
    return detail::settled(detail::own(ar_expm1(a.handle())));
}
[[nodiscard]] inline ar::array log(const ar::array &a)
{
    return detail::settled(detail::own(ar_log(a.handle())));
}
[[nodiscard]] inline ar::array log1p(const ar::array &a)
{
    return detail::settled(detail::own(ar_log1p(a.handle())));
}
[[nodiscard]] inline ar::array log2(const ar::array &a)
{
    return detail::settled(detail::own(ar_log2(a.handle())));
}
[[nodiscard]] inline ar::array log10(const ar::array &a)
{
    return detail::settled(detail::own(ar_log10(a.handle())));
}
[[nodiscard]] inline ar::array sin(const ar::array &a)
{
    return detail::settled(detail::own(ar_sin(a.handle())));
}
[[nodiscard]] inline ar::array cos(const ar::array &a)
{
    return detail::settled(detail::own(ar_cos(a.handle())));
}
[[nodiscard]] inline ar::array tan(const ar::array &a)
{
    return detail::settled(detail::own(ar_tan(a.handle())));
}
[[nodiscard]] inline ar::array asin(const ar::array &a)
{
    return detail::settled(detail::own(ar_asin(a.handle())));
}
[[nodiscard]] inline ar::array acos(const ar::array &a)
{
    return detail::settled(detail::own(ar_acos(a.handle())));
}
[[nodiscard]] inline ar::array atan(const ar::array &a)
{
    return detail::settled(detail::own(ar_atan(a.handle())));
}
[[nodiscard]] inline ar::array sinh(const ar::array &a)
{
    return detail::settled(detail::own(ar_sinh(a.handle())));
}
[[nodiscard]] inline ar::array cosh(const ar::array &a)
{
    return detail::settled(detail::own(ar_cosh(a.handle())));
}
[[nodiscard]] inline ar::array tanh(const ar::array &a)
{
    return detail::settled(detail::own(ar_tanh(a.handle())));
}
[[nodiscard]] inline ar::array asinh(const ar::array &a)
{
    return detail::settled(detail::own(ar_asinh(a.handle())));
}
[[nodiscard]] inline ar::array acosh(const ar::array &a)
{
    return detail::settled(detail::own(ar_acosh(a.handle())));
}
[[nodiscard]] inline ar::array atanh(const ar::array &a)
{
    return detail::settled(detail::own(ar_atanh(a.handle())));
}
[[nodiscard]] inline ar::array exp2(const ar::array &a)
{
    return detail::settled(detail::own(ar_exp2(a.handle())));
}
[[nodiscard]] inline ar::array cbrt(const ar::array &a)
{
    return detail::settled(detail::own(ar_cbrt(a.handle())));
}
[[nodiscard]] inline ar::array erf(const ar::array &a)
{
    return detail::settled(detail::own(ar_erf(a.handle())));
}
[[nodiscard]] inline ar::array erfc(const ar::array &a)
{
    return detail::settled(detail::own(ar_erfc(a.handle())));
}
[[nodiscard]] inline ar::array tgamma(const ar::array &a)
{
    return detail::settled(detail::own(ar_tgamma(a.handle())));
}
[[nodiscard]] inline ar::array lgamma(const ar::array &a)
{
    return detail::settled(detail::own(ar_lgamma(a.handle())));
}
[[nodiscard]] inline ar::array rsqrt(const ar::array &a)
{
    return detail::settled(detail::own(ar_rsqrt(a.handle())));
}
[[nodiscard]] inline ar::array sigmoid(const ar::array &a)
{
    return detail::settled(detail::own(ar_sigmoid(a.handle())));
}
[[nodiscard]] inline ar::array atan2(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_atan2(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array hypot(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_hypot(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array logaddexp(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_logaddexp(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array copysign(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_copysign(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array nextafter(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_nextafter(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::frexp_result frexp(const ar::array &a)
{
    return detail::settled(detail::own(ar_frexp(a.handle())));
}
[[nodiscard]] inline ar::array ldexp(const ar::array &a, const ar::array &exponent)
{
    return detail::settled(detail::own(ar_ldexp(a.handle(), exponent.handle())));
}
[[nodiscard]] inline ar::array real(const ar::array &a)
{
    return detail::settled(detail::own(ar_real(a.handle())));
}
[[nodiscard]] inline ar::array imag(const ar::array &a)
{
    return detail::settled(detail::own(ar_imag(a.handle())));
}
[[nodiscard]] inline ar::array conj(const ar::array &a)
{
    return detail::settled(detail::own(ar_conj(a.handle())));
}
[[nodiscard]] inline ar::array angle(const ar::array &a)
{
    return detail::settled(detail::own(ar_angle(a.handle())));
}
[[nodiscard]] inline ar::array complex_from_parts(const ar::array &real, const ar::array &imag)
{
    return detail::settled(detail::own(ar_complex_from_parts(real.handle(), imag.handle())));
}
[[nodiscard]] inline ar::array bitwise_and(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_bitwise_and(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array bitwise_or(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_bitwise_or(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array bitwise_xor(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_bitwise_xor(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array bitwise_invert(const ar::array &a)
{
    return detail::settled(detail::own(ar_bitwise_invert(a.handle())));
}
[[nodiscard]] inline ar::array bitwise_count(const ar::array &a)
{
    return detail::settled(detail::own(ar_bitwise_count(a.handle())));
}
[[nodiscard]] inline ar::array bitwise_left_shift(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_bitwise_left_shift(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array bitwise_right_shift(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_bitwise_right_shift(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array equal(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_equal(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array not_equal(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_not_equal(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array less(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_less(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array less_equal(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_less_equal(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array greater(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_greater(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array greater_equal(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_greater_equal(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array isnan(const ar::array &a)
{
    return detail::settled(detail::own(ar_isnan(a.handle())));
}
[[nodiscard]] inline ar::array isinf(const ar::array &a)
{
    return detail::settled(detail::own(ar_isinf(a.handle())));
}
[[nodiscard]] inline ar::array isfinite(const ar::array &a)
{
    return detail::settled(detail::own(ar_isfinite(a.handle())));
}
[[nodiscard]] inline ar::array signbit(const ar::array &a)
{
    return detail::settled(detail::own(ar_signbit(a.handle())));
}
[[nodiscard]] inline ar::array isclose(const ar::array &a, const ar::array &b, const ar::array &rtol = 1e-5, const ar::array &atol = 1e-8, bool equal_nan = false)
{
    return detail::settled(detail::own(ar_isclose(a.handle(), b.handle(), rtol.handle(), atol.handle(), equal_nan)));
}
[[nodiscard]] inline ar::array logical_and(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_logical_and(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array logical_or(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_logical_or(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array logical_xor(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_logical_xor(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array logical_not(const ar::array &a)
{
    return detail::settled(detail::own(ar_logical_not(a.handle())));
}
[[nodiscard]] inline ar::array where(const ar::array &condition, const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_where(condition.handle(), a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array astype(const ar::array &a, ar_dtype dtype)
{
    return detail::settled(detail::own(ar_astype(a.handle(), dtype)));
}

/* error.h */
[[nodiscard]] inline const char *last_error()
{
    return ar_last_error();
}
[[nodiscard]] inline ar_status last_status()
{
    return ar_last_status();
}
[[nodiscard]] inline const char *status_name(ar_status status)
{
    return ar_status_name(status);
}
inline void check(const ar::array &a)
{
    detail::require(ar_check(a.handle()));
}

/* eval.h */
inline void eval(const ar::array &a)
{
    detail::require(ar_eval(a.handle()));
}
inline void eval_many(const std::vector<ar::array> &arrays)
{
    detail::require(ar_eval_many(detail::count(arrays), detail::converted<ar_array>(arrays).data()));
}
inline void sync()
{
    detail::require(ar_sync());
}
inline void to_host(const ar::array &a, void *data, size_t bytes)
{
    detail::require(ar_to_host(a.handle(), data, bytes));
}
inline void to_host_typed(const ar::array &a, void *data, size_t bytes, ar_dtype element)
{
    detail::require(ar_to_host_typed(a.handle(), data, bytes, element));
}
[[nodiscard]] inline double to_double(const ar::array &a)
{
    double value{};
    const auto result_ = ar_to_double(a.handle(), &value);
    detail::require(result_);
    return value;
}
[[nodiscard]] inline int64_t to_int64(const ar::array &a)
{
    int64_t value{};
    const auto result_ = ar_to_int64(a.handle(), &value);
    detail::require(result_);
    return value;
}

/* expr.h */
struct expr_value {
    ar::array array{};
    ar_dtype number{};
    int64_t integer{};
    double real{};
    double imag{};

    explicit operator ar_expr_value() const
    {
        ar_expr_value lent_{};
        lent_.array = array.handle();
        lent_.number = number;
        lent_.integer = integer;
        lent_.real = real;
        lent_.imag = imag;
        return lent_;
    }
};
namespace detail {
inline ar::expr_value own(const ar_expr_value &given) noexcept
{
    ar::expr_value owned;
    owned.array = own(given.array);
    owned.number = given.number;
    owned.integer = given.integer;
    owned.real = given.real;
    owned.imag = given.imag;
    return owned;
}
inline ar::expr_value settled(ar::expr_value owned)
{
    owned.array = settled(std::move(owned.array));
    return owned;
}
}
[[nodiscard]] inline ar::array expr(detail::text formula, detail::text names, const std::vector<ar::expr_value> &values)
{
    return detail::settled(detail::own(ar_expr(formula.chars, names.chars, detail::count(values), detail::converted<ar_expr_value>(values).data())));
}

/* factorisations.h */
struct lu_factor_result {
    ar::array lu{};
    ar::array pivots{};

    explicit operator ar_lu_factor_result() const
    {
        ar_lu_factor_result lent_{};
        lent_.lu = lu.handle();
        lent_.pivots = pivots.handle();
        return lent_;
    }
};
namespace detail {
inline ar::lu_factor_result own(const ar_lu_factor_result &given) noexcept
{
    ar::lu_factor_result owned;
    owned.lu = own(given.lu);
    owned.pivots = own(given.pivots);
    return owned;
}
inline ar::lu_factor_result settled(ar::lu_factor_result owned)
{
    owned.lu = settled(std::move(owned.lu));
    owned.pivots = settled(std::move(owned.pivots));
    return owned;
}
}
struct qr_result {
    ar::array q{};
    ar::array r{};

    explicit operator ar_qr_result() const
    {
        ar_qr_result lent_{};
        lent_.q = q.handle();
        lent_.r = r.handle();
        return lent_;
    }
};
namespace detail {
inline ar::qr_result own(const ar_qr_result &given) noexcept
{
    ar::qr_result owned;
    owned.q = own(given.q);
    owned.r = own(given.r);
    return owned;
}
inline ar::qr_result settled(ar::qr_result owned)
{
    owned.q = settled(std::move(owned.q));
    owned.r = settled(std::move(owned.r));
    return owned;
}
}
struct svd_result {
    ar::array u{};
    ar::array s{};
    ar::array vh{};

    explicit operator ar_svd_result() const
    {
        ar_svd_result lent_{};
        lent_.u = u.handle();
        lent_.s = s.handle();
        lent_.vh = vh.handle();
        return lent_;
    }
};
namespace detail {
inline ar::svd_result own(const ar_svd_result &given) noexcept
{
    ar::svd_result owned;
    owned.u = own(given.u);
    owned.s = own(given.s);
    owned.vh = own(given.vh);
    return owned;
}
inline ar::svd_result settled(ar::svd_result owned)
{
    owned.u = settled(std::move(owned.u));
    owned.s = settled(std::move(owned.s));
    owned.vh = settled(std::move(owned.vh));
    return owned;
}
}
struct eig_result {
    ar::array eigenvalues{};
    ar::array eigenvectors{};

    explicit operator ar_eig_result() const
    {
        ar_eig_result lent_{};
        lent_.eigenvalues = eigenvalues.handle();
        lent_.eigenvectors = eigenvectors.handle();
        return lent_;
    }
};
namespace detail {
inline ar::eig_result own(const ar_eig_result &given) noexcept
{
    ar::eig_result owned;
    owned.eigenvalues = own(given.eigenvalues);
    owned.eigenvectors = own(given.eigenvectors);
    return owned;
}
inline ar::eig_result settled(ar::eig_result owned)
{
    owned.eigenvalues = settled(std::move(owned.eigenvalues));
    owned.eigenvectors = settled(std::move(owned.eigenvectors));
    return owned;
}
}
using eigh_result = ar::eig_result;
[[nodiscard]] inline ar::array cholesky(const ar::array &a, bool upper = false)
{
    return detail::settled(detail::own(ar_cholesky(a.handle(), upper)));
}
[[nodiscard]] inline ar::lu_factor_result lu_factor(const ar::array &a)
{
    return detail::settled(detail::own(ar_lu_factor(a.handle())));
}
[[nodiscard]] inline ar::qr_result qr(const ar::array &a, bool complete = false)
{
    return detail::settled(detail::own(ar_qr(a.handle(), complete)));
}
[[nodiscard]] inline ar::svd_result svd(const ar::array &a, bool full_matrices = true)
{
    return detail::settled(detail::own(ar_svd(a.handle(), full_matrices)));
}
[[nodiscard]] inline ar::array svdvals(const ar::array &a)
{
    return detail::settled(detail::own(ar_svdvals(a.handle())));
}
[[nodiscard]] inline ar::eigh_result eigh(const ar::array &a)
{
    return detail::settled(detail::own(ar_eigh(a.handle())));
}
[[nodiscard]] inline ar::array eigvalsh(const ar::array &a)
{
    return detail::settled(detail::own(ar_eigvalsh(a.handle())));
}
[[nodiscard]] inline ar::eig_result eig(const ar::array &a)
{
    return detail::settled(detail::own(ar_eig(a.handle())));
}
[[nodiscard]] inline ar::array eigvals(const ar::array &a)
{
    return detail::settled(detail::own(ar_eigvals(a.handle())));
}

/* fft.h */
using fft_norm = ar_fft_norm;
struct fft_options {
    ar_fft_norm norm{};
    ar::shape lengths{};

    explicit operator ar_fft_options() const
    {
        ar_fft_options lent_{};
        lent_.size = sizeof lent_;
        lent_.norm = norm;
        lent_.lengths = lengths;
        return lent_;
    }
};
struct dct_options {
    int64_t length{};
    ar_fft_norm norm{};
    bool swap_weighting{};

    explicit operator ar_dct_options() const
    {
        ar_dct_options lent_{};
        lent_.size = sizeof lent_;
        lent_.length = length;
        lent_.norm = norm;
        lent_.swap_weighting = swap_weighting;
        return lent_;
    }
};
inline constexpr auto fft_norm_backward = AR_FFT_NORM_BACKWARD;
inline constexpr auto fft_norm_ortho = AR_FFT_NORM_ORTHO;
inline constexpr auto fft_norm_forward = AR_FFT_NORM_FORWARD;
[[nodiscard]] inline ar::array fftn(const ar::array &a, const ar::axes &axes = ar::all, const ar::fft_options &options = {})
{
    return detail::settled(detail::own(ar_fftn(a.handle(), axes, detail::address(ar_fft_options(options)))));
}
[[nodiscard]] inline ar::array ifftn(const ar::array &a, const ar::axes &axes = ar::all, const ar::fft_options &options = {})
{
    return detail::settled(detail::own(ar_ifftn(a.handle(), axes, detail::address(ar_fft_options(options)))));
}
[[nodiscard]] inline ar::array rfftn(const ar::array &a, const ar::axes &axes = ar::all, const ar::fft_options &options = {})
{
    return detail::settled(detail::own(ar_rfftn(a.handle(), axes, detail::address(ar_fft_options(options)))));
}
[[nodiscard]] inline ar::array ihfftn(const ar::array &a, const ar::axes &axes = ar::all, const ar::fft_options &options = {})
{
    return detail::settled(detail::own(ar_ihfftn(a.handle(), axes, detail::address(ar_fft_options(options)))));
}
[[nodiscard]] inline ar::array irfftn(const ar::array &a, const ar::axes &axes = ar::all, const ar::fft_options &options = {})
{
    return detail::settled(detail::own(ar_irfftn(a.handle(), axes, detail::address(ar_fft_options(options)))));
}
[[nodiscard]] inline ar::array hfftn(const ar::array &a, const ar::axes &axes = ar::all, const ar::fft_options &options = {})
{
    return detail::settled(detail::own(ar_hfftn(a.handle(), axes, detail::address(ar_fft_options(options)))));
}
[[nodiscard]] inline ar::array fft(const ar::array &a)
{
    return detail::settled(detail::own(ar_fft(a.handle())));
}
[[nodiscard]] inline ar::array ifft(const ar::array &a)
{
    return detail::settled(detail::own(ar_ifft(a.handle())));
}
[[nodiscard]] inline ar::array rfft(const ar::array &a)
{
    return detail::settled(detail::own(ar_rfft(a.handle())));
}
[[nodiscard]] inline ar::array irfft(const ar::array &a)
{
    return detail::settled(detail::own(ar_irfft(a.handle())));
}
[[nodiscard]] inline ar::array hfft(const ar::array &a)
{
    return detail::settled(detail::own(ar_hfft(a.handle())));
}
[[nodiscard]] inline ar::array ihfft(const ar::array &a)
{
    return detail::settled(detail::own(ar_ihfft(a.handle())));
}
[[nodiscard]] inline ar::array fft2(const ar::array &a)
{
    return detail::settled(detail::own(ar_fft2(a.handle())));
}
[[nodiscard]] inline ar::array ifft2(const ar::array &a)
{
    return detail::settled(detail::own(ar_ifft2(a.handle())));
}
[[nodiscard]] inline ar::array rfft2(const ar::array &a)
{
    return detail::settled(detail::own(ar_rfft2(a.handle())));
}
[[nodiscard]] inline ar::array irfft2(const ar::array &a)
{
    return detail::settled(detail::own(ar_irfft2(a.handle())));
}
[[nodiscard]] inline ar::array dct(const ar::array &a, int axis = -1, int type = 2, const ar::dct_options &options = {})
{
    return detail::settled(detail::own(ar_dct(a.handle(), axis, type, detail::address(ar_dct_options(options)))));
}
[[nodiscard]] inline ar::array idct(const ar::array &a, int axis = -1, int type = 2, const ar::dct_options &options = {})
{
    return detail::settled(detail::own(ar_idct(a.handle(), axis, type, detail::address(ar_dct_options(options)))));
}
[[nodiscard]] inline ar::array dst(const ar::array &a, int axis = -1, int type = 2, const ar::dct_options &options = {})
{
    return detail::settled(detail::own(ar_dst(a.handle(), axis, type, detail::address(ar_dct_options(options)))));
}
[[nodiscard]] inline ar::array idst(const ar::array &a, int axis = -1, int type = 2, const ar::dct_options &options = {})
{
    return detail::settled(detail::own(ar_idst(a.handle(), axis, type, detail::address(ar_dct_options(options)))));
}
[[nodiscard]] inline ar::array fftfreq(ar_dtype dtype, int64_t n, double spacing = 1)
{
    return detail::settled(detail::own(ar_fftfreq(dtype, n, spacing)));
}
[[nodiscard]] inline ar::array rfftfreq(ar_dtype dtype, int64_t n, double spacing = 1)
{
    return detail::settled(detail::own(ar_rfftfreq(dtype, n, spacing)));
}
[[nodiscard]] inline ar::array fftshift(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_fftshift(a.handle(), axes)));
}
[[nodiscard]] inline ar::array ifftshift(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_ifftshift(a.handle(), axes)));
}
[[nodiscard]] inline int64_t next_fast_len(int64_t target, bool real = false)
{
    return detail::answer(ar_next_fast_len(target, real), AR_NO_SIZE);
}

/* signal.h */
using window_kind = ar_window_kind;
using extension = ar_extension;
using trend = ar_trend;
using chirp_method = ar_chirp_method;
struct chirp_options {
    double phi{};
    ar_chirp_method method{};
    bool vertex_at_end{};
    bool analytic{};

    explicit operator ar_chirp_options() const
    {
        ar_chirp_options lent_{};
        lent_.size = sizeof lent_;
        lent_.phi = phi;
        lent_.method = method;
        lent_.vertex_at_end = vertex_at_end;
        lent_.analytic = analytic;
        return lent_;
    }
};
inline constexpr auto window_hann = AR_WINDOW_HANN;
inline constexpr auto window_hamming = AR_WINDOW_HAMMING;
inline constexpr auto window_blackman = AR_WINDOW_BLACKMAN;
inline constexpr auto window_blackmanharris = AR_WINDOW_BLACKMANHARRIS;
inline constexpr auto window_nuttall = AR_WINDOW_NUTTALL;
inline constexpr auto window_flattop = AR_WINDOW_FLATTOP;
inline constexpr auto window_boxcar = AR_WINDOW_BOXCAR;
inline constexpr auto window_bartlett = AR_WINDOW_BARTLETT;
inline constexpr auto window_triang = AR_WINDOW_TRIANG;
inline constexpr auto window_cosine = AR_WINDOW_COSINE;
inline constexpr auto window_barthann = AR_WINDOW_BARTHANN;
inline constexpr auto window_bohman = AR_WINDOW_BOHMAN;
inline constexpr auto window_parzen = AR_WINDOW_PARZEN;
inline constexpr auto window_lanczos = AR_WINDOW_LANCZOS;
inline constexpr auto window_tukey = AR_WINDOW_TUKEY;
inline constexpr auto window_kaiser = AR_WINDOW_KAISER;
inline constexpr auto window_gaussian = AR_WINDOW_GAUSSIAN;
inline constexpr auto extend_default = AR_EXTEND_DEFAULT;
inline constexpr auto extend_none = AR_EXTEND_NONE;
inline constexpr auto extend_constant = AR_EXTEND_CONSTANT;
inline constexpr auto extend_edge = AR_EXTEND_EDGE;
inline constexpr auto extend_even = AR_EXTEND_EVEN;
inline constexpr auto extend_symmetric = AR_EXTEND_SYMMETRIC;
inline constexpr auto extend_wrap = AR_EXTEND_WRAP;
inline constexpr auto extend_odd = AR_EXTEND_ODD;
inline constexpr auto extend_antisymmetric = AR_EXTEND_ANTISYMMETRIC;
inline constexpr auto extend_smooth = AR_EXTEND_SMOOTH;
inline constexpr auto extend_line = AR_EXTEND_LINE;
inline constexpr auto trend_default = AR_TREND_DEFAULT;
inline constexpr auto trend_none = AR_TREND_NONE;
inline constexpr auto trend_constant = AR_TREND_CONSTANT;
inline constexpr auto trend_linear = AR_TREND_LINEAR;
inline constexpr auto chirp_linear = AR_CHIRP_LINEAR;
inline constexpr auto chirp_quadratic = AR_CHIRP_QUADRATIC;
inline constexpr auto chirp_logarithmic = AR_CHIRP_LOGARITHMIC;
inline constexpr auto chirp_hyperbolic = AR_CHIRP_HYPERBOLIC;
[[nodiscard]] inline ar::array get_window(ar_window_kind kind, double parameter, ar_dtype dtype, int64_t count, bool periodic = true)
{
    return detail::settled(detail::own(ar_get_window(kind, parameter, dtype, count, periodic)));
}
[[nodiscard]] inline ar::array detrend(const ar::array &x, int axis = -1, ar_trend trend = AR_TREND_DEFAULT)
{
    return detail::settled(detail::own(ar_detrend(x.handle(), axis, trend)));
}
[[nodiscard]] inline ar::array hilbert(const ar::array &x, int axis = -1, int64_t length = -1)
{
    return detail::settled(detail::own(ar_hilbert(x.handle(), axis, length)));
}
[[nodiscard]] inline ar::array chirp(const ar::array &t, double f0, double t1, double f1, const ar::chirp_options &options = {})
{
    return detail::settled(detail::own(ar_chirp(t.handle(), f0, t1, f1, detail::address(ar_chirp_options(options)))));
}

/* filter_design.h */
struct firwin_options {
    double fs{};
    double width{};
    bool stop_zero{};
    bool unscaled{};

    explicit operator ar_firwin_options() const
    {
        ar_firwin_options lent_{};
        lent_.size = sizeof lent_;
        lent_.fs = fs;
        lent_.width = width;
        lent_.stop_zero = stop_zero;
        lent_.unscaled = unscaled;
        return lent_;
    }
};
using band = ar_band;
struct iir_options {
    double fs{};
    bool analog{};

    explicit operator ar_iir_options() const
    {
        ar_iir_options lent_{};
        lent_.size = sizeof lent_;
        lent_.fs = fs;
        lent_.analog = analog;
        return lent_;
    }
};
struct iir_result {
    ar::array sos{};
    ar::array b{};
    ar::array a{};
    ar::array zeros{};
    ar::array poles{};
    ar::array gain{};

    explicit operator ar_iir_result() const
    {
        ar_iir_result lent_{};
        lent_.sos = sos.handle();
        lent_.b = b.handle();
        lent_.a = a.handle();
        lent_.zeros = zeros.handle();
        lent_.poles = poles.handle();
        lent_.gain = gain.handle();
        return lent_;
    }
};
namespace detail {
inline ar::iir_result own(const ar_iir_result &given) noexcept
{
    ar::iir_result owned;
    owned.sos = own(given.sos);
    owned.b = own(given.b);
    owned.a = own(given.a);
    owned.zeros = own(given.zeros);
    owned.poles = own(given.poles);
    owned.gain = own(given.gain);
    return owned;
}
inline ar::iir_result settled(ar::iir_result owned)
{
    owned.sos = settled(std::move(owned.sos));
    owned.b = settled(std::move(owned.b));
    owned.a = settled(std::move(owned.a));
    owned.zeros = settled(std::move(owned.zeros));
    owned.poles = settled(std::move(owned.poles));
    owned.gain = settled(std::move(owned.gain));
    return owned;
}
}
inline constexpr auto band_lowpass = AR_BAND_LOWPASS;
inline constexpr auto band_highpass = AR_BAND_HIGHPASS;
inline constexpr auto band_bandpass = AR_BAND_BANDPASS;
inline constexpr auto band_bandstop = AR_BAND_BANDSTOP;
[[nodiscard]] inline ar::array firwin(ar_dtype dtype, int64_t taps, const std::vector<double> &edges, ar_window_kind window = AR_WINDOW_HAMMING, double parameter = 0, const ar::firwin_options &options = {})
{
    return detail::settled(detail::own(ar_firwin(dtype, taps, detail::count(edges), edges.data(), window, parameter, detail::address(ar_firwin_options(options)))));
}
[[nodiscard]] inline ar::iir_result butter(ar_dtype dtype, int order, const std::vector<double> &edges, ar_band band = AR_BAND_LOWPASS, const ar::iir_options &options = {})
{
    return detail::settled(detail::own(ar_butter(dtype, order, detail::count(edges), edges.data(), band, detail::address(ar_iir_options(options)))));
}
[[nodiscard]] inline ar::iir_result cheby1(ar_dtype dtype, int order, double ripple, const std::vector<double> &edges, ar_band band = AR_BAND_LOWPASS, const ar::iir_options &options = {})
{
    return detail::settled(detail::own(ar_cheby1(dtype, order, ripple, detail::count(edges), edges.data(), band, detail::address(ar_iir_options(options)))));
}

/* lfilter.h */
struct lfilter_result {
    ar::array values{};
    ar::array state{};

    explicit operator ar_lfilter_result() const
    {
        ar_lfilter_result lent_{};
        lent_.values = values.handle();
        lent_.state = state.handle();
        return lent_;
    }
};
namespace detail {
inline ar::lfilter_result own(const ar_lfilter_result &given) noexcept
{
    ar::lfilter_result owned;
    owned.values = own(given.values);
    owned.state = own(given.state);
    return owned;
}
inline ar::lfilter_result settled(ar::lfilter_result owned)
{
    owned.values = settled(std::move(owned.values));
    owned.state = settled(std::move(owned.state));
    return owned;
}
}
[[nodiscard]] inline ar::lfilter_result lfilter(const ar::array &x, const ar::array &b, const ar::array &a, const ar::array &state = {}, int axis = -1)
{
    return detail::settled(detail::own(ar_lfilter(x.handle(), b.handle(), a.handle(), state.handle(), axis)));
}

/* filtering.h */
struct filtfilt_options {
    int64_t padlen{};
    ar_extension padtype{};

    explicit operator ar_filtfilt_options() const
    {
        ar_filtfilt_options lent_{};
        lent_.size = sizeof lent_;
        lent_.padlen = padlen;
        lent_.padtype = padtype;
        return lent_;
    }
};
struct savgol_options {
    int64_t deriv{};
    double delta{};
    double value{};
    ar_extension boundary{};

    explicit operator ar_savgol_options() const
    {
        ar_savgol_options lent_{};
        lent_.size = sizeof lent_;
        lent_.deriv = deriv;
        lent_.delta = delta;
        lent_.value = value;
        lent_.boundary = boundary;
        return lent_;
    }
};
[[nodiscard]] inline ar::lfilter_result sosfilt(const ar::array &x, const ar::array &sos, const ar::array &state = {}, int axis = -1)
{
    return detail::settled(detail::own(ar_sosfilt(x.handle(), sos.handle(), state.handle(), axis)));
}
[[nodiscard]] inline ar::array lfilter_zi(const ar::array &b, const ar::array &a)
{
    return detail::settled(detail::own(ar_lfilter_zi(b.handle(), a.handle())));
}
[[nodiscard]] inline ar::array sosfilt_zi(const ar::array &sos)
{
    return detail::settled(detail::own(ar_sosfilt_zi(sos.handle())));
}
[[nodiscard]] inline ar::array filtfilt(const ar::array &x, const ar::array &b, const ar::array &a, int axis = -1, const ar::filtfilt_options &options = {})
{
    return detail::settled(detail::own(ar_filtfilt(x.handle(), b.handle(), a.handle(), axis, detail::address(ar_filtfilt_options(options)))));
}
[[nodiscard]] inline ar::array sosfiltfilt(const ar::array &x, const ar::array &sos, int axis = -1, const ar::filtfilt_options &options = {})
{
    return detail::settled(detail::own(ar_sosfiltfilt(x.handle(), sos.handle(), axis, detail::address(ar_filtfilt_options(options)))));
}
[[nodiscard]] inline ar::array savgol_filter(const ar::array &x, int axis, int64_t window_length, int64_t degree, const ar::savgol_options &options = {})
{
    return detail::settled(detail::own(ar_savgol_filter(x.handle(), axis, window_length, degree, detail::address(ar_savgol_options(options)))));
}

/* filters.h */
struct filter_options {
    double value{};
    ar::shape origin{};

    explicit operator ar_filter_options() const
    {
        ar_filter_options lent_{};
        lent_.size = sizeof lent_;
        lent_.value = value;
        lent_.origin = origin;
        return lent_;
    }
};
struct gaussian_options {
    double value{};
    double truncate{};
    ar::shape radius{};
    ar::shape order{};

    explicit operator ar_gaussian_options() const
    {
        ar_gaussian_options lent_{};
        lent_.size = sizeof lent_;
        lent_.value = value;
        lent_.truncate = truncate;
        lent_.radius = radius;
        lent_.order = order;
        return lent_;
    }
};
[[nodiscard]] inline ar::array convolve_separable(const ar::array &a, const ar::axes &axes, const std::vector<ar::array> &weights, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_convolve_separable(a.handle(), axes, detail::count(weights), detail::converted<ar_array>(weights).data(), boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array correlate_separable(const ar::array &a, const ar::axes &axes, const std::vector<ar::array> &weights, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_correlate_separable(a.handle(), axes, detail::count(weights), detail::converted<ar_array>(weights).data(), boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array gaussian_filter(const ar::array &a, const ar::axes &axes, const std::vector<double> &sigmas, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::gaussian_options &options = {})
{
    return detail::settled(detail::own(ar_gaussian_filter(a.handle(), axes, detail::count(sigmas), sigmas.data(), boundary, detail::address(ar_gaussian_options(options)))));
}
[[nodiscard]] inline ar::array gaussian_laplace(const ar::array &a, const ar::axes &axes, const std::vector<double> &sigmas, ar_pad_mode boundary, const ar::gaussian_options &options = {})
{
    return detail::settled(detail::own(ar_gaussian_laplace(a.handle(), axes, detail::count(sigmas), sigmas.data(), boundary, detail::address(ar_gaussian_options(options)))));
}
[[nodiscard]] inline ar::array gaussian_gradient_magnitude(const ar::array &a, const ar::axes &axes, const std::vector<double> &sigmas, ar_pad_mode boundary, const ar::gaussian_options &options = {})
{
    return detail::settled(detail::own(ar_gaussian_gradient_magnitude(a.handle(), axes, detail::count(sigmas), sigmas.data(), boundary, detail::address(ar_gaussian_options(options)))));
}
[[nodiscard]] inline ar::array uniform_filter(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, ar_pad_mode boundary, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_uniform_filter(a.handle(), axes, sizes, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array sobel(const ar::array &a, const ar::axes &axes, int axis, ar_pad_mode boundary, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_sobel(a.handle(), axes, axis, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array prewitt(const ar::array &a, const ar::axes &axes, int axis, ar_pad_mode boundary, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_prewitt(a.handle(), axes, axis, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array laplace(const ar::array &a, const ar::axes &axes, ar_pad_mode boundary, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_laplace(a.handle(), axes, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array minimum_filter(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_minimum_filter(a.handle(), axes, sizes, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array maximum_filter(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_maximum_filter(a.handle(), axes, sizes, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array rank_filter(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, int64_t rank, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_rank_filter(a.handle(), axes, sizes, rank, boundary, detail::address(ar_filter_options(options)))));
}
[[nodiscard]] inline ar::array median_filter(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, ar_pad_mode boundary = AR_PAD_SYMMETRIC, const ar::filter_options &options = {})
{
    return detail::settled(detail::own(ar_median_filter(a.handle(), axes, sizes, boundary, detail::address(ar_filter_options(options)))));
}

/* histogram.h */
struct histogram_options {
    int64_t bins{};
    bool has_range{};
    double range[2]{};
    ar::array edges{};
    ar::array weights{};

    explicit operator ar_histogram_options() const
    {
        ar_histogram_options lent_{};
        lent_.size = sizeof lent_;
        lent_.bins = bins;
        lent_.has_range = has_range;
        std::copy(std::begin(range), std::end(range), lent_.range);
        lent_.edges = edges.handle();
        lent_.weights = weights.handle();
        return lent_;
    }
};
struct histogram_result {
    ar::array counts{};
    ar::array edges{};

    explicit operator ar_histogram_result() const
    {
        ar_histogram_result lent_{};
        lent_.counts = counts.handle();
        lent_.edges = edges.handle();
        return lent_;
    }
};
namespace detail {
inline ar::histogram_result own(const ar_histogram_result &given) noexcept
{
    ar::histogram_result owned;
    owned.counts = own(given.counts);
    owned.edges = own(given.edges);
    return owned;
}
inline ar::histogram_result settled(ar::histogram_result owned)
{
    owned.counts = settled(std::move(owned.counts));
    owned.edges = settled(std::move(owned.edges));
    return owned;
}
}
[[nodiscard]] inline ar::histogram_result histogram(const ar::array &a, const ar::histogram_options &options = {})
{
    return detail::settled(detail::own(ar_histogram(a.handle(), detail::address(ar_histogram_options(options)))));
}
[[nodiscard]] inline ar::array histogramdd(const std::vector<ar::array> &coordinates, const std::vector<ar::array> &edges, const ar::array &weights = {})
{
    return detail::settled(detail::own(ar_histogramdd(detail::shared_count(coordinates, edges), detail::converted<ar_array>(coordinates).data(), detail::converted<ar_array>(edges).data(), weights.handle())));
}
[[nodiscard]] inline ar::array bincount(const ar::array &a, const ar::array &weights = {}, int64_t minlength = 0)
{
    return detail::settled(detail::own(ar_bincount(a.handle(), weights.handle(), minlength)));
}

/* inspect.h */
using stats = ar_stats;
using explain_format = ar_explain_format;
inline constexpr auto explain_text = AR_EXPLAIN_TEXT;
inline constexpr auto explain_graphviz = AR_EXPLAIN_GRAPHVIZ;
inline constexpr auto explain_source = AR_EXPLAIN_SOURCE;
[[nodiscard]] inline ar_stats get_stats()
{
    return ar_get_stats();
}
[[nodiscard]] inline ar_stats get_device_stats(detail::text backend = nullptr, int device = 0)
{
    ar_stats stats{};
    const auto result_ = ar_get_device_stats(backend.chars, device, &stats);
    detail::require(result_);
    return stats;
}
inline void reset_peak()
{
    ar_reset_peak();
}
inline void set_debug(bool on)
{
    ar_set_debug(on);
}
[[nodiscard]] inline bool get_debug()
{
    return ar_get_debug();
}
[[nodiscard]] inline std::string explain(const ar::array &a, ar_explain_format format = AR_EXPLAIN_TEXT)
{
    return detail::taken(ar_explain(a.handle(), format));
}

/* interpolate.h */
struct interpolate_options {
    double value{};
    bool grid_boundary{};
    bool skip_prefilter{};
    bool grid_mode{};

    explicit operator ar_interpolate_options() const
    {
        ar_interpolate_options lent_{};
        lent_.size = sizeof lent_;
        lent_.value = value;
        lent_.grid_boundary = grid_boundary;
        lent_.skip_prefilter = skip_prefilter;
        lent_.grid_mode = grid_mode;
        return lent_;
    }
};
[[nodiscard]] inline ar::array map_coordinates(const ar::array &a, const ar::array &coordinates, int order = 3, ar_pad_mode boundary = AR_PAD_CONSTANT, const ar::interpolate_options &options = {})
{
    return detail::settled(detail::own(ar_map_coordinates(a.handle(), coordinates.handle(), order, boundary, detail::address(ar_interpolate_options(options)))));
}
[[nodiscard]] inline ar::array interp(const ar::array &x, const ar::array &xp, const ar::array &fp, const ar::array &left = {}, const ar::array &right = {})
{
    return detail::settled(detail::own(ar_interp(x.handle(), xp.handle(), fp.handle(), left.handle(), right.handle())));
}
[[nodiscard]] inline ar::array resize(const ar::array &a, const ar::axes &axes, const ar::shape &lengths, int order = 3, ar_pad_mode boundary = AR_PAD_CONSTANT, const ar::interpolate_options &options = {})
{
    return detail::settled(detail::own(ar_resize(a.handle(), axes, lengths, order, boundary, detail::address(ar_interpolate_options(options)))));
}
[[nodiscard]] inline ar::array affine_transform(const ar::array &a, const ar::array &matrix, const ar::array &offset, const ar::axes &axes, const ar::shape &lengths, int order, ar_pad_mode boundary, const ar::interpolate_options &options = {})
{
    return detail::settled(detail::own(ar_affine_transform(a.handle(), matrix.handle(), offset.handle(), axes, lengths, order, boundary, detail::address(ar_interpolate_options(options)))));
}
[[nodiscard]] inline ar::array shift(const ar::array &a, const ar::array &shifts, const ar::axes &axes, int order, ar_pad_mode boundary, const ar::interpolate_options &options = {})
{
    return detail::settled(detail::own(ar_shift(a.handle(), shifts.handle(), axes, order, boundary, detail::address(ar_interpolate_options(options)))));
}
[[nodiscard]] inline ar::array rotate(const ar::array &a, const ar::axes &axes, double degrees, bool reshape, int order, ar_pad_mode boundary, const ar::interpolate_options &options = {})
{
    return detail::settled(detail::own(ar_rotate(a.handle(), axes, degrees, reshape, order, boundary, detail::address(ar_interpolate_options(options)))));
}
[[nodiscard]] inline ar::array spline_filter(const ar::array &a, const ar::axes &axes, ar_pad_mode boundary)
{
    return detail::settled(detail::own(ar_spline_filter(a.handle(), axes, boundary)));
}

/* io.h */
using file_type = ar_file_type;
using market_format = ar_market_format;
using market_field = ar_market_field;
using market_symmetry = ar_market_symmetry;
struct save_options {
    ar_file_type file_type{};
    ar_market_format format{};
    ar_market_field field{};
    ar_market_symmetry symmetry{};

    explicit operator ar_save_options() const
    {
        ar_save_options lent_{};
        lent_.size = sizeof lent_;
        lent_.file_type = file_type;
        lent_.format = format;
        lent_.field = field;
        lent_.symmetry = symmetry;
        return lent_;
    }
};
struct print_options {
    int precision{};
    int line_width{};
    int64_t threshold{};
    int edge_items{};
    int suppress_small{};

    explicit operator ar_print_options() const
    {
        ar_print_options lent_{};
        lent_.size = sizeof lent_;
        lent_.precision = precision;
        lent_.line_width = line_width;
        lent_.threshold = threshold;
        lent_.edge_items = edge_items;
        lent_.suppress_small = suppress_small;
        return lent_;
    }
};
inline constexpr auto file_by_extension = AR_FILE_BY_EXTENSION;
inline constexpr auto file_npy = AR_FILE_NPY;
inline constexpr auto file_matrix_market = AR_FILE_MATRIX_MARKET;
inline constexpr auto market_own_format = AR_MARKET_OWN_FORMAT;
inline constexpr auto market_array = AR_MARKET_ARRAY;
inline constexpr auto market_coordinate = AR_MARKET_COORDINATE;
inline constexpr auto market_own_field = AR_MARKET_OWN_FIELD;
inline constexpr auto market_real = AR_MARKET_REAL;
inline constexpr auto market_complex = AR_MARKET_COMPLEX;
inline constexpr auto market_integer = AR_MARKET_INTEGER;
inline constexpr auto market_unsigned = AR_MARKET_UNSIGNED;
inline constexpr auto market_pattern = AR_MARKET_PATTERN;
inline constexpr auto market_general = AR_MARKET_GENERAL;
inline constexpr auto market_symmetric = AR_MARKET_SYMMETRIC;
inline constexpr auto market_skew_symmetric = AR_MARKET_SKEW_SYMMETRIC;
inline constexpr auto market_hermitian = AR_MARKET_HERMITIAN;
[[nodiscard]] inline ar::array load(detail::text path)
{
    return detail::settled(detail::own(ar_load(path.chars)));
}
inline void save(const ar::array &a, detail::text path, const ar::save_options &options = {})
{
    detail::require(ar_save(a.handle(), path.chars, detail::address(ar_save_options(options))));
}
[[nodiscard]] inline std::string array_str(const ar::array &a, const ar::print_options &options = {})
{
    return detail::taken(ar_array_str(a.handle(), detail::address(ar_print_options(options))));
}
inline void print(const ar::array &a)
{
    detail::require(ar_print(a.handle()));
}

/* kernels.h */
using argument_kind = ar_argument_kind;
inline constexpr auto argument_input = AR_ARGUMENT_INPUT;
inline constexpr auto argument_output = AR_ARGUMENT_OUTPUT;
inline constexpr auto argument_update = AR_ARGUMENT_UPDATE;
inline constexpr auto argument_type = AR_ARGUMENT_TYPE;
inline constexpr auto argument_constant = AR_ARGUMENT_CONSTANT;
[[nodiscard]] inline ar::array map_function(detail::text source, detail::text name, const std::vector<ar::argument> &arguments)
{
    return detail::settled(detail::own(ar_map_function(source.chars, name.chars, detail::count(arguments), detail::converted<ar_argument>(arguments).data())));
}

/* labels.h */
struct label_result {
    ar::array labels{};
    ar::array counts{};

    explicit operator ar_label_result() const
    {
        ar_label_result lent_{};
        lent_.labels = labels.handle();
        lent_.counts = counts.handle();
        return lent_;
    }
};
namespace detail {
inline ar::label_result own(const ar_label_result &given) noexcept
{
    ar::label_result owned;
    owned.labels = own(given.labels);
    owned.counts = own(given.counts);
    return owned;
}
inline ar::label_result settled(ar::label_result owned)
{
    owned.labels = settled(std::move(owned.labels));
    owned.counts = settled(std::move(owned.counts));
    return owned;
}
}
using measure = ar_measure;
inline constexpr auto measure_count = AR_MEASURE_COUNT;
inline constexpr auto measure_sum = AR_MEASURE_SUM;
inline constexpr auto measure_mean = AR_MEASURE_MEAN;
inline constexpr auto measure_variance = AR_MEASURE_VARIANCE;
inline constexpr auto measure_median = AR_MEASURE_MEDIAN;
inline constexpr auto measure_minimum = AR_MEASURE_MINIMUM;
inline constexpr auto measure_maximum = AR_MEASURE_MAXIMUM;
inline constexpr auto measure_minimum_position = AR_MEASURE_MINIMUM_POSITION;
inline constexpr auto measure_maximum_position = AR_MEASURE_MAXIMUM_POSITION;
[[nodiscard]] inline ar::label_result label_components(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_label_components(a.handle(), structure.handle(), axes)));
}
[[nodiscard]] inline ar::array measure_labels(const ar::array &a, const ar::array &labels, const ar::axes &axes, int64_t count, ar_measure measure = AR_MEASURE_COUNT)
{
    return detail::settled(detail::own(ar_measure_labels(a.handle(), labels.handle(), axes, count, measure)));
}
[[nodiscard]] inline ar::array center_of_mass(const ar::array &a, const ar::array &labels, const ar::axes &axes, int64_t count)
{
    return detail::settled(detail::own(ar_center_of_mass(a.handle(), labels.handle(), axes, count)));
}
[[nodiscard]] inline ar::array find_objects(const ar::array &labels, const ar::axes &axes, int64_t count)
{
    return detail::settled(detail::own(ar_find_objects(labels.handle(), axes, count)));
}

/* lanczos.h */
struct lsqr_options {
    ar::array start{};
    double damp{};
    double atol{};
    double btol{};
    double conlim{};
    int64_t max_iterations{};
    std::function<ar::array(const ar::array &)> matvec{};
    std::function<ar::array(const ar::array &)> rmatvec{};
    std::function<bool(int64_t, double)> progress{};
    int64_t columns{};
    bool variance{};

    explicit operator ar_lsqr_options() const
    {
        ar_lsqr_options lent_{};
        lent_.size = sizeof lent_;
        lent_.start = start.handle();
        lent_.damp = damp;
        lent_.atol = atol;
        lent_.btol = btol;
        lent_.conlim = conlim;
        lent_.max_iterations = max_iterations;
        if (matvec)
            lent_.matvec = [](void *context, ar_array x) {
                return detail::callbacks::relay<lsqr_options, ar_array>(context, [&](const auto &given_) {
                    return given_.matvec(ar::array(x)).new_handle();
                });
            };
        if (rmatvec)
            lent_.rmatvec = [](void *context, ar_array x) {
                return detail::callbacks::relay<lsqr_options, ar_array>(context, [&](const auto &given_) {
                    return given_.rmatvec(ar::array(x)).new_handle();
                });
            };
        if (progress)
            lent_.progress = [](void *context, int64_t iterations, double residual) {
                return detail::callbacks::relay<lsqr_options, bool>(context, [&](const auto &given_) {
                    return given_.progress(iterations, residual);
                });
            };
        lent_.columns = columns;
        lent_.variance = variance;
        return lent_;
    }
};
using lsqr_reason = ar_lsqr_reason;
using lsqr_report = ar_lsqr_report;
struct lsqr_result {
    ar::array x{};
    ar::array variance{};

    explicit operator ar_lsqr_result() const
    {
        ar_lsqr_result lent_{};
        lent_.x = x.handle();
        lent_.variance = variance.handle();
        return lent_;
    }
};
namespace detail {
inline ar::lsqr_result own(const ar_lsqr_result &given) noexcept
{
    ar::lsqr_result owned;
    owned.x = own(given.x);
    owned.variance = own(given.variance);
    return owned;
}
inline ar::lsqr_result settled(ar::lsqr_result owned)
{
    owned.x = settled(std::move(owned.x));
    owned.variance = settled(std::move(owned.variance));
    return owned;
}
}
using eigsh_which = ar_eigsh_which;
struct eigsh_options {
    ar::array start{};
    double tol{};
    int64_t basis{};
    int64_t max_restarts{};
    std::function<ar::array(const ar::array &)> matvec{};
    std::function<ar::array(const ar::array &)> metric{};
    std::function<bool(int64_t, double)> progress{};
    ar_eigsh_which which{};

    explicit operator ar_eigsh_options() const
    {
        ar_eigsh_options lent_{};
        lent_.size = sizeof lent_;
        lent_.start = start.handle();
        lent_.tol = tol;
        lent_.basis = basis;
        lent_.max_restarts = max_restarts;
        if (matvec)
            lent_.matvec = [](void *context, ar_array x) {
                return detail::callbacks::relay<eigsh_options, ar_array>(context, [&](const auto &given_) {
                    return given_.matvec(ar::array(x)).new_handle();
                });
            };
        if (metric)
            lent_.metric = [](void *context, ar_array x) {
                return detail::callbacks::relay<eigsh_options, ar_array>(context, [&](const auto &given_) {
                    return given_.metric(ar::array(x)).new_handle();
                });
            };
        if (progress)
            lent_.progress = [](void *context, int64_t iterations, double residual) {
                return detail::callbacks::relay<eigsh_options, bool>(context, [&](const auto &given_) {
                    return given_.progress(iterations, residual);
                });
            };
        lent_.which = which;
        return lent_;
    }
};
inline constexpr auto lsqr_start = AR_LSQR_START;
inline constexpr auto lsqr_solved = AR_LSQR_SOLVED;
inline constexpr auto lsqr_least = AR_LSQR_LEAST;
inline constexpr auto lsqr_ill_conditioned = AR_LSQR_ILL_CONDITIONED;
inline constexpr auto lsqr_solved_fully = AR_LSQR_SOLVED_FULLY;
inline constexpr auto lsqr_least_fully = AR_LSQR_LEAST_FULLY;
inline constexpr auto lsqr_singular = AR_LSQR_SINGULAR;
inline constexpr auto lsqr_limit = AR_LSQR_LIMIT;
inline constexpr auto eigsh_largest_size = AR_EIGSH_LARGEST_SIZE;
inline constexpr auto eigsh_smallest_size = AR_EIGSH_SMALLEST_SIZE;
inline constexpr auto eigsh_highest = AR_EIGSH_HIGHEST;
inline constexpr auto eigsh_lowest = AR_EIGSH_LOWEST;
inline constexpr auto eigsh_both_ends = AR_EIGSH_BOTH_ENDS;
[[nodiscard]] inline ar::lsqr_result lsqr(const ar::array &a, const ar::array &b, const ar::lsqr_options &options = {}, ar_lsqr_report *report = nullptr)
{
    detail::callbacks calls_(options);
    return calls_.around([&]() -> ar::lsqr_result {
        return detail::settled(detail::own(ar_lsqr(a.handle(), b.handle(), detail::address(calls_.lend<ar_lsqr_options>(options)), report)));
    });
}
[[nodiscard]] inline ar::eigh_result eigsh(const ar::array &a, int64_t k, const ar::eigsh_options &options = {})
{
    detail::callbacks calls_(options);
    return calls_.around([&]() -> ar::eigh_result {
        return detail::settled(detail::own(ar_eigsh(a.handle(), k, detail::address(calls_.lend<ar_eigsh_options>(options)))));
    });
}

/* layers.h */
struct conv_options {
    ar::shape stride{};
    ar::shape padding{};
    ar::shape dilation{};
    int64_t groups{};

    explicit operator ar_conv_options() const
    {
        ar_conv_options lent_{};
        lent_.size = sizeof lent_;
        lent_.stride = stride;
        lent_.padding = padding;
        lent_.dilation = dilation;
        lent_.groups = groups;
        return lent_;
    }
};
struct pool_options {
    ar::shape stride{};
    ar::shape padding{};
    ar::shape dilation{};
    bool skip_padding{};

    explicit operator ar_pool_options() const
    {
        ar_pool_options lent_{};
        lent_.size = sizeof lent_;
        lent_.stride = stride;
        lent_.padding = padding;
        lent_.dilation = dilation;
        lent_.skip_padding = skip_padding;
        return lent_;
    }
};
[[nodiscard]] inline ar::array conv(const ar::array &a, const ar::array &weights, const ar::conv_options &options = {})
{
    return detail::settled(detail::own(ar_conv(a.handle(), weights.handle(), detail::address(ar_conv_options(options)))));
}
[[nodiscard]] inline ar::array max_pool(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, const ar::pool_options &options = {})
{
    return detail::settled(detail::own(ar_max_pool(a.handle(), axes, sizes, detail::address(ar_pool_options(options)))));
}
[[nodiscard]] inline ar::array avg_pool(const ar::array &a, const ar::axes &axes, const ar::shape &sizes, const ar::pool_options &options = {})
{
    return detail::settled(detail::own(ar_avg_pool(a.handle(), axes, sizes, detail::address(ar_pool_options(options)))));
}

/* linalg.h */
[[nodiscard]] inline ar::array dot(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_dot(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array vecdot(const ar::array &a, const ar::array &b, int axis = -1)
{
    return detail::settled(detail::own(ar_vecdot(a.handle(), b.handle(), axis)));
}
[[nodiscard]] inline ar::array matmul(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_matmul(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array tensordot(const ar::array &a, const ar::array &b, const ar::axes &of_a, const ar::axes &of_b)
{
    return detail::settled(detail::own(ar_tensordot(a.handle(), b.handle(), of_a, of_b)));
}
[[nodiscard]] inline ar::array vector_norm(const ar::array &a, const ar::axes &axes = ar::all, double order = 2)
{
    return detail::settled(detail::own(ar_vector_norm(a.handle(), axes, order)));
}
[[nodiscard]] inline ar::array diagonal(const ar::array &a)
{
    return detail::settled(detail::own(ar_diagonal(a.handle())));
}

/* matrices.h */
using transposition = ar_transposition;
struct slogdet_result {
    ar::array sign{};
    ar::array logabsdet{};

    explicit operator ar_slogdet_result() const
    {
        ar_slogdet_result lent_{};
        lent_.sign = sign.handle();
        lent_.logabsdet = logabsdet.handle();
        return lent_;
    }
};
namespace detail {
inline ar::slogdet_result own(const ar_slogdet_result &given) noexcept
{
    ar::slogdet_result owned;
    owned.sign = own(given.sign);
    owned.logabsdet = own(given.logabsdet);
    return owned;
}
inline ar::slogdet_result settled(ar::slogdet_result owned)
{
    owned.sign = settled(std::move(owned.sign));
    owned.logabsdet = settled(std::move(owned.logabsdet));
    return owned;
}
}
struct lstsq_result {
    ar::array x{};
    ar::array residuals{};
    ar::array rank{};
    ar::array s{};

    explicit operator ar_lstsq_result() const
    {
        ar_lstsq_result lent_{};
        lent_.x = x.handle();
        lent_.residuals = residuals.handle();
        lent_.rank = rank.handle();
        lent_.s = s.handle();
        return lent_;
    }
};
namespace detail {
inline ar::lstsq_result own(const ar_lstsq_result &given) noexcept
{
    ar::lstsq_result owned;
    owned.x = own(given.x);
    owned.residuals = own(given.residuals);
    owned.rank = own(given.rank);
    owned.s = own(given.s);
    return owned;
}
inline ar::lstsq_result settled(ar::lstsq_result owned)
{
    owned.x = settled(std::move(owned.x));
    owned.residuals = settled(std::move(owned.residuals));
    owned.rank = settled(std::move(owned.rank));
    owned.s = settled(std::move(owned.s));
    return owned;
}
}
using norm_order = ar_norm_order;
inline constexpr auto no_transpose = AR_NO_TRANSPOSE;
inline constexpr auto conj_transpose = AR_CONJ_TRANSPOSE;
inline constexpr auto norm_frobenius = AR_NORM_FROBENIUS;
inline constexpr auto norm_nuclear = AR_NORM_NUCLEAR;
inline constexpr auto norm_1 = AR_NORM_1;
inline constexpr auto norm_minus_1 = AR_NORM_MINUS_1;
inline constexpr auto norm_2 = AR_NORM_2;
inline constexpr auto norm_minus_2 = AR_NORM_MINUS_2;
inline constexpr auto norm_inf = AR_NORM_INF;
inline constexpr auto norm_minus_inf = AR_NORM_MINUS_INF;
[[nodiscard]] inline ar::array solve(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_solve(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array inv(const ar::array &a)
{
    return detail::settled(detail::own(ar_inv(a.handle())));
}
[[nodiscard]] inline ar::array lu_solve(const ar::lu_factor_result &factors, const ar::array &b, ar_transposition trans = AR_NO_TRANSPOSE)
{
    return detail::settled(detail::own(ar_lu_solve(ar_lu_factor_result(factors), b.handle(), trans)));
}
[[nodiscard]] inline ar::array solve_triangular(const ar::array &a, const ar::array &b, ar_transposition trans = AR_NO_TRANSPOSE, bool lower = false, bool unit_diagonal = false)
{
    return detail::settled(detail::own(ar_solve_triangular(a.handle(), b.handle(), trans, lower, unit_diagonal)));
}
[[nodiscard]] inline ar::array det(const ar::array &a)
{
    return detail::settled(detail::own(ar_det(a.handle())));
}
[[nodiscard]] inline ar::slogdet_result slogdet(const ar::array &a)
{
    return detail::settled(detail::own(ar_slogdet(a.handle())));
}
[[nodiscard]] inline ar::array matrix_rank(const ar::array &a, const ar::array &rtol = {})
{
    return detail::settled(detail::own(ar_matrix_rank(a.handle(), rtol.handle())));
}
[[nodiscard]] inline ar::array pinv(const ar::array &a, const ar::array &rtol = {})
{
    return detail::settled(detail::own(ar_pinv(a.handle(), rtol.handle())));
}
[[nodiscard]] inline ar::lstsq_result lstsq(const ar::array &a, const ar::array &b, const ar::array &rtol = {})
{
    return detail::settled(detail::own(ar_lstsq(a.handle(), b.handle(), rtol.handle())));
}
[[nodiscard]] inline ar::array matrix_norm(const ar::array &a, ar_norm_order order = AR_NORM_FROBENIUS, bool keepdims = false)
{
    return detail::settled(detail::own(ar_matrix_norm(a.handle(), order, keepdims)));
}
[[nodiscard]] inline ar::array matrix_power(const ar::array &a, int64_t n)
{
    return detail::settled(detail::own(ar_matrix_power(a.handle(), n)));
}
[[nodiscard]] inline ar::array linalg_diagonal(const ar::array &a, int64_t offset = 0)
{
    return detail::settled(detail::own(ar_linalg_diagonal(a.handle(), offset)));
}
[[nodiscard]] inline ar::array trace(const ar::array &a, int64_t offset = 0, ar_dtype dtype = AR_NO_DTYPE)
{
    return detail::settled(detail::own(ar_trace(a.handle(), offset, dtype)));
}
[[nodiscard]] inline ar::array outer(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_outer(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array kron(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_kron(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array cross(const ar::array &a, const ar::array &b, int axis = -1)
{
    return detail::settled(detail::own(ar_cross(a.handle(), b.handle(), axis)));
}

/* morphology.h */
struct binary_options {
    int64_t iterations{};
    ar::array mask{};
    bool border_value{};
    ar::shape origin{};

    explicit operator ar_binary_options() const
    {
        ar_binary_options lent_{};
        lent_.size = sizeof lent_;
        lent_.iterations = iterations;
        lent_.mask = mask.handle();
        lent_.border_value = border_value;
        lent_.origin = origin;
        return lent_;
    }
};
struct grey_options {
    double value{};
    ar::shape origin{};
    ar::array heights{};

    explicit operator ar_grey_options() const
    {
        ar_grey_options lent_{};
        lent_.size = sizeof lent_;
        lent_.value = value;
        lent_.origin = origin;
        lent_.heights = heights.handle();
        return lent_;
    }
};
struct distance_result {
    ar::array distances{};
    ar::array indices{};

    explicit operator ar_distance_result() const
    {
        ar_distance_result lent_{};
        lent_.distances = distances.handle();
        lent_.indices = indices.handle();
        return lent_;
    }
};
namespace detail {
inline ar::distance_result own(const ar_distance_result &given) noexcept
{
    ar::distance_result owned;
    owned.distances = own(given.distances);
    owned.indices = own(given.indices);
    return owned;
}
inline ar::distance_result settled(ar::distance_result owned)
{
    owned.distances = settled(std::move(owned.distances));
    owned.indices = settled(std::move(owned.indices));
    return owned;
}
}
[[nodiscard]] inline ar::array generate_binary_structure(int rank, int connectivity)
{
    return detail::settled(detail::own(ar_generate_binary_structure(rank, connectivity)));
}
[[nodiscard]] inline ar::array binary_erosion(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all, const ar::binary_options &options = {})
{
    return detail::settled(detail::own(ar_binary_erosion(a.handle(), structure.handle(), axes, detail::address(ar_binary_options(options)))));
}
[[nodiscard]] inline ar::array binary_dilation(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all, const ar::binary_options &options = {})
{
    return detail::settled(detail::own(ar_binary_dilation(a.handle(), structure.handle(), axes, detail::address(ar_binary_options(options)))));
}
[[nodiscard]] inline ar::array binary_opening(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all, const ar::binary_options &options = {})
{
    return detail::settled(detail::own(ar_binary_opening(a.handle(), structure.handle(), axes, detail::address(ar_binary_options(options)))));
}
[[nodiscard]] inline ar::array binary_closing(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all, const ar::binary_options &options = {})
{
    return detail::settled(detail::own(ar_binary_closing(a.handle(), structure.handle(), axes, detail::address(ar_binary_options(options)))));
}
[[nodiscard]] inline ar::array binary_hit_or_miss(const ar::array &a, const ar::array &hits, const ar::array &misses, const ar::axes &axes, const ar::shape &hit_origin, const ar::shape &miss_origin)
{
    return detail::settled(detail::own(ar_binary_hit_or_miss(a.handle(), hits.handle(), misses.handle(), axes, hit_origin, miss_origin)));
}
[[nodiscard]] inline ar::array binary_propagation(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all, const ar::binary_options &options = {})
{
    return detail::settled(detail::own(ar_binary_propagation(a.handle(), structure.handle(), axes, detail::address(ar_binary_options(options)))));
}
[[nodiscard]] inline ar::array binary_fill_holes(const ar::array &a, const ar::array &structure, const ar::axes &axes = ar::all, const ar::binary_options &options = {})
{
    return detail::settled(detail::own(ar_binary_fill_holes(a.handle(), structure.handle(), axes, detail::address(ar_binary_options(options)))));
}
[[nodiscard]] inline ar::array grey_erosion(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_grey_erosion(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array grey_dilation(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_grey_dilation(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array grey_opening(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_grey_opening(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array grey_closing(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_grey_closing(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array white_tophat(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_white_tophat(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array black_tophat(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_black_tophat(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array morphological_gradient(const ar::array &a, const ar::array &footprint, const ar::axes &axes, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_morphological_gradient(a.handle(), footprint.handle(), axes, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::array footprint_rank_filter(const ar::array &a, const ar::array &footprint, const ar::axes &axes, int64_t rank, ar_pad_mode boundary, const ar::grey_options &options = {})
{
    return detail::settled(detail::own(ar_footprint_rank_filter(a.handle(), footprint.handle(), axes, rank, boundary, detail::address(ar_grey_options(options)))));
}
[[nodiscard]] inline ar::distance_result distance_transform_edt(const ar::array &a, const ar::axes &axes, const std::vector<double> &sampling)
{
    return detail::settled(detail::own(ar_distance_transform_edt(a.handle(), axes, detail::count(sampling), sampling.data())));
}

/* peaks.h */
struct peak_options {
    ar::array min_plateau_size{};
    ar::array max_plateau_size{};
    ar::array min_height{};
    ar::array max_height{};
    ar::array min_threshold{};
    ar::array max_threshold{};
    int64_t distance{};
    ar::array min_prominence{};
    ar::array max_prominence{};
    ar::array min_width{};
    ar::array max_width{};
    int64_t wlen{};
    double rel_height{};

    explicit operator ar_peak_options() const
    {
        ar_peak_options lent_{};
        lent_.size = sizeof lent_;
        lent_.min_plateau_size = min_plateau_size.handle();
        lent_.max_plateau_size = max_plateau_size.handle();
        lent_.min_height = min_height.handle();
        lent_.max_height = max_height.handle();
        lent_.min_threshold = min_threshold.handle();
        lent_.max_threshold = max_threshold.handle();
        lent_.distance = distance;
        lent_.min_prominence = min_prominence.handle();
        lent_.max_prominence = max_prominence.handle();
        lent_.min_width = min_width.handle();
        lent_.max_width = max_width.handle();
        lent_.wlen = wlen;
        lent_.rel_height = rel_height;
        return lent_;
    }
};
struct peaks_result {
    ar::array peaks{};
    ar::array plateau_sizes{};
    ar::array left_edges{};
    ar::array right_edges{};
    ar::array peak_heights{};
    ar::array left_thresholds{};
    ar::array right_thresholds{};
    ar::array prominences{};
    ar::array left_bases{};
    ar::array right_bases{};
    ar::array widths{};
    ar::array width_heights{};
    ar::array left_ips{};
    ar::array right_ips{};

    explicit operator ar_peaks_result() const
    {
        ar_peaks_result lent_{};
        lent_.peaks = peaks.handle();
        lent_.plateau_sizes = plateau_sizes.handle();
        lent_.left_edges = left_edges.handle();
        lent_.right_edges = right_edges.handle();
        lent_.peak_heights = peak_heights.handle();
        lent_.left_thresholds = left_thresholds.handle();
        lent_.right_thresholds = right_thresholds.handle();
        lent_.prominences = prominences.handle();
        lent_.left_bases = left_bases.handle();
        lent_.right_bases = right_bases.handle();
        lent_.widths = widths.handle();
        lent_.width_heights = width_heights.handle();
        lent_.left_ips = left_ips.handle();
        lent_.right_ips = right_ips.handle();
        return lent_;
    }
};
namespace detail {
inline ar::peaks_result own(const ar_peaks_result &given) noexcept
{
    ar::peaks_result owned;
    owned.peaks = own(given.peaks);
    owned.plateau_sizes = own(given.plateau_sizes);
    owned.left_edges = own(given.left_edges);
    owned.right_edges = own(given.right_edges);
    owned.peak_heights = own(given.peak_heights);
    owned.left_thresholds = own(given.left_thresholds);
    owned.right_thresholds = own(given.right_thresholds);
    owned.prominences = own(given.prominences);
    owned.left_bases = own(given.left_bases);
    owned.right_bases = own(given.right_bases);
    owned.widths = own(given.widths);
    owned.width_heights = own(given.width_heights);
    owned.left_ips = own(given.left_ips);
    owned.right_ips = own(given.right_ips);
    return owned;
}
inline ar::peaks_result settled(ar::peaks_result owned)
{
    owned.peaks = settled(std::move(owned.peaks));
    owned.plateau_sizes = settled(std::move(owned.plateau_sizes));
    owned.left_edges = settled(std::move(owned.left_edges));
    owned.right_edges = settled(std::move(owned.right_edges));
    owned.peak_heights = settled(std::move(owned.peak_heights));
    owned.left_thresholds = settled(std::move(owned.left_thresholds));
    owned.right_thresholds = settled(std::move(owned.right_thresholds));
    owned.prominences = settled(std::move(owned.prominences));
    owned.left_bases = settled(std::move(owned.left_bases));
    owned.right_bases = settled(std::move(owned.right_bases));
    owned.widths = settled(std::move(owned.widths));
    owned.width_heights = settled(std::move(owned.width_heights));
    owned.left_ips = settled(std::move(owned.left_ips));
    owned.right_ips = settled(std::move(owned.right_ips));
    return owned;
}
}
[[nodiscard]] inline ar::peaks_result find_peaks(const ar::array &x, const ar::peak_options &options = {})
{
    return detail::settled(detail::own(ar_find_peaks(x.handle(), detail::address(ar_peak_options(options)))));
}

/* quantile.h */
using quantile_method = ar_quantile_method;
inline constexpr auto quantile_linear = AR_QUANTILE_LINEAR;
inline constexpr auto quantile_lower = AR_QUANTILE_LOWER;
inline constexpr auto quantile_higher = AR_QUANTILE_HIGHER;
inline constexpr auto quantile_nearest = AR_QUANTILE_NEAREST;
inline constexpr auto quantile_midpoint = AR_QUANTILE_MIDPOINT;
inline constexpr auto quantile_inverted_cdf = AR_QUANTILE_INVERTED_CDF;
inline constexpr auto quantile_averaged_inverted_cdf = AR_QUANTILE_AVERAGED_INVERTED_CDF;
inline constexpr auto quantile_closest_observation = AR_QUANTILE_CLOSEST_OBSERVATION;
inline constexpr auto quantile_interpolated_inverted_cdf = AR_QUANTILE_INTERPOLATED_INVERTED_CDF;
inline constexpr auto quantile_hazen = AR_QUANTILE_HAZEN;
inline constexpr auto quantile_weibull = AR_QUANTILE_WEIBULL;
inline constexpr auto quantile_median_unbiased = AR_QUANTILE_MEDIAN_UNBIASED;
inline constexpr auto quantile_normal_unbiased = AR_QUANTILE_NORMAL_UNBIASED;
[[nodiscard]] inline ar::array median(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_median(a.handle(), axes)));
}
[[nodiscard]] inline ar::array quantile(const ar::array &a, const ar::array &q, const ar::axes &axes = ar::all, ar_quantile_method method = AR_QUANTILE_LINEAR)
{
    return detail::settled(detail::own(ar_quantile(a.handle(), q.handle(), axes, method)));
}
[[nodiscard]] inline ar::array nanmedian(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanmedian(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanquantile(const ar::array &a, const ar::array &q, const ar::axes &axes = ar::all, ar_quantile_method method = AR_QUANTILE_LINEAR)
{
    return detail::settled(detail::own(ar_nanquantile(a.handle(), q.handle(), axes, method)));
}

/* reduce.h */
[[nodiscard]] inline ar::array sum(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_sum(a.handle(), axes)));
}
[[nodiscard]] inline ar::array prod(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_prod(a.handle(), axes)));
}
[[nodiscard]] inline ar::array sum_as(const ar::array &a, const ar::axes &axes, ar_dtype dtype)
{
    return detail::settled(detail::own(ar_sum_as(a.handle(), axes, dtype)));
}
[[nodiscard]] inline ar::array prod_as(const ar::array &a, const ar::axes &axes, ar_dtype dtype)
{
    return detail::settled(detail::own(ar_prod_as(a.handle(), axes, dtype)));
}
[[nodiscard]] inline ar::array mean(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_mean(a.handle(), axes)));
}
[[nodiscard]] inline ar::array min(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_min(a.handle(), axes)));
}
[[nodiscard]] inline ar::array max(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_max(a.handle(), axes)));
}
[[nodiscard]] inline ar::array argmin(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_argmin(a.handle(), axes)));
}
[[nodiscard]] inline ar::array argmax(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_argmax(a.handle(), axes)));
}
[[nodiscard]] inline ar::array any(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_any(a.handle(), axes)));
}
[[nodiscard]] inline ar::array count_nonzero(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_count_nonzero(a.handle(), axes)));
}
[[nodiscard]] inline ar::array logsumexp(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_logsumexp(a.handle(), axes)));
}
[[nodiscard]] inline ar::array softmax(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_softmax(a.handle(), axes)));
}
[[nodiscard]] inline ar::array log_softmax(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_log_softmax(a.handle(), axes)));
}

/* resampling.h */
struct upfirdn_options {
    double value{};
    ar_extension boundary{};

    explicit operator ar_upfirdn_options() const
    {
        ar_upfirdn_options lent_{};
        lent_.size = sizeof lent_;
        lent_.value = value;
        lent_.boundary = boundary;
        return lent_;
    }
};
struct resample_options {
    ar::array window{};
    bool spectral{};

    explicit operator ar_resample_options() const
    {
        ar_resample_options lent_{};
        lent_.size = sizeof lent_;
        lent_.window = window.handle();
        lent_.spectral = spectral;
        return lent_;
    }
};
struct decimate_options {
    int64_t order{};
    bool fir{};
    bool causal{};

    explicit operator ar_decimate_options() const
    {
        ar_decimate_options lent_{};
        lent_.size = sizeof lent_;
        lent_.order = order;
        lent_.fir = fir;
        lent_.causal = causal;
        return lent_;
    }
};
[[nodiscard]] inline ar::array upfirdn(const ar::array &x, const ar::array &taps, int axis, int64_t up, int64_t down, const ar::upfirdn_options &options = {})
{
    return detail::settled(detail::own(ar_upfirdn(x.handle(), taps.handle(), axis, up, down, detail::address(ar_upfirdn_options(options)))));
}
[[nodiscard]] inline ar::array resample_poly(const ar::array &x, const ar::array &taps, int axis, int64_t up, int64_t down, const ar::upfirdn_options &options = {})
{
    return detail::settled(detail::own(ar_resample_poly(x.handle(), taps.handle(), axis, up, down, detail::address(ar_upfirdn_options(options)))));
}
[[nodiscard]] inline ar::array resample(const ar::array &x, int axis, int64_t count, const ar::resample_options &options = {})
{
    return detail::settled(detail::own(ar_resample(x.handle(), axis, count, detail::address(ar_resample_options(options)))));
}
[[nodiscard]] inline ar::array decimate(const ar::array &x, int axis, int64_t factor, const ar::decimate_options &options = {})
{
    return detail::settled(detail::own(ar_decimate(x.handle(), axis, factor, detail::address(ar_decimate_options(options)))));
}

/* scan.h */
using scan_op = ar_scan_op;
struct reduce_by_key_result {
    ar::array keys{};
    ar::array values{};

    explicit operator ar_reduce_by_key_result() const
    {
        ar_reduce_by_key_result lent_{};
        lent_.keys = keys.handle();
        lent_.values = values.handle();
        return lent_;
    }
};
namespace detail {
inline ar::reduce_by_key_result own(const ar_reduce_by_key_result &given) noexcept
{
    ar::reduce_by_key_result owned;
    owned.keys = own(given.keys);
    owned.values = own(given.values);
    return owned;
}
inline ar::reduce_by_key_result settled(ar::reduce_by_key_result owned)
{
    owned.keys = settled(std::move(owned.keys));
    owned.values = settled(std::move(owned.values));
    return owned;
}
}
inline constexpr auto scan_sum = AR_SCAN_SUM;
inline constexpr auto scan_prod = AR_SCAN_PROD;
inline constexpr auto scan_min = AR_SCAN_MIN;
inline constexpr auto scan_max = AR_SCAN_MAX;
[[nodiscard]] inline ar::array cumulative_sum(const ar::array &a, int axis = -1, ar_dtype dtype = AR_NO_DTYPE, bool include_initial = false)
{
    return detail::settled(detail::own(ar_cumulative_sum(a.handle(), axis, dtype, include_initial)));
}
[[nodiscard]] inline ar::array cumulative_prod(const ar::array &a, int axis = -1, ar_dtype dtype = AR_NO_DTYPE, bool include_initial = false)
{
    return detail::settled(detail::own(ar_cumulative_prod(a.handle(), axis, dtype, include_initial)));
}
[[nodiscard]] inline ar::array scan(const ar::array &a, int axis = -1, ar_scan_op op = AR_SCAN_SUM, bool exclusive = false)
{
    return detail::settled(detail::own(ar_scan(a.handle(), axis, op, exclusive)));
}
[[nodiscard]] inline ar::array scan_by_key(const ar::array &keys, const ar::array &values, int axis = -1, ar_scan_op op = AR_SCAN_SUM, bool exclusive = false)
{
    return detail::settled(detail::own(ar_scan_by_key(keys.handle(), values.handle(), axis, op, exclusive)));
}
[[nodiscard]] inline ar::reduce_by_key_result reduce_by_key(const ar::array &keys, const ar::array &values, int axis = -1, ar_scan_op op = AR_SCAN_SUM)
{
    return detail::settled(detail::own(ar_reduce_by_key(keys.handle(), values.handle(), axis, op)));
}

/* scope.h */
using scope = ar_scope;
inline ar_scope scope_begin()
{
    return ar_scope_begin();
}
inline ar::array scope_end(ar_scope scope, const ar::array &result)
{
    return detail::settled(detail::own(ar_scope_end(scope, result.handle())));
}
inline void scope_end_keeping(ar_scope scope, const std::vector<ar::array> &results)
{
    detail::require(ar_scope_end_keeping(scope, detail::count(results), detail::converted<ar_array>(results).data()));
}
inline void scope_sweep(ar_scope scope, const std::vector<ar::array> &keep)
{
    detail::require(ar_scope_sweep(scope, detail::count(keep), detail::converted<ar_array>(keep).data()));
}

/* sets.h */
struct unique_all_result {
    ar::array values{};
    ar::array indices{};
    ar::array inverse_indices{};
    ar::array counts{};

    explicit operator ar_unique_all_result() const
    {
        ar_unique_all_result lent_{};
        lent_.values = values.handle();
        lent_.indices = indices.handle();
        lent_.inverse_indices = inverse_indices.handle();
        lent_.counts = counts.handle();
        return lent_;
    }
};
namespace detail {
inline ar::unique_all_result own(const ar_unique_all_result &given) noexcept
{
    ar::unique_all_result owned;
    owned.values = own(given.values);
    owned.indices = own(given.indices);
    owned.inverse_indices = own(given.inverse_indices);
    owned.counts = own(given.counts);
    return owned;
}
inline ar::unique_all_result settled(ar::unique_all_result owned)
{
    owned.values = settled(std::move(owned.values));
    owned.indices = settled(std::move(owned.indices));
    owned.inverse_indices = settled(std::move(owned.inverse_indices));
    owned.counts = settled(std::move(owned.counts));
    return owned;
}
}
struct unique_counts_result {
    ar::array values{};
    ar::array counts{};

    explicit operator ar_unique_counts_result() const
    {
        ar_unique_counts_result lent_{};
        lent_.values = values.handle();
        lent_.counts = counts.handle();
        return lent_;
    }
};
namespace detail {
inline ar::unique_counts_result own(const ar_unique_counts_result &given) noexcept
{
    ar::unique_counts_result owned;
    owned.values = own(given.values);
    owned.counts = own(given.counts);
    return owned;
}
inline ar::unique_counts_result settled(ar::unique_counts_result owned)
{
    owned.values = settled(std::move(owned.values));
    owned.counts = settled(std::move(owned.counts));
    return owned;
}
}
struct unique_inverse_result {
    ar::array values{};
    ar::array inverse_indices{};

    explicit operator ar_unique_inverse_result() const
    {
        ar_unique_inverse_result lent_{};
        lent_.values = values.handle();
        lent_.inverse_indices = inverse_indices.handle();
        return lent_;
    }
};
namespace detail {
inline ar::unique_inverse_result own(const ar_unique_inverse_result &given) noexcept
{
    ar::unique_inverse_result owned;
    owned.values = own(given.values);
    owned.inverse_indices = own(given.inverse_indices);
    return owned;
}
inline ar::unique_inverse_result settled(ar::unique_inverse_result owned)
{
    owned.values = settled(std::move(owned.values));
    owned.inverse_indices = settled(std::move(owned.inverse_indices));
    return owned;
}
}
[[nodiscard]] inline ar::array isin(const ar::array &a, const ar::array &set, bool invert = false)
{
    return detail::settled(detail::own(ar_isin(a.handle(), set.handle(), invert)));
}
[[nodiscard]] inline ar::unique_all_result unique_all(const ar::array &a)
{
    return detail::settled(detail::own(ar_unique_all(a.handle())));
}
[[nodiscard]] inline ar::unique_counts_result unique_counts(const ar::array &a)
{
    return detail::settled(detail::own(ar_unique_counts(a.handle())));
}
[[nodiscard]] inline ar::unique_inverse_result unique_inverse(const ar::array &a)
{
    return detail::settled(detail::own(ar_unique_inverse(a.handle())));
}
[[nodiscard]] inline ar::array unique_values(const ar::array &a)
{
    return detail::settled(detail::own(ar_unique_values(a.handle())));
}
[[nodiscard]] inline ar::array union1d(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_union1d(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array intersect1d(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_intersect1d(a.handle(), b.handle())));
}

/* solvers.h */
struct solver_options {
    ar::array start{};
    double rtol{};
    double atol{};
    int64_t max_iterations{};
    int64_t restart{};
    int64_t check_every{};
    std::function<ar::array(const ar::array &)> matvec{};
    std::function<ar::array(const ar::array &)> preconditioner{};
    std::function<ar::array(const ar::array &, const ar::array &)> inner_product{};
    std::function<bool(int64_t, double)> progress{};
    bool jacobi{};
    std::function<bool(const ar::array &)> observe{};
    std::function<ar::array(const ar::array &)> sum_parts{};

    explicit operator ar_solver_options() const
    {
        ar_solver_options lent_{};
        lent_.size = sizeof lent_;
        lent_.start = start.handle();
        lent_.rtol = rtol;
        lent_.atol = atol;
        lent_.max_iterations = max_iterations;
        lent_.restart = restart;
        lent_.check_every = check_every;
        if (matvec)
            lent_.matvec = [](void *context, ar_array x) {
                return detail::callbacks::relay<solver_options, ar_array>(context, [&](const auto &given_) {
                    return given_.matvec(ar::array(x)).new_handle();
                });
            };
        if (preconditioner)
            lent_.preconditioner = [](void *context, ar_array x) {
                return detail::callbacks::relay<solver_options, ar_array>(context, [&](const auto &given_) {
                    return given_.preconditioner(ar::array(x)).new_handle();
                });
            };
        if (inner_product)
            lent_.inner_product = [](void *context, ar_array x, ar_array y) {
                return detail::callbacks::relay<solver_options, ar_array>(context, [&](const auto &given_) {
                    return given_.inner_product(ar::array(x), ar::array(y)).new_handle();
                });
            };
        if (progress)
            lent_.progress = [](void *context, int64_t iterations, double residual) {
                return detail::callbacks::relay<solver_options, bool>(context, [&](const auto &given_) {
                    return given_.progress(iterations, residual);
                });
            };
        lent_.jacobi = jacobi;
        if (observe)
            lent_.observe = [](void *context, ar_array x) {
                return detail::callbacks::relay<solver_options, bool>(context, [&](const auto &given_) {
                    return given_.observe(ar::array(x));
                });
            };
        if (sum_parts)
            lent_.sum_parts = [](void *context, ar_array products) {
                return detail::callbacks::relay<solver_options, ar_array>(context, [&](const auto &given_) {
                    return given_.sum_parts(ar::array(products)).new_handle();
                });
            };
        return lent_;
    }
};
using solver_reason = ar_solver_reason;
using solver_report = ar_solver_report;
inline constexpr auto solver_converged = AR_SOLVER_CONVERGED;
inline constexpr auto solver_limit = AR_SOLVER_LIMIT;
inline constexpr auto solver_breakdown = AR_SOLVER_BREAKDOWN;
inline constexpr auto solver_not_finite = AR_SOLVER_NOT_FINITE;
inline constexpr auto solver_stopped = AR_SOLVER_STOPPED;
inline constexpr auto solver_failed = AR_SOLVER_FAILED;
[[nodiscard]] inline ar::array cg(const ar::array &a, const ar::array &b, const ar::solver_options &options = {}, ar_solver_report *report = nullptr)
{
    detail::callbacks calls_(options);
    return calls_.around([&]() -> ar::array {
        return detail::settled(detail::own(ar_cg(a.handle(), b.handle(), detail::address(calls_.lend<ar_solver_options>(options)), report)));
    });
}
[[nodiscard]] inline ar::array minres(const ar::array &a, const ar::array &b, const ar::solver_options &options = {}, ar_solver_report *report = nullptr)
{
    detail::callbacks calls_(options);
    return calls_.around([&]() -> ar::array {
        return detail::settled(detail::own(ar_minres(a.handle(), b.handle(), detail::address(calls_.lend<ar_solver_options>(options)), report)));
    });
}
[[nodiscard]] inline ar::array bicgstab(const ar::array &a, const ar::array &b, const ar::solver_options &options = {}, ar_solver_report *report = nullptr)
{
    detail::callbacks calls_(options);
    return calls_.around([&]() -> ar::array {
        return detail::settled(detail::own(ar_bicgstab(a.handle(), b.handle(), detail::address(calls_.lend<ar_solver_options>(options)), report)));
    });
}
[[nodiscard]] inline ar::array gmres(const ar::array &a, const ar::array &b, const ar::solver_options &options = {}, ar_solver_report *report = nullptr)
{
    detail::callbacks calls_(options);
    return calls_.around([&]() -> ar::array {
        return detail::settled(detail::own(ar_gmres(a.handle(), b.handle(), detail::address(calls_.lend<ar_solver_options>(options)), report)));
    });
}
[[nodiscard]] inline const char *solver_reason_name(ar_solver_reason reason)
{
    return ar_solver_reason_name(reason);
}

/* sort.h */
struct sort_by_key_result {
    ar::array keys{};
    ar::array values{};

    explicit operator ar_sort_by_key_result() const
    {
        ar_sort_by_key_result lent_{};
        lent_.keys = keys.handle();
        lent_.values = values.handle();
        return lent_;
    }
};
namespace detail {
inline ar::sort_by_key_result own(const ar_sort_by_key_result &given) noexcept
{
    ar::sort_by_key_result owned;
    owned.keys = own(given.keys);
    owned.values = own(given.values);
    return owned;
}
inline ar::sort_by_key_result settled(ar::sort_by_key_result owned)
{
    owned.keys = settled(std::move(owned.keys));
    owned.values = settled(std::move(owned.values));
    return owned;
}
}
struct top_k_result {
    ar::array values{};
    ar::array indices{};

    explicit operator ar_top_k_result() const
    {
        ar_top_k_result lent_{};
        lent_.values = values.handle();
        lent_.indices = indices.handle();
        return lent_;
    }
};
namespace detail {
inline ar::top_k_result own(const ar_top_k_result &given) noexcept
{
    ar::top_k_result owned;
    owned.values = own(given.values);
    owned.indices = own(given.indices);
    return owned;
}
inline ar::top_k_result settled(ar::top_k_result owned)
{
    owned.values = settled(std::move(owned.values));
    owned.indices = settled(std::move(owned.indices));
    return owned;
}
}
using side = ar_side;
inline constexpr auto side_left = AR_SIDE_LEFT;
inline constexpr auto side_right = AR_SIDE_RIGHT;
[[nodiscard]] inline ar::array sort(const ar::array &a, int axis = -1, bool descending = false)
{
    return detail::settled(detail::own(ar_sort(a.handle(), axis, descending)));
}
[[nodiscard]] inline ar::array argsort(const ar::array &a, int axis = -1, bool descending = false)
{
    return detail::settled(detail::own(ar_argsort(a.handle(), axis, descending)));
}
[[nodiscard]] inline ar::sort_by_key_result sort_by_key(const ar::array &keys, const ar::array &values, int axis = -1, bool descending = false)
{
    return detail::settled(detail::own(ar_sort_by_key(keys.handle(), values.handle(), axis, descending)));
}
[[nodiscard]] inline ar::top_k_result top_k(const ar::array &a, int axis, int64_t k, bool largest = true)
{
    return detail::settled(detail::own(ar_top_k(a.handle(), axis, k, largest)));
}
[[nodiscard]] inline ar::array partition(const ar::array &a, int axis, int64_t first, int64_t last)
{
    return detail::settled(detail::own(ar_partition(a.handle(), axis, first, last)));
}
[[nodiscard]] inline ar::array argpartition(const ar::array &a, int axis, int64_t first, int64_t last)
{
    return detail::settled(detail::own(ar_argpartition(a.handle(), axis, first, last)));
}
[[nodiscard]] inline ar::array lexsort(const std::vector<ar::array> &keys, int axis = -1)
{
    return detail::settled(detail::own(ar_lexsort(detail::count(keys), detail::converted<ar_array>(keys).data(), axis)));
}
[[nodiscard]] inline ar::array searchsorted(const ar::array &a, const ar::array &values, const ar::array &sorter = {}, ar_side side = AR_SIDE_LEFT)
{
    return detail::settled(detail::own(ar_searchsorted(a.handle(), values.handle(), sorter.handle(), side)));
}

/* sparse.h */
struct csr_parts {
    ar::array pointers{};
    ar::array columns{};
    ar::array values{};

    explicit operator ar_csr_parts() const
    {
        ar_csr_parts lent_{};
        lent_.pointers = pointers.handle();
        lent_.columns = columns.handle();
        lent_.values = values.handle();
        return lent_;
    }
};
namespace detail {
inline ar::csr_parts own(const ar_csr_parts &given) noexcept
{
    ar::csr_parts owned;
    owned.pointers = own(given.pointers);
    owned.columns = own(given.columns);
    owned.values = own(given.values);
    return owned;
}
inline ar::csr_parts settled(ar::csr_parts owned)
{
    owned.pointers = settled(std::move(owned.pointers));
    owned.columns = settled(std::move(owned.columns));
    owned.values = settled(std::move(owned.values));
    return owned;
}
}
struct coo_parts {
    ar::array rows{};
    ar::array columns{};
    ar::array values{};

    explicit operator ar_coo_parts() const
    {
        ar_coo_parts lent_{};
        lent_.rows = rows.handle();
        lent_.columns = columns.handle();
        lent_.values = values.handle();
        return lent_;
    }
};
namespace detail {
inline ar::coo_parts own(const ar_coo_parts &given) noexcept
{
    ar::coo_parts owned;
    owned.rows = own(given.rows);
    owned.columns = own(given.columns);
    owned.values = own(given.values);
    return owned;
}
inline ar::coo_parts settled(ar::coo_parts owned)
{
    owned.rows = settled(std::move(owned.rows));
    owned.columns = settled(std::move(owned.columns));
    owned.values = settled(std::move(owned.values));
    return owned;
}
}
[[nodiscard]] inline ar::array csr_from_dense(const ar::array &dense)
{
    return detail::settled(detail::own(ar_csr_from_dense(dense.handle())));
}
[[nodiscard]] inline ar::array csr_from_parts(const ar::array &pointers, const ar::array &columns, const ar::array &values, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_csr_from_parts(pointers.handle(), columns.handle(), values.handle(), shape)));
}
[[nodiscard]] inline ar::csr_parts csr_parts_of(const ar::array &a)
{
    return detail::settled(detail::own(ar_csr_parts_of(a.handle())));
}
[[nodiscard]] inline ar::array csr_from_coo(const ar::array &rows, const ar::array &columns, const ar::array &values, const ar::shape &shape)
{
    return detail::settled(detail::own(ar_csr_from_coo(rows.handle(), columns.handle(), values.handle(), shape)));
}
[[nodiscard]] inline ar::coo_parts coo_parts_of(const ar::array &a)
{
    return detail::settled(detail::own(ar_coo_parts_of(a.handle())));
}
[[nodiscard]] inline ar::array csr_transpose(const ar::array &a)
{
    return detail::settled(detail::own(ar_csr_transpose(a.handle())));
}
[[nodiscard]] inline ar::array csr_multiply(const ar::array &a, const ar::array &factor)
{
    return detail::settled(detail::own(ar_csr_multiply(a.handle(), factor.handle())));
}
[[nodiscard]] inline ar::array csr_add(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_csr_add(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array csr_sum(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_csr_sum(a.handle(), axes)));
}
[[nodiscard]] inline ar::array to_dense(const ar::array &a)
{
    return detail::settled(detail::own(ar_to_dense(a.handle())));
}
[[nodiscard]] inline bool is_sparse(const ar::array &a)
{
    return ar_is_sparse(a.handle());
}
[[nodiscard]] inline int64_t nnz(const ar::array &a)
{
    return detail::answer(ar_nnz(a.handle()), AR_NO_SIZE);
}

/* special.h */
[[nodiscard]] inline ar::array logit(const ar::array &a)
{
    return detail::settled(detail::own(ar_logit(a.handle())));
}
[[nodiscard]] inline ar::array xlogy(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_xlogy(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array ndtr(const ar::array &a)
{
    return detail::settled(detail::own(ar_ndtr(a.handle())));
}
[[nodiscard]] inline ar::array ndtri(const ar::array &a)
{
    return detail::settled(detail::own(ar_ndtri(a.handle())));
}
[[nodiscard]] inline ar::array erfinv(const ar::array &a)
{
    return detail::settled(detail::own(ar_erfinv(a.handle())));
}
[[nodiscard]] inline ar::array digamma(const ar::array &a)
{
    return detail::settled(detail::own(ar_digamma(a.handle())));
}
[[nodiscard]] inline ar::array betaln(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_betaln(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array gammainc(const ar::array &a, const ar::array &b)
{
    return detail::settled(detail::own(ar_gammainc(a.handle(), b.handle())));
}
[[nodiscard]] inline ar::array j0(const ar::array &a)
{
    return detail::settled(detail::own(ar_j0(a.handle())));
}
[[nodiscard]] inline ar::array j1(const ar::array &a)
{
    return detail::settled(detail::own(ar_j1(a.handle())));
}
[[nodiscard]] inline ar::array y0(const ar::array &a)
{
    return detail::settled(detail::own(ar_y0(a.handle())));
}
[[nodiscard]] inline ar::array y1(const ar::array &a)
{
    return detail::settled(detail::own(ar_y1(a.handle())));
}
[[nodiscard]] inline ar::array i0(const ar::array &a)
{
    return detail::settled(detail::own(ar_i0(a.handle())));
}
[[nodiscard]] inline ar::array i1(const ar::array &a)
{
    return detail::settled(detail::own(ar_i1(a.handle())));
}
[[nodiscard]] inline ar::array k0(const ar::array &a)
{
    return detail::settled(detail::own(ar_k0(a.handle())));
}
[[nodiscard]] inline ar::array k1(const ar::array &a)
{
    return detail::settled(detail::own(ar_k1(a.handle())));
}
[[nodiscard]] inline ar::array i0e(const ar::array &a)
{
    return detail::settled(detail::own(ar_i0e(a.handle())));
}
[[nodiscard]] inline ar::array i1e(const ar::array &a)
{
    return detail::settled(detail::own(ar_i1e(a.handle())));
}

/* spectra.h */
using spectrum_scaling = ar_spectrum_scaling;
using spectrogram_mode = ar_spectrogram_mode;
struct spectrum_options {
    double fs{};
    ar::array window{};
    int64_t nperseg{};
    int64_t hop{};
    int64_t nfft{};
    ar_trend detrend{};
    ar_spectrum_scaling scaling{};
    ar_extension boundary{};
    ar_spectrogram_mode mode{};
    bool two_sided{};
    bool unpadded{};
    bool median{};

    explicit operator ar_spectrum_options() const
    {
        ar_spectrum_options lent_{};
        lent_.size = sizeof lent_;
        lent_.fs = fs;
        lent_.window = window.handle();
        lent_.nperseg = nperseg;
        lent_.hop = hop;
        lent_.nfft = nfft;
        lent_.detrend = detrend;
        lent_.scaling = scaling;
        lent_.boundary = boundary;
        lent_.mode = mode;
        lent_.two_sided = two_sided;
        lent_.unpadded = unpadded;
        lent_.median = median;
        return lent_;
    }
};
struct spectrogram_result {
    ar::array frequencies{};
    ar::array times{};
    ar::array values{};

    explicit operator ar_spectrogram_result() const
    {
        ar_spectrogram_result lent_{};
        lent_.frequencies = frequencies.handle();
        lent_.times = times.handle();
        lent_.values = values.handle();
        return lent_;
    }
};
namespace detail {
inline ar::spectrogram_result own(const ar_spectrogram_result &given) noexcept
{
    ar::spectrogram_result owned;
    owned.frequencies = own(given.frequencies);
    owned.times = own(given.times);
    owned.values = own(given.values);
    return owned;
}
inline ar::spectrogram_result settled(ar::spectrogram_result owned)
{
    owned.frequencies = settled(std::move(owned.frequencies));
    owned.times = settled(std::move(owned.times));
    owned.values = settled(std::move(owned.values));
    return owned;
}
}
struct spectrum_result {
    ar::array frequencies{};
    ar::array values{};

    explicit operator ar_spectrum_result() const
    {
        ar_spectrum_result lent_{};
        lent_.frequencies = frequencies.handle();
        lent_.values = values.handle();
        return lent_;
    }
};
namespace detail {
inline ar::spectrum_result own(const ar_spectrum_result &given) noexcept
{
    ar::spectrum_result owned;
    owned.frequencies = own(given.frequencies);
    owned.values = own(given.values);
    return owned;
}
inline ar::spectrum_result settled(ar::spectrum_result owned)
{
    owned.frequencies = settled(std::move(owned.frequencies));
    owned.values = settled(std::move(owned.values));
    return owned;
}
}
inline constexpr auto scaling_default = AR_SCALING_DEFAULT;
inline constexpr auto scaling_density = AR_SCALING_DENSITY;
inline constexpr auto scaling_spectrum = AR_SCALING_SPECTRUM;
inline constexpr auto spectrogram_psd = AR_SPECTROGRAM_PSD;
inline constexpr auto spectrogram_complex = AR_SPECTROGRAM_COMPLEX;
inline constexpr auto spectrogram_magnitude = AR_SPECTROGRAM_MAGNITUDE;
inline constexpr auto spectrogram_angle = AR_SPECTROGRAM_ANGLE;
inline constexpr auto spectrogram_phase = AR_SPECTROGRAM_PHASE;
[[nodiscard]] inline ar::spectrogram_result stft(const ar::array &x, int axis = -1, const ar::spectrum_options &options = {})
{
    return detail::settled(detail::own(ar_stft(x.handle(), axis, detail::address(ar_spectrum_options(options)))));
}
[[nodiscard]] inline ar::spectrogram_result spectrogram(const ar::array &x, int axis = -1, const ar::spectrum_options &options = {})
{
    return detail::settled(detail::own(ar_spectrogram(x.handle(), axis, detail::address(ar_spectrum_options(options)))));
}
[[nodiscard]] inline ar::array istft(const ar::array &values, const ar::spectrum_options &options = {})
{
    return detail::settled(detail::own(ar_istft(values.handle(), detail::address(ar_spectrum_options(options)))));
}
[[nodiscard]] inline ar::spectrum_result welch(const ar::array &x, int axis = -1, const ar::spectrum_options &options = {})
{
    return detail::settled(detail::own(ar_welch(x.handle(), axis, detail::address(ar_spectrum_options(options)))));
}
[[nodiscard]] inline ar::spectrum_result csd(const ar::array &x, const ar::array &y, int axis = -1, const ar::spectrum_options &options = {})
{
    return detail::settled(detail::own(ar_csd(x.handle(), y.handle(), axis, detail::address(ar_spectrum_options(options)))));
}

/* statistics.h */
[[nodiscard]] inline ar::array var(const ar::array &a, const ar::axes &axes = ar::all, double correction = 0)
{
    return detail::settled(detail::own(ar_var(a.handle(), axes, correction)));
}
[[nodiscard]] inline ar::array std(const ar::array &a, const ar::axes &axes = ar::all, double correction = 0)
{
    return detail::settled(detail::own(ar_std(a.handle(), axes, correction)));
}
[[nodiscard]] inline ar::array average(const ar::array &a, const ar::array &weights = {}, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_average(a.handle(), weights.handle(), axes)));
}
[[nodiscard]] inline ar::array nansum(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nansum(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanprod(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanprod(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanmean(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanmean(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanmin(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanmin(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanmax(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanmax(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanargmin(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanargmin(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanargmax(const ar::array &a, const ar::axes &axes = ar::all)
{
    return detail::settled(detail::own(ar_nanargmax(a.handle(), axes)));
}
[[nodiscard]] inline ar::array nanvar(const ar::array &a, const ar::axes &axes = ar::all, double correction = 0)
{
    return detail::settled(detail::own(ar_nanvar(a.handle(), axes, correction)));
}
[[nodiscard]] inline ar::array nanstd(const ar::array &a, const ar::axes &axes = ar::all, double correction = 0)
{
    return detail::settled(detail::own(ar_nanstd(a.handle(), axes, correction)));
}
[[nodiscard]] inline ar::array cov(const ar::array &a, int axis = -1, double correction = 1)
{
    return detail::settled(detail::own(ar_cov(a.handle(), axis, correction)));
}
[[nodiscard]] inline ar::array corrcoef(const ar::array &a, int axis = -1)
{
    return detail::settled(detail::own(ar_corrcoef(a.handle(), axis)));
}

} // namespace ar

#pragma GCC diagnostic pop

#endif
