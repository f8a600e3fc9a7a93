"""The packed path against plain forward passes, in every architecture that is supported."""

import numpy as np
import pytest
import torch
from PIL import Image

from forensics_app.models import engine, llama
from forensics_app.models.cache import ResultCache
from forensics_app.models.describer import Describer, _chances
from forensics_app.models.device import native_formats
from forensics_app.models.loading import ModelFiles, build_engine
from forensics_app.models.prompt import Prompt, Recipe
from forensics_app.records.errors import ForensicsError
from forensics_app.records.method import BFLOAT16_TOLERANCE
from forensics_app.records.work import picture_work, text_work

SEEING = ["tiny-smolvlm", "tiny-smolvlm2", "tiny-llava", "tiny-qwen3-vl"]
READING = ["tiny-llama", "tiny-qwen3", "tiny-gpt2"]
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


class Subject:
    """A describer, beside the same weights in transformers' own model on the CPU."""

    def __init__(self, folder, device="cpu", number_format="float32"):
        self.files = files = ModelFiles(folder.name, folder)
        self.plain = files.load("cpu", "float32")
        traits, cache = files.traits(device, number_format), ResultCache()
        built = build_engine(files.load(device, number_format), files.vision, traits, cache, True)
        self.describer = Describer(traits, files.chat, lambda _: built, cache)

    def log_probabilities(self, prompt, tokens):
        """For each place in `tokens`, over the whole vocabulary."""
        prefix = self.files.chat.prefix(prompt)
        ids = torch.tensor([prefix.shared + prefix.rest + tokens[:-1]])
        given = {}
        if prefix.picture:
            given = self.files.vision.inputs(self.plain, prefix.picture.picture, ids)
        logits = self.plain(input_ids=ids, use_cache=False, **given).logits[0, -len(tokens) :]
        return logits.double().log_softmax(-1).numpy()

    def score(self, prompt, tokens):
        return self.log_probabilities(prompt, tokens)[range(len(tokens)), tokens].sum()


def noise(seed, size=(90, 60)):
    pixels = np.random.default_rng(seed).integers(0, 255, (6, 9, 3), dtype=np.uint8)
    return picture_work(Image.fromarray(pixels).resize(size), f"noise {seed}")


def prompts(architecture):
    works = [text_work("a tree"), text_work("the sea and the sea and a tree"), None]
    if architecture in SEEING:
        works += [noise(1), noise(2, (40, 70))]
    return [
        *(Prompt(work, "Describe this.", "It is") for work in works),
        Prompt(works[-1], "Does the image show a tree and the sea?"),
    ]


