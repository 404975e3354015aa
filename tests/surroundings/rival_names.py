"""Writes a user's namespace with a function for every name that the library calls.

Usage: rival_names.py INCLUDE OUTPUT. Merely considering one of them is a compile error, so any unqualified
call that could find a user's function shows.
"""

import re
import sys
from pathlib import Path

# Looked up in the element's namespace on purpose.
PROTOCOLS = {"get", "swap", "iter_move", "iter_swap", "begin", "end", "size", "make_normal_iterator"}
KEYWORDS = """
alignas alignof asm assert auto bool catch char constexpr decltype defined delete double explicit float for
if int new noexcept operator requires return sizeof static_assert switch unsigned void volatile while const
"""


def main(include, output):
    text = "".join(header.read_text() for header in Path(include).rglob("*.hpp"))
    names = set(re.findall(r"\b([a-z][a-z0-9_]*)(?:<[^()]*>)?\(", re.sub(r"//.*", "", text)))
    names = sorted(name for name in names - PROTOCOLS - set(KEYWORDS.split()) if not name.endswith("_cast"))
    lines = [
        "namespace user {",
        'template <class... A> struct Found { static_assert(sizeof...(A) > 99, "a rival was found"); };',
        *(f"template <class... A> typename Found<A...>::type {name}(A&&...);" for name in names),
        *(f"template <auto, class... A> typename Found<A...>::type {name}(A&&...);" for name in names),
        "}\n",
    ]
    Path(output).write_text("\n".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
