#include "jit/emit/dialect.h"

#include "jit/emit/emit.h"

static const char cuda_dialect[] =
    "#define KERNEL(n) extern \"C\" __global__ __launch_bounds__(n)\n"
    "#define LOCAL\n"
    "#define SHARED __shared__\n"
    "#define THREAD threadIdx.x\n"
    "#define GROUP blockIdx.x\n"
    "#define GROUPS gridDim.x\n"
    "#define BARRIER __syncthreads()\n"
    "#define COUNT(p) atomicAdd(p, 1u)\n"
    "#define MULHI __umulhi\n"
    "#define as_f32 __uint_as_float\n"
    "#define as_f64(x) __longlong_as_double((long long)(x))\n";

static const char opencl_dialect[] =
    "#define KERNEL(n) __kernel __attribute__((reqd_work_group_size(n, 1, 1)))\n"
    "#define LOCAL __local\n"
    "#define SHARED __local\n"
    "#define THREAD get_local_id(0)\n"
    "#define GROUP get_group_id(0)\n"
    "#define GROUPS get_num_groups(0)\n"
    "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
    "#define COUNT atomic_inc\n"
    "#define MULHI mul_hi\n"
    "#define as_f32 as_float\n"
    "#define as_f64 as_double\n";

/* NVIDIA's mem_fence orders stores only within a group. */
static const char with_ptx[] =
    "#define FENCE asm volatile(\"membar.gl;\" ::: \"memory\")\n"
    "#define SHUFFLE(T) INLINE T shuffle_##T(T x, u32 distance) { \\\n"
    "  union { T value; u32 word[sizeof(T) / 4]; } u; u.value = x; \\\n"
    "  for (int i = 0; i < sizeof(T) / 4; i++) asm volatile( \\\n"
    "    \"shfl.sync.bfly.b32 %0, %0, %1, 31, -1;\" : \"+r\"(u.word[i]) : \"r\"(distance)); \\\n"
    "  return u.value; }\n"
    "SHUFFLE(i32) SHUFFLE(u32) SHUFFLE(i64) SHUFFLE(u64) SHUFFLE(f32) SHUFFLE(f64)\n";

static const char without_ptx[] = "#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)\n";

static const char cuda_atomics[] =
    "#define AR_ADD(T, W) static __device__ T atomic_add_##T(T *p, T x) { \\\n"
    "  return (T)atomicAdd((W *)p, (W)x); }\n"
    "AR_ADD(i32, int) AR_ADD(u32, unsigned) AR_ADD(f32, float)\n"
    "AR_ADD(i64, unsigned long long) AR_ADD(u64, unsigned long long)\n"
    "#if __CUDA_ARCH__ >= 600\n"
    "AR_ADD(f64, double)\n"
    "#else\n"
    "static __device__ f64 atomic_add_f64(f64 *p, f64 x) {\n"
    "  unsigned long long *at = (unsigned long long *)p, seen = *at, old;\n"
    "  do { old = seen; seen = atomicCAS(at, old, __double_as_longlong(__longlong_as_double(old) + "
    "x));\n"
    "  } while (seen != old);\n"
    "  return __longlong_as_double(old); }\n"
    "#endif\n";

static const char ptx_atomics[] =
    "#define AR_ADD(T, type, r) static inline T atomic_add_##T(__global T *p, T x) { T old; \\\n"
    "  asm volatile(\"atom.global.add.\" type \" %0, [%1], %2;\" \\\n"
    "    : \"=\" r(old) : \"l\"(p), r(x) : \"memory\"); return old; }\n"
    "AR_ADD(i32, \"u32\", \"r\") AR_ADD(u32, \"u32\", \"r\") AR_ADD(f32, \"f32\", \"f\")\n"
    "AR_ADD(i64, \"u64\", \"l\") AR_ADD(u64, \"u64\", \"l\") AR_ADD(f64, \"f64\", \"d\")\n";

