#!/usr/bin/env python3
"""Times a token of GPT-2 on a GPU, in seethru and in PyTorch, with random half weights.

Both read a cache of the whole context under a mask, and choose the next token on the device. A time is the
median of five texts, over the number of their steps. The logits are compared first.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import engine
import torch
from engine import Model, Sampling
from torch.nn import functional

SHAPES = {"124M": (12, 12, 768), "355M": (24, 16, 1024), "774M": (36, 20, 1280), "1.5B": (48, 25, 1600)}
SAMPLINGS = {"greedy": Sampling(), "top-k 50, top-p 0.95": Sampling(50, 0.95, 0.8)}


class Peer:
    """GPT-2 in PyTorch's fused operators. Its state is on the device, so that a graph can replay a step."""

    def __init__(self, name: str, context: int) -> None:
        layers, heads, width = SHAPES[name]
        self.model = Model(layers, heads, width, 4 * width, 50_257, context, 1e-5, {})
        # Matrices have a row for each output, as in `torch.nn.Linear`.
        self.weights = {
            key: 0.02 * torch.randn(shape[::-1] if key.startswith("h.") else shape, device="cuda").half()
            + (1 if "ln_" in key and key.endswith("weight") else 0)
            for key, shape in self.model.shapes().items()
        }
        self.model.tensors = {
            key: x.float().cpu().numpy().T if key.startswith("h.") else x.float().cpu().numpy()
            for key, x in self.weights.items()
        }
        self.cache = torch.zeros(layers, 2, heads, context, width // heads, dtype=torch.half, device="cuda")
        self.places = torch.arange(context, device="cuda")
        self.draws = torch.rand(context, device="cuda")
        self.token, self.position = torch.zeros(2, 1, dtype=torch.long, device="cuda")

    def affine(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def normalise(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self.affine(name))

    def predict(self) -> torch.Tensor:
        x = self.weights["wte.weight"][self.token] + self.weights["wpe.weight"][self.position]
        mask = torch.where(self.places <= self.position, 0, -torch.inf).half().view(1, 1, 1, -1)
        for k, cache in enumerate(self.cache):
            parts = functional.linear(self.normalise(x, f"h.{k}.ln_1"), *self.affine(f"h.{k}.attn.c_attn"))
            parts = parts.view(3, self.model.heads, 1, -1)
            cache.index_copy_(2, self.position, parts[1:])
            attended = functional.scaled_dot_product_attention(parts[:1], cache[:1], cache[1:], mask)
            x = x + functional.linear(attended.reshape(1, -1), *self.affine(f"h.{k}.attn.c_proj"))
            hidden = functional.linear(self.normalise(x, f"h.{k}.ln_2"), *self.affine(f"h.{k}.mlp.c_fc"))
            hidden = functional.gelu(hidden, approximate="tanh")
            x = x + functional.linear(hidden, *self.affine(f"h.{k}.mlp.c_proj"))
        return functional.linear(self.normalise(x, "ln_f"), self.weights["wte.weight"])[0]

    def step(self, how: Sampling) -> None:
        logits = self.predict()
        if how.top_k == 1:
            torch.argmax(logits, 0, keepdim=True, out=self.token)
        else:
            best, candidates = logits.topk(how.top_k)
            totals = (best.float() / how.temperature).softmax(0).cumsum(0)
            kept = totals[torch.searchsorted(totals[:-1], totals[-1:] * how.top_p)]
            self.token.copy_(candidates[torch.searchsorted(totals[:-1], kept * self.draws[self.position])])
        self.position += 1

    def microseconds(self, step: Callable[[], object], steps: int) -> float:
        times = []
        for _ in range(5):
            self.position.zero_()
            torch.cuda.synchronize()
            start = time.perf_counter()
            for _ in range(steps):
                step()
            torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
        return sorted(times)[2] / steps * 1e6

    def times(self, how: Sampling) -> tuple[float, float]:
        """Eagerly, and as a graph."""
        eager = self.microseconds(lambda: self.step(how), min(self.model.context - 1, 32))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.step(how)
        return eager, self.microseconds(graph.replay, self.model.context - 1)


def check_logits(program: Path, peer: Peer) -> None:
    prompt = [(7919 * k) % peer.model.vocabulary for k in range(min(peer.model.context - 1, 20))]
    (line,) = engine.run(program, "logits", peer.model, prompt, 1)
    for position, token in enumerate(prompt):
        peer.position.fill_(position)
        peer.token.fill_(token)
        wanted = peer.predict().float().cpu()
    error = (torch.tensor([float(word) for word in line.split()[1:]]) - wanted).abs().max()
    if not error < 0.05 * wanted.std():
        sys.exit(f"the logits differ by up to {error}, and their deviation is {wanted.std()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="gpt2_half, in a CUDA build tree's examples")
    parser.add_argument("--sizes", nargs="+", choices=SHAPES, default=["124M", "1.5B"])
    parser.add_argument("--context", type=int, choices=range(2, 1025), metavar="2..1024", default=256)
    options = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU")

    torch.manual_seed(1)
    print(f"Microseconds a token on an {torch.cuda.get_device_name()}, with PyTorch {torch.__version__}\n")
    print("| Model | Choice | seethru | PyTorch, graph | PyTorch, eager |\n|---|---|--:|--:|--:|")
    for name in options.sizes:
        peer = Peer(name, options.context)
        check_logits(options.program, peer)
        for choice, how in SAMPLINGS.items():
            (ours,) = engine.run(options.program, "time", peer.model, [0], options.context - 1, how)
            eager, graph = peer.times(how)
            print(f"| {name} | {choice} | {float(ours):.0f} | {graph:.0f} | {eager:.0f} |", flush=True)


if __name__ == "__main__":
    main()
