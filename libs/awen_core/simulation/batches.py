"""A batch of trials, moved between states together.

Each row of a batch is one state, with a weight: the number of trials in it or, for an exact answer,
its chance. A roll splits a row over its outcomes, in proportion or by a multinomial draw, and rows
that come to the same state merge again. So cost follows the number of states, not of trials.

Every value in a state is held as a small integer code. A rule is applied to a whole column by
asking it about each different combination of codes, and its answer is remembered for good.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from awen_core.refusals import TooCostly

Codes = NDArray[np.int32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rule = Callable[..., object]
Chances = Callable[..., Iterable[tuple[object, float]]]

MAX_ANSWERS = 1_000_000
MAX_EXACT_STATES = 50_000
MAX_EXACT_MOVES = 2_000_000

_NEGLIGIBLE = 1e-15
_SORTING_PAYS = 100


class TooManyStates(Exception):
    """An exact answer is out of reach."""


class Drawn(NamedTuple):
    """Some rows after they have split."""

    rows: Rows
    origin: Rows
    """For each, the position that it came from among the rows before."""
    outcome: Codes


class Interner:
    """Values by their codes, and what each rule has answered. A rule must be a pure function."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._codes: dict[tuple[type, object], int] = {}
        self._answers: dict[Rule, dict[tuple[int, ...], Any]] = defaultdict(dict)

    def code(self, value: object) -> int:
        code = self._codes.setdefault((type(value), value), len(self.values))
        if code == len(self.values):
            self.values.append(value)
        return code

    def coded(self, values: Iterable[object]) -> Codes:
        return np.array([self.code(value) for value in values], np.int32)

    def each(self, rule: Rule, *arguments: object) -> Codes:
        """A rule's answers. Arguments are arrays of codes, or values that hold for every row."""
        answers, which = self._ask(rule, arguments, self.code)
        return np.array(answers, np.int32)[which]

    def where(self, rule: Rule, *arguments: object) -> Mask:
        """Where a rule's answer is true."""
        answers, which = self._ask(rule, arguments, self.code)
        return np.array([bool(self.values[answer]) for answer in answers], bool)[which]

    def numbers(self, rule: Rule, *arguments: object) -> Rows:
        """The answers themselves, of a rule that gives whole numbers."""
        answers, which = self._ask(rule, arguments, int)
        return np.array(answers, np.intp)[which]

    def chances(self, rule: Chances, *arguments: object) -> tuple[Codes, NDArray[np.float64]]:
        """For each row: the outcomes that a rule lists and their chances, padded with zeros."""
        answers, which = self._ask(rule, arguments, self._outcomes)
        width = max((len(outcomes) for outcomes, _ in answers), default=1)
        codes, chances = np.zeros((len(answers), width), np.int32), np.zeros((len(answers), width))
        # Padding goes first, since a multinomial draw gives any rounding error to the last.
        for number, (outcomes, shares) in enumerate(answers):
            codes[number, -len(outcomes) :], chances[number, -len(outcomes) :] = outcomes, shares
        return codes[which], chances[which]

    def _outcomes(self, listed: Iterable[tuple[object, float]]) -> tuple[Codes, NDArray[Any]]:
        outcomes, chances = zip(*listed, strict=True)
        return self.coded(outcomes), np.array(chances)

    def _ask(
        self, rule: Rule, arguments: Sequence[object], kept_as: Callable[[Any], object]
    ) -> tuple[list[Any], Rows]:
        coded = (a if isinstance(a, np.ndarray) else np.int32(self.code(a)) for a in arguments)
        arrays = np.broadcast_arrays(*coded)
        varying = (array.ravel() for array in arrays if any(array.strides))
        examples, which = _alike(varying, arrays[0].size)
        known, answers = self._answers[rule], []
        for question in zip(*(array.flat[examples].tolist() for array in arrays), strict=True):
            if question not in known:
                known[question] = kept_as(rule(*(self.values[code] for code in question)))
            answers.append(known[question])
        if sum(map(len, self._answers.values())) > MAX_ANSWERS:
            raise TooCostly(
                f"This simulation meets more than {MAX_ANSWERS:,} different situations. "
                "Try fewer trials, or less gear and help."
            )
        return answers, which.reshape(arrays[0].shape)


