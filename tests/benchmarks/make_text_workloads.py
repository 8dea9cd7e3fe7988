#!/usr/bin/env python3
"""Writes one large text log of each kind, for timing the text readers.

usage: make_text_workloads.py FOLDER [MEGABYTES]
"""

import json
import math
import random
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

START = 1_700_000_000.0


def loss_at(step: int) -> float:
    return 2.5 * math.exp(-step / 200_000) + 0.1 + random.random() * 0.05


def sagemaker() -> Iterator[str]:
    names = ["CrossEntropyLoss_output_0_TRAIN", "scalar/accuracy_TRAIN", "scalar/learning_rate_GLOBAL"]
    for step in count():
        for name in names:
            time = round(START + step * 0.05 + random.random() * 0.01, 6)
            yield json.dumps({"MetricName": name, "Value": loss_at(step), "Timestamp": time, "IterationNumber": step})


def json_lines() -> Iterator[str]:
    for step in count():
        yield json.dumps(
            {
                "step": step,
                "epoch": step // 5000,
                "train/loss": loss_at(step),
                "train/accuracy": random.random(),
                "learning_rate": 3e-4 / (1 + step / 1e5),
                "grad_norm": random.random() * 4,
                "timestamp": round(START + step * 0.05, 6),
            }
        )


def csv() -> Iterator[str]:
    yield "epoch,step,train_loss,train_accuracy,lr,grad_norm,val_loss"
    for step in count():
        validation = loss_at(step) if step % 5000 == 4999 else ""
        rate = 3e-4 / (1 + step / 1e5)
        yield f"{step // 5000},{step},{loss_at(step)},{random.random()},{rate},{random.random() * 4},{validation}"


def key_value() -> Iterator[str]:
    for step in count():
        yield (
            f"2024-03-01 12:{step // 60 % 60:02}:{step % 60:02},123 - INFO - train - epoch={step // 5000} step={step} "
            f"loss={loss_at(step):.4f} accuracy={random.random():.4f} lr={3e-4 / (1 + step / 1e5):.3e}"
        )


def bert() -> Iterator[str]:
    for step in count():
        message = (
            f"Step = {step:6}, throughput = {80 + random.random() * 9:6.1f}, total_loss = {loss_at(step):6.3f}, "
            f"mlm_oss = {loss_at(step):.4e}, nsp_loss = {random.random():.4e}, learning_rate = 1.0000e-04"
        )
        yield f"INFO:tensorflow:  {message}"
        yield f"I0610 12:40:23.553335 139787876316928 run_pretraining.py:256]   {message}"


def columns() -> Iterator[str]:
    yield "  Step samples/sec   MLM Loss  NSP Loss  Loss  Learning-rate"
    for step in count():
        yield (
            f"{step:6} {110 + random.random() * 9:11.1f} {loss_at(step):10.4e} {random.random():10.4e} "
            f"{loss_at(step):6.3f}     4.3750e-03"
        )


def keras() -> Iterator[str]:
    for epoch in count(1):
        yield f"Epoch {epoch}/100000"
        yield "".join(
            f"\r\x1b[1m{batch:3}/200\x1b[0m \x1b[32m{'━' * (batch // 10)}\x1b[0m\x1b[37m{'━' * (20 - batch // 10)}"
            f"\x1b[0m \x1b[1m3s\x1b[0m 29ms/step - accuracy: {random.random():.4f} - loss: {loss_at(epoch):.4f}"
            + "\b" * 75
            for batch in range(1, 201)
        )


def hugging_face() -> Iterator[str]:
    for step in count(1):
        bar = f"\r 12%|█▏        | {step}/9000000 [01:10<12:00:03, 21.53it/s]"
        values = {"loss": round(loss_at(step), 4), "learning_rate": 5e-5 / (1 + step / 1e5), "epoch": round(step / 5e3, 2)}
        yield f"{bar}\r{' ' * 60}\r{values}\n{bar}"


def short_lines() -> Iterator[str]:
    for epoch in count(1):
        yield f"Epoch {epoch}/9999999"
        yield "-" * 10
        for mode in ("train", "val"):
            yield f"{mode} Loss: {random.random():.4f} Acc: {random.random():.4f}"


def indented_lines() -> Iterator[str]:
    for epoch in count(1):
        yield f"Epoch {epoch} of 9999999 took {random.random() * 9:.3f}s"
        for name in ("training loss", "validation loss", "validation accuracy"):
            yield f"  {name}: {random.random():.6f}"


def prefixed_lines() -> Iterator[str]:
    for i, line in enumerate(short_lines()):
        yield f"2024-03-01 12:{i // 60 % 60:02}:{i % 60:02},123 - INFO - {line}"


def uncounted_batches() -> Iterator[str]:
    for epoch in count(1):
        for _ in range(100):
            yield f"loss: {random.random():.6f} grad norm: {random.random():.4f}"
        yield f"Epoch {epoch} val acc: {random.random():.4f}"


WORKLOADS: dict[str, Callable[[], Iterator[str]]] = {
    "sagemaker/17.json": sagemaker,
    "json-lines/metrics.jsonl": json_lines,
    "csv/metrics.csv": csv,
    "key-value/train.log": key_value,
    "bert/train.log": bert,
    "columns/train.log": columns,
    "keras/train.log": keras,
    "hugging-face/train.log": hugging_face,
    "short-lines/train.log": short_lines,
    "indented-lines/train.log": indented_lines,
    "prefixed-lines/train.log": prefixed_lines,
    "uncounted-batches/train.log": uncounted_batches,
}


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    size = int(float(sys.argv[2] if len(sys.argv) == 3 else 100) * 1e6)
    for name, lines in WORKLOADS.items():
        random.seed(1)
        path = Path(sys.argv[1]) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        written = 0
        with path.open("wb") as out:
            for line in lines():
                written += out.write(f"{line}\n".encode())
                if written >= size:
                    break


if __name__ == "__main__":
    main()
