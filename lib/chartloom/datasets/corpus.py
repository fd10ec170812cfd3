"""A corpus of questions in a temporary database, where it is sampled and grouped by picture.

PlotQA has 29 million questions, and a chart's questions may lie in several files, so this cannot be done in memory.
"""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from chartloom.datasets.exclusion import HeldOut
from chartloom.datasets.glance import chart_type_at_a_glance
from chartloom.datasets.pictures import digest_of, in_parallel, pixels_of
from chartloom.datasets.question import BadRow, ChartType, Image, Question, ReasoningType, read_image
from chartloom.datasets.sampling import lot, quotas
from chartloom.errors import InputError

_TABLES = """
pragma journal_mode = off;
pragma synchronous = off;
create table pictures (id integer primary key, key text unique, name text);
create table files (picture integer primary key, image blob);
create table looks (picture integer primary key, digest text, chart_type text, problem text, held_out text);
create table sources (id integer primary key, name text);
create table questions (
    picture integer, source integer, lot integer,
    text text, answer text, split text, reasoning_type text, chart_type text, is_choice integer
);
create table bad_rows (source text, text text, reason text);
create table chosen (question integer primary key);
create table ids (id text primary key) without rowid;
create view sampled as
    select questions.rowid as number, questions.* from chosen join questions on questions.rowid = question;
create view typed as
    select questions.rowid as number, lot, reasoning_type,
        coalesce(questions.chart_type, looks.chart_type) as chart_type
    from questions left join looks using (picture);
"""


@dataclass(frozen=True, slots=True)
class Sampled:
    id: str  # of the picture's content, the question and the answer
    text: str
    answer: str
    split: str
    reasoning_type: ReasoningType
    chart_type: ChartType | None
    is_choice: bool
    source: str
    image_name: str


@dataclass(frozen=True, slots=True)
class Group:
    """One distinct picture, under whatever names, with its sampled questions."""

    digest: str
    image: Image
    questions: tuple[Sampled, ...]
    problem: str = ""  # why it cannot be opened
    held_out: str = ""  # the test picture that it shows


