"""The record of what programs may rely on. Each line is a claim that test/process/abi/check.c has
the compiler prove of today's headers. Lines are only ever added."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from headers import Header, enumerators, functions, macros, structs, type_names

Claim = tuple[str, str, str, str]  # its kind, its subject, a type, and an expression to measure
# They describe the release, and change with it.
VARYING = {"AR_VERSION", "AR_DLPACK_MINOR"}


def claims(header: Header) -> Iterator[Claim]:
    code = header.code
    for name in type_names(code):
        yield "TYPE", name, "", ""
    for struct in structs(code):
        grows = next(iter(struct.members.items())) == ("size", "size_t")
        yield "LEAST_SIZE" if grows else "SIZE", struct.name, "", f"sizeof({struct.name})"
        for member, type_ in struct.members.items():
            if member != "reserved":
                yield "MEMBER", f"{struct.name}, {member}", type_, f"offsetof({struct.name}, {member})"
    for name in enumerators(code):
        yield "VALUE", name, "", name
    for name, body in macros(code).items():
        if name not in VARYING and re.fullmatch(r" \w+| \(-.*\)", body):
            yield "VALUE", name, "", name
    for function in functions(code):
        yield "FUNCTION", function.name, function.type, ""


def measure(expressions: list[str], header: Header, include: Path, compiler: str) -> list[str]:
    prints = "".join(f'printf("%lld\\n", (long long)({expression}));\n' for expression in expressions)
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/measure"
        source = f"#include <arrayrt/{header.name}>\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n"
        subprocess.run([compiler, f"-I{include}", "-xc", "-", "-o", program], input=source, text=True, check=True)
        return subprocess.run([program], capture_output=True, text=True, check=True).stdout.split()


def unrecorded(header: Header, record: str) -> list[Claim]:
    return [claim for claim in claims(header) if not re.search(rf"^{claim[0]}\({claim[1]}[,)]", record, re.M)]


def as_lines(new: list[Claim], header: Header, include: Path, compiler: str) -> str:
    values = iter(measure([expression for *_, expression in new if expression], header, include, compiler))
    lines = []
    for kind, subject, type_, expression in new:
        arguments = [subject, next(values) if expression else "", type_]
        lines.append(f"{kind}({', '.join(filter(None, arguments))})\n")
    return "".join(lines)


def within_padding(record: str, lines: str) -> list[str]:
    """New options that lie within the size that older programs state, and so would read their padding."""
    sizes = dict(re.findall(r"^LEAST_SIZE\((\w+), (\d+)", record, re.MULTILINE))
    members = re.findall(r"^MEMBER\((\w+), (\w+), (\d+)", lines, re.MULTILINE)
    return [f"{struct}.{member}" for struct, member, offset in members if int(offset) < int(sizes.get(struct, 0))]
