"""An exchange as one viewer sees it."""

from awen_core.campaign.entities import Identified
from awen_core.catalog.entries import Sphere
from awen_core.catalog.triggers import Circumstance
from awen_core.exchange.record.calls import Call
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.record.state import Bonus, DeadHeat, Manner, Party, Stage
from awen_core.exchange.resolving.comparison import Verdict
from awen_core.values import Id, Name, Text, Value


class HelperView(Value):
    """Someone or something that gives a side one die."""

    name: Name
    """Who or what it is."""
    character: Id | None = None
    """The character behind it."""
    dice: int
    """The dice it rolls with the hand. 0 for an ally, whose die is already set aside."""
    rolled: tuple[int, ...]
    """What those dice showed."""
    gives: int | None
    """The face it gives, once that is known."""


class HandView(Value):
    """One side of an exchange."""

    name: str
    """What to call this side."""
    character: Id | None = None
    """Its character or, where the side is injuries, their bearer."""
    family: Name | None = None
    """Where the side is injuries: their family."""
    concealed: bool = False
    """Whether the Guide keeps this side's dice from the viewer, so that the rest is empty."""
    threat: int | None = None
    """For a bare threat: its dice."""
    action: Text = ""
    """What it is doing."""
    manner: Manner | None = None
    """How it attacks."""
    stakes: Stakes = Stakes()
    """What it gets if it wins."""
    ready: bool = False
    """Whether it has finished making up its hand."""
    calls: tuple[Call, ...] = ()
    """What it has called, in order."""
    struck: tuple[Call, ...] = ()
    """The calls that the Guide has ruled out."""
    dropped: tuple[str, ...] = ()
    """The calls, gear and help that it lost before the roll, as the world changed around it."""
    circumstances: tuple[Circumstance, ...] = ()
    """The declared circumstances that are about this side."""
    dice: int = 0
    """Its dice in hand."""
    place: Bonus | None = None
    """Its place die."""
    boost: Bonus | None = None
    """Its success boost."""
    help: tuple[HelperView, ...] = ()
    """Its helpers."""
    boons: tuple[Name, ...] = ()
    """The boons that fired for it."""
    entered: bool = False
    """Whether its faces are the table's own dice rather than the service's."""
    rolled: tuple[int, ...] = ()
    """What its dice in hand showed."""
    faces: tuple[int, ...] = ()
    """Every die compared, highest first: the hand, the place die and the help."""


class Pair(Value):
    """Two dice compared."""

    actor: int | None
    """The actor's face, or null if they have no dice left."""
    opposition: int | None
    """The opposition's face, or null if it has no dice left."""
    verdict: Verdict
    """What the pair decided."""


class ExchangeView(Identified):
    """One roll of two sides against each other, from its declaration to its outcome."""

    stage: Stage
    """How far it has got."""
    hidden: bool
    """Whether it is kept from players and spectators."""
    sphere: Sphere | None
    """Its general type."""
    circumstances: tuple[Circumstance, ...]
    """The facts that the table has declared."""
    actor: HandView
    """The side that acts."""
    opposition: HandView
    """The side that responds."""
    dead_heats: tuple[DeadHeat, ...] = ()
    """The rolls that tied and were made again."""
    pairs: tuple[Pair, ...] = ()
    """The comparison, pair by pair."""
    winner: Party | None = None
    """Who won, once it is rolled."""
    successes: int | None = None
    """The winner's successes, after boosts, doubling, buying and blocks. None if the winner is
    concealed."""
    account: tuple[str, ...] = ()
    """What happened, a sentence at a time, naming every boon that fired."""
