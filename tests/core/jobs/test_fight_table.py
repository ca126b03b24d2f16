import json

import pytest

from awen_core.jobs.fight_table import FightTable
from awen_core.jobs.simulations import FightJob
from awen_core.refusals import InvalidInput, TooCostly, TooLarge

DUEL = {"party": [{"dice": 3}], "foes": [{"dice": 2}]}


def rows(**fields):
    spec = FightTable(**fields)
    return [json.loads(spec.work(part)) for part in spec.parts()]


def test_each_row_is_the_fight_that_would_be_simulated_alone():
    sampling = {"method": "sampled", "trials": 200, "seed": 7, "max_rounds": 9}
    found = rows(
        party=[{"dice": 1}, {"dice": 9, "name": "Hel"}],
        foes=[{"dice": 3}],
        party_ranges={"fighter": 2, "dice": [4, 2]},
        foe_ranges={"count": [1, 2]},
        **sampling,
    )
    assert [(r["party_dice"], r["foe_count"]) for r in found] == [(4, 1), (4, 2), (2, 1), (2, 2)]
    for row in found:
        party = [{"dice": 1}, {"dice": row["party_dice"], "name": "Hel"}]
        foes = [{"dice": 3, "count": row["foe_count"]}]
        alone = FightJob(party=party, foes=foes, **sampling).simulate()
        wins = row["party_wins_low"], row["party_wins"], row["party_wins_high"]
        assert wins == (alone.party_wins.low, alone.party_wins.value, alone.party_wins.high)
        assert row["worst_risk"] == max(risk.ever.value for risk in alone.party)
        assert (row["rounds"], row["trials"], row["seed"]) == (alone.rounds.mean.value, 200, 7)
    assert found[1]["party"] == "dice=1/dice=4,name=Hel"
    assert found[1]["foes"] == "dice=3,count=2"
    assert {"injury=Wounded", "max_rounds=9"} < set(found[1]["settings"].split(","))


def test_a_fight_that_nobody_can_win_has_no_length():
    [row] = rows(**DUEL, injury={"name": "False-Marked"})
    assert (row["undecided"], row["rounds"]) == (1, None)


@pytest.mark.parametrize(
    ("change", "refusal", "words"),
    [
        ({"foe_ranges": {"fighter": 2}}, InvalidInput, "has only 1 entry"),
        ({"party": [{"ratings": [3]}], "party_ranges": {"dice": [1]}}, InvalidInput, "plain dice"),
        ({"foes": [{"dice": 1}] * 2, "foe_ranges": {"count": [1, 50]}}, TooLarge, "at most 50"),
        ({"foe_ranges": {"dice": [1] * 143, "count": [1] * 7}}, TooLarge, "would have 1,001"),
        ({"foe_ranges": {"count": [9] * 200}, "trials": 10**6}, TooCostly, "limit is 3,600"),
    ],
)
def test_a_table_that_cannot_be_run_is_refused_before_any_row(change, refusal, words):
    with pytest.raises(refusal, match=words):
        FightTable(**DUEL | change).parts()


def test_a_row_that_fails_is_named(monkeypatch):
    def work(self, part):
        raise TooCostly("There are too many states.")

    monkeypatch.setattr(FightJob, "work", work)
    spec = FightTable(**DUEL, foe_ranges={"dice": [1, 2]})
    with pytest.raises(TooCostly, match="In row 2: There are too many states"):
        spec.work(spec.parts()[1])
