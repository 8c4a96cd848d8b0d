/* What the other headers are written with. Nothing here is for programs to use.
 *
 * AR_API declares a function whose result is all that it gives, so dropping that draws a warning.
 * AR_API_EFFECT declares one that may be called for its effect alone.
 *
 * AR_LIST_(type, ...) expands to two arguments, a count and a pointer. It evaluates each item once,
 * and the pointer lasts until the call returns. AR_STRUCTS_ is the same, but does not compile with
 * an item of another type. AR_INTEGERS_ is the same, but warns of a floating-point item, as
 * AR_WHOLE_ does of one value and AR_REAL_ of a complex one. */
#ifndef ARRAYRT_MACROS_H
#define ARRAYRT_MACROS_H

#include <stdint.h>

#define AR_API AR_API_EFFECT __attribute__((warn_unused_result))

#define AR_FRACTION_                                                                               \
    "an integer is needed here, so the fraction is dropped; cast the value if that is meant, or "  \
    "make a scalar with ar_num"

#ifdef __cplusplus

#define AR_API_EFFECT extern "C" __attribute__((visibility("default")))

extern "C++" {
#include <array>
#include <type_traits>

/* g++ hides a deprecation in the macro of a system header, but not a call that is inlined. */
#ifdef __clang__
#define AR_DROPS_FRACTION_ __attribute__((deprecated(AR_FRACTION_)))
inline void ar_drop_fraction_()
{
}
#else
#define AR_DROPS_FRACTION_ __attribute__((always_inline)) inline
__attribute__((noinline, warning(AR_FRACTION_))) inline void ar_drop_fraction_()
{
    __asm__("");
}
#endif

template <class... Items>
constexpr bool ar_any_float_ = (std::is_floating_point<Items>::value || ...);

template <class T, class... Items> std::array<T, sizeof...(Items)> ar_list_(Items... items)
{
    static_assert(!std::is_class<T>::value || (std::is_convertible<Items, T>::value && ...),
                  "an item of the list has the wrong type");
    return {{static_cast<T>(items)...}};
}

template <class T, class... Items, std::enable_if_t<!ar_any_float_<Items...>, int> = 0>
std::array<T, sizeof...(Items)> ar_integers_(Items... items)
{
    return ar_list_<T>(items...);
}

template <class T, class... Items, std::enable_if_t<ar_any_float_<Items...>, int> = 0>
AR_DROPS_FRACTION_ std::array<T, sizeof...(Items)> ar_integers_(Items... items)
{
    ar_drop_fraction_();
    return ar_list_<T>(items...);
}

template <class T> T ar_whole_(std::common_type_t<T> value)
{
    return value;
}

template <class T, class Given, std::enable_if_t<ar_any_float_<Given>, int> = 0>
AR_DROPS_FRACTION_ T ar_whole_(Given value)
{
    ar_drop_fraction_();
    return static_cast<T>(value);
}
}

#define AR_COUNT_(type, ...)                                                                       \
    static_cast<int>(std::tuple_size<decltype(ar_list_<type>(__VA_ARGS__))>::value)
#define AR_LIST_(type, ...) AR_COUNT_(type, __VA_ARGS__), ar_list_<type>(__VA_ARGS__).data()
#define AR_STRUCTS_(type, ...) AR_LIST_(type, __VA_ARGS__)
#define AR_INTEGERS_(type, ...) AR_COUNT_(type, __VA_ARGS__), ar_integers_<type>(__VA_ARGS__).data()
#define AR_WHOLE_(type, ...) ar_whole_<type>(__VA_ARGS__)
#define AR_REAL_(...) __VA_ARGS__

#else

#define AR_API_EFFECT __attribute__((visibility("default")))

#define AR_LIST_(type, ...)                                                                        \
    (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), ((const type[]){__VA_ARGS__})
/* `value`, with the errors and warnings of `check`, which is not evaluated. */
#define AR_CHECKED_(check, ...) __builtin_choose_expr(sizeof(check), __VA_ARGS__, 0)

/* An initialiser would take a number as the first member of a struct, and a parameter does not. So
 * the first 64 items are also passed to a function, followed by spares in case there are fewer. */
#define AR_STRUCTS_(type, ...)                                                                     \
    AR_CHECKED_(((int (*)(AR_64_TIMES_(type), ...))0)(__VA_ARGS__, AR_64_TIMES_(*(type *)0)),      \
                (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type))),                              \
        ((const type[]){__VA_ARGS__})
#define AR_4_TIMES_(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define AR_64_TIMES_(item) AR_4_TIMES_(AR_4_TIMES_(AR_4_TIMES_(item)))

/* A deprecation is shown by default. These are named by typedef, since gcc would place the warning
 * at the word `struct`, and so hide it when this is a system header. */
typedef struct {
    char floating_point_value, complex_value;
} ar_quiet_;

typedef struct {
    char floating_point_value __attribute__((deprecated(AR_FRACTION_)));
    char complex_value
        __attribute__((deprecated("the imaginary part is dropped; use ar_complex, or creal")));
} ar_loud_;

#define AR_WARN_IF_(condition, member)                                                             \
    __builtin_choose_expr(condition, (ar_loud_ *)0, (ar_quiet_ *)0)->member
/* Real floats are class 8, and complex ones 9. */
#define AR_IS_FLOAT_(...) (__builtin_classify_type(__VA_ARGS__) / 2 == 4)
#define AR_ANY_FLOAT_(a, b, c, d, e, f, g, h, ...)                                                 \
    (AR_IS_FLOAT_(a) | AR_IS_FLOAT_(b) | AR_IS_FLOAT_(c) | AR_IS_FLOAT_(d) | AR_IS_FLOAT_(e) |     \
     AR_IS_FLOAT_(f) | AR_IS_FLOAT_(g) | AR_IS_FLOAT_(h))

#define AR_INTEGERS_(type, ...)                                                                    \
    AR_CHECKED_(                                                                                   \
        AR_WARN_IF_(AR_ANY_FLOAT_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0), floating_point_value),     \
        (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type))),                                      \
        ((const type[]){__VA_ARGS__})
#define AR_WHOLE_(type, ...)                                                                       \
    AR_CHECKED_(AR_WARN_IF_(AR_IS_FLOAT_(__VA_ARGS__), floating_point_value), __VA_ARGS__)
#define AR_REAL_(...)                                                                              \
    AR_CHECKED_(AR_WARN_IF_(__builtin_classify_type(__VA_ARGS__) == 9, complex_value), __VA_ARGS__)

#endif

#endif
