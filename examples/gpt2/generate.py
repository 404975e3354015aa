#!/usr/bin/env python3
"""Continues a prompt with GPT-2, and prints the text as it is made."""

import argparse
import json
import math
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import engine
from engine import Model, ModelError, Sampling
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

FILES = ["config.json", "tokenizer.json", "model.safetensors"]

# What model.hpp computes. Each is also the default of a configuration that does not name it.
ARCHITECTURE = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    """The libraries raise errors of many types, plain `Exception` among them."""
    try:
        yield
    except Exception as failure:
        reason = f"it has no {failure}" if isinstance(failure, KeyError) else str(failure).partition("\n")[0]
        raise ModelError(f"{what}: {reason}") from failure


def folder_of(name: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if name.startswith((".", "/", "~")) or name.count("/") > 1:
            raise ModelError(f"there is no folder '{name}'")
        with failing_as(f"'{name}' is no folder, and cannot be fetched from the Hugging Face Hub"):
            for file in FILES:
                folder = Path(hf_hub_download(name, file)).parent
    for file in FILES:
        if not (folder / file).is_file():
            raise ModelError(f"'{name}' has no {file}")
    return folder


def load(name: str) -> tuple[Model, Any, int | None]:
    """Returns the model, its tokenizer, and the token that ends a text."""
    folder = folder_of(name)
    config_file, tokenizer_file, weights_file = (folder / file for file in FILES)
    with failing_as(f"cannot use {config_file}"):
        config = json.loads(config_file.read_bytes())
        for key, wanted in ARCHITECTURE.items():
            if config.get(key, wanted) != wanted:
                raise ValueError(f"its {key} is {config[key]!r}, where GPT-2's is {wanted!r}")
        width = int(config["n_embd"])
        model = Model(
            layers=int(config["n_layer"]),
            heads=int(config["n_head"]),
            width=width,
            hidden=int(config.get("n_inner") or 4 * width),
            vocabulary=int(config["vocab_size"]),
            context=int(config["n_positions"]),
            epsilon=float(config["layer_norm_epsilon"]),
            tensors={},
        )
    with failing_as(f"cannot read {tokenizer_file}"):
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.no_truncation()
        tokenizer.no_padding()
    with failing_as(f"cannot read {weights_file}"):
        model.tensors = {key.removeprefix("transformer."): x for key, x in load_file(weights_file).items()}
    return model, tokenizer, config.get("eos_token_id")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--program", type=Path, required=True, help="gpt2 or gpt2_half; `make gpt2` builds and names it")
    add("--prompt", default=os.environ.get("PROMPT", ""), help="the text so far; `make gpt2` takes PROMPT")
    add("--model", default="openai-community/gpt2", help="a name on the Hugging Face Hub, or a folder")
    add("--tokens", type=int, default=100, help="the most to add")
    add("--top-k", type=int, default=50, help="candidates; 1 is greedy, and 0 sets no limit")
    add("--top-p", type=float, default=0.95, help="the share of their probability that is kept")
    add("--temperature", type=float, default=0.8, help="lower is more predictable")
    add("--seed", type=int, default=0, help="the same one gives the same text")
    options = parser.parse_args()
    for holds, rule in (
        (options.prompt != "", "the prompt must not be empty"),
        (options.tokens > 0, "--tokens must be at least 1"),
        (options.top_k >= 0, "--top-k must not be negative"),
        (0 < options.top_p <= 1, "--top-p must be above 0, and at most 1"),
        (1e-6 <= options.temperature < math.inf, "--temperature must be at least 1e-6; --top-k 1 is greedy"),
        (0 <= options.seed < 2**32, "--seed must be from 0 to 2^32 - 1"),
    ):
        if not holds:
            parser.error(rule)
    return options


def generate(options: argparse.Namespace) -> None:
    model, tokenizer, last_token = load(options.model)
    with failing_as("cannot tokenise the prompt"):
        prompt = tokenizer.encode(options.prompt.encode().decode()).ids
    how = Sampling(options.top_k, options.top_p, options.temperature, options.seed)
    decoder = DecodeStream(skip_special_tokens=False)  # A character may take several tokens.
    shown = options.prompt
    for line in engine.run(options.program, "tokens", model, prompt, options.tokens, how):
        print(shown, end="")
        shown = ""
        if int(line) == last_token:
            break
        print(decoder.step(tokenizer, int(line)) or "", end="", flush=True)
    print()


if __name__ == "__main__":
    try:
        generate(parse_options())
    except BrokenPipeError:  # The reader has had enough.
        os._exit(128 + signal.SIGPIPE)
    except (ModelError, OSError) as error:
        sys.exit(f"gpt2: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
