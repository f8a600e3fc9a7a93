"""A small production, and a schedule of it that is written out and not searched for."""

from dataclasses import replace

from PIL import Image

from forensics_app.intake.read import read_bytes
from forensics_app.jobs import cross
from forensics_app.jobs.add import AddOptions
from forensics_app.records.alignment import Passage, PassagePair
from forensics_app.records.regions import Span
from forensics_app.records.schedule import Place, Schedule, ScheduleRequest, Side, Use, address_of
from forensics_app.records.search import LeftOut
from forensics_app.records.work import ReadOptions
from forensics_app.store.case import Case
from tests import builders
from tests.cases import picture_file, text_file

WHOLE = ((0, 0), (1, 0), (1, 1), (0, 1))
CORNER = ((0, 0), (0.25, 0), (0.25, 0.25), (0, 0.25))
LONG_NAME = "=1+1 &lt;" + "spring-catalogue-" * 8 + "0042.tif"


def production(folder):
    """Makes `designs` and `shop`. The fox is on page 2 of the catalogue, and the owl on page 3."""
    designs = [
        picture_file(folder / "designs" / f"{n}.png", len(n) + ord(n[0]))
        for n in ("fox", "owl", "yak")
    ]
    text_file(folder / "designs" / "story.txt")
    text_file(folder / "shop" / "blurb.txt", f"{builders.STORY}\n\nBuy now.")
    (folder / "shop" / "privileged-memo.jpg").write_bytes(b"")
    pages = [Image.new("RGB", (256, 192), colour) for colour in ("white", "ivory", "azure")]
    for page, design in zip(pages[1:], designs, strict=False):
        page.paste(Image.open(design))
    pages[0].save(folder / "shop" / LONG_NAME, save_all=True, append_images=pages[1:])
    return folder / "designs", folder / "shop"


def stored_schedule(case, designs, shop, link=False, rows=slice(None), **request):
    """Its rows are of the fox, the owl (a lead) and the story."""
    a, b = (
        cross.select_side(case, str(folder), AddOptions(role, link=link))
        for folder, role in ((designs, "claimant"), (shop, "accused"))
    )
    named = {member.name[-9:]: member for member in (*a.members, *b.members)}

    def place(name, page=None, **fields):
        member = named[name[-9:]]
        data = b"".join(case.originals.parts(member.work_id))
        work = read_bytes(data, member.name, ReadOptions(page=page))
        case.runs.keep_form(work)
        cited = f"page {page}" if page else ""
        return Place(
            member,
            work.kind,
            address_of(ReadOptions(page=page)),
            work.digest,
            page,
            cited,
            **fields,
        )

    def pictured(name, page, finding, match):
        small = place(LONG_NAME, page, share=0.0625, outlines=(CORNER,))
        return Use(place(name, share=1, outlines=(WHOLE,)), small, finding, match, "It is there.")

    passage = Passage(Span(0, 40), "line 1", (Span(0, 40),), builders.STORY[:40])
    texts = place("story.txt", share=1), place("blurb.txt", share=0.9)
    pair = PassagePair("wording", passage, passage, "W1", 8)
    uses = (
        replace(pictured("fox.png", 2, "a_in_b", "reproduction"), transform="mirrored"),
        pictured("owl.png", 3, "indeterminate", "layout"),
        Use(*texts, "a_in_b", "wording", "The words are there.", passages=(pair,)),
    )
    yak = named["yak.png"]
    analysed = tuple(member for member in a.members if member != yak)
    sides = (
        Side(a.name, analysed, (LeftOut(yak, "screened_out"),), 4),
        Side(b.name, b.members, b.unread, 4),
    )
    return cross.keep(case, Schedule(*sides, ScheduleRequest(**request), uses[rows], 10, 3))


def scheduled_case(folder, link=False):
    """The path of a closed case with the schedule S1."""
    with Case.create(folder / "studio.case") as case:
        stored_schedule(case, *production(folder), link)
    return case.path
