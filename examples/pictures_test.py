"""Compares image_batch and heat with plain loops, and checks their errors. Needs only the standard library.

usage: pictures_test.py image_batch|heat PROGRAM agrees_with_plain_loops|reports_errors
"""

import ast
import itertools
import os
import random
import re
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from checking import Program, expect, expect_close, run_chosen

MEAN = (0.485, 0.456, 0.406)
DEVIATION = (0.229, 0.224, 0.225)
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


@dataclass
class Picture:
    name: str
    rgb: list[list[list[float]]]  # Row, column, channel, from 0 to 1.
    tolerance: float = 1e-5


def write_png(height: int, width: int, channels: int, bits: int, palette: bool = False) -> Picture:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    rows = [
        [[random.getrandbits(bits) for _ in range(channels)] for _ in range(width)] for _ in range(height)
    ]
    lines = (b"\0" + b"".join(s.to_bytes(bits // 8, "big") for pixel in row for s in pixel) for row in rows)
    colour_type = 3 if palette else {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, bits, colour_type, 0, 0, 0)]
    chunks += [b"IDAT" + zlib.compress(b"".join(lines)), b"IEND"]
    if palette:
        colours = random.randbytes(3 * 256)
        chunks.insert(1, b"PLTE" + colours)
        rows = [[list(colours[3 * index : 3 * index + 3]) for (index,) in row] for row in rows]
    name = f"type {colour_type}, {bits} bits.png"
    Path(name).write_bytes(PNG_SIGNATURE + b"".join(map(chunk, chunks)))
    rgb = [[p[:3] if len(p) >= 3 else p[:1] * 3 for p in row] for row in rows]
    return Picture(name, [[[s / (2**bits - 1) for s in pixel] for pixel in row] for row in rgb])


def write_jpeg(height: int, width: int, channels: int) -> Picture:
    """A baseline JPEG of flat 8 x 8 blocks, so that each block has only its first coefficient."""

    def segment(marker: int, content: bytes) -> bytes:
        return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content

    def to_rgb(y: int, blue: int = 0, red: int = 0) -> list[float]:
        return [(128 + y + d) / 255 for d in (1.402 * red, -0.344136 * blue - 0.714136 * red, 1.772 * blue)]

    corners = itertools.product(range(0, height, 8), range(0, width, 8))
    blocks = {corner: [random.randint(-45, 45) for _ in range(channels)] for corner in corners}
    bits = ""
    for before, block in itertools.pairwise([[0] * channels, *blocks.values()]):
        for change in (b - a for a, b in zip(before, block, strict=True)):
            size = change.bit_length()
            digits = f"{(change - (change < 0)) % 2**size:0{size}b}" if size else ""
            bits += f"{size:04b}{digits}0"  # The last bit ends the block.
    bits += "1" * (-len(bits) % 8)
    ids = range(1, channels + 1)
    parts = [
        b"\xff\xd8",
        segment(0xDB, bytes([0] + [8] * 64)),
        segment(
            0xC0,
            struct.pack(">BHHB", 8, height, width, channels) + bytes(b for i in ids for b in (i, 0x11, 0)),
        ),
        segment(0xC4, bytes([0x00, 0, 0, 0, 12, *[0] * 12, *range(12)])),
        segment(0xC4, bytes([0x10, 1, *[0] * 15, 0])),
        segment(0xDA, bytes([channels, *(b for i in ids for b in (i, 0)), 0, 63, 0])),
        int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0"),
        b"\xff\xd9",
    ]
    name = f"{channels} channels.jpg"
    Path(name).write_bytes(b"".join(parts))
    rgb = [[to_rgb(*blocks[y - y % 8, x - x % 8]) for x in range(width)] for y in range(height)]
    return Picture(name, rgb, tolerance=1 / 255 / min(DEVIATION))


def read_png(path: Path, side: int) -> list[int]:
    """The samples of an 8-bit RGB file that has one chunk of data."""
    file = path.read_bytes()
    header = struct.pack(">I4sIIBBBBB", 13, b"IHDR", side, side, 8, 2, 0, 0, 0)
    expect(file.startswith(PNG_SIGNATURE + header), f"the PNG starts with {file[:29]!r}")
    data = iter(zlib.decompress(file[41:-16]))
    rows = [[0] * (3 + 3 * side)]
    for _ in range(side):
        kind, row = next(data), [0, 0, 0]
        for corner, up in zip(rows[-1], rows[-1][3:], strict=False):
            left = row[-3]
            paeth = min((abs(left + up - corner - v), k, v) for k, v in enumerate((left, up, corner)))[2]
            row.append((next(data) + (0, left, up, (left + up) // 2, paeth)[kind]) % 256)
        rows.append(row)
    return [sample for row in rows[1:] for sample in row[3:]]


def expect_batch(program: Program, pictures: list[Picture], height: int, width: int, *options: str) -> None:
    report = program.output(*options, "batch.npy", *(picture.name for picture in pictures))
    file = Path("batch.npy").read_bytes()
    start = 10 + int.from_bytes(file[8:10], "little")
    expect(file.startswith(b"\x93NUMPY\1\0") and start % 64 == 0, f"the file starts with {file[:10]!r}")
    header = ast.literal_eval(file[10:start].decode())
    shape = (len(pictures), 3, height, width)
    expect(header == {"descr": "<f4", "fortran_order": False, "shape": shape}, f"the header is {header}")
    planes = iter(struct.iter_unpack(f"<{height * width}f", file[start:]))

    means = [0.0] * 3
    for picture, c in itertools.product(pictures, range(3)):
        top, left = (len(picture.rgb) - height) // 2, (len(picture.rgb[0]) - width) // 2
        centre = [pixel[c] for row in picture.rgb[top : top + height] for pixel in row[left : left + width]]
        found = next(planes)
        expect_close(picture.name, found, [(s - MEAN[c]) / DEVIATION[c] for s in centre], picture.tolerance)
        means[c] += sum(found) / len(found) / len(pictures)
    expect(next(planes, None) is None, "the file is too long")
    expect_close("means", [float(word) for word in report.split()[-3:]], means, 1e-4)


def filtered(picture: Picture, kernels: list[list[list[float]]]) -> Picture:
    """Each sample becomes the sum of the magnitudes of its kernels' results, up to white."""
    height, width, reach = len(picture.rgb), len(picture.rgb[0]), len(kernels[0]) // 2

    def result(kernel: list[list[float]], y: int, x: int, c: int) -> float:
        return sum(
            weight * picture.rgb[min(max(y + i, 0), height - 1)][min(max(x + j, 0), width - 1)][c]
            for i, row in enumerate(kernel, -reach)
            for j, weight in enumerate(row, -reach)
        )

    rgb = [
        [[min(sum(abs(result(k, y, x, c)) for k in kernels), 1) for c in range(3)] for x in range(width)]
        for y in range(height)
    ]
    return Picture(picture.name, rgb, 4 / 65535 / min(DEVIATION))


def image_batch_agrees_with_plain_loops(program: Program) -> None:
    kinds = enumerate(itertools.product((1, 2, 3, 4), (8, 16)))
    pictures = [write_png(37 + k, 77 - k, channels, bits) for k, (channels, bits) in kinds]
    pictures += [write_png(40, 90, 1, 8, palette=True), write_jpeg(41, 75, 1), write_jpeg(64, 80, 3)]
    expect_batch(program, pictures, 37, 70)
    expect_batch(program, pictures, 32, 32, "--size", "32")
    expect_batch(program, [write_png(1, 1, 3, 8)], 1, 1)

    blur = [[[a * b / 256 for a in (1, 4, 6, 4, 1)] for b in (1, 4, 6, 4, 1)]]
    across = [[a * b / 4 for a in (-1, 0, 1)] for b in (1, 2, 1)]
    edges = [across, [list(column) for column in zip(*across, strict=True)]]
    for height, width in (1, 2), (40, 61):
        noise = write_png(height, width, 3, 16)
        expect_batch(program, [filtered(noise, edges)], height, width, "--filter", "edges")
        both = filtered(filtered(noise, blur), edges)
        expect_batch(program, [both], height, width, "--filter", "blur", "--filter", "edges")


def image_batch_reports_errors(program: Program) -> None:
    png, jpeg = write_png(20, 30, 3, 8).name, write_jpeg(20, 30, 3).name
    Path("old.npy").write_text("an earlier batch")
    undecodable = {
        "empty.png": b"",
        "cut.png": Path(png).read_bytes()[:900],
        "cut.jpg": Path(jpeg).read_bytes()[:85],
        "photo.webp": b"RIFF\x1a\0\0\0WEBPVP8L" + bytes(18),
        "photo.heic": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
    }
    for name, content in undecodable.items():
        Path(name).write_bytes(content)
        program.expect_error(f"cannot decode '{name}' as PNG or JPEG: ", "old.npy", png, name)
    program.expect_error("cannot read 'missing.png': No such file", "new.npy", png, "missing.png")
    program.expect_error("cannot read '.': Is a directory", "old.npy", ".")
    Path("secret.png").touch(0)
    if not os.access("secret.png", os.R_OK):
        program.expect_error("cannot read 'secret.png': Permission denied", "old.npy", "secret.png")

    program.expect_error("usage: ")
    program.expect_error("at least one picture", "old.npy")
    program.expect_error("--size must be an integer", "--size", "0", "old.npy", png)
    program.expect_error("--filter must be blur or edges, not 'sharp'", "--filter", "sharp", "old.npy", png)
    program.expect_error(f"'{png}' is 30 wide and 20 high", "--size", "21", "old.npy", png)
    program.expect_error(f"must end in .npy, but '{png}' does not", png, jpeg)
    Path("link.npy").symlink_to(png)
    program.expect_error(f"it is the input '{png}'", "link.npy", jpeg, png)
    program.expect_output_errors(".npy", png)


def heat_agrees_with_plain_loops(program: Program) -> None:
    for side, steps in (3, 0), (9, 7), (70, 51):
        report = program.output("plate.png", str(side), str(steps))
        plate = [[float(y == 0)] * side for y in range(side)]
        for y, x in itertools.product(range(side // 4), repeat=2):
            plate[side // 2 + y][side // 4 + x] = 1
        residuals = []
        for step in range(steps + 1):
            inflow = {
                (y, x): plate[y - 1][x]
                + plate[y + 1][x]
                + plate[y][x - 1]
                + plate[y][x + 1]
                - 4 * plate[y][x]
                for y, x in itertools.product(range(1, side - 1), repeat=2)
            }
            residuals.append(max(map(abs, inflow.values())))
            if step < steps:
                for (y, x), amount in inflow.items():
                    plate[y][x] += 0.2 * amount

        printed = {int(step): float(value) for step, value in re.findall(r"^ +(\d+) +(\S+)$", report, re.M)}
        expect(0 in printed and steps in printed, f"the report is {report!r}")
        expect_close("residuals", list(printed.values()), [residuals[step] for step in printed], 1e-5)
        colours = [min(max(256 * (3 * t - c), 0), 255) for row in plate for t in row for c in range(3)]
        expect_close("picture", read_png(Path("plate.png"), side), colours, 1.01)
    Path("private.png").touch(0o600)
    program.output("private.png", "8", "1")
    expect(Path("private.png").stat().st_mode & 0o777 == 0o600, "the new picture has other permissions")


def heat_reports_errors(program: Program) -> None:
    Path("old.png").write_text("an earlier picture")
    program.expect_error("usage: ")
    program.expect_error("must end in .png, but '64' does not", "64")
    for side in "2", "16385", "64x", "":
        program.expect_error(f"SIDE must be an integer from 3 to 16384, not '{side}'", "old.png", side)
    program.expect_error("STEPS must be an integer", "old.png", "8", "-1")
    program.expect_output_errors(".png")


if __name__ == "__main__":
    run_chosen(
        image_batch_agrees_with_plain_loops,
        image_batch_reports_errors,
        heat_agrees_with_plain_loops,
        heat_reports_errors,
    )
