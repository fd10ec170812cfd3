"""Checkpoints of whole tensors by name, so that any number of workers, with or without ZeRO, can go on from one.

`checkpoint.json` is written last, and names the files that count. Workers take turns to write and to read them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from secrets import token_hex

import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError
from torch import Tensor, nn

from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.training.layout import CHECKPOINT_INDEX, CHECKPOINTS
from chartloom.training.learners import MOMENTS, WEIGHT, Learner
from chartloom.training.world import World

FORMAT = 1
_SHARD_PARAMETERS = 2**28  # 1 GiB


class Saved(BaseModel):
    """How far a stage got. A finished one keeps only its weights."""

    step: int
    is_finished: bool
    folder: str
    shards: list[dict[str, list[int]]]  # the shape of each parameter in each

    def file(self, dest: Location, kind: str, shard: int) -> Location:
        return dest / CHECKPOINTS / self.folder / f"{kind}-{shard:05}.safetensors"


class Checkpoint(BaseModel):
    format_version: int = FORMAT
    stages: dict[str, Saved] = {}
    metrics_lines: int = 0

    @classmethod
    def load(cls, dest: Location) -> Checkpoint:
        try:
            checkpoint = cls.model_validate_json((dest / CHECKPOINT_INDEX).read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError:
            raise SetupError(f"{dest / CHECKPOINT_INDEX}: damaged; delete {dest / CHECKPOINTS} to train anew") from None
        if checkpoint.format_version > FORMAT:
            raise SetupError(f"{dest / CHECKPOINT_INDEX}: written by a later Chartloom; upgrade")
        return checkpoint

    def commit(self, dest: Location) -> None:
        """Then removes what it replaces, and whatever a killed run left half written."""
        (dest / CHECKPOINT_INDEX).write_bytes(self.model_dump_json().encode())
        kept = {saved.folder for saved in self.stages.values()}
        for entry in list((dest / CHECKPOINTS).walk()):
            folder, is_inside, _ = str(entry.location.relative_to(dest / CHECKPOINTS)).partition("/")
            if is_inside and folder not in kept and folder.startswith("step-"):
                entry.location.delete()


def save(learner: Learner, step: int, is_finished: bool, dest: Location, world: World) -> Saved:
    """The files count only once a Checkpoint that holds the result is committed."""
    folder = f"step-{step}-{world.collect(token_hex(4))[0]}"
    saved = Saved(step=step, is_finished=is_finished, folder=folder, shards=_shards(learner.shapes))
    for turn in _turns(saved, [WEIGHT] if is_finished else [WEIGHT, *MOMENTS], world):
        mine = {}
        for rank, (kind, shard) in enumerate(turn):
            for name in saved.shards[shard]:
                whole = learner.whole(name, kind)
                if rank == world.rank:
                    mine[name] = whole.to("cpu", memory_format=torch.contiguous_format, copy=True)
        if mine:
            saved.file(dest, *turn[world.rank]).write_bytes(safetensors.torch.save(mine))
    world.collect(None)
    return saved


def load_weights(model: nn.Module, saved: Saved, dest: Location, world: World) -> None:
    parameters = dict(model.named_parameters())

    def put(name: str, kind: str, value: Tensor) -> None:
        if name not in parameters or parameters[name].shape != value.shape:
            raise SetupError(f"{dest}: its checkpoint does not fit the model, at `{name}`; choose another --out")
        parameters[name].data = value.to(parameters[name].device)

    _read(saved, [WEIGHT], dest, world, put)


def load_optimiser(learner: Learner, saved: Saved, dest: Location, world: World) -> None:
    """With the float32 weights, of which the model may hold only a rounded copy."""
    learner.resume_at(saved.step)
    _read(saved, [WEIGHT, *MOMENTS], dest, world, learner.restore)


def learnt_weights(out: str | Location, stage: str) -> dict[str, Tensor]:
    """The parameters that a stage of a run trained, as it left them."""
    dest = locate(out)
    weights: dict[str, Tensor] = {}
    saved = Checkpoint.load(dest).stages[stage]
    for shard in range(len(saved.shards)):
        weights |= _tensors(saved.file(dest, WEIGHT, shard))
    return weights


def _read(
    saved: Saved, kinds: Sequence[str], dest: Location, world: World, put: Callable[[str, str, Tensor], None]
) -> None:
    for turn in _turns(saved, kinds, world):
        mine = _tensors(saved.file(dest, *turn[world.rank])) if world.rank < len(turn) else {}
        for rank, (kind, shard) in enumerate(turn):
            for name, shape in saved.shards[shard].items():
                value = (
                    mine.pop(name).to(world.device) if rank == world.rank else torch.empty(shape, device=world.device)
                )
                if world.size > 1:
                    torch.distributed.broadcast(value, rank)
                put(name, kind, value)


def _tensors(file: Location) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load(file.read_bytes())
    except (FileNotFoundError, safetensors.SafetensorError):
        raise SetupError(f"{file}: missing or damaged; delete the `{CHECKPOINTS}` folder to train anew") from None


def _turns(saved: Saved, kinds: Sequence[str], world: World) -> Iterator[list[tuple[str, int]]]:
    """One file for each worker at a time."""
    files = [(kind, shard) for kind in kinds for shard in range(len(saved.shards))]
    return (files[start : start + world.size] for start in range(0, len(files), world.size))


def _shards(shapes: Mapping[str, torch.Size]) -> list[dict[str, list[int]]]:
    shards: list[dict[str, list[int]]] = []
    room = 0
    for name, shape in shapes.items():
        if shape.numel() > room:
            shards.append({})
            room = _SHARD_PARAMETERS
        shards[-1][name] = list(shape)
        room -= shape.numel()
    return shards
