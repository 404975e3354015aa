"""Runs the program in main.cpp: sends it a model and a prompt, and reads what it prints."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np


class ModelError(Exception):
    """Its message is for the user."""


@dataclass
class Model:
    """`tensors` are arrays, under the names and in the layouts of the published files."""

    layers: int
    heads: int
    width: int
    hidden: int
    vocabulary: int
    context: int
    epsilon: float
    tensors: Mapping[str, Any]

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Of all tensors, in the order of weights.hpp."""
        width = self.width
        layer = {
            "ln_1": (width,),
            "attn.c_attn": (width, 3 * width),
            "attn.c_proj": (width, width),
            "ln_2": (width,),
            "mlp.c_fc": (width, self.hidden),
            "mlp.c_proj": (self.hidden, width),
        }
        parts = {f"h.{k}.{name}": shape for k in range(self.layers) for name, shape in layer.items()}
        shapes: dict[str, tuple[int, ...]] = {
            "wte.weight": (self.vocabulary, width),
            "wpe.weight": (self.context, width),
        }
        for name, shape in (parts | {"ln_f": (width,)}).items():
            shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
        return shapes

    def check(self) -> None:
        if self.heads < 1 or self.width % self.heads:
            raise ModelError(f"{self.heads} heads cannot share a width of {self.width}")
        for name, shape in self.shapes().items():
            if name not in self.tensors:
                raise ModelError(f"the weights have no tensor '{name}'")
            if (found := tuple(self.tensors[name].shape)) != shape:
                raise ModelError(f"'{name}' has the shape {found}, but the configuration implies {shape}")

    def arrays(self, length: int) -> Iterator[Any]:
        for name in self.shapes():
            tensor = self.tensors[name]
            if name == "wpe.weight":
                tensor = tensor[:length]
            # The files have a column for each output, and the program wants a row.
            yield np.ascontiguousarray(tensor.T if name.startswith("h.") else tensor, dtype=np.float32)


@dataclass(frozen=True)
class Sampling:
    """As in sampler.hpp. A `top_k` of 0 sets no limit."""

    top_k: int = 1
    top_p: float = 1
    temperature: float = 1
    seed: int = 0


GREEDY = Sampling()


def run(
    program: Path, mode: str, model: Model, prompt: Sequence[int], count: int, how: Sampling = GREEDY
) -> Iterator[str]:
    """Yields each line as the program prints it, while that adds `count` tokens to the prompt."""
    model.check()
    length = len(prompt) + count
    if length > model.context:
        room = model.context - len(prompt)
        advice = f"at most {room} can be added, not {count}" if room > 0 else "shorten it"
        raise ModelError(f"the prompt has {len(prompt)} tokens, and the context {model.context}: {advice}")
    sizes = [model.layers, model.heads, model.width, model.hidden, model.vocabulary, length, model.epsilon]
    sampling = [min(how.top_k or model.vocabulary, model.vocabulary), how.top_p, how.temperature, how.seed]

    with subprocess.Popen([program.absolute(), mode], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError), child.stdin:  # If it stops reading, it says why.
                child.stdin.write(" ".join(map(str, [*sizes, *sampling, *prompt])).encode() + b"\n")
                child.stdin.writelines(array.data for array in model.arrays(length))
            yield from map(bytes.decode, child.stdout)
            if child.wait() != 0:
                raise ModelError(f"{program} failed, with exit status {child.returncode}")
        finally:
            child.kill()
