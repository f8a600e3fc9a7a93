"""CUDA graphs: one launch in place of the hundreds that a step of a language model makes."""

from collections.abc import Callable, Sequence

import torch


def captured(
    function: Callable[..., torch.Tensor], examples: Sequence[torch.Tensor]
) -> Callable[..., torch.Tensor]:
    """`function`, for inputs shaped like `examples`. Each call overwrites the last one's result.

    It is run on the examples first, so running it twice must do no harm.
    """
    inputs = [example.clone() for example in examples]
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.device(inputs[0].device):
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            function(*inputs)  # libraries set themselves up on first use, which cannot be captured
        torch.cuda.current_stream().wait_stream(stream)
        with torch.cuda.graph(graph, stream=stream):
            result = function(*inputs)

    def replay(*values: torch.Tensor) -> torch.Tensor:
        for held, value in zip(inputs, values, strict=True):
            held.copy_(value)
        graph.replay()
        return result

    return replay
