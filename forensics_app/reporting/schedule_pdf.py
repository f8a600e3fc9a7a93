"""A schedule of uses as a PDF of its own."""

from forensics_app.records.report import ReportOptions
from forensics_app.records.uses import ScheduleContent
from forensics_app.reporting import schedule_rows, schedule_wording
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.document import filled
from forensics_app.reporting.pdf import typeset


def schedule_pdf(content: ScheduleContent, options: ReportOptions) -> tuple[bytes, tuple[str, ...]]:
    """Returns PDF/A-2b, and warnings for the user."""
    assets = Assets(options.templates)
    helpers = {"schedule_rows": schedule_rows, "schedule_wording": schedule_wording}
    return typeset(filled("schedule.html", options, assets, content=content, **helpers), assets)
