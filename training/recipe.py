"""The settings of a training run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from standout.errors import require

Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Rate = Annotated[float, Parameter(validator=validators.Number(gte=0, lte=1))]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults fine-tune the built-in network."""

    train: Literal["network", "scratch", "teacher"] = "network"
    """Fine-tune the network, train it from an ImageNet encoder, or train a teacher."""
    start: Path | None = None
    """An exported model to fine-tune in place of the built-in one."""
    teacher: Path | None = None
    """A teacher.pt for the network to imitate."""
    hold_out: tuple[Path, ...] = ()
    """A dataset whose photos must not be trained on. May be repeated."""
    steps: Count = 1000
    """The number of batches."""
    batch: Count = 16
    """Photos in a batch."""
    rate: Rate = 3e-4
    """The peak learning rate."""
    encoder_rate: Rate = 0.3
    """The encoder's share of that rate."""
    drawn: Rate = 0.1
    """The share of examples that are drawn objects and empty scenes on plain backdrops."""
    light: bool = False
    """Freeze the first stages and the large depthwise filters, which cost a CPU the most."""
    bfloat16: bool = False
    """Compute in bfloat16: faster on GPUs and CPUs that have it, much slower on others."""
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0
    """Decides the batches and the first weights."""

    def __post_init__(self) -> None:
        fine_tuning = self.train == "network"
        require(fine_tuning or not (self.start or self.light), "--start and --light only fine-tune")
        require(self.train != "teacher" or not self.teacher, "a teacher does not take a teacher")
