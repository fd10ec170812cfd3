"""The actor between the driver and the pipeline. In a module of its own, it starts without importing Ray Data."""

from __future__ import annotations

import asyncio


class Inbox:
    def __init__(self) -> None:
        self._batches: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._is_claimed = False
        self._actors: list[object] = []

    async def claim(self) -> None:
        """Ray starts a reader again when it dies, but the batches that it had taken are gone with it."""
        if self._is_claimed:
            raise RuntimeError("the process that feeds the workers died; the same command goes on from here")
        self._is_claimed = True

    async def enrol(self, actor: object) -> None:
        self._actors.append(actor)

    async def actors(self) -> list[object]:
        return self._actors

    async def put(self, batch: bytes | None) -> None:
        self._batches.put_nowait(batch)

    async def get(self) -> bytes | None:
        return await self._batches.get()
