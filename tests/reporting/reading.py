"""Reads a report back, as a reader's software would."""

import re
from contextlib import closing

import pypdfium2


def squeezed(text):
    """Without white space, so that a phrase is found wherever its lines happen to break."""
    return re.sub(r"\s+", "", text.replace("\ufffe", "-"))


class Report:
    def __init__(self, path):
        self.bytes = path.read_bytes()
        with closing(pypdfium2.PdfDocument(self.bytes)) as pdf:
            self.sizes = [page.get_size() for page in pdf]
            self.pages = [page.get_textpage().get_text_range() for page in pdf]
            self.bookmarks = {
                mark.get_title(): mark.get_dest().get_index() for mark in pdf.get_toc()
            }
            self.attachments = pdf.count_attachments()
            self.body_boxes = [_body_boxes(page) for page in pdf]
            self.body = "\n".join(
                page.get_textpage().get_text_bounded(bottom=55, top=page.get_height() - 60)
                for page in pdf
            )

    def __contains__(self, phrase):
        return squeezed(phrase) in squeezed(self.body)

    def has_paragraph(self, text):
        """Whole, or broken at a page's end, where a floating figure's words may come between."""
        whole, body = squeezed(text), squeezed(self.body)
        cut = next(end for end in range(len(whole), -1, -1) if whole[:end] in body)
        return cut == len(whole) or self.page_with(whole[:cut]) + 1 == self.page_with(whole[cut:])

    def page_with(self, phrase):
        return next(n for n, page in enumerate(self.pages) if squeezed(phrase) in squeezed(page))


def _body_boxes(page):
    """Left, bottom, right and top of each run of text between the head and the foot."""
    text = page.get_textpage()
    boxes = [text.get_rect(index) for index in range(text.count_rects())]
    return [box for box in boxes if 55 < box[1] < page.get_height() - 65]
