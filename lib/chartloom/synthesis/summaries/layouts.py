"""The entries of Chart-to-Text, OpenCQA, ChartSumm, VisText and plain manifests, each in its own layout."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain

from chartloom.datasets.layouts import split_named
from chartloom.datasets.pictures import digest_of, in_parallel
from chartloom.datasets.question import Image
from chartloom.datasets.rows import Row, read_rows
from chartloom.errors import InputError, SetupError
from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files

_NUMBERED_PICTURE = re.compile(r"(?P<root>.*)/dataset(?P<multi>/multicolumn)?/imgs/(?P<number>\d+)\.png", re.IGNORECASE)
_SPLIT_LIST = re.compile(r"(?P<root>.*?)(/dataset)?(/dataset_splits?)?/(?P<split>train|val|test)_index_mapping\.csv")
_SPLIT_FILE = re.compile(r"(data_)?(train|val|valid|validation|test)(_[ks])?\.json")
_MANIFEST = re.compile(r"[^.~].*\.(csv|tsv|json|jsonl|parquet)")
_SPLITS = ("train", "val", "test")
_IMAGE = ("image", "img_id", "file_no", "image_path", "file", "file_name", "filename")
_SUMMARY = ("summary", "caption_l2l3", "caption")
_PICTURE_FOLDERS = ("chart_images", "images", "imgs", "files", ".")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str  # its file, and its place in that
    dataset: str
    split: str  # "" where it has none, and "unknown" where it should have had one
    image: Image = ()
    summary: str = ""
    title: str = ""
    problem: str = ""  # why its row could not be read


def entries_of(sources: Sequence[str], dest: Location | None = None) -> Iterator[Entry]:
    """In the same order every time. Raises SetupError for a source with no entry, or a list that cannot be read."""
    seen: set[Location] = set()
    for source in sources:
        root = locate(source)
        files = sorted((entry.location for entry in list_files([source], dest)), key=str)
        listed = (_listed(file, root) for file in files if file not in seen)
        entries = chain(_chart_to_text(files, seen), chain.from_iterable(listed))
        if first := next(entries, None):
            yield from chain([first], entries)
        elif seen.isdisjoint(files):
            raise SetupError(
                f"{source}: it holds none of Chart-to-Text, ChartSumm, OpenCQA and VisText, and no manifest with the "
                "columns `image` and `summary`"
            )
        seen.update(files)


def _beside(file: Location, path: str) -> Location:
    scheme, colon, own = file.spelling.rpartition("://")
    return locate(scheme + colon + posixpath.normpath(posixpath.join(posixpath.dirname(own), path)))


def _chart_to_text(files: Sequence[Location], seen: Collection[Location]) -> Iterator[Entry]:
    """Numbered pictures, captions and titles, in folders of their own, and a list of the numbers in each split."""
    splits: dict[str, dict[str, str]] = {}
    for file in files:
        if match := _SPLIT_LIST.fullmatch(str(file)):
            names = re.findall(r"(?:two|multi)_col-\d+", file.read_bytes().decode(errors="replace"))
            splits.setdefault(f"{match['root']} {match['split']}", dict.fromkeys(names, match["split"]))
    pictures = (file for file in files if _NUMBERED_PICTURE.fullmatch(str(file)) and file not in seen)
    return in_parallel(partial(_numbered, splits), pictures)


def _numbered(splits: dict[str, dict[str, str]], picture: Location) -> Entry:
    match = _NUMBERED_PICTURE.fullmatch(str(picture))
    assert match
    name = f"{'multi' if match['multi'] else 'two'}_col-{match['number']}"
    listed = (split for split in ("test", "val", "train") if name in splits.get(f"{match['root']} {split}", ()))
    caption, title = (_beside(picture, f"../{folder}/{match['number']}.txt") for folder in ("captions", "titles"))
    summary, heading = (file.read_bytes().decode(errors="replace") if file.entry() else "" for file in (caption, title))
    return Entry(str(picture), "Chart-to-Text", next(listed, "unknown"), (picture,), _tidy(summary), _tidy(heading))


def _listed(file: Location, root: Location) -> Iterator[Entry]:
    name, inside = file.name.lower(), file.relative_to(root) or ""
    is_known = bool(_SPLIT_FILE.fullmatch(name))
    is_manifest = _MANIFEST.fullmatch(name) and ("/" not in inside or name.endswith((".jsonl", ".parquet")))
    if not (is_known or is_manifest or name == "metadata.csv" or file == root):
        return
    split = next((split for word in re.split("[^a-z]+", name) if (split := split_named(word)) in _SPLITS), "")
    has_begun = False
    is_open_cqa = is_known and _is_object(file)
    # A repository also holds its baselines' files under names such as test.json, deep in their own folders.
    is_ours = (
        is_open_cqa or (is_known and "_" in name) or (split == "test" and "/" not in inside and "index" not in name)
    )
    try:
        for entry in _open_cqa(file, split) if is_open_cqa else _rows(file, split):
            has_begun = True
            yield entry
    except InputError as error:
        if is_ours or has_begun:  # a test list that went unread would let its pictures in
            raise SetupError(f"{file}: {error}") from None


def _is_object(file: Location) -> bool:
    with file.reading() as stream:
        return re.match(rb'\W*\{\s*"\d+"', stream.read(256)) is not None


def _open_cqa(file: Location, split: str) -> Iterator[Entry]:
    """Each value is [picture, title, summary, question, two answers], in one release with the article third."""
    try:
        for key, (picture, title, *_, summary, _, _, _) in json.loads(file.read_bytes()).items():
            places = _places(file, picture, ("../..", "..", ".", "../../.."))
            yield Entry(f"{file}: {key}", "OpenCQA", split, places, _tidy(summary), _tidy(title))
    except (ValueError, TypeError) as error:
        raise InputError(f"not laid out as OpenCQA is ({error})") from None


def _has_columns(names: Collection[str]) -> bool:
    return any(name in names for name in _IMAGE) and any(name in names for name in _SUMMARY)


def _rows(file: Location, split: str) -> Iterator[Entry]:
    with closing(read_rows(file, _has_columns)) as rows:
        for number, (place, row) in enumerate(rows):
            if isinstance(row, InputError):
                yield Entry(f"{file}: {place}", "manifest", split, problem=str(row))
            elif number == 0 and not _has_columns(row):
                return
            else:
                yield _entry(f"{file}: {place}", row, file, split)


def _entry(name: str, row: Row, file: Location, split: str) -> Entry:
    given, summary = (next((row[key] for key in keys if row.get(key)), "") for keys in (_IMAGE, _SUMMARY))
    dataset, title = "ChartSumm" if "x_label" in row else "manifest", row.get("title")
    split = split_named(_tidy(row.get("split"))) or split
    if "caption_l2l3" in row:  # the first caption tells how the chart is built, and the second what it shows
        dataset, given, summary = "VisText", f"{given}.png", f"{row.get('caption_l1') or ''} {summary}"
    elif "file_no" in row:  # the test charts that Chart-to-Text ships beside its models' outputs
        dataset, given, split = "Chart-to-Text", f"{posixpath.splitext(_tidy(given))[0]}.png", "test"
        summary = row.get("first_caption") or summary
    given = (given.get("bytes") or given.get("path")) if isinstance(given, dict) else given
    if not given:
        return Entry(name, dataset, split, summary=_tidy(summary), problem="it names no picture")
    image = given if isinstance(given, bytes) else _places(file, _tidy(given), (".", ".."))
    return Entry(name, dataset, split, image, _tidy(summary), _tidy(title))


def _places(file: Location, name: str, levels: Sequence[str]) -> tuple[Location, ...]:
    if "://" in name or name.startswith("/"):
        return (locate(name),)
    name = name.replace("\\", "/")
    return tuple(_beside(file, f"{level}/{folder}/{name}") for level in levels for folder in _PICTURE_FOLDERS)


def _tidy(text: object) -> str:
    return " ".join(str(text or "").encode(errors="replace").decode().replace("\0", "").lstrip("\ufeff").split())


def text_key(summary: str) -> str:
    """The same whatever the case, spacing and punctuation, in which the data sets' copies of one text differ."""
    return digest_of("".join(filter(str.isalnum, summary.casefold())).encode())
