"""`forensics doctor`."""

from forensics_app.cli.options import AsJson
from forensics_app.cli.terminal import print_json, say, showing_progress
from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.wording import series


def doctor(as_json: AsJson = False) -> None:
    """Check the device, models, libraries, fonts and disk, and give the fix for each fault."""
    from forensics_app.jobs.doctor.examine import examine

    with showing_progress() as progress:
        diagnoses = examine(progress)
    if as_json:
        print_json(
            [
                {"check": d.check, "status": d.status, "found": d.found, "mend": d.fix}
                for d in diagnoses
            ]
        )
    else:
        for diagnosis in diagnoses:  # never wrapped, so that a command can be copied
            status = "ok" if diagnosis.status == "ok" else diagnosis.status.upper()
            say(f"{status:<9}{diagnosis.check:<10}{diagnosis.found}")
            if diagnosis.fix:
                say(f"{'':<19}{diagnosis.fix}")
    if faults := [diagnosis.check for diagnosis in diagnoses if diagnosis.status == "fault"]:
        raise ForensicsError(
            f"The check found a fault in: {series(faults)}; fix each as it says, and check again."
        )
