"""Chooses where models run, and in which number format."""

import platform
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import psutil
import torch

from forensics_app.records.errors import ForensicsError
from forensics_app.records.method import NUMBER_FORMATS

Result = TypeVar("Result")

# Only CUDA's own allocator has an exception class. The rest say it in words, here in lower case.
_MEMORY_SIGNS = (
    *("out of memory", "out_of_memory", "not enough memory", "insufficient memory"),
    *("allocate memory", "memory allocation", "bad_alloc", "bad allocation"),
    *("alloc_failed", "allocation_failed"),  # cuBLAS and cuDNN
    "invalid buffer size",  # MPS
    "paging file is too small",  # Windows
)
_GPU_SIGNS = ("cuda", "cublas", "cudnn", "no kernel", "unable to find an engine", "mps", "metal")


class DeviceFault(ForensicsError):
    """The device cannot do the work. `cause` is the message's first clause, without the fix."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}; {fix}.")
        self.cause = cause


class Placement:
    """The device of one toolkit. Under "auto" it moves to the CPU, for good, if the GPU fails."""

    def __init__(self, asked: str = "auto") -> None:
        """`asked` is a device, and may name a number format too: "cpu/float32"."""
        asked, _, self._asked_format = asked.lower().partition("/")
        if self._asked_format not in ("", *NUMBER_FORMATS):
            raise ForensicsError(
                f"There is no number format named {self._asked_format}; "
                f"choose {' or '.join(NUMBER_FORMATS)}."
            )
        # TF32 keeps 10 bits of each number, so a GPU's float32 would not match a CPU's.
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
        self._is_auto = asked == "auto"
        self.fallback = ""  # a sentence on why it is on the CPU although there is a GPU
        with warnings.catch_warnings(record=True) as said:  # torch's advice on old cards is long
            warnings.simplefilter("always")
            self.device = _pick_device(asked)
            self.run(self._try_device)
        no_driver = [w.message for w in said if str(w.message).startswith("CUDA initialization")]
        if no_driver and self._is_auto and self.device == "cpu" and not self.fallback:
            self._move_to_cpu(f"The GPU cannot be used ({first_clause(no_driver[0])})")

    def number_format(self, takes_integers: bool) -> str:
        """The description model's; the encoders compute in float32. So does a model that is
        asked for a format which it, or the device, lacks."""
        usable = [name for name in native_formats(self.device) if takes_integers or name != "int8"]
        wanted = self._asked_format or usable[0]
        return wanted if wanted in usable else "float32"

    def run(self, action: Callable[[], Result]) -> Result:
        """Calls `action`, which reads `device` itself, and calls it again if the device changes."""
        try:
            with device_faults_explained(self.device):
                return action()
        except DeviceFault as fault:
            if not self._is_auto or self.device == "cpu":
                raise
            self._move_to_cpu(fault.cause)
        return self.run(action)

    def _move_to_cpu(self, cause: str) -> None:
        self.device, self.fallback = "cpu", f"{cause}, so the models ran on the CPU."

    def _try_device(self) -> None:
        """A card that is too old for this build of torch is listed, and fails at first use."""
        if self.device != "cpu":
            try:
                square = torch.ones(8, 8, device=self.device)
                (square @ square).sum().item()
            except Exception as fault:  # starting CUDA raises several classes
                raise _unusable(self.device, fault) from fault
            from forensics_app.models import trial  # it builds on this module

            trial.check_once(self.device, self.number_format(takes_integers=False))


def _pick_device(asked: str) -> str:
    present = ["cpu"]
    if torch.backends.mps.is_available():
        present.insert(0, "mps")
    if torch.cuda.is_available():
        present = ["cuda", *(f"cuda:{n}" for n in range(torch.cuda.device_count())), *present]
    if asked == "auto":
        return present[0]
    if asked not in present:
        raise ForensicsError(
            f"The device {asked} is not available here; choose auto or {' or '.join(present)}."
        )
    return asked


def describe_device(device: str) -> str:
    if not device.startswith("cuda"):
        return "MPS (Apple GPU)" if device == "mps" else "CPU"
    try:
        return f"CUDA ({torch.cuda.get_device_name(device)})"
    except Exception:  # it is named in the sentence that says that it has failed
        return "CUDA device"


def native_formats(device: str) -> tuple[str, ...]:
    """The number formats that the device has instructions for, the best first."""
    if device.startswith("cuda") and torch.cuda.get_device_capability(device)[0] >= 8:
        return ("bfloat16", "float32")
    if device != "cpu" or not has_onednn() or not torch.cpu._is_avx2_supported():
        return ("float32",)
    # oneDNN is asked too, since its settings can forbid what the processor has.
    if torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return ("bfloat16", "int8", "float32")
    return ("int8", "float32")


def has_onednn() -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and bool(torch.backends.mkldnn.is_available())


def free_bytes(device: str) -> int:
    if device.startswith("cuda"):
        held_idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return int(torch.cuda.mem_get_info(device)[0] + held_idle)
    return int(psutil.virtual_memory().available)


def is_out_of_memory(fault: BaseException | None) -> bool:
    """Whether `fault`, or one that a library has wrapped in it, is a failure to get memory."""
    if fault is None or isinstance(fault, ForensicsError):
        return False
    return (
        isinstance(fault, MemoryError | torch.OutOfMemoryError)
        or any(sign in str(fault).lower() for sign in _MEMORY_SIGNS)
        or is_out_of_memory(fault.__cause__)
    )


def is_gpu_fault(fault: BaseException, device: str) -> bool:
    said = str(fault).lower() if isinstance(fault, RuntimeError) and device != "cpu" else ""
    return any(sign in said for sign in _GPU_SIGNS)


def memory_fault(cause: str, device: str) -> DeviceFault:
    other = "" if device == "cpu" else " or --device cpu"
    return DeviceFault(cause, f"close other programs, or choose a smaller --model{other}")


@contextmanager
def device_faults_explained(device: str) -> Iterator[None]:
    try:
        yield
    except Exception as fault:
        if is_out_of_memory(fault):
            cause = f"The model ran out of memory on the {describe_device(device)}"
            raise memory_fault(cause, device) from fault
        if is_gpu_fault(fault, device):
            raise _unusable(device, fault) from fault
        raise


def first_clause(fault: object) -> str:
    """What a library said, short enough to stand in brackets."""
    return str(fault).strip().partition("\n")[0].partition(". ")[0].rstrip(".")


def _unusable(device: str, fault: Exception) -> DeviceFault:
    return DeviceFault(
        f"The {describe_device(device)} cannot run the models ({first_clause(fault)})",
        "choose --device cpu, or run `forensics doctor`",
    )
