"""Slips that the headers have the compiler point out: diagnostics.py INCLUDE COMPILER..."""

import re
import subprocess
import sys
import unittest

INCLUDE, *COMPILERS = sys.argv[1:]
HEAD = """#include <arrayrt.h>
typedef struct { ar_array a, *many; ar_scope scope; int n; size_t size; double x; float f; unsigned bits : 3; } state;
void use(ar_array), use_shape(ar_shape), use_axes(ar_axes), use_index(ar_index);
"""
# The lines that lead to a diagnostic, its heading, and its notes and excerpts. Any may name the user's line.
REPORT = re.compile(r"((?:.*\n)*?)(.* (?:warning|error): .*\n)((?:.* note: .*\n| +\d* \|.*\n)*)")

SOUND = [
    "use(ar_slice(s.a, AR_INDEX(AR_ALL, AR_AT(s.n++), AR_RANGE(s.bits, s.size), AR_ARRAY(s.a))))",
    "use(AR_CONCAT(0, s.a, AR_STACK(0, s.many[1], AR_NONE), ar_num(1)))",
    f"use(AR_CONCAT(0, {', '.join(['s.a'] * 100)}))",
    "use_shape(AR_SHAPE(s.n, s.size, s.bits, 1 << s.n, s.x > 0, AR_F32, (int)s.x, 8, 9, 10))",
    "use(ar_int(s.n)), use(ar_int(s.bits)), use(ar_uint(UINT64_MAX)), use(ar_int((int64_t)s.x))",
    "use(ar_num(s.n)), use(ar_num(s.f)), use(ar_bool(s.x))",
    "ar_array (*make)(int64_t) = ar_int; use(make(s.n))",
    "AR_SWEEP(s.scope); AR_EVAL(s.a); ar_release(s.a); ar_sync(); ar_scope_end(s.scope, AR_NONE)",
]
WARNED = {
    "ar_set_slice(s.a, AR_INDEX(AR_ALL), s.a)": "unused.result",
    "ar_add_at(s.a, AR_INDEX(AR_ALL), s.a)": "unused.result",
    "ar_sort(s.a, 0, false)": "unused.result",
    "ar_to_device(s.a, NULL, 0)": "unused.result",
    "ar_concat(2, s.many, 0)": "unused.result",
    "ar_retain(s.a)": "unused.result",
    "ar_svd(s.a, false)": "unused.result",
    "ar_check(s.a)": "unused.result",
    "use(ar_int(0.5))": "fraction",
    "use(ar_int(s.x))": "fraction",
    "use(ar_uint(s.f))": "fraction",
    "use_shape(AR_SHAPE(2, s.n * 0.5))": "fraction",
    "use_axes(AR_AXES(s.x))": "fraction",
    "use_axes(AR_KEEP_AXES(0, s.f))": "fraction",
    "use_index(AR_INDEX(AR_AT(s.x)))": "fraction",
    "use_index(AR_INDEX(AR_STEP(0, 1, s.x)))": "fraction",
}
WARNED_IN_C = {"use(ar_num((double _Complex)s.x))": "imaginary"}
REFUSED = [
    "use_index(AR_INDEX(AR_ALL, 1))",
    "use_index(AR_INDEX(0, 1))",
    "use_index(AR_INDEX(1, 0, 0, 0))",
    "use_index(AR_INDEX(AR_ALL, AR_END))",
    "use(AR_CONCAT(0, s.a, 1))",
    "use(AR_STACK(0, 1.5, s.a))",
    'use(AR_EINSUM("i,", s.a, 2L))',
    "AR_EVAL(s.n, s.many)",
    "AR_SWEEP(s.scope, &s.a)",
    "AR_SCOPE_END(s.scope, s.a, s.many)",
    "AR_RESULT_TYPE(NULL, s.a, AR_F32)",
    'AR_RUN_KERNEL("", "", 1, ar_param_in(s.a), 2)',
    'use(AR_MAP_FUNCTION("", "", 0.5))',
    "use(ar_int(1, 2))",
]


def diagnose(command, statements):
    """What the compiler says of each statement."""
    source = HEAD + "".join(f"void f{i}(state s) {{ (void)s; {each}; }}\n" for i, each in enumerate(statements))
    done = subprocess.run([*command, "-S", "-o/dev/null", "-"], input=source, capture_output=True, text=True)
    said = dict.fromkeys(statements, "")
    for before, heading, notes in REPORT.findall(done.stderr):
        lines = [int(line) - HEAD.count("\n") for line in re.findall(r"<stdin>:(\d+):\d", heading + before + notes)]
        for line in [line for line in lines if line > 0][:1]:
            said[statements[line - 1]] += heading
    return said


def commands(*standards):
    for compiler in COMPILERS:
        is_clang = "clang" in subprocess.check_output([compiler, "--version"], text=True)
        flags = ["-ferror-limit=0", "-fno-caret-diagnostics"] if is_clang else []
        for standard in standards:
            yield [compiler, "-xc++" if "+" in standard else "-xc", f"-std={standard}", *flags]


class Diagnostics(unittest.TestCase):
    def test_sound_code_draws_nothing(self):
        for command in commands("c11", "c++17"):
            with self.subTest(command):
                said = diagnose([*command, "-I", INCLUDE, "-Wall", "-Wextra", "-Wpedantic"], SOUND)
                self.assertEqual(said, dict.fromkeys(SOUND, ""))

    def test_what_would_be_lost_draws_a_warning_by_default(self):
        for command in commands("c11", "c++17"):
            cases = WARNED | (WARNED_IN_C if "-xc" in command else {})
            for flag in "-I", "-isystem":
                for statement, said in diagnose([*command, flag, INCLUDE], list(cases)).items():
                    with self.subTest(f"{command} {flag}: {statement}"):
                        self.assertRegex(said, f"warning: .*{cases[statement]}")

    def test_an_item_of_the_wrong_type_does_not_compile(self):
        for command in commands("c11", "c++20"):
            for statement, said in diagnose([*command, "-isystem", INCLUDE], REFUSED).items():
                with self.subTest(f"{command}: {statement}"):
                    self.assertIn("error:", said)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
