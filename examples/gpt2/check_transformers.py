#!/usr/bin/env python3
"""Checks greedy tokens and their logits against those of `transformers`, with a published model's weights."""

import argparse
import sys
from pathlib import Path

import engine
import numpy as np
import torch
from generate import folder_of, load
from transformers import GPT2LMHeadModel

PROMPTS = ["The meaning of life is", "def fibonacci(n):\n", "Zürich, 東京 and São Paulo are " * 20]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="gpt2, in the build tree's examples")
    parser.add_argument("--model", default="openai-community/gpt2")
    options = parser.parse_args()
    model, tokenizer, _ = load(options.model)
    peer = GPT2LMHeadModel.from_pretrained(folder_of(options.model)).eval()

    failures = 0
    for text in PROMPTS:
        prompt = tokenizer.encode(text).ids
        lines = np.loadtxt(engine.run(options.program, "logits", model, prompt, 50))
        tokens = lines[:, 0].astype(int).tolist()
        # If each token is the peer's choice after ours so far, its greedy text is the same.
        with torch.no_grad():
            wanted = peer(torch.tensor([prompt + tokens[:-1]])).logits[0, len(prompt) - 1 :].numpy()
        same = int((wanted.argmax(1) == tokens).sum())
        error = np.abs(lines[:, 1:] - wanted).max()
        print(
            f"After {len(prompt)} tokens, {same} of {len(tokens)} are the same. Logits differ by {error:.1e}."
        )
        failures += same < len(tokens) or not error < 5e-3
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
