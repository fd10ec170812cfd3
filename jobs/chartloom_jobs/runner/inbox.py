"""The actor between the driver and the pipeline. In a module of its own, it starts without importing Ray Data."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import Any


@dataclass
class Post:
    """Where one of a stage's actors last started."""

    actor: Any
    stage: str
    node: str
    busy: int = 1  # its start, and then each batch at work


class Inbox:
    def __init__(self) -> None:
        self._batches: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._is_claimed = False
        self._posts: dict[str, Post] = {}

    async def claim(self) -> None:
        """Ray starts a reader again when it dies, but the batches that it had taken are gone with it."""
        if self._is_claimed:
            raise RuntimeError("the process that feeds the workers died; the same command goes on from here")
        self._is_claimed = True

    async def enrol(self, actor_id: str, post: Post) -> None:
        self._posts[actor_id] = post

    async def add_busy(self, actor_id: str, change: int) -> None:
        self._posts[actor_id].busy += change

    async def posts(self) -> list[Post]:
        return list(self._posts.values())

    async def put(self, batch: bytes | None) -> None:
        self._batches.put_nowait(batch)

    async def get(self) -> bytes | None:
        return await self._batches.get()
