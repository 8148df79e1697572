"""The transformer's layers. `crates/model/src/transformer` has the same, under the same names."""

import torch
from torch import Tensor
from torch.nn import functional

FORMAT = "kempelen-transformer 1"
SQUARES, PLANES, CONTEXT = 64, 44, 28
WIDTH, BLOCKS, HEADS, TEMPLATES, SUMMARY = 256, 10, 8, 32, 64
# The ways in which two squares can lie to one another.
OFFSETS = 15 * 15

Weights = dict[str, Tensor]


def random_weights() -> Weights:
    """Each block starts out by changing nothing."""

    def dense(rows: int, columns: int) -> Tensor:
        return torch.randn(rows, columns) / (3 * rows) ** 0.5

    weights = {
        "planes": 0.3 * torch.randn(PLANES, WIDTH),
        "squares": 0.3 * torch.randn(SQUARES, WIDTH),
        "context": dense(CONTEXT, WIDTH),
        "templates": torch.zeros(TEMPLATES, SQUARES * SQUARES),
        "offsets": 0.4 * torch.randn(TEMPLATES, OFFSETS),
        "hidden": dense(WIDTH, WIDTH),
        "ends": dense(WIDTH, 2 * WIDTH),
        "ends_bias": torch.zeros(1, 2 * WIDTH),
        "result": dense(WIDTH, 3),
    }
    for number in range(BLOCKS):
        own = {
            "project": dense(WIDTH, 3 * WIDTH),
            "summary": dense(WIDTH, SUMMARY),
            "mixture": torch.zeros(SUMMARY, HEADS * TEMPLATES),
            "mixture_bias": 0.3 * torch.randn(1, HEADS * TEMPLATES),
            "merge": torch.zeros(WIDTH, WIDTH),
            "up": dense(WIDTH, 2 * WIDTH),
            "context": torch.zeros(CONTEXT, 2 * WIDTH),
            "down": torch.zeros(2 * WIDTH, WIDTH),
        }
        weights |= {f"blocks.{number}.{name}": tensor for name, tensor in own.items()}
    return weights


def shipped(weights: Weights) -> Weights:
    """Without the parts that only help it to learn."""
    kept = weights | {"templates": templates(weights)}
    del kept["offsets"], kept["result"]
    return {name: tensor.detach().half().cpu() for name, tensor in kept.items()}


def forward(weights: Weights, planes: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
    """The logits of all pairs of squares, and those of a loss, a draw and a win."""
    state = planes @ weights["planes"] + weights["squares"]
    state, biases = state + (context @ weights["context"])[:, None], templates(weights)
    for number in range(BLOCKS):
        prefix = f"blocks.{number}."
        own = {name[len(prefix) :]: weights[name] for name in weights if name.startswith(prefix)}
        state = block(own, state, context, biases)
    hidden = gelu(normalised(state) @ weights["hidden"])
    starts, ends = (hidden @ weights["ends"] + weights["ends_bias"]).chunk(2, -1)
    return (starts @ ends.mT).flatten(1) / WIDTH**0.5, hidden.mean(1) @ weights["result"]


def eager_block(own: Weights, state: Tensor, context: Tensor, biases: Tensor) -> Tensor:
    plain = normalised(state)
    queries, keys, values = (
        (plain @ own["project"]).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
    )
    mixtures = gelu(plain.mean(1) @ own["summary"]) @ own["mixture"] + own["mixture_bias"]
    bias = (mixtures.unflatten(1, (HEADS, -1)) @ biases).unflatten(2, (SQUARES, SQUARES))
    attended = functional.scaled_dot_product_attention(
        normalised(queries), normalised(keys), values, attn_mask=bias
    )
    state = state + attended.transpose(1, 2).flatten(2) @ own["merge"]
    hidden = normalised(state) @ own["up"] + (context @ own["context"])[:, None]
    return state + gelu(hidden) @ own["down"]


# All blocks share one compilation.
block = torch.compile(eager_block, dynamic=False, disable=not torch.cuda.is_available())


def templates(weights: Weights) -> Tensor:
    """Pairs of squares that lie alike share a part of their bias, which is learned far sooner."""
    squares = torch.arange(SQUARES, device=weights["offsets"].device)
    places = squares // 8 * 15 + squares % 8
    offsets = places[:, None] - places + OFFSETS // 2
    return weights["templates"] + weights["offsets"][:, offsets.flatten()]


def normalised(rows: Tensor) -> Tensor:
    return functional.rms_norm(rows, rows.shape[-1:], eps=torch.finfo(torch.float32).eps)


def gelu(sums: Tensor) -> Tensor:
    return functional.gelu(sums, approximate="tanh")
