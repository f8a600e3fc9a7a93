"""The comparisons made in a case, and the descriptions asked about. Neither is ever edited."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, select

from forensics_app.records.asking import Answer, Question
from forensics_app.records.case import Run, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work
from forensics_app.store import changes, forms, log
from forensics_app.store.changes import decoded, encoded, to_json
from forensics_app.store.tables import questions, runs
from forensics_app.store.works import OfWorks

_LISTED = ("id", "at", "user", "work_a", "work_b", "request", "distance", "finding", "status")


class Runs(OfWorks):
    def select(self) -> list[Run]:
        """Oldest first."""
        return self._select()

    def get(self, run_id: int) -> Run:
        if found := self._select(runs.c.id == run_id):
            return found[0]
        raise ForensicsError(f"The case has no run R{run_id}; `forensics runs` lists them.")

    def result(self, run_id: int) -> Comparison:
        run = self.get(run_id)
        if run.status:
            raise ForensicsError(f"{run.label} has no result ({run.status}); choose another run.")
        stored = self._database.scalar(select(runs.c.result).where(runs.c.id == run_id))
        return decoded(Comparison, stored, self._database, f"run {run.label}")

    def others(self, run_id: int) -> dict[int, str]:
        """The digest of what was analysed of each prior-art work and control, by its identifier."""
        stored = self._database.scalar(select(runs.c.others).where(runs.c.id == run_id))
        return decoded(dict[int, str], stored or "{}", self._database, f"run R{run_id}")

    def with_views(self) -> list[int]:
        """A run's identifier for each work of which the model was given less than the whole."""
        return [view.run_id for view in self._database.rows(forms.views())]

    def has_form(self, digest: str) -> bool:
        with self._database.reading() as connection:
            return forms.has(connection, digest)

    def keep_form(self, work: Work) -> str:
        """Keeps what is analysed of a work of the case, and returns its digest."""
        form = forms.Form.of(work)
        with self._database.writing() as connection:
            forms.put(connection, form)
        return form.digest

    def add(
        self,
        a_id: int,
        b_id: int,
        a: Work,
        b: Work,
        result: Comparison,
        others: Mapping[int, str] | None = None,
    ) -> Run:
        """Keeps the result, both works as they were analysed, and what the model was given of each.

        The forms of the `others` must be kept already.
        """
        used = {work.digest: work for work in (*result.views, a, b)}.values()
        new_forms = [forms.Form.of(work) for work in used if not self.has_form(work.digest)]
        with self._database.writing() as connection:
            for form in new_forms:
                forms.put(connection, form)
            for work_id in others or ():
                self._works.get(work_id)  # it may have been purged during the run
            return self._insert(
                connection,
                a_id,
                b_id,
                result.provenance.request,
                status="",
                digest_a=a.digest,
                digest_b=b.digest,
                distance=result.measurement.distance if result.measurement else None,
                finding=result.containment.finding if result.containment else None,
                result=encoded(result),
                others=to_json(others) if others else None,
            )

    def add_unfinished(
        self, a_id: int, b_id: int, request: Request, status: Literal["cancelled", "failed"]
    ) -> Run:
        with self._database.writing() as connection:
            return self._insert(connection, a_id, b_id, request, status=status)

    def _insert(
        self, connection: Connection, a_id: int, b_id: int, request: Request, **columns: Any
    ) -> Run:
        a, b = self._works.get(a_id), self._works.get(b_id)
        change = changes.insert(
            connection,
            runs,
            work_a=a_id,
            work_b=b_id,
            at=log.now(),
            user=log.current_user(),
            request=encoded(request),
            **columns,
        )
        outcome = f" ({columns['status']})" if columns["status"] else ""
        summary = f"R{change['id']}: compared {a.label} with {b.label}{outcome}."
        log.append(connection, "run", f"runs/{change['id']}", summary, [change])
        return self.get(change["id"])

    def _select(self, *conditions: Any) -> list[Run]:
        query = select(*(runs.c[name] for name in _LISTED)).where(*conditions).order_by(runs.c.id)
        with self._database.reading():  # one view, in which no work of a run can have been purged
            return [self._run(row) for row in self._database.rows(query)]

    def _run(self, row: Row[Any]) -> Run:
        a, b = self._works.get(row.work_a), self._works.get(row.work_b)
        request = decoded(Request, row.request, self._database, f"run R{row.id}")
        at = datetime.fromisoformat(row.at)
        return Run(row.id, at, row.user, a, b, request, row.distance, row.finding, row.status)


class Questions(OfWorks):
    def select(self, a_id: int | None = None, b_id: int | None = None) -> list[Question]:
        """Oldest first: all, or those asked of one pair."""
        query = select(questions).order_by(questions.c.id)
        if a_id is not None:
            query = query.filter_by(work_a=a_id, work_b=b_id)
        rows = self._database.rows(query)
        return [
            Question(
                row.id,
                datetime.fromisoformat(row.at),
                row.user,
                decoded(Answer, row.result, self._database, f"question Q{row.id}"),
            )
            for row in rows
        ]

    def pair(self, question_id: int) -> tuple[WorkEntry, WorkEntry]:
        query = select(questions.c.work_a, questions.c.work_b).filter_by(id=question_id)
        with self._database.reading() as connection:
            a_id, b_id = connection.execute(query).one()
            return self._works.get(a_id), self._works.get(b_id)

    def work_ids(self) -> set[int]:
        """Every work that any question names."""
        query = select(questions.c.work_a, questions.c.work_b, questions.c.members)
        with self._database.reading() as connection:
            return {
                work_id
                for *pair, members in connection.execute(query)
                for work_id in (*pair, *decoded(list[int], members, self._database, "question"))
            }

    def add(self, a_id: int, b_id: int, answer: Answer) -> Question:
        with self._database.writing() as connection:
            a, b = self._works.get(a_id), self._works.get(b_id)
            named = [fit.work_id for fit in answer.prior_art] + [
                one.work_id for one in answer.left_out
            ]
            members = [self._works.get(work_id).id for work_id in named]
            change = changes.insert(
                connection,
                questions,
                work_a=a_id,
                work_b=b_id,
                at=log.now(),
                user=log.current_user(),
                members=to_json(members),
                result=encoded(answer),
            )
            summary = f"Q{change['id']}: asked of {a.label} and {b.label}: “{answer.text}”."
            log.append(connection, "ask", f"questions/{change['id']}", summary, [change])
            return self.select(a_id, b_id)[-1]
