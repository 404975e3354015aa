"""Checks the GPT-2 example on a tiny random model, against NumPy. Nothing is downloaded."""

import json
import subprocess
import sys
from pathlib import Path
from typing import TypeAlias

from checking import Program, expect, run_chosen

FOLDER = Path(__file__).resolve().parent / "gpt2"
sys.path.insert(0, str(FOLDER))
try:
    import engine
    import numpy as np
    from numpy.typing import NDArray
except ImportError as missing:
    print(f"SKIPPED: {missing}. Run scripts/setup gpt2.")
    sys.exit(0)

Array: TypeAlias = NDArray[np.float64]


def tiny_model() -> engine.Model:
    """No size is a multiple of a vector's."""
    model = engine.Model(2, 3, 21, 50, vocabulary=101, context=30, epsilon=1e-5, tensors={})
    random = np.random.default_rng(1)
    model.tensors = {
        name: random.normal(0, 0.5, shape).astype("f4") for name, shape in model.shapes().items()
    }
    return model


def softmax(x: Array) -> Array:
    odds = np.exp(x - x.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def logits_of(model: engine.Model, tokens: list[int]) -> Array:
    """At every position at once, with no cache, in double."""
    tensors = {name: x.astype(float) for name, x in model.tensors.items()}

    def linear(x: Array, name: str) -> Array:
        return x @ tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    def normalise(x: Array, name: str) -> Array:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + model.epsilon)
        return x * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    n = len(tokens)
    x = tensors["wte.weight"][tokens] + tensors["wpe.weight"][:n]
    for layer in (f"h.{k}" for k in range(model.layers)):
        parts = linear(normalise(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        queries, keys, values = parts.reshape(n, 3, model.heads, -1).transpose(1, 2, 0, 3)
        scores = queries @ keys.transpose(0, 2, 1) / np.sqrt(keys.shape[-1])
        attended = softmax(np.where(np.tri(n), scores, -np.inf)) @ values
        x = x + linear(attended.transpose(1, 0, 2).reshape(n, -1), f"{layer}.attn.c_proj")
        y = linear(normalise(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        y = 0.5 * y * (1 + np.tanh(np.sqrt(2 / np.pi) * (y + 0.044715 * y**3)))
        x = x + linear(y, f"{layer}.mlp.c_proj")
    return normalise(x, "ln_f") @ tensors["wte.weight"].T


def chosen(logits: Array, how: engine.Sampling, draw: float) -> int:
    candidates = np.argsort(-logits, kind="stable")[: how.top_k or None]
    totals = softmax(logits[candidates] / how.temperature).cumsum()
    kept = totals[np.searchsorted(totals[:-1], how.top_p)]
    return int(candidates[np.searchsorted(totals, kept * draw)])


def gpt2_agrees_with_plain_loops(program: Program) -> None:
    probe = subprocess.run(
        [program.path, "tokens"], input=b"1 1 1 1 1 2 0 1 1 1 0 0\n", check=False, capture_output=True
    )
    if b"there is no usable" in probe.stderr:
        print(f"SKIPPED: {probe.stderr.decode()}")
        return
    model, prompt = tiny_model(), [100, 0, 7]
    for how in (engine.GREEDY, engine.Sampling(5, 1, 2, seed=3), engine.Sampling(0, 0.7, 1.5, seed=4)):
        lines = np.loadtxt(engine.run(program.path, "logits", model, prompt, 27, how))
        tokens, logits = lines[:, 0].astype(int).tolist(), lines[:, 1:]
        error = np.abs(logits - logits_of(model, prompt + tokens)[2:-1]).max()
        expect(error < 1e-3, f"{how}: the logits are off by {error}")
        # NumPy's older generator is the same Mersenne twister as the program's.
        draws = (np.random.RandomState(how.seed).randint(2**32, size=29, dtype="u4") >> 8) / 2**24
        wanted = [chosen(row, how, draw) for row, draw in zip(logits, draws[2:], strict=True)]
        expect(tokens == wanted, f"{how}: the tokens are {tokens}, not {wanted}")


def gpt2_reports_errors(program: Program) -> None:
    try:
        import huggingface_hub  # noqa: F401
        from safetensors.numpy import save_file
        from tokenizers import Tokenizer, models, pre_tokenizers
    except ImportError as missing:
        print(f"SKIPPED: {missing}. Run scripts/setup gpt2.")
        return
    model = tiny_model()
    config = {
        "n_layer": 2,
        "n_head": 3,
        "n_embd": 21,
        "n_inner": 50,
        "vocab_size": 101,
        "n_positions": 30,
        "layer_norm_epsilon": 1e-5,
    }
    tokenizer = Tokenizer(models.WordLevel({f"w{k}": k for k in range(101)}, "w0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()

    def refused(message: str, *options: str) -> None:
        words = [
            "-B",
            str(FOLDER / "generate.py"),
            "--program",
            str(program.path),
            "--prompt=w1 w2",
            "--model",
            ".",
            *options,
        ]
        Program(Path(sys.executable)).expect_error(message, *words)

    def configure(**changes: object) -> None:
        Path("config.json").write_text(json.dumps(config | changes))

    refused("there is no folder 'no/such/folder'", "--model", "no/such/folder")
    refused("'.' has no config.json")
    configure(model_type="bert")
    tokenizer.save("tokenizer.json")
    Path("model.safetensors").write_text("version https://git-lfs.github.com/spec/v1")
    refused("its model_type is 'bert'")
    configure()
    refused("cannot read model.safetensors")
    save_file(model.tensors, "model.safetensors")
    refused("the prompt has 2 tokens, and the context 30: at most 28 can be added", "--tokens", "29")
    refused("--top-p must be above 0", "--top-p", "0")
    configure(n_layer=3)
    refused("the weights have no tensor 'h.2.ln_1.weight'")
    configure(n_inner=None)
    refused("has the shape (21, 50), but the configuration implies (21, 84)")


if __name__ == "__main__":
    run_chosen(gpt2_agrees_with_plain_loops, gpt2_reports_errors)
