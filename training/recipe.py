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
    """The defaults fine-tune the built-in `neural`."""

    network: Literal["neural", "precise"] = "neural"
    """Which network to train."""
    train: Literal["network", "scratch"] = "network"
    """Fine-tune that network, or start from its pretrained encoder alone."""
    start: Path | None = None
    """An exported model or a run's checkpoint.pt, to fine-tune in place of the built-in one."""
    teacher: Path | None = None
    """A model or checkpoint of precise, whose map and tokens neural imitates at each step."""
    unlabelled: tuple[Path, ...] = ()
    """A folder of photos without masks, which only the teacher labels. May be repeated."""
    hold_out: tuple[Path, ...] = ()
    """A dataset whose photos must not be trained on. May be repeated."""
    steps: Count = 1000
    """The number of batches."""
    batch: Count = 16
    """Photos in a batch."""
    side: Annotated[int, Parameter(validator=validators.Number(gte=64))] = 336
    """An example has about as many pixels as a square of this side."""
    rate: Rate = 3e-4
    """The peak learning rate."""
    encoder_rate: Rate | None = None
    """The encoder's share of that rate; by default 0.3 for neural and 0.03 for precise."""
    drawn: Rate = 0.1
    """The share of examples that are drawn objects and empty scenes on plain backdrops."""
    cutouts: Path | None = None
    """A folder of pictures with transparent backgrounds, to stage in scenes."""
    backdrops: Path | None = None
    """A folder of photos without a subject, such as floors and walls, to stage them on."""
    staged: Rate = 0.15
    """The share of examples that are such scenes."""
    paired: Rate = 0.03
    """The share of examples that show two photos' subjects side by side, differently lit."""
    adapt: bool = False
    """Train all of precise but DINOv2's large matrices, beside which small adapters learn."""
    light: bool = False
    """Freeze the layers that cost a CPU the most: for neural, or with --adapt."""
    bfloat16: bool = False
    """Compute in bfloat16: faster on GPUs and CPUs that have it, much slower on others."""
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0
    """Decides the batches and the first weights."""

    def __post_init__(self) -> None:
        fine_tuning = self.train == "network"
        require(
            fine_tuning or not (self.start or self.light or self.adapt),
            "--start, --light and --adapt only fine-tune",
        )
        neural = self.network == "neural"
        require(neural or not self.teacher, "--teacher is for neural")
        require(neural or self.adapt or not self.light, "--light is for neural, or for --adapt")
        require(self.teacher or not self.unlabelled, "--unlabelled needs a --teacher")
        require(not (neural and self.adapt), "--adapt is for precise")
        require(sum(self.shares) <= 1, "the shares add up to over 1")

    @property
    def shares(self) -> tuple[float, float, float]:
        """Of the examples that are drawn, staged and paired."""
        return self.drawn, self.staged * bool(self.cutouts), self.paired