class Corpus:
    def __init__(self, questions: Iterable[Question | BadRow], seed: int) -> None:
        self._seed = seed
        self._database = sqlite3.connect("", check_same_thread=False)  # on disk, and gone when the process ends
        self._database.executescript(_TABLES)
        self._database.executemany("insert into questions values (?, ?, ?, ?, ?, ?, ?, ?, ?)", self._rows(questions))
        self.size = self._count("questions") + self._count("bad_rows")
        self.not_sampled = 0

    def choose(self, count: int | None, held_out: HeldOut | None = None) -> None:
        """Takes the sample, and opens its pictures. Rows that could not be loaded are outside it, and always told."""
        run, total = self._database.execute, self._count("questions")
        if count is None or count >= total:
            run("insert into chosen select rowid from questions")
        else:
            self._look_at("select distinct picture from questions where chart_type is null", glances=True)
            strata = run("select reasoning_type, chart_type, count(*) from typed group by 1, 2").fetchall()
            shares = quotas({(reasoning, chart): size for reasoning, chart, size in strata}, count, self._seed)
            run("create table drawn as select * from typed")
            run("create index draw on drawn (reasoning_type, chart_type, lot)")
            run_all = self._database.executemany
            first = "select number from drawn where reasoning_type = ? and chart_type = ? order by lot limit ?"
            run_all(f"insert into chosen {first}", [(*stratum, share) for stratum, share in shares.items()])
            self.not_sampled = total - count
        unseen = "" if held_out else "where picture not in (select picture from looks)"
        self._look_at(f"select distinct picture from sampled {unseen}", held_out=held_out)
        ids = run("select digest, text, answer from sampled join looks using (picture)")
        self._database.executemany("insert or ignore into ids values (?)", ((_id(*row),) for row in ids))

    def problem(self) -> str:
        """Why no question at all can be used, which is a fault of the source and not of its rows; or ""."""
        if not self._count("questions"):
            first = next((f"; {row.source}: {row.reason}" for row in self.bad_rows()), "")
            return f"the source holds no complete question{first}"
        query = "select min(problem), count(*) from looks where picture in (select picture from sampled)"
        first, pictures = self._database.execute(query).fetchone()
        return f"none of the {pictures:,} pictures can be opened; {first}" if first else ""

    def has(self, question_id: str) -> bool:
        """Whether the sample holds it."""
        return bool(self._database.execute("select 1 from ids where id = ?", (question_id,)).fetchone())

    def groups(self) -> Iterator[Group]:
        """In an order that mixes sources and types, so that a run which stops early has a fair share of each."""
        rows = self._database.execute(
            """select digest, picture, problem, held_out, text, answer, split, reasoning_type, sampled.chart_type,
                is_choice, sources.name, pictures.name
            from sampled join looks using (picture) join pictures on pictures.id = picture
                join sources on sources.id = source
            order by digest, number"""
        )
        for digest, same in groupby(rows, itemgetter(0)):
            members = list(same)
            _, picture, problem, held_out = members[0][:4]
            questions = tuple(Sampled(_id(digest, *row[4:6]), *row[4:]) for row in members)
            yield Group(digest, self._image(picture), questions, problem, held_out)

    def bad_rows(self) -> Iterator[BadRow]:
        return (BadRow(*row) for row in self._database.execute("select * from bad_rows"))

    def _rows(self, questions: Iterable[Question | BadRow]) -> Iterator[tuple[object, ...]]:
        run = self._database.execute
        sources: dict[str, int | None] = {}
        last_image, picture, name = None, 0, ""
        for each in questions:
            if isinstance(each, BadRow):
                run("insert into bad_rows values (?, ?, ?)", (each.source, each.text, each.reason))
                continue
            if each.source not in sources:
                sources[each.source] = run("insert into sources (name) values (?)", (each.source,)).lastrowid
            if each.image is not last_image:
                last_image = image = each.image
                key = digest_of(image) if isinstance(image, bytes) else str(image[0])
                picture, name = self._picture(key, each), key.rpartition("/")[2]
            place = lot(self._seed, name, each.text, each.answer)
            labels = each.split, each.reasoning_type, each.chart_type, each.is_choice
            yield picture, sources[each.source], place, each.text, each.answer, *labels

    def _picture(self, key: str, question: Question) -> int:
        run = self._database.execute
        if known := run("select id from pictures where key = ?", (key,)).fetchone():
            return int(known[0])
        number = run("insert into pictures (key, name) values (?, ?)", (key, question.image_name)).lastrowid
        run("insert into files values (?, ?)", (number, pickle.dumps(question.image)))
        return number or 0

    def _image(self, picture: int) -> Image:
        (pickled,) = self._database.execute("select image from files where picture = ?", (picture,)).fetchone()
        image: Image = pickle.loads(pickled)
        return image

    def _look_at(self, query: str, glances: bool = False, held_out: HeldOut | None = None) -> None:
        def look(given: tuple[int, Image]) -> tuple[int, str, ChartType, str, str]:
            picture, image = given
            digest = ""
            try:
                digest = digest_of(data := read_image(image))
                if not glances and not held_out:
                    return picture, digest, "other", "", ""
                pixels = pixels_of(data)
            except InputError as error:
                return picture, digest or digest_of(str(error).encode()), "other", str(error), ""
            match = held_out.match(digest, pixels) if held_out else ""
            return picture, digest, chart_type_at_a_glance(pixels) if glances else "other", "", match

        pictures = [picture for (picture,) in self._database.execute(query)]
        looks = in_parallel(look, ((picture, self._image(picture)) for picture in pictures))
        self._database.executemany("insert or replace into looks values (?, ?, ?, ?, ?)", looks)

    def _count(self, table: str) -> int:
        return int(self._database.execute(f"select count(*) from {table}").fetchone()[0])


def _id(digest: str, text: str, answer: str) -> str:
    return digest_of(f"{digest}\0{text}\0{answer}".encode())
