#!/usr/bin/env python3
"""Builds the operators, checks them against PyTorch, and times them beside eager mode and torch.compile."""

import statistics
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
import torch._functorch.config
from torch import Tensor
from torch.autograd.function import FunctionCtx
from torch.utils.cpp_extension import load

HERE = Path(__file__).resolve().parent
EPSILON = 1e-5
Operator = Callable[..., Any]


def prepare_images(pixels: Tensor, mean: Tensor, scale: Tensor) -> Tensor:
    return ((pixels - mean) * scale).permute(0, 3, 1, 2).to(torch.half, memory_format=torch.contiguous_format)


def masked_row_mean(values: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask, values, 0).sum(1, dtype=torch.float32) / mask.expand_as(values).sum(1)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, -torch.inf).softmax(1)


def layer_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return torch.nn.functional.layer_norm(x, gain.shape, gain, bias, EPSILON)


def our_layer_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return torch.ops.seethru.layer_norm(x, gain, bias, EPSILON)[0]


def register_derivative() -> None:
    def keep(ctx: FunctionCtx, inputs: tuple[Tensor, ...], output: tuple[Tensor, ...]) -> None:
        ctx.save_for_backward(*inputs[:2], *output[1:])
        ctx.mark_non_differentiable(*output[1:])
        ctx.set_materialize_grads(False)

    def backward(ctx: FunctionCtx, gradient: Tensor, *of_statistics: None) -> tuple[Tensor | None, ...]:
        return (*torch.ops.seethru.layer_norm_backward(gradient, *ctx.saved_tensors), None)

    torch.library.register_autograd("seethru::layer_norm", backward, setup_context=keep)


def register_shapes() -> None:
    """What torch.compile needs to trace the operators without running them."""

    def of_images(pixels: Tensor, mean: Tensor, scale: Tensor) -> Tensor:
        n, height, width, channels = torch.broadcast_shapes(pixels.shape, mean.shape, scale.shape)
        return pixels.new_empty((n, channels, height, width), dtype=torch.half)

    def of_means(values: Tensor, mask: Tensor) -> Tensor:
        return values.new_empty(torch.broadcast_shapes(values.shape, mask.shape)[0], dtype=torch.float32)

    def of_softmax(scores: Tensor, mask: Tensor) -> Tensor:
        return scores.new_empty(torch.broadcast_shapes(scores.shape, mask.shape))

    def of_layer_norm(x: Tensor, *parameters: object) -> tuple[Tensor, ...]:
        return (x.new_empty(x.shape), *(x.new_empty(len(x), dtype=torch.float32) for _ in range(2)))

    def of_gradients(gradient: Tensor, x: Tensor, gain: Tensor, *statistics: Tensor) -> tuple[Tensor, ...]:
        return x.new_empty(x.shape), gain.new_empty(gain.shape), gain.new_empty(gain.shape)

    torch.library.register_fake("seethru::masked_softmax", of_softmax)
    torch.library.register_fake("seethru::layer_norm", of_layer_norm)
    torch.library.register_fake("seethru::layer_norm_backward", of_gradients)
    torch.library.register_fake("seethru::prepare_images", of_images)
    torch.library.register_fake("seethru::masked_row_mean", of_means)


def check_registration(values: Tensor, mask: Tensor) -> None:
    """The operator is traced, refuses a backward pass, and can be captured with its scratch memory."""
    ours = torch.ops.seethru.masked_row_mean
    expected = masked_row_mean(values, mask)
    torch.testing.assert_close(
        torch.compile(ours, fullgraph=True, backend="aot_eager")(values, mask), expected
    )

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = ours(values, mask)
    graph.replay()
    torch.testing.assert_close(captured, expected)

    try:
        ours(values.clone().requires_grad_(), mask).sum().backward()
    except RuntimeError:
        return
    raise AssertionError("a backward pass gave a gradient")