static const char opencl_atomics[] =
    "#define AR_ADD(T, add) static inline T atomic_add_##T(__global T *p, T x) { return add(p, x); "
    "}\n"
    "#define AR_RETRY(T, W, exchange) static inline T atomic_add_##T(__global T *p, T x) { \\\n"
    "  union { T value; W bits; } old, next; W seen = 0; \\\n"
    "  do { old.bits = seen; next.value = old.value + x; \\\n"
    "    seen = exchange((__global W *)p, old.bits, next.bits); } while (seen != old.bits); \\\n"
    "  return old.value; }\n"
    "AR_ADD(i32, atomic_add) AR_ADD(u32, atomic_add) AR_RETRY(f32, u32, atomic_cmpxchg)\n"
    "#ifdef cl_khr_int64_base_atomics\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "AR_ADD(i64, atom_add) AR_ADD(u64, atom_add)\n"
    "#ifdef cl_khr_fp64\n"
    "AR_RETRY(f64, u64, atom_cmpxchg)\n"
    "#endif\n"
    "#endif\n";

static const char c_atomics[] =
    "#define AR_ADD(T) static inline T atomic_add_##T(T *p, T x) { \\\n"
    "  return __atomic_fetch_add(p, x, __ATOMIC_RELAXED); }\n"
    "#define AR_RETRY(T) static inline T atomic_add_##T(T *p, T x) { T old, next; \\\n"
    "  __atomic_load(p, &old, __ATOMIC_RELAXED); \\\n"
    "  do next = old + x; \\\n"
    "  while (!__atomic_compare_exchange(p, &old, &next, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); "
    "\\\n"
    "  return old; }\n"
    "AR_ADD(i32) AR_ADD(u32) AR_ADD(i64) AR_ADD(u64) AR_RETRY(f32) AR_RETRY(f64)\n";

/* If a function that is given shared memory is not inlined, PoCL lets all groups use one copy. */
const char *ar_inline_words(const ar_target *target)
{
    return target->dialect == AR_DIALECT_CUDA     ? "static __device__ __forceinline__"
           : target->dialect == AR_DIALECT_OPENCL ? "static inline __attribute__((always_inline))"
                                                  : "static inline";
}

const char *ar_global_word(const ar_target *target)
{
    return target->dialect == AR_DIALECT_OPENCL ? "__global" : "";
}

void ar_print_types(ar_text *out, const ar_target *target)
{
    if (target->dialect == AR_DIALECT_OPENCL)
        ar_text_add(out, "#pragma OPENCL FP_CONTRACT OFF\n%s",
                    target->has_f64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "");
    ar_print_typedefs(out, target->has_f64);
}

void ar_print_dialect(ar_text *out, const ar_target *target)
{
    ar_text_add(out, "#define INLINE %s\n#define GLOBAL %s\n%s", ar_inline_words(target),
                ar_global_word(target),
                target->dialect == AR_DIALECT_CUDA ? cuda_dialect : opencl_dialect);
}

void ar_print_teamwork(ar_text *out, const ar_target *target)
{
    ar_text_add(out, "%s", target->has_ptx ? with_ptx : without_ptx);
}

void ar_print_atomics(ar_text *out, const ar_target *target)
{
    ar_text_add(out, "%s",
                target->dialect == AR_DIALECT_C      ? c_atomics
                : target->dialect == AR_DIALECT_CUDA ? cuda_atomics
                : target->has_ptx                    ? ptx_atomics
                                                     : opencl_atomics);
}

void ar_print_checker(ar_text *out, const ar_target *target)
{
    ar_text_add(out,
                "%s i64 ar_checked(%s i64 *watch, int buffer, i64 position, int width) {\n"
                "  if (position >= 0 && position <= watch[3 * buffer] - width) return position;\n"
                "  watch[3 * buffer + 1] = 1; watch[3 * buffer + 2] = position; return 0; }\n",
                ar_inline_words(target), ar_global_word(target));
}

/* The next kernel may be set up now; this one touches memory once the one before has ended. */
void ar_print_entry(ar_text *out, const ar_target *target)
{
    if (target->early_launch)
        ar_text_line(out, "asm volatile(\"griddepcontrol.launch_dependents; " AR_EARLY_LAUNCH_WAIT
                          ";\" ::: \"memory\");");
}

void ar_open_kernel(ar_text *out, const ar_target *target, int group_size, const char *buffers)
{
    ar_text_line(out, "KERNEL(%d) void " AR_KERNEL_NAME "(%s, argument_list arguments) {",
                 group_size, buffers);
    ar_print_entry(out, target);
}
