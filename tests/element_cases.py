"""A case whose runs have hand-made elements."""

from dataclasses import replace

from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.compare import store_run
from forensics_app.jobs.load import load_work
from forensics_app.jobs.references import case_references
from forensics_app.store.case import Case
from tests import builders, elements, findings


def element_case(folder):
    """R1 is of the texts EX-3 and EX-4; R2 of the pictures, against the prior art EX-5 and EX-6."""
    works = builders.lighthouse(), builders.poster(), builders.story(), builders.retelling()
    works += tuple(exhibit.work for exhibit in findings.earlier_works())
    paths = [folder / work.name for work in works]
    for path, work in zip(paths, works, strict=True):
        path.write_bytes(work.analysed_bytes())
    with Case.create(folder / "elements.case") as case:
        list(add_works(case, paths[:4]))
        list(add_works(case, paths[4:], AddOptions("prior-art")))
        a, b = load_work(case, 3), load_work(case, 4)
        case.runs.add(3, 4, a, b, elements.comparison(a, b))
        a, b = load_work(case, 1), load_work(case, 2)
        references = case_references(case, case.works.get(1), case.works.get(2))
        refs, result = [work.ref for work in references.works()], elements.comparison(a, b)
        found = findings.filtration_by_element(result)
        earlier = (replace(one, ref=ref) for one, ref in zip(found.earlier, refs, strict=True))
        result = replace(
            result,
            filtration=replace(found, earlier=tuple(earlier)),
            provenance=replace(result.provenance, prior_art=tuple(refs)),
        )
        store_run(case, 1, 2, a, b, result, references)
    return case.path
