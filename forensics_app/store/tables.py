"""The tables of a case file. A change here needs a migration; a test holds the two together.

Rows of the `LOGGED` tables are written only through `store.changes`, so the custody log knows
every value that they should hold. A column marked `SEALED` is bulky or private, and is logged by
its SHA-256 alone. Times are ISO 8601 in UTC. Identifiers are never used twice.
"""

from typing import Any

from sqlalchemy import (
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    case,
    func,
)

SEALED = {"sealed": True}

# Constraints need names, or a later migration cannot alter them.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _texts(*names: str, **options: Any) -> list[Column[str]]:
    return [Column(name, Text, nullable=False, **options) for name in names]


def _work_id(name: str = "work_id", nullable: bool = False) -> Column[int]:
    return Column(name, ForeignKey("works.id"), nullable=nullable, index=True)


def _numbered(name: str, *columns: Column[Any]) -> Table:
    identifier = Column("id", Integer, primary_key=True)
    return Table(name, metadata, identifier, *columns, sqlite_autoincrement=True)


matter = _numbered(
    "matter",
    *_texts("title", "claimant", "defendant", "court", "reference", "analyst", "notice"),
)

works = _numbered(
    "works",
    Column("label", Text(collation="NOCASE"), nullable=False, unique=True),
    *_texts("sha256", index=True),
    Column("size", Integer, nullable=False),
    *_texts("name", "added", "role", "title", "author", "source"),
    *_texts("created", "published", "obtained", "portfolios", "format"),
    Column("kind", Text),
    Column("digest", Text),  # of the analysed form
    Column("link", Text),
    Column("link_from_case", Text),  # the same file, for when it moves along with the case
    *_texts("choices"),  # JSON: the kind, page and encoding that the analyst asked for
    *_texts("tags", "reading", info=SEALED),  # JSON; `reading` is what the reader reported
)

paths = _numbered("paths", _work_id(), *_texts("name", "path", index=True))

# Each file that was added to a portfolio: the work that it is, or why it could not be read.
portfolio_files = _numbered(
    "portfolio_files",
    _work_id(nullable=True),
    *_texts("portfolio", info=SEALED),
    *_texts("path", index=True, info=SEALED),
    Column("fault", Text, info=SEALED),
)

runs = _numbered(
    "runs",
    _work_id("work_a"),
    _work_id("work_b"),
    *_texts("at", "user", "status", "request"),
    Column("digest_a", Text),
    Column("digest_b", Text),
    Column("distance", Float),
    Column("finding", Text),
    Column("result", Text, info=SEALED),
    Column("others", Text),  # JSON: the analysed form's digest of each prior art and control, by id
)

searches = _numbered(
    "searches",
    _work_id(),  # the query; of a schedule, the first of the claimant's works
    *_texts("at", "user", "portfolio", "request"),
    Column("found", Integer, nullable=False),
    Column("analysed", Integer, nullable=False),
    *_texts("members", "result", info=SEALED),  # JSON; `members` lists the works that it names
)

# The name of the claimant's side, which a schedule's request alone holds. Null for a ranking.
CLAIMANT_SIDE = case(
    (func.json_valid(searches.c.request), func.json_extract(searches.c.request, "$.claimant"))
)

notes = _numbered(
    "notes", _work_id(nullable=True), *_texts("at", "user"), *_texts("text", info=SEALED)
)

questions = _numbered(
    "questions",
    _work_id("work_a"),
    _work_id("work_b"),
    *_texts("at", "user"),
    *_texts("members", "result", info=SEALED),  # JSON; `members` lists the prior art
)

# What the analyst has decided and written: a JSON record for each `kind` and `key`. A row goes
# with the works or the search that it is about.
review = _numbered(
    "review",
    *_texts("kind", index=True),
    _work_id("work_a", nullable=True),
    _work_id("work_b", nullable=True),
    Column("search_id", ForeignKey("searches.id")),
    *_texts("key", "record", info=SEALED),
)

versions = _numbered(
    "versions",
    *_texts("at", "user", "head", "plan"),
    Column("last_work", Integer, nullable=False),  # it can name no later work
    *_texts("pdf_sha256", "docx_sha256"),  # of two blobs
    *_texts("review", info=SEALED),  # JSON: the analyst's part, as it was printed
)

LOGGED = (matter, works, paths, portfolio_files, runs, searches, notes, questions, review, versions)

log = Table(
    "log",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    *_texts("at", "user", "action"),
    *_texts("subject", index=True),
    *_texts("content_digest", "digest"),
    Column("salt", Text),  # these two are null once purged
    Column("content", Text),
)

# One row, which shows when entries have been cut from the end of the log.
log_head = Table("log_head", metadata, Column("number", Integer, nullable=False), *_texts("digest"))

# Blobs and forms are keyed by their own hashes, so they need no log.
blobs = Table(
    "blobs",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

forms = Table(
    "forms", metadata, Column("digest", Text, primary_key=True), *_texts("kind", "sha256")
)

# Previews and drafts serve the window, and are not evidence.
previews = Table(
    "previews",
    metadata,
    Column("work_id", ForeignKey("works.id"), primary_key=True),
    Column("thumbnail", LargeBinary),
    Column("opening", Text),
)

drafts = Table(
    "drafts",
    metadata,
    Column("work_a", ForeignKey("works.id"), primary_key=True),
    Column("work_b", ForeignKey("works.id"), primary_key=True),
    *_texts("marks"),
)
