"""Prints what a validation or speed suite measured."""

from forensics_app.cli.terminal import heading, paragraph, table
from forensics_app.records.suite import Figure, SuiteResult


def show_suite(result: SuiteResult) -> None:
    heading(result.suite)
    table(("Measure", "Value", "95% interval", "Sample"), map(_row, result.figures), wrap=True)
    plain = {
        name: value for name, value in result.conditions.items() if not isinstance(value, dict)
    }
    paragraph("; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in plain.items()))
    for note in result.notes:
        paragraph(note)


def _row(figure: Figure) -> tuple[str, str, str, str]:
    interval = " to ".join(map(_number, figure.interval or ()))
    value = f"{_number(figure.value)} {figure.unit}".strip()
    return figure.name, value, interval, "" if figure.n is None else f"{figure.n:,}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
