"""Compares pagerank and csv_index with plain loops, and checks their errors.

usage: scans_test.py pagerank|csv_index PROGRAM agrees_with_plain_loops|reports_errors
"""

import csv
import io
import itertools
import random
from collections import Counter
from pathlib import Path

from checking import Program, expect, expect_close, run_chosen


def scrambled(number: int) -> int:
    bits = (number + 1) * 0x9E3779B97F4A7C15 % 2**64
    return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15 % 2**64 >> 32


def plain_pagerank(pages: int, steps: int) -> list[float]:
    fractions = map(scrambled, range(8 * pages))
    targets = [scrambled(((x * x >> 32) * x >> 32) * pages >> 32) % pages for x in fractions]
    sources = [scrambled(~link - 1) % pages for link in range(len(targets))]
    links_from = Counter(sources)
    ranks = [1 / pages] * pages
    for _ in range(steps):
        stranded = sum(rank for page, rank in enumerate(ranks) if page not in links_from)
        following = [(0.15 + 0.85 * stranded) / pages] * pages
        for source, target in zip(sources, targets, strict=True):
            following[target] += 0.85 * ranks[source] / links_from[source]
        ranks = following
    return ranks


def pagerank_agrees_with_plain_loops(program: Program) -> None:
    for pages in 5, 9000:
        best = [line.split() for line in program.output(str(pages), "6").splitlines()[-5:]]
        ranks = plain_pagerank(pages, 6)
        found = [float(rank) for _, rank in best]
        expect_close("the best ranks", found, sorted(ranks, reverse=True)[:5], 1e-5)
        expect_close("their pages' ranks", found, [ranks[int(page)] for page, _ in best], 1e-5)


def pagerank_reports_errors(program: Program) -> None:
    program.expect_error("PAGES must be an integer from 5", "4")
    program.expect_error("STEPS must be an integer", "100", "many")
    program.expect_error("usage: ", "1", "2", "3")


def random_record(delimiter: str, ending: str) -> bytes:
    fields = ["".join(random.choices('ab é,;"\n\r', k=random.randrange(8))) for _ in range(3)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n").writerow(fields)
    return (text.getvalue()[:-2] + ending).encode()


def csv_index_agrees_with_plain_loops(program: Program) -> None:
    forms = ((",", "\n", b""), (";", "\r\n", b"\xef\xbb\xbf"), ("\t", "\r", b""), (",", "\n\n", b"\n"))
    for (delimiter, ending, lead), count in zip(forms, (9000, 300, 1, 40), strict=True):
        records = [random_record(delimiter, ending) for _ in range(count)]
        Path("table.csv").write_bytes(lead + b"".join(records).rstrip(b"\r"))
        starts = list(itertools.accumulate(map(len, records[:-1]), initial=len(lead)))
        found = [int(line) for line in program.output("table.csv").split()]
        expect(found == starts, f"the records of {delimiter!r} and {ending!r} are misplaced")
    Path("empty.csv").touch()
    expect(program.output("empty.csv") == "", "an empty file has records")


def csv_index_reports_errors(program: Program) -> None:
    program.expect_error("usage: ")
    program.expect_error("cannot read 'missing.csv': No such file", "missing.csv")
    Path("wide.csv").write_text("a,b\n", encoding="utf-16")
    program.expect_error("UTF-16", "wide.csv")
    Path("good.csv").write_text("a,b\n")
    expect(program.output("good.csv") == "0\n", "a file of one record is misread")
    Path("stray.csv").write_text('a,5" nail\nb,6" nail\n')
    program.expect_error("a quote at byte 3", "stray.csv")
    Path("open.csv").write_text('a,"b\nc\n')
    program.expect_error("ends inside a quoted field", "open.csv")


if __name__ == "__main__":
    run_chosen(
        pagerank_agrees_with_plain_loops,
        pagerank_reports_errors,
        csv_index_agrees_with_plain_loops,
        csv_index_reports_errors,
    )