def _alike(columns: Iterable[Codes], size: int) -> tuple[Rows, Rows]:
    """One row of each kind, and the kind of every row."""
    key, span = np.zeros(size, np.intp), 1
    for column in columns:
        ranks, kinds = _ranked(column, int(column.max(initial=0)) + 1)
        if span * kinds >= 2**63:
            key, span = _ranked(key, span)
        key, span = key * kinds + ranks, span * kinds
    which, kinds = _ranked(key, span)
    examples = np.empty(kinds, np.intp)
    examples[which] = np.arange(size)
    return examples, which


def _ranked(numbers: NDArray[Any], span: int) -> tuple[Rows, int]:
    """Numbers below `span`, renumbered without gaps, and how many differ."""
    if span > _SORTING_PAYS * len(numbers):
        kinds, ranks = np.unique(numbers, return_inverse=True)
        return ranks, len(kinds)
    present = np.zeros(span, bool)
    present[numbers] = True
    kinds, table = np.flatnonzero(present), np.empty(span, np.intp)
    table[kinds] = np.arange(len(kinds))
    return table.take(numbers), len(kinds)


class StateBatch:
    """Without `trials`, weights are chances and the tally is exact."""

    def __init__(self, interner: Interner, trials: int | None, seed: Sequence[int]) -> None:
        self.interner = interner
        self.columns: dict[str, Codes] = {}
        self._generator = np.random.default_rng(seed) if trials else None
        self._weights: NDArray[Any] = np.array([trials or 1.0])
        self.counts: dict[str, dict[str, float]] = {}
        self._trials = trials
        self._moves = 0

    def __getitem__(self, name: str) -> Codes:
        return self.columns[name]

    def __setitem__(self, name: str, codes: Codes) -> None:
        self.columns[name] = codes

    @property
    def rows(self) -> Rows:
        return np.arange(len(self._weights))

    @property
    def is_gone(self) -> bool:
        """Whether what is left is too little for a float to show beside 1."""
        return bool(self._weights.sum() < _NEGLIGIBLE)

    def draw(self, rows: Rows, rule: Chances, *arguments: object) -> Drawn:
        """Split some rows over a rule's outcomes. The other rows keep their numbers."""
        outcomes, chances = self.interner.chances(rule, *arguments)
        if self._generator:
            shares = self._generator.multinomial(self._weights[rows], chances)
        else:
            self._count_moves(len(rows))
            shares = self._weights[rows, None] * chances
            shares = np.where(chances > 0, np.maximum(shares, np.finfo(float).tiny), 0)
        origin, outcome = shares.nonzero()
        after, is_copy = rows[origin], np.diff(origin, prepend=-1) == 0
        if is_copy.any():
            copied, count = after[is_copy], len(self._weights)
            self._keep(np.concatenate([self.rows, copied]))
            after[is_copy] = count + np.arange(len(copied))
        self._weights[after] = shares[origin, outcome]
        return Drawn(after, origin, outcomes[origin, outcome])

    def merge(self) -> None:
        """Make one row of all that are in the same state. This renumbers the rows."""
        if len(self._weights):
            states = np.column_stack([*self.columns.values()])
            examples, which = _alike(states.T, len(states))
            weights = np.bincount(which, self._weights).astype(self._weights.dtype)
            self._keep(examples)
            self._weights = weights

    def count(self, name: str, mask: Mask, codes: Codes) -> None:
        """Add the weight of some rows to a tally, under the value that each has."""
        counts = self.counts.setdefault(name, {})
        kinds, which = np.unique(codes[mask], return_inverse=True)
        for code, weight in zip(kinds, np.bincount(which, self._weights[mask]), strict=True):
            value = str(self.interner.values[code])
            counts[value] = counts.get(value, 0) + float(weight)

    def repeat(self, times: int) -> None:
        """Start a batch's one state several times over, each with the whole weight."""
        self._keep(np.zeros(times, np.intp))

    def retire(self, mask: Mask) -> None:
        self._keep(np.flatnonzero(~mask))

    def _keep(self, rows: Rows) -> None:
        self.columns = {name: codes[rows] for name, codes in self.columns.items()}
        self._weights = self._weights[rows]

    def _count_moves(self, moved: int) -> None:
        self._moves += moved
        if len(self._weights) > MAX_EXACT_STATES or self._moves > MAX_EXACT_MOVES:
            raise TooManyStates
