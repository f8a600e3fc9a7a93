"""Turns a prompt into the tokens that a model was trained to expect."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from forensics_app.models.prompt import Prompt, Tokens
from forensics_app.models.vision import Vision
from forensics_app.records.work import Picture, Text

_SLOT = "\ue000"  # stands for the message while the template is rendered
_LLAVA_LAYOUT = "USER: {picture}{slot} ASSISTANT:"
_BARE_LAYOUT = "{slot}\nAnswer:"


@dataclass(frozen=True, eq=False)
class Prefix:
    """A tokenised prompt. Its `shared` tokens begin every question about one work."""

    shared: Tokens
    rest: Tokens  # never empty
    picture: Picture | None = None

    @cached_property
    def key(self) -> tuple[str, Tokens]:
        return (self.picture.digest if self.picture else "", self.shared)


class ChatFormat:
    """Only the template can produce a special token. Whatever a work or a user says is text."""

    def __init__(self, tokenizer: Any, template: str | None, vision: Vision | None) -> None:
        self._tokenizer = tokenizer
        self._decode = tokenizer.backend_tokenizer.decode
        self._template = template
        self._vision = vision
        layout = json.loads(tokenizer.backend_tokenizer.to_str())
        self._special = {token["content"]: token["id"] for token in layout["added_tokens"]}
        longest_first = sorted(self._special, key=len, reverse=True)
        self._splitter = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        self._plain = Tokenizer.from_str(
            json.dumps(layout | {"added_tokens": [], "truncation": None, "padding": None})
        )
        self._frames = {False: self._frame(False)}
        if vision is not None:
            self._frames[True] = self._frame(True)

    def prefix(self, prompt: Prompt) -> Prefix:
        whole = self._encode(prompt, prompt.opening)
        work = prompt.work
        if work is None:
            cut = len(whole) - 1
        elif isinstance(work, Picture):
            assert self._vision is not None
            cut = len(whole) - whole[::-1].index(self._vision.token_id)
        else:
            # The last token of the text can merge with what follows it.
            before, _ = self._frames[False]
            cut = len(self._tokens(before, _quoted(work), "")) - 1
        return Prefix(whole[:cut], whole[cut:], work if isinstance(work, Picture) else None)

    def continuation(self, opening: str, words: str) -> Tokens:
        """The tokens of `words`, where they follow `opening` in an answer."""
        empty = Prompt(None, "")
        begun = self._encode(empty, opening)
        return self._encode(empty, f"{opening} {words}".lstrip())[len(begun) :]

    def text(self, tokens: Tokens) -> str:
        return str(self._decode(tokens, skip_special_tokens=True)).strip()

    @cached_property
    def sentence_ends(self) -> Tokens:
        ids = sorted(self._plain.get_vocab().values())
        pieces = self._plain.decode_batch([[token] for token in ids])
        return tuple(n for n, piece in zip(ids, pieces, strict=True) if re.search(r"[.\n]", piece))

    def _encode(self, prompt: Prompt, answer: str) -> Tokens:
        work = prompt.work
        before, after = self._frames[isinstance(work, Picture)]
        message = (
            f"{_quoted(work)}\n{prompt.question}" if isinstance(work, Text) else prompt.question
        )
        if isinstance(work, Picture) and self._vision is not None:
            before = before.replace(self._vision.placeholder, self._vision.block(work.picture))
        gap = " " if answer and not after[-1:].isspace() else ""
        return self._tokens(before, message, after, gap + answer)

    def _tokens(self, before: str, message: str, after: str, answer: str = "") -> Tokens:
        # Splitting leaves plain text at the even places and special tokens at the odd ones.
        first, second = self._splitter.split(before), self._splitter.split(after)
        pieces = [*first[:-1], first[-1] + message + second[0], *second[1:]]
        pieces[-1] += answer
        tokens: list[int] = []
        for place, piece in enumerate(pieces):
            if place % 2:
                tokens.append(self._special[piece])
            elif piece:
                # A lone surrogate, which a command line can carry, is not valid for a tokenizer.
                valid = piece.encode(errors="replace").decode()
                tokens += self._plain.encode(valid, add_special_tokens=False).ids
        return tuple(tokens)

    def _frame(self, with_picture: bool) -> tuple[str, str]:
        """What the template puts before and after the message."""
        start = self._tokenizer.bos_token or ""
        if self._template is None:
            layout = _BARE_LAYOUT if self._vision is None else _LLAVA_LAYOUT
            picture = f"{self._vision.placeholder}\n" if self._vision and with_picture else ""
            rendered = start + layout.format(picture=picture, slot=_SLOT)
        else:
            parts = [{"type": "image"}] if with_picture else []
            parts.append({"type": "text", "text": _SLOT})
            rendered = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": _SLOT if self._vision is None else parts}],
                chat_template=self._template,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                date_string="01 Jan 2025",  # some templates would print today's date
            )
            adds_start = self._tokenizer("a").input_ids[0] == self._tokenizer.bos_token_id
            if adds_start and not rendered.startswith(start):
                rendered = start + rendered
        before, after = rendered.split(_SLOT)
        return before, after


def read_template(folder: Path, tokenizer: Any) -> str | None:
    """A picture model's template is its processor's, which cannot load without torchvision."""
    if (jinja := folder / "chat_template.jinja").is_file():
        return jinja.read_text(encoding="utf-8")
    if (wrapped := folder / "chat_template.json").is_file():
        return str(json.loads(wrapped.read_text(encoding="utf-8"))["chat_template"])
    return str(tokenizer.get_chat_template()) if tokenizer.chat_template else None


def _quoted(work: Text) -> str:
    return f'Text: "{work.text.strip()}"'
