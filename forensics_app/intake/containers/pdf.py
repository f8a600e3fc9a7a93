"""The files that are attached to a PDF, which are all that a PDF portfolio holds."""

from functools import partial

from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.isolation import isolated
from forensics_app.intake.reading import Source


def unpack(source: Source) -> Packing:
    attached = enumerate(isolated("pdf.document", source, "attachments"), 1)
    return Packing(
        [
            Member(str(number), name or "attachment", name, len(data), partial(bytes, data))
            for number, (name, data) in attached
        ]
    )
