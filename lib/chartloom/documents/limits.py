"""How large an input may be. Each limit is far above real documents, and past it the refusal is quick."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    pixels: int = 250_000_000  # in one picture or frame; an A1 sheet scanned at 550 dpi has 235 million
    pages: int = 20_000  # pages, frames, slides or sheets in one file
    paths_per_page: int = 1_000_000
    archive_depth: int = 5  # archives inside archives, the outermost included
    archive_members: int = 200_000  # files in one archive and the archives inside it, or parts in one Office file
    unpacked_bytes: int = 8 * 2**30  # everything that is unpacked from one input
    member_bytes: int = 2**30  # one unpacked file, which is held in memory
    xml_bytes: int = 256 * 2**20  # one slide, sheet, chart or document body
    xml_nodes: int = 12_000_000  # tags and attributes in one of those; each takes about 100 bytes of memory
    chart_points: int = 2_000_000  # in one Office chart; a sheet has half as many rows
    conversion_seconds: float = 120.0  # for LibreOffice to convert one file
