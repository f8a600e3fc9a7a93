"""A screenplay against a novel, from cold, at two sizes a factor of ten apart."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import psutil
import regex

from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.containment import text_containment
from forensics_app.bench.suites import BenchOptions
from forensics_app.models.cache import ResultCache
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress
from forensics_app.records.regions import Marks
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Text, text_work

_WORDS = (120_000, 25_000)  # of the novel and the screenplay
_QUICK_DIVISOR = 20
_SENTENCE_WORDS, _SCENE_SENTENCES = 16, 25
_SHARED_LINES, _SHARED_SCENES = 4, 7


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    settings = options.settings
    toolkit = Toolkit(settings.model, settings.device)
    toolkit.cache = ResultCache()  # in memory and empty, so that nothing is already known
    novel, script = (words // (_QUICK_DIVISOR if options.quick else 1) for words in _WORDS)
    rng = np.random.default_rng(settings.seed)
    small, large = _works(novel // 10, script // 10, rng), _works(novel, script, rng)

    with _memory_watched() as memory:
        started = time.perf_counter()
        toolkit.sentences.encode(["Loading the model is no part of the ratio."])
        loading = time.perf_counter() - started
        wall, busy = [], []
        for a, b in (small, large):
            started, used = time.perf_counter(), time.process_time()
            align(prepare(a), prepare(b), toolkit, progress).record()
            wall.append(time.perf_counter() - started)
            busy.append(time.process_time() - used)
        # The sentences are known by now, so this adds the curves and the explanations.
        started, used = time.perf_counter(), time.process_time()
        result = text_containment(*large, Marks(), toolkit, settings, progress)
        whole = loading + wall[1] + time.perf_counter() - started
        whole_busy = busy[1] + time.process_time() - used

    sizes = f"{script:,} words against {novel:,}"
    figures = (
        Figure("Alignment of a tenth of the words, processor time", busy[0], unit="s"),
        Figure(f"Alignment of {sizes}, processor time", busy[1], unit="s"),
        Figure("Cost of ten times the words", busy[1] / busy[0], unit="×"),
        Figure("With curves and explanations, processor time", whole_busy, unit="s"),
        Figure("With curves and explanations, elapsed time", whole, unit="s"),
        Figure("Peak memory", max(memory) / 1e9, unit="GB"),
    )
    note = (
        f"Generated texts that share {_SHARED_LINES} lines and {_SHARED_SCENES} reworded scenes. "
        f"The finding was {result.finding}: {result.reason}"
    )
    conditions = {"model": settings.model, "device": toolkit.device_name}
    return SuiteResult("texts", figures, conditions, (note,))


def _works(novel_words: int, script_words: int, rng: np.random.Generator) -> tuple[Text, Text]:
    """Shuffles the example matter's words, which cost the models what English prose does."""
    paths = sorted((shipped_folder("casefiles") / "example").glob("*.txt"))
    prose = " ".join(path.read_text(encoding="utf-8") for path in paths)
    stock = np.array(regex.findall(r"\b\p{Ll}+\b", prose))
    novel, script = (
        rng.choice(stock, (words // _SENTENCE_WORDS, _SENTENCE_WORDS))
        for words in (novel_words, script_words)
    )
    length = min(_SCENE_SENTENCES, len(script) // (2 * _SHARED_SCENES))
    for scene in range(_SHARED_SCENES):
        source, target = (len(text) * scene // _SHARED_SCENES for text in (novel, script))
        script[target : target + length] = rng.permuted(novel[source : source + length], axis=1)
    script[rng.choice(len(script), _SHARED_LINES)] = rng.choice(novel, _SHARED_LINES)
    return _written(novel, "Chapter", "novel"), _written(script, "Scene", "screenplay")


def _written(sentences: np.ndarray, heading: str, name: str) -> Text:
    pieces = []
    for number, words in enumerate(sentences):
        if number % 100 == 0:
            pieces.append(f"{heading} {number // 100 + 1}\n\n")
        pieces.append(" ".join(words).capitalize() + (".\n\n" if number % 5 == 4 else ". "))
    return text_work("".join(pieces), name)


@contextmanager
def _memory_watched() -> Iterator[list[int]]:
    """Gathers this process's resident size, in bytes, ten times a second."""
    process, finished = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.1):
            sizes.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        finished.set()
        watcher.join()
