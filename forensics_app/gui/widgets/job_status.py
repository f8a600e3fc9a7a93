"""The jobs under way, in the status bar and as a list."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QProgressBar, QTreeWidgetItem, QWidget

from forensics_app.gui.shell.jobs import Job, JobQueue
from forensics_app.gui.widgets.layout import column, row
from forensics_app.gui.widgets.plain import Line, button, tip
from forensics_app.gui.widgets.tables import table

_TICK_MILLISECONDS = 250  # progress is polled, so a job's steps can never flood the event loop


class _JobControls(QWidget):
    """Pause and Cancel, for whichever job `job` names."""

    def __init__(self, jobs: JobQueue) -> None:
        super().__init__()
        self._jobs = jobs
        self.pause, self.cancel = button("Pause", self._pause), button("Cancel", self._cancel)
        self._ticks = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticks.timeout.connect(self.refresh)
        jobs.changed.connect(self.refresh)

    def job(self) -> Job | None:
        return next(iter(self._jobs.active), None)

    def refresh(self) -> None:
        job = self.job()
        for widget in self.pause, self.cancel:
            widget.setEnabled(job is not None and job.active and not job.cancelled)
        self.pause.setText("Resume" if job and job.paused else "Pause")
        if self._jobs.active:
            self._ticks.start()
        else:
            self._ticks.stop()

    def _pause(self) -> None:
        if job := self.job():
            job.pause(not job.paused)
            self.refresh()

    def _cancel(self) -> None:
        if job := self.job():
            self._jobs.cancel(job)
            self.refresh()


class JobStatus(_JobControls):
    def __init__(self, jobs: JobQueue) -> None:
        super().__init__(jobs)
        self.words = Line()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(160, 12)
        layout = row(self._bar, (self.words, 1), self.pause, self.cancel)
        layout.setContentsMargins(8, 0, 0, 0)
        self.setLayout(layout)
        self.refresh()

    def job(self) -> Job | None:
        """The newest that is under way, since that is the one that the user just asked for."""
        running = [job for job in self._jobs.active if job.status == "running"]
        return running[-1] if running else super().job()

    def refresh(self) -> None:
        super().refresh()
        job, others = self.job(), len(self._jobs.active) - 1
        for widget in self._bar, self.pause, self.cancel:
            widget.setVisible(job is not None)
        if job is None:
            self.words.setText("")
            return
        more = f" ({others} more)" if others else ""
        self.words.setText(f"{job.title}: {job.in_words()}{more}")
        self._bar.setRange(0, 1000 if job.step.total or job.paused else 0)
        self._bar.setValue(1000 * job.step.done // max(job.step.total, 1))


class JobList(_JobControls):
    def __init__(self, jobs: JobQueue) -> None:
        super().__init__(jobs)
        self.list = table("Jobs", {"Job": 280, "State": 300})
        self.list.setMinimumHeight(70)
        self.list.currentItemChanged.connect(self.refresh)
        self.setLayout(row(self.list, column(self.pause, self.cancel, None), margin=6))
        self.refresh()

    def job(self) -> Job | None:
        number, listed = self.list.currentIndex().row(), self._jobs.listed
        return listed[number] if 0 <= number < len(listed) else None

    def refresh(self) -> None:
        super().refresh()
        if self.list.topLevelItemCount() > len(self._jobs.listed):
            with QSignalBlocker(self.list):
                self.list.clear()
        for number, job in enumerate(self._jobs.listed):
            item = self.list.topLevelItem(number) or QTreeWidgetItem(self.list, [job.title])
            item.setText(
                1, " · ".join(filter(None, (job.in_words(), job.finding if job.active else "")))
            )
            item.setToolTip(1, job.fault and tip(job.fault))
