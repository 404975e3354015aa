"""The jobs of scripts/bench-pytorch, with the shapes and bytes of those in bench/."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch  # type: ignore[import-not-found, unused-ignore]
from torch.nn import functional  # type: ignore[import-not-found, unused-ignore]

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"


@dataclass
class Job:
    function: Callable[..., torch.Tensor]
    inputs: list[torch.Tensor]
    unread_bytes: int = 0
    tolerance: float = 0  # Relative. The data makes most jobs exact in any order.
    slack: float = 0  # Absolute.
    compiles: bool = True  # Not if the shape of its result depends on the data.

    def bytes_moved(self, result: torch.Tensor) -> int:
        """Each input read once, and each output written once. A single number does not count."""
        written = result.nbytes if result.dim() else 0
        return int(sum(tensor.nbytes for tensor in self.inputs) - self.unread_bytes + written)


def scaled(extent: int, n: int) -> int:
    return max(extent * n >> 28, 3)


def random_values(dtype: torch.dtype, *shape: int) -> torch.Tensor:
    if dtype == torch.uint8:
        return torch.randint(256, shape, dtype=dtype, device=DEVICE)
    return torch.rand(shape, dtype=dtype, device=DEVICE)


def sparse_ones(dtype: torch.dtype, *shape: int) -> torch.Tensor:
    """One in eight is 1, and the rest 0."""
    return (random_values(torch.uint8, *shape) < 32).to(dtype)


def sum_all(n: int) -> Job:
    return Job(lambda x: x.sum(), [sparse_ones(torch.float32, n)], tolerance=2**-15)


def dot(n: int) -> Job:
    inputs = [sparse_ones(torch.float16, n), sparse_ones(torch.float16, n)]
    return Job(lambda a, b: (a * b).sum(dtype=torch.float32), inputs, tolerance=2**-15)


def hamming(n: int) -> Job:
    return Job(
        lambda a, b: (a != b).sum(), [random_values(torch.uint8, 4 * n), random_values(torch.uint8, 4 * n)]
    )


def scan(n: int) -> Job:
    return Job(lambda x: x.cumsum(0), [sparse_ones(torch.float32, n)], tolerance=1e-3)


def rare_bytes(n: int) -> Job:
    """PyTorch's positions have 8 bytes, but count as 4."""
    return Job(lambda x: (x == 10).nonzero(), [random_values(torch.uint8, 4 * n)], n // 16, compiles=False)


def select_half(n: int) -> Job:
    return Job(lambda x: x[x < 0.5], [random_values(torch.float32, n)], compiles=False)


def interior(box: torch.Tensor) -> torch.Tensor:
    return box[1:-1, 1:-1, 1:-1]


def copy_interior(dtype: torch.dtype, n: int) -> Job:
    box = random_values(dtype, scaled(640, n), 640, 640)
    return Job(lambda x: interior(x).contiguous(), [box], box.nbytes - interior(box).nbytes)


def sum_interior(n: int) -> Job:
    box = sparse_ones(torch.float32, scaled(640, n), 640, 640)
    return Job(lambda x: interior(x).sum(), [box], box.nbytes - interior(box).nbytes, tolerance=2**-15)


def transpose(dtype: torch.dtype, rows: int, columns: int, n: int) -> Job:
    return Job(lambda x: x.t().contiguous(), [random_values(dtype, scaled(rows, n), columns)])


def channels_last(n: int) -> Job:
    maps = random_values(torch.float16, scaled(256, n), 64, 128, 128)
    return Job(lambda x: x.permute(0, 2, 3, 1).contiguous(), [maps])


def prepare_images(n: int) -> Job:
    def crop(pixels: torch.Tensor) -> torch.Tensor:
        return pixels[:, 64:-64, 64:-64]

    def prepare(pixels: torch.Tensor, mean: torch.Tensor, scale: torch.Tensor) -> torch.Tensor:
        normal = (crop(pixels) - mean) * scale
        return normal.permute(0, 3, 1, 2).to(torch.float16, memory_format=torch.contiguous_format)

    pixels = random_values(torch.uint8, scaled(64, n), 1024, 1024, 3)
    mean = torch.tensor([100.0, 110.0, 120.0], device=DEVICE)
    scale = torch.tensor([1 / 16, 1 / 32, 1 / 64], device=DEVICE)
    return Job(prepare, [pixels, mean, scale], pixels.nbytes - crop(pixels).nbytes)


def add_transposed(n: int) -> Job:
    rows = scaled(16384, n)
    inputs = [random_values(torch.float32, rows, 16384), random_values(torch.float32, 16384, rows)]
    return Job(lambda a, b: a + b.t(), inputs)


def sum_rows(width: int, n: int) -> Job:
    return Job(lambda x: x.sum(1), [sparse_ones(torch.float32, max(n // width, 1), width)])


def sum_columns(n: int) -> Job:
    return Job(lambda x: x.sum(0), [sparse_ones(torch.float32, scaled(16384, n), 16384)])


def sum_channels(n: int) -> Job:
    maps = sparse_ones(torch.float16, scaled(256, n), 64, 128, 128)
    return Job(lambda x: x.sum((0, 2, 3), dtype=torch.float32), [maps])


def find_peaks(n: int) -> Job:
    rows, vocabulary = scaled(4096, n), 50_257
    scores = random_values(torch.float16, rows, vocabulary)
    scores.scatter_(1, torch.randint(vocabulary, (rows, 1), device=DEVICE), 2.0)
    return Job(lambda x: x.argmax(1), [scores])


def wrapped_stencil(n: int) -> Job:
    def laplacian(grid: torch.Tensor) -> torch.Tensor:
        total = -6 * grid
        for axis in range(3):
            total = total + grid.roll(1, axis) + grid.roll(-1, axis)
        return total

    return Job(laplacian, [sparse_ones(torch.float32, scaled(640, n), 640, 640)])


def picture_rows(length: int, n: int) -> int:
    return max(n // length, 8)


def box_blur(side: int, channels: int, n: int) -> Job:
    rows, reach = picture_rows(16384 * channels, n), side // 2

    def blur(pixels: torch.Tensor) -> torch.Tensor:
        down = torch.arange(-reach, rows + reach, device=DEVICE).clamp(0, rows - 1)
        across = torch.arange(-reach, 16384 + reach, device=DEVICE).clamp(0, 16383)
        padded = pixels[down[:, None], across].int()
        shifted = [padded[y : y + rows, x : x + 16384] for y in range(side) for x in range(side)]
        return (sum(shifted[1:], shifted[0]) // side**2).to(torch.uint8)

    return Job(blur, [random_values(torch.uint8, rows, 16384, channels)])


def square_maxima(n: int) -> Job:
    picture = random_values(torch.float32, 1, picture_rows(16384, n), 16384)
    return Job(lambda x: functional.max_pool2d(x, 5, 1), [picture])


def max_pool(n: int) -> Job:
    maps = random_values(torch.float16, max(n // (64 * 112 * 112), 1), 64, 112, 112)
    return Job(lambda x: functional.max_pool2d(x, 3, 2, 1), [maps])


def rolling_mean(size: int, n: int) -> Job:
    return Job(lambda x: x.unfold(0, size, 1).mean(1), [sparse_ones(torch.float32, n)], tolerance=2**-15)


def reflected_pad(n: int) -> Job:
    picture = random_values(torch.float32, 1, picture_rows(16384, n), 16384)
    return Job(lambda x: functional.pad(x, (3, 3, 3, 3), "reflect"), [picture])


def roll(n: int) -> Job:
    rows = picture_rows(16384, n)
    return Job(lambda x: x.roll((rows // 3, 4321), (0, 1)), [random_values(torch.float32, rows, 16384)])


def concat(n: int) -> Job:
    parts = [random_values(torch.bfloat16, picture_rows(128, n), columns) for columns in (100, 28)]
    return Job(lambda a, b: torch.cat((a, b), 1), parts)


def shuffled_rows(columns: int, n: int) -> list[torch.Tensor]:
    rows = picture_rows(columns, n)
    return [
        random_values(torch.float16, rows, columns),
        torch.randperm(rows, dtype=torch.int32, device=DEVICE),
    ]


def take_rows(columns: int, n: int) -> Job:
    return Job(lambda x, chosen: x.index_select(0, chosen), shuffled_rows(columns, n))


def put_rows(n: int) -> Job:
    return Job(lambda x, chosen: torch.empty_like(x).index_put_((chosen,), x), shuffled_rows(128, n))


def bit_places() -> torch.Tensor:
    return torch.arange(8, dtype=torch.uint8, device=DEVICE)


def valid_sum(n: int) -> Job:
    def masked_total(values: torch.Tensor, bitmap: torch.Tensor) -> torch.Tensor:
        return (values * ((bitmap[:, None] >> bit_places()) & 1).flatten()[3 : 3 + n]).sum()

    inputs = [sparse_ones(torch.float32, n), random_values(torch.uint8, (n + 10) // 8)]
    return Job(masked_total, inputs, tolerance=2**-15)


def compare_to_bits(n: int) -> Job:
    def packed(values: torch.Tensor) -> torch.Tensor:
        return ((values > 0.5).view(-1, 8).to(torch.uint8) << bit_places()).sum(1, dtype=torch.uint8)

    return Job(packed, [random_values(torch.float32, n)])


def logits(dtype: torch.dtype, *shape: int) -> torch.Tensor:
    return (random_values(torch.uint8, *shape).to(dtype) - 128) / 32


def rows_of_logits(columns: int, n: int) -> torch.Tensor:
    return logits(torch.bfloat16, max(n // columns, 1), columns)


def softmax_rows(columns: int, n: int) -> Job:
    return Job(lambda x: x.softmax(1), [rows_of_logits(columns, n)], tolerance=2**-6)


def softmax_channels(n: int) -> Job:
    maps = logits(torch.float32, max(n >> 20, 1), 64, 128, 128)
    return Job(lambda x: x.softmax(1), [maps], tolerance=1e-4)


def softmax_columns(n: int) -> Job:
    return Job(lambda x: x.softmax(0), [logits(torch.float32, max(n // 16384, 1), 16384)], tolerance=1e-4)


def layer_norm(columns: int, n: int) -> Job:
    inputs = [rows_of_logits(columns, n), logits(torch.bfloat16, columns), logits(torch.bfloat16, columns)]
    return Job(
        lambda x, gain, bias: functional.layer_norm(x, (columns,), gain, bias),
        inputs,
        tolerance=2**-6,
        slack=2**-6,
    )


def quantise(n: int) -> Job:
    def to_bytes(blocks: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
        scale = blocks.abs().amax(1, keepdim=True).float() / 127
        scales.copy_(scale)
        return (blocks * (1 / scale)).round().to(torch.int8)

    blocks = rows_of_logits(32, n)
    return Job(to_bytes, [blocks, torch.empty(len(blocks), 1, device=DEVICE)], slack=1)


def row_logsumexp(n: int) -> Job:
    return Job(lambda x: x.float().logsumexp(1), [rows_of_logits(50_257, n)], tolerance=1e-4)


def variance(n: int) -> Job:
    return Job(lambda x: x.var(correction=0), [logits(torch.float32, n)], tolerance=1e-4)


def normal_rows(columns: int, n: int) -> torch.Tensor:
    return torch.randn(max(n // columns, 1), columns, device=DEVICE)


def sort_rows(columns: int, n: int) -> Job:
    return Job(lambda x: x.sort(stable=True)[0], [normal_rows(columns, n)])


def argsort_rows(n: int) -> Job:
    """PyTorch's positions have 8 bytes, but count as 4 here and in top_k."""
    keys = normal_rows(128, n)
    return Job(lambda x: x.sort(stable=True)[0], [keys], unread_bytes=-keys.nbytes)


def top_k(k: int, columns: int | None, n: int) -> Job:
    keys = normal_rows(columns or n, n)
    return Job(lambda x: x.topk(k)[0], [keys], unread_bytes=-4 * k * len(keys))


def median(n: int) -> Job:
    return Job(lambda x: x.median(), [normal_rows(n, n)])


def random_indices(groups: int, count: int, is_skewed: bool) -> torch.Tensor:
    """Skewed ones are uniform in their logarithm."""
    if is_skewed:
        return (groups ** random_values(torch.float32, count)).int().clamp(1, groups) - 1
    return torch.randint(groups, (count,), dtype=torch.int32, device=DEVICE)


def sum_by_index(groups: int, is_skewed: bool, n: int) -> Job:
    """It uses atomics, so it is the peer of `any_order`."""
    inputs = [logits(torch.float32, n).round(), random_indices(groups, n, is_skewed)]
    return Job(lambda x, chosen: x.new_zeros(groups).index_add_(0, chosen, x), inputs)


def embedding_gradient(n: int) -> Job:
    rows = max(n // 1024, 1)
    inputs = [sparse_ones(torch.float32, rows, 1024), random_indices(50_257, rows, True)]
    return Job(
        lambda x, tokens: torch.ops.aten.embedding_dense_backward(x, tokens, 50_257, -1, False), inputs
    )


def embedding_bags(n: int) -> Job:
    rows = max(n // 128, 1)
    ends = torch.randint(1, 41, (rows,), device=DEVICE).cumsum(0)
    offsets = torch.cat((ends.new_zeros(1), ends[ends < rows], ends.new_full((1,), rows))).int()

    def bags(table: torch.Tensor, tokens: torch.Tensor, offsets: torch.Tensor) -> torch.Tensor:
        return functional.embedding_bag(tokens, table, offsets, mode="sum", include_last_offset=True)

    return Job(bags, [sparse_ones(torch.float32, rows, 128), random_indices(rows, rows, False), offsets])


def bucket(n: int) -> Job:
    """Positions count as 4 bytes, as in `argsort_rows`."""
    indices = random_indices(8, n, False)
    return Job(lambda x: x.sort(stable=True)[1], [indices], unread_bytes=indices.nbytes)


def expand(n: int) -> Job:
    counts = random_indices(31, max(n // 15, 1), False)
    size = int(counts.sum())
    return Job(lambda x, counts: x.repeat_interleave(counts, output_size=size), [counts + 1, counts])


JOBS: dict[str, Callable[[int], Job]] = {
    "sum_f32": sum_all,
    "dot_f16": dot,
    "hamming_u8": hamming,
    "scan_f32": scan,
    "nonzero_u8": rare_bytes,
    "select_f32_half": select_half,
    "box3_copy_f32": partial(copy_interior, torch.float32),
    "box3_copy_f16": partial(copy_interior, torch.float16),
    "box3_sum_f32": sum_interior,
    "transpose_f32": partial(transpose, torch.float32, 16384, 16384),
    "transpose_f16": partial(transpose, torch.float16, 16384, 16384),
    "transpose_f32_odd": partial(transpose, torch.float32, 16383, 16385),
    "transpose_u8": partial(transpose, torch.uint8, 32768, 32768),
    "nchw_nhwc_f16": channels_last,
    "image_prep_u8_f16": prepare_images,
    "add_transposed_f32": add_transposed,
    "row_sum_f32_w8": partial(sum_rows, 8),
    "row_sum_f32_w100": partial(sum_rows, 100),
    "row_sum_f32_w4096": partial(sum_rows, 4096),
    "col_sum_f32": sum_columns,
    "channel_sum_f16": sum_channels,
    "row_argmax_f16": find_peaks,
    "stencil7_f32": wrapped_stencil,
    "blur3x3_u8": partial(box_blur, 3, 1),
    "blur5x5_rgb_u8": partial(box_blur, 5, 3),
    "max5x5_f32": square_maxima,
    "maxpool3x3_f16": max_pool,
    "rolling_mean_f32_32": partial(rolling_mean, 32),
    "rolling_mean_f32_1000": partial(rolling_mean, 1000),
    "pad_reflect_f32": reflected_pad,
    "roll_f32": roll,
    "concat_bf16": concat,
    "take_rows_f16_64": partial(take_rows, 64),
    "take_rows_f16_4096": partial(take_rows, 4096),
    "put_rows_f16": put_rows,
    "valid_sum_f32": valid_sum,
    "compare_to_bits_f32": compare_to_bits,
    **{
        f"softmax_bf16_{length}": partial(softmax_rows, length)
        for length in (128, 1000, 1024, 4096, 32768, 50257, 131072)
    },
    "layer_norm_bf16_768": partial(layer_norm, 768),
    "layer_norm_bf16_8192": partial(layer_norm, 8192),
    "quantise_bf16": quantise,
    "softmax_channels_f32": softmax_channels,
    "softmax_cols_f32": softmax_columns,
    "logsumexp_bf16": row_logsumexp,
    "variance_f32": variance,
    **{f"sort_rows_f32_{length}": partial(sort_rows, length) for length in (16, 128, 1000, 4096, 50257)},
    "sort_f32": lambda n: sort_rows(n, n),
    "argsort_rows_f32": argsort_rows,
    "top_k_f32": partial(top_k, 1000, None),
    "top_k_rows_f32_131072": partial(top_k, 50, 131072),
    "top_k_rows_f32_256": partial(top_k, 8, 256),
    "median_f32": median,
    "any_order_f32_1000": partial(sum_by_index, 1000, False),
    "any_order_f32_100K": partial(sum_by_index, 100_000, False),
    "any_order_f32_4M": partial(sum_by_index, 1 << 22, False),
    "any_order_f32_skewed": partial(sum_by_index, 1 << 22, True),
    "embedding_gradient_f32": embedding_gradient,
    "embedding_bag_f32": embedding_bags,
    "bucket_i32": bucket,
    "expand_i32": expand,
}