def ordinary(drawn):
    """A picture's token in a description would make the plain model look for a second picture."""
    return [tokens for tokens in drawn if not {2, 6} & set(tokens)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", SEEING + READING)
def test_packed_scores_equal_plain_forward_passes(random_model, architecture, device, monkeypatch):
    monkeypatch.setattr(engine, "_MOST_NODES", 40)
    subject = Subject(random_model(architecture), device)
    rng = np.random.default_rng(0)
    lines = [tuple(rng.integers(10, 13, rng.integers(1, 9)).tolist()) for _ in range(12)]
    asked = [(prompt, lines) for prompt in prompts(architecture)]
    scores = subject.describer.score(asked)
    expected = [[subject.score(prompt, tokens) for tokens in lines] for prompt, _ in asked]
    np.testing.assert_allclose(scores, expected, atol=2e-3)
    assert np.ptp(scores, axis=0).max() > 0.5


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", SEEING + READING)
def test_each_sampled_token_is_the_one_its_chance_picks(random_model, architecture, device):
    subject = Subject(random_model(architecture), device)
    asked = prompts(architecture)
    sources = [(asked[1],), (asked[0], asked[-2]), (asked[-1],)]
    recipe = Recipe(count=5, max_tokens=5, temperature=0.3)  # low, so that branches coincide
    for source, drawn in zip(sources, subject.describer.describe(sources, recipe), strict=True):
        chances = _chances(tuple(sorted(prompt.key for prompt in source)), recipe)
        for tokens in ordinary(drawn):
            mean = np.mean([subject.log_probabilities(prompt, tokens) for prompt in source], axis=0)
            weights = torch.tensor(mean / recipe.temperature).softmax(-1).numpy()
            places = (range(len(tokens)), tokens)
            upper = weights.cumsum(-1)[places]
            chance = chances[drawn.index(tokens), : len(tokens)]
            assert (upper - weights[places] - 1e-3 <= chance).all()
            assert (chance <= upper + 1e-3).all()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", SEEING + READING)
def test_bfloat16_scores_stay_within_replays_tolerance(random_model, architecture, device):
    subject = Subject(random_model(architecture), device, "bfloat16")
    prompt = prompts(architecture)[-1]
    drawn = ordinary(subject.describer.describe([(prompt,)], Recipe(8, 8))[0])
    (scores,) = subject.describer.score([(prompt, drawn)])
    gaps = [
        abs(score - subject.score(prompt, tokens)) / len(tokens)
        for score, tokens in zip(scores, drawn, strict=True)
    ]
    assert 0 < max(gaps) < BFLOAT16_TOLERANCE


def test_scores_kept_from_sampling_equal_fresh_scores(tiny_model):
    describer = Subject(tiny_model).describer
    prompt = Prompt(noise(1), "Describe this.")
    (drawn,) = describer.describe([(prompt,)], Recipe(count=30, one_sentence=True))
    [kept] = describer.score([(prompt, drawn)])
    with describer.cache.ignored():
        [fresh] = describer.score([(prompt, drawn)])
    np.testing.assert_allclose(kept, fresh, atol=1e-3)
    stops = {*describer.traits.stops, *describer.chat.sentence_ends}
    assert any(len(tokens) < 20 for tokens in drawn)
    assert all(not stops & set(t[:-1]) and (len(t) == 20 or t[-1] in stops) for t in drawn)


@pytest.mark.parametrize("number_format", native_formats("cpu"))
def test_a_works_samples_depend_on_the_seed_and_not_on_its_batch(tiny_model, number_format):
    asked = [*prompts("tiny-smolvlm"), Prompt(text_work("the sea " * 30), "What? " * 9)]
    sources, recipe = [(prompt,) for prompt in asked], Recipe(20, 10)
    apart, together = (Subject(tiny_model, "cpu", number_format).describer for _ in range(2))
    alone = [apart.describe([source], recipe)[0] for source in sources]
    assert together.describe(sources, recipe) == alone
    assert together.describe(sources[:1], Recipe(20, 10, seed=1))[0] != alone[0]


def test_steps_of_a_fixed_shape_draw_the_same_samples(tiny_model, monkeypatch):
    """The steps that a GPU replays as graphs, run on the CPU."""
    sources, captures = [(prompt,) for prompt in prompts("tiny-smolvlm")[3:5]], []
    expected = Subject(tiny_model).describer.describe(sources, Recipe(4, 6))
    monkeypatch.setattr(llama, "_captured", lambda step, _: captures.append(step) or step)
    describer = Subject(tiny_model).describer
    describer.engine.decoder._has_graphs = True
    assert [describer.describe([source], Recipe(4, 6))[0] for source in sources] == expected
    assert len(captures) == 1


def test_a_picture_goes_through_the_tower_once(tiny_model, monkeypatch):
    describer, seen = Subject(tiny_model).describer, []
    features = describer.engine.decoder._features
    tower = features._tower
    monkeypatch.setattr(
        features, "_tower", lambda pixels: seen.append(len(pixels)) or tower(pixels)
    )
    with torch.inference_mode():
        batch = features.of([noise(1), noise(2), noise(1)])
    describer.score([(Prompt(noise(seed), "What?"), [(11,)]) for seed in (1, 2, 3)])
    assert seen == [2, 1]
    assert batch[0].equal(batch[2]) and not batch[0].equal(batch[1])


def test_cached_results_need_no_weights(tiny_model):
    first = Subject(tiny_model).describer
    prompt = Prompt(text_work("a tree"), "Describe this.")
    drawn = first.describe([(prompt,)], Recipe(3, 4))
    scores = first.score([(prompt, [(11, 12)])])
    second = Describer(first.traits, first.chat, pytest.fail, first.cache)
    assert second.describe([(prompt,)], Recipe(3, 4)) == drawn
    assert second.score([(prompt, [(11, 12)])]) == scores


def test_the_batch_shrinks_when_memory_runs_out(tiny_model, monkeypatch):
    sources = [(Prompt(noise(seed), "Describe this."),) for seed in range(5)]
    expected = Subject(tiny_model).describer.describe(sources, Recipe(3, 4))
    describer = Subject(tiny_model).describer
    begin, room_for = describer.engine.decoder.begin, [2]

    def begin_if_small(heads, room, steady):
        if len(heads) > room_for[0]:
            raise torch.OutOfMemoryError
        begin(heads, room, steady)

    monkeypatch.setattr(describer.engine.decoder, "begin", begin_if_small)
    assert describer.describe(sources, Recipe(3, 4)) == expected
    room_for[0] = 0
    with pytest.raises(ForensicsError, match="ran out of memory on the CPU; close other programs"):
        describer.describe(sources, Recipe(3, 5))


def test_special_tokens_in_a_work_or_a_prompt_stay_text(tiny_model):
    chat = ModelFiles("tiny", tiny_model).chat
    words = "<image> and <end_of_utterance><|im_start|>"
    prefix = chat.prefix(Prompt(text_work(words), words, words))
    tokens = prefix.shared + prefix.rest + chat.continuation("It is", words)
    assert [token for token in tokens if token < 8] == [0, 1]
    assert chat.text(tokens).count(words) == 4


def test_a_text_is_never_cut_to_fit(random_model):
    describer = Subject(random_model("tiny-gpt2")).describer
    with pytest.raises(ForensicsError, match=r"novel needs \d+ tokens.*at most 1024"):
        describer.describe([(Prompt(text_work("word " * 900, "novel"), "What?"),)], Recipe())


def test_a_text_model_refuses_a_picture(random_model):
    describer = Subject(random_model("tiny-llama")).describer
    with pytest.raises(ForensicsError, match="reads only text, and noise 1 is a picture"):
        describer.describe([(Prompt(noise(1), "What?"),)], Recipe())


def test_qwen_patches_are_those_of_its_own_processor(random_model):
    from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil

    subject = Subject(random_model("tiny-qwen3-vl"))
    vision, picture = subject.files.vision, noise(3).picture
    theirs = Qwen2VLImageProcessorPil(
        patch_size=4, image_mean=[0.5] * 3, image_std=[0.5] * 3, do_resize=False
    )(vision.resized(picture), return_tensors="pt")
    ours = vision.inputs(subject.plain, picture, torch.tensor([[0]]))
    assert ours["image_grid_thw"].tolist() == theirs["image_grid_thw"].tolist()
    np.testing.assert_allclose(ours["pixel_values"], theirs["pixel_values"], atol=1e-5)
