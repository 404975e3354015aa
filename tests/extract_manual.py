"""Writes the manual's C++ blocks as tests: extract_manual.py BACKEND UNUSABLE OUTPUT PAGE...

A comment on the line before a block says what it needs:
  <!-- given: int n -->   parameters, which make it a function that is compiled but not run
  <!-- only: cuda -->     its back ends, if it is not the CPU's
A block is left out if it includes one of the UNUSABLE headers, which are separated by commas.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"(?P<notes>(?:<!-- .* -->\n)*)```cpp\n(?P<code>(?:.*\n)*?)```")


def as_test(page, number, notes, code):
    includes = re.findall(r"^#include (.*)$", code, re.MULTILINE)
    body = re.sub(r"^#include .*\n", "", code, flags=re.MULTILINE)
    name = f"{page.stem.replace('-', '_')}_{number}"
    # What a block adds to the library must stand outside the test's namespace.
    addition, end, body = body.rpartition("}  // namespace seethru::detail\n")
    if "int main()" in body:
        body = body.replace("int main()", "void run()")
    else:
        body = f"void run({notes.get('given', '')}) {{\n{body}}}\n"
    test = "" if "given" in notes else f"TEST_F(Manual, {name}) {{ EXPECT_NO_THROW({name}::run()); }}\n"
    return "".join(
        [
            *(f"#include {header}\n" for header in includes),
            f"{addition}{end}namespace {name} {{\n{body}}}\n{test}",
        ]
    )


def main(backend, unusable, output, *pages):
    parts = ['#include "support/device.hpp"\nusing Manual = tests::needs_device;\n']
    for page in map(Path, pages):
        for number, block in enumerate(BLOCK.finditer(page.read_text())):
            notes = dict(re.findall(r"<!-- (\w+): (.*) -->", block["notes"]))
            compiles = not any(f"#include <{header}>" in block["code"] for header in unusable.split(","))
            if compiles and backend in notes.get("only", "cpu").split():
                parts.append(as_test(page, number, notes, block["code"]))
    Path(output).write_text("\n".join(parts))


if __name__ == "__main__":
    main(*sys.argv[1:])
