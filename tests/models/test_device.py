"""GPUs that fail, simulated on the CPU: no test here touches a real one."""

import errno
import warnings

import numpy as np
import pytest
import tokenizers
import torch
import transformers

from forensics_app.analysis.compare import compare
from forensics_app.models import llama, loading, trial
from forensics_app.models.cache import ResultCache
from forensics_app.models.device import Placement
from forensics_app.models.encoders import PatchEncoder, SentenceEncoder
from forensics_app.models.engine import Engine
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import text_work

NO_KERNEL = RuntimeError("CUDA error: no kernel image is available for execution\nLong advice")
NO_MEMORY = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    RuntimeError("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
    RuntimeError("Invalid buffer size: 9.00 GB"),
    RuntimeError("MPS backend out of memory"),
    RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 9 bytes"),
    RuntimeError("unable to mmap 9 bytes from file: Cannot allocate memory (12)"),
    OSError("The paging file is too small for this operation to complete. (os error 1455)"),
    OSError(errno.ENOMEM, "Cannot allocate memory"),
    MemoryError(),
]
CHECK_ONCE = trial.check_once
PIXELS = np.zeros((28, 28, 3), np.uint8)


def raising(fault):
    def fail(*_, **__):
        raise fault

    return fail


@pytest.fixture
def card(monkeypatch):
    """A listed card that passes its trial. What is sent to it stays on the CPU."""
    ones, to = torch.ones, torch.nn.Module.to
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "GTX 1080")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (8, 0))
    monkeypatch.setattr(torch, "ones", lambda *a, **k: ones(*a, **k | {"device": "cpu"}))
    monkeypatch.setattr(torch.nn.Module, "to", lambda m, d: to(m, "cpu" if d == "cuda" else d))
    monkeypatch.setattr(loading, "free_bytes", lambda _: 10**10)
    monkeypatch.setattr(trial, "check_once", lambda *_: None)


@pytest.fixture(scope="module")
def encoders(tmp_path_factory, tiny_model):
    """For each encoder, a function that loads a tiny one and gives a function that runs it."""
    small = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    patches, sentences = map(tmp_path_factory.mktemp, ("patches", "sentences"))
    transformers.Dinov2Model(transformers.Dinov2Config(**small)).save_pretrained(patches)
    transformers.BertModel(transformers.BertConfig(**small)).save_pretrained(sentences)
    tokenizer = tokenizers.Tokenizer.from_file(str(tiny_model / "tokenizer.json"))
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("end", 1), ("start", 0))
    tokenizer.save(str(sentences / "tokenizer.json"))

    def read_sentences(placement):
        return SentenceEncoder(sentences, placement).encode(["One.", "Another one."])

    return {
        transformers.Dinov2Model: lambda placed: PatchEncoder(patches, placed).encode(PIXELS)[1],
        transformers.BertModel: read_sentences,
    }


def distance(model, device):
    toolkit = Toolkit(str(model), device)
    toolkit.cache = ResultCache()
    request = Request(Settings(samples=3, max_tokens=4), only="distance")
    return compare(text_work("A fox runs."), text_work("The tide is out."), request, toolkit)


def fail_when_trying(monkeypatch):
    ones = torch.ones

    def trial(*sizes, **options):
        return raising(NO_KERNEL)() if options.get("device") == "cuda" else ones(*sizes, **options)

    monkeypatch.setattr(torch, "ones", trial)


def have_no_room(monkeypatch):
    monkeypatch.setattr(loading, "free_bytes", lambda device: 10**10 if device == "cpu" else 9)


def fail_when_loading(monkeypatch):
    def send(model, device):
        return raising(NO_MEMORY[1])() if device == "cuda" else model

    monkeypatch.setattr(torch.nn.Module, "to", send)


def compute_wrongly(monkeypatch):
    """Attention that forgets its mask, in the card's number format alone."""
    attend = llama.LlamaLayers._attend

    def unmasked(layers, heads, bias, *rest):
        return attend(layers, heads, bias * (bias.dtype == torch.float32), *rest)

    monkeypatch.setattr(llama.LlamaLayers, "_attend", unmasked)
    monkeypatch.setattr(trial, "check_once", CHECK_ONCE)
    monkeypatch.setattr(trial, "shared_cache", ResultCache)


