"""Trains the transformer on the output of `kempelen lab positions`. Run it again to resume."""

import argparse
import sys
from pathlib import Path

import network
import positions
import torch
from network import Weights
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# One game in so many is held out.
HELD_OUT = 200
# The game's result is a second target, with this weight.
RESULT = 0.15
WARM_UP = 150
# The learning rate falls to nothing over this last share of the steps.
DECAY = 0.7
REPORT_EVERY = 1000


def losses(weights: Weights, batch: positions.Batch) -> tuple[Tensor, Tensor, Tensor]:
    """Those of the move and of the result, and the share of first choices played."""
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
        moves, results = network.forward(weights, batch.planes, batch.context)
    moves = moves.float().masked_fill(~batch.legal, -torch.inf)
    return (
        functional.cross_entropy(moves, batch.move),
        functional.cross_entropy(results.float(), batch.result),
        (moves.argmax(1) == batch.move).float().mean(),
    )


def optimisers(weights: Weights) -> list[torch.optim.Optimizer]:
    dense = [name for name in weights if name.endswith((".project", ".merge", ".up", ".down"))]
    rest = [name for name in weights if name not in dense]
    return [
        torch.optim.Muon(
            [weights[name] for name in dense], 0.0047, 0.13, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW([weights[name] for name in rest], 0.003, (0.9, 0.98), weight_decay=0.03),
    ]


def report(weights: Weights, held_out: Tensor, batch: int, step: int) -> None:
    totals = torch.zeros(3)
    with torch.no_grad():
        for rows in held_out.split(batch):
            totals += len(rows) * torch.stack(losses(weights, positions.unpack(rows, 0.0))).cpu()
    loss, _, first = totals / len(held_out)
    print(f"step {step}: log loss {loss:.4f}, first choice played {first:.1%}", flush=True)


def first_weights(start: Path | None) -> Weights:
    torch.manual_seed(0)
    weights = network.random_weights()
    if start:
        with safe_open(start, "pt") as file:
            if (file.metadata() or {}).get("format") != network.FORMAT:
                raise SystemExit(f"error: the format of {start} is not {network.FORMAT!r}")
        # The stored templates include the offsets.
        weights |= load_file(start) | {"offsets": 0 * weights["offsets"]}
    return {name: own.float().to(DEVICE).requires_grad_() for name, own in weights.items()}


def train(rows: Tensor, weights: Weights, steps: int, batch: int, checkpoint: Path) -> None:
    games = positions.games(rows)
    is_held = (games - games[0]) % HELD_OUT == 0
    held_out, places = rows[is_held], torch.nonzero(~is_held)[:, 0]
    if len(places) < batch:
        raise SystemExit("error: the positions do not fill one batch")
    parts, done = optimisers(weights), 0
    plan = (network.FORMAT, steps, batch, len(rows), weights["planes"][0].tolist())
    if checkpoint.exists():
        its_plan, done, saved, states = torch.load(checkpoint, "cpu")
        if its_plan != plan:
            raise SystemExit(f"error: {checkpoint} is of other games or options; move it away")
        for name in weights:
            weights[name].data.copy_(saved[name])
        for part, state in zip(parts, states):
            part.load_state_dict(state)
    an_epoch = len(places) // batch
    for step in range(done, steps):
        if step == done or step % an_epoch == 0:
            torch.manual_seed(step // an_epoch)
            order = places[torch.randperm(len(places), device=DEVICE)]
        own = rows[order[step % an_epoch * batch :][:batch]]
        move, result, _ = losses(weights, positions.unpack(own, 0.5))
        (move + RESULT * result).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 2.0)
        rate = min(1.0, (step + 1) / WARM_UP, (1 - step / steps) / DECAY)
        for part in parts:
            part.param_groups[0]["lr"] = rate * part.defaults["lr"]
            part.step()
            part.zero_grad()
        if (step + 1) % REPORT_EVERY == 0 and step + 1 < steps:
            report(weights, held_out, batch, step + 1)
            partial = checkpoint.with_suffix(".partial")
            torch.save((plan, step + 1, weights, [part.state_dict() for part in parts]), partial)
            partial.replace(checkpoint)
    report(weights, held_out, batch, steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the safetensors file to write")
    parser.add_argument("--start", type=Path, help="go on from these weights")
    parser.add_argument("--steps", type=int, default=16_000)
    parser.add_argument("--batch", type=int, default=4096, help="the positions of one step")
    args = parser.parse_args()
    if args.output.is_dir() or not args.output.parent.is_dir():
        parser.error("the output must be a file in a folder that exists")
    if args.steps < 0 or args.batch < 1:
        parser.error("the steps cannot be negative, and a batch needs a position")
    weights = first_weights(args.start)
    rows, checkpoint = positions.read(sys.stdin.buffer, DEVICE), Path(f"{args.output}.checkpoint")
    train(rows, weights, args.steps, args.batch, checkpoint)
    save_file(network.shipped(weights), args.output, {"format": network.FORMAT})
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