def microseconds(operator: Operator, arguments: tuple[Tensor, ...]) -> float:
    """The median of 21 calls from an idle device, so it includes the time in Python."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times = []
    for _ in range(24):
        torch.cuda.synchronize()
        start.record()
        operator(*arguments)
        stop.record()
        stop.synchronize()
        times.append(1000 * float(start.elapsed_time(stop)))
    return statistics.median(times[3:])


def check(ours: Operator, theirs: Operator, arguments: tuple[Tensor, ...]) -> None:
    """On a stream of its own, whose input is not ready until just before the call."""
    expected = theirs(*arguments)
    first = torch.empty_strided(
        arguments[0].shape, arguments[0].stride(), dtype=arguments[0].dtype, device="cuda"
    )
    first.zero_()
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(10):
            theirs(*arguments)
        found = ours(first.copy_(arguments[0]), *arguments[1:])
    torch.cuda.synchronize()
    torch.testing.assert_close(found, expected, equal_nan=True)


def print_row(name: str, layout: str, times: Iterable[float]) -> None:
    print(f"| `{name}`, {layout} | {' | '.join(f'{time:.0f}' for time in times)} |", flush=True)


def backward_pass(forward: Operator, inputs: tuple[Tensor, ...]) -> Operator:
    """Runs the forward pass now, and returns a function from the output's gradient to the inputs'."""
    leaves = [tensor.detach().requires_grad_() for tensor in inputs]
    out = forward(*leaves)
    return lambda gradient: torch.autograd.grad(out, leaves, gradient, retain_graph=True)


def compare_layer_norm(columns: int) -> None:
    """The right answers are PyTorch's in float, since its bfloat16 rounds as much as ours does."""
    shapes = [(2**28 // columns, columns)] * 2 + [(columns,)] * 2
    gradient, *parts = (torch.randn(shape, dtype=torch.bfloat16, device="cuda") for shape in shapes)
    inputs = (parts[0] + 3, *parts[1:])
    exact = tuple(tensor.float() for tensor in inputs)
    found = (our_layer_norm(*inputs), *backward_pass(our_layer_norm, inputs)(gradient))
    expected = (layer_norm(*exact), *backward_pass(layer_norm, exact)(gradient.float()))
    for ours, theirs in zip(found, expected, strict=True):
        torch.testing.assert_close(ours.float(), theirs, rtol=2**-7, atol=1e-4 * float(theirs.std()))

    contenders = (our_layer_norm, layer_norm, torch.compile(layer_norm, dynamic=False))
    print_row("layer_norm", f"rows of {columns:,}", (microseconds(each, inputs) for each in contenders))
    backward_times = (microseconds(backward_pass(each, inputs), (gradient,)) for each in contenders)
    print_row("layer_norm_backward", f"rows of {columns:,}", backward_times)


def main() -> int:
    if not torch.cuda.is_available():
        print("compare.py: PyTorch finds no CUDA device", file=sys.stderr)
        return 1
    load(
        "seethru_operators",
        [str(HERE / name) for name in ("operators.cu", "normalisation.cu")],
        extra_include_paths=[str(HERE.parents[1] / "include")],
        # PyTorch turns these conversions off.
        extra_cuda_cflags=[
            "-std=c++20",
            "-O3",
            "-DNDEBUG",
            "-U__CUDA_NO_HALF_CONVERSIONS__",
            "-U__CUDA_NO_BFLOAT16_CONVERSIONS__",
        ],
        is_python_module=False,
    )
    register_shapes()
    register_derivative()
    torch._functorch.config.donated_buffer = False  # So that a compiled backward pass can be timed twice.
    torch.manual_seed(1)
    pixels = torch.randint(0, 256, (64, 1024, 1024, 3), dtype=torch.uint8, device="cuda")
    mean = torch.tensor([123.7, 116.3, 103.5], device="cuda")
    scale = 1 / torch.tensor([58.4, 57.1, 57.4], device="cuda")
    values = torch.rand(8192, 32768, dtype=torch.half, device="cuda")
    mask = torch.rand(8192, 32768, device="cuda") < 0.5
    mask[5] = False
    scores = 8 * values.bfloat16()
    cases: list[tuple[str, Operator, tuple[Tensor, ...]]] = [
        ("cropped", prepare_images, (pixels[:, 64:960, 64:960], mean, scale)),
        ("rotated", prepare_images, (pixels.transpose(1, 2), mean, scale)),
        ("sliced", masked_row_mean, (values[:, 1:-6], mask[:, 1:-6])),
        ("transposed", masked_row_mean, (values.T, mask.T)),
        ("rows of 1,024", masked_softmax, (scores.view(-1, 1024), mask.view(-1, 1024))),
        ("rows of 32,768", masked_softmax, (scores, mask)),
    ]
    check(torch.ops.seethru.masked_row_mean, masked_row_mean, (values[:9, ::3], mask[:1, ::3]))
    check(torch.ops.seethru.prepare_images, prepare_images, (pixels[:0], mean, scale))

    check_registration(values[8:].view(4, -1), mask[8:].view(4, -1))
    print("| Microseconds | seethru | Eager | `torch.compile` |\n|---|--:|--:|--:|")
    for layout, theirs, arguments in cases:
        ours = getattr(torch.ops.seethru, theirs.__name__)
        check(ours, theirs, arguments)
        contenders = (ours, theirs, torch.compile(theirs, dynamic=False))
        print_row(theirs.__name__, layout, (microseconds(each, arguments) for each in contenders))
    for columns in (768, 8192):
        compare_layer_norm(columns)
    return 0


if __name__ == "__main__":
    sys.exit(main())
