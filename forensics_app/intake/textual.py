"""Files that are characters from end to end."""

from forensics_app.intake.charsets import decode
from forensics_app.intake.reading import Reading, Source


def read(source: Source) -> Reading:
    reading = Reading("plain text")
    reading.text = decode(source.data, source.options.encoding, reading.notes)
    return reading