def fail_half_way(monkeypatch):
    score = Engine.score

    def score_on_cpu(engine, *arguments):
        if engine.decoder.dtype == torch.bfloat16:
            raise NO_MEMORY[0]
        return score(engine, *arguments)

    monkeypatch.setattr(Engine, "score", score_on_cpu)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (fail_when_trying, "(GTX 1080) cannot run the models (CUDA error: no kernel image"),
        (have_no_room, "the CUDA (GTX 1080) has 0.0 GB free"),
        (fail_when_loading, "ran out of memory on the CUDA (GTX 1080)"),
        (compute_wrongly, "The CUDA (GTX 1080) gives wrong results in bfloat16"),
        (fail_half_way, "ran out of memory on the CUDA (GTX 1080)"),
    ],
)
@pytest.mark.usefixtures("unsearched")
def test_auto_moves_to_the_cpu_and_cuda_is_refused(tiny_model, card, monkeypatch, harm, cause):
    monkeypatch.setattr(torch.cpu, "_is_avx2_supported", lambda: False)  # so float32 on the CPU
    expected = distance(tiny_model, "cpu")
    harm(monkeypatch)
    result = distance(tiny_model, "auto")
    model = result.provenance.model
    assert result.measurement.distance == pytest.approx(expected.measurement.distance, abs=1e-5)
    assert (model.device, model.dtype, result.warnings) == ("CPU", "float32", (model.fallback,))
    assert cause in model.fallback and model.fallback.endswith("so the models ran on the CPU.")
    with pytest.raises(ForensicsError) as caught:
        distance(tiny_model, "cuda")
    said = str(caught.value)
    assert cause in said and "--device cpu" in said and "\n" not in said


def test_a_card_that_has_passed_is_not_checked_again(card, monkeypatch, tmp_path):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path))
    monkeypatch.setattr(trial, "check_once", CHECK_ONCE)
    assert Placement().device == "cuda"
    monkeypatch.setattr(trial, "disagreement", lambda *_: float("nan"))
    assert Placement().device == "cuda"
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "another card")
    assert Placement().device == "cpu"


def test_a_driver_that_is_too_old_is_named(monkeypatch):
    def is_available():
        warnings.warn("CUDA initialization: The NVIDIA driver is too old. Update it", stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert "driver is too old), so the models ran on the CPU" in Placement().fallback
    assert Placement("cpu").fallback == ""


@pytest.mark.parametrize("fault", NO_MEMORY, ids=repr)
@pytest.mark.parametrize("stage", ["loading", "running"])
def test_every_model_explains_every_lack_of_memory(tiny_model, encoders, monkeypatch, fault, stage):
    if stage == "loading":
        monkeypatch.setattr(transformers.PreTrainedModel, "from_pretrained", raising(fault))
    else:
        monkeypatch.setattr(Engine, "_read", raising(fault))
        for model_class in encoders:
            monkeypatch.setattr(model_class, "forward", raising(fault))
    for run in (lambda _: distance(tiny_model, "cpu"), *encoders.values()):
        with pytest.raises(ForensicsError, match="ran out of memory on the CPU; close other"):
            run(Placement("cpu"))


def test_an_encoder_moves_to_the_cpu_too(encoders, card, monkeypatch):
    fail_when_loading(monkeypatch)
    for run in encoders.values():
        np.testing.assert_array_equal(run(placement := Placement()), run(Placement("cpu")))
        assert "ran out of memory on the CUDA" in placement.fallback


def test_sentences_are_read_in_smaller_batches_when_memory_runs_out(encoders, monkeypatch):
    run, forward = encoders[transformers.BertModel], transformers.BertModel.forward
    expected = run(Placement("cpu"))

    def one_at_a_time(model, input_ids, **rest):
        return forward(model, input_ids, **rest) if len(input_ids) == 1 else raising(MemoryError)()

    monkeypatch.setattr(transformers.BertModel, "forward", one_at_a_time)
    np.testing.assert_allclose(run(Placement("cpu")), expected, atol=1e-5)


def test_a_fault_of_our_own_is_not_blamed_on_the_card(card):
    with pytest.raises(RuntimeError, match="shapes"):
        Placement().run(raising(RuntimeError("shapes cannot be multiplied")))


def test_tf32_is_off():
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = True
    Placement("cpu")
    assert not torch.backends.cudnn.allow_tf32 and not torch.backends.cuda.matmul.allow_tf32
