import pytest

from awen_core.exchange.commands.steps import Allocate
from tests.support.play import healing, injuring, refused


def names(exchange, boon):
    return boon in " ".join(exchange.account)


@pytest.mark.parametrize(
    ("trait", "boon"),
    [("Ghul", "Alchemical Constitution"), ("Striga", "Owlkind"), ("Court-Scribe", "Rune-minded")],
)
def test_a_boon_places_a_five_when_its_trait_is_called(play, trait, boon):
    hel = play.hero(trait)
    fired, idle = play.roll(hel, [trait], 2, 1), play.roll(hel, ["Raider"], 2, 1)
    assert (fired.actor.faces, names(fired, boon)) == ((5, 2), True)
    assert (idle.actor.faces, names(idle, boon)) == ((2,), False)


@pytest.mark.parametrize(
    ("praxis", "boon"),
    [
        ("Deathbinder", "Abyssal Familiar"),
        ("Firecaller", "Empyreal Ally"),
        ("Totem Hunter", "Primal Familiar"),
    ],
)
def test_a_familiar_helps_with_two_dice_when_its_praxis_is_called(play, praxis, boon):
    hel = play.hero(praxis)
    fired, idle = play.roll(hel, [praxis], 2, 36, 1), play.roll(hel, ["Raider"], 2, 1)
    assert (fired.actor.faces, fired.actor.boons, names(fired, boon)) == ((6, 2), (boon,), True)
    assert not names(idle, boon)


def test_blood_memory_helps_with_unhurried_work_and_never_in_a_fight(play):
    hel, slow = play.hero("Duergar"), {"circumstances": ["unhurried"]}
    fired = play.roll(hel, ["Raider"], 2, 36, 1, **slow)
    assert (fired.actor.faces, names(fired, "Blood Memory")) == ((6, 2), True)
    assert not names(play.roll(hel, ["Raider"], 2, 1), "Blood Memory")
    assert not names(play.attack(hel, ["Raider"], play.foe(1), 2, 1, **slow), "Blood Memory")


def test_regeneration_is_for_ones_own_body_and_for_resisting_age(play):
    una, jif = play.hero("Tuatha", name="Una"), play.hero(name="Jif")
    for patient, name in ((una, "Wounded"), (una, "Convinced"), (jif, "Wounded")):
        play.hurt(patient, 3, name=name)
    own = play.roll(una, [], 4, stakes=healing())
    assert (own.actor.faces, names(own, "Regeneration")) == ((5,), True)
    assert play.roll(una, [], 4, circumstances=["resisting_age"]).actor.faces == (5,)
    assert play.roll(una, [], 4, stakes=healing("Convinced")).actor.faces == ()
    assert play.roll(una, [], 4, stakes=healing(), target=jif).actor.faces == ()


def test_chill_fortitude_takes_one_off_privation_even_down_to_none(play):
    hel = play.hero("Jotunn")
    spared = play.roll(hel, [], 4, response={"stakes": injuring("Winded")})
    assert (spared.successes, spared.stage, names(spared, "Chill Fortitude")) == (0, "done", True)
    frostbite = {"stakes": injuring(causes=["cold"])}
    assert play.roll(hel, [], 44, response=frostbite, placing="low").successes == 1
    cut = play.roll(hel, [], 44, response={"stakes": injuring()})
    assert (cut.successes, names(cut, "Chill Fortitude")) == (2, False)


def test_awakened_adds_a_success_to_a_win_with_its_praxis(play):
    hel = play.hero("Edgerunner")
    won = play.roll(hel, ["Edgerunner"], 6, 1)
    assert (won.successes, names(won, "Awakened")) == (2, True)
    for idle in (play.roll(hel, ["Edgerunner"], 1, 6), play.roll(hel, ["Raider"], 6, 1)):
        assert (idle.successes, names(idle, "Awakened")) == (1, False)


@pytest.mark.parametrize(("blow", "injuries"), [(6, 1), (65, 1), (654, 2)])
def test_steel_defence_turns_one_injury_but_never_the_last(play, blow, injuries):
    lost = play.roll(play.hero("Duellist"), ["Duellist"], 1, blow, response={"stakes": injuring()})
    assert (lost.successes, names(lost, "Steel Defence")) == (injuries, blow != 6)


def test_steel_defence_needs_a_called_praxis_and_physical_injuries(play):
    hel = play.hero("Duellist")
    for calls, injury in ((["Raider"], "Wounded"), (["Duellist"], "Spirit-Torn")):
        lost = play.roll(hel, calls, 1, 654, response={"stakes": injuring(injury)})
        assert (lost.successes, names(lost, "Steel Defence")) == (3, False)


def test_steel_defence_spreads_the_ratings_where_there_is_room(play):
    hel, wounds = play.hero("Duellist"), {"response": {"stakes": injuring()}}
    lost = play.roll(hel, ["Duellist"], 1, 654, **wounds)
    with refused("4 or less and another 5 or more"):
        play.do(Allocate, exchange=lost.id, injuries=[{"rating": 1}, {"rating": 2}])
    play.do(Allocate, exchange=lost.id, placing="low")
    assert play.injuries(hel) == {"Wounded": (1, 5)}
    play.hurt(hel, 1, 2, 3, 4)
    play.roll(hel, ["Duellist"], 1, 654, placing="high", **wounds)
    assert play.injuries(hel) == {"Wounded": (1, 2, 3, 4, 9, 10)}


def test_steel_defence_comes_before_chill_fortitude(play):
    hel, winded = play.hero("Duellist", "Jotunn"), {"stakes": injuring("Winded")}
    assert play.roll(hel, ["Duellist"], 1, 6, response=winded).successes == 0
    lost = play.roll(hel, ["Duellist"], 1, 654, response=winded)
    play.do(Allocate, exchange=lost.id, injuries=[{"rating": 1}])
    assert play.injuries(hel) == {"Winded": (1,)}


def test_a_threat_that_stakes_frozen_deals_cold(play):
    frost = {"stakes": injuring("Frozen")}
    assert play.roll(play.hero("Jotunn"), [], 65, response=frost).successes == 1


def test_a_cause_belongs_to_its_blow_and_not_to_the_family(play):
    hel, troll = play.hero("Jotunn"), play.foe(2)
    cold = play.attack(
        troll, [], hel, 65, stakes=injuring("Bleeding", causes=["cold"]), placing="low"
    )
    sword = play.attack(troll, [], hel, 65, stakes=injuring("Bleeding"), placing="low")
    assert (cold.successes, sword.successes) == (1, 2)


def test_regeneration_is_for_whoever_resists_the_ageing(play):
    witch, elder = play.hero("Tuatha", name="Witch"), play.hero("Tuatha", name="Elder")
    ageing = {"stakes": injuring("Aged"), "circumstances": ["resisting_age"]}
    cast = play.attack(witch, ["Raider"], elder, 6, **ageing)
    assert (cast.actor.boons, cast.opposition.boons) == ((), ("Regeneration",))
    assert (cast.actor.circumstances, cast.opposition.circumstances) == ((), ("resisting_age",))


def test_a_tuatha_who_tends_anothers_ageing_has_no_regeneration(play):
    healer, patient = play.hero("Tuatha"), play.hero(name="Jif")
    play.hurt(patient, 5, name="Aged")
    tending = {"target": patient, "stakes": healing("Aged"), "circumstances": ["resisting_age"]}
    assert play.roll(healer, ["Raider"], 6, 1, **tending).actor.place is None


def test_chill_fortitude_stops_one_of_the_injuries_that_overflow_into_frozen(play):
    jotunn = play.hero("Jotunn")
    play.hurt(jotunn, *range(1, 11))
    blow = play.attack(play.foe(3), [], jotunn, 654)
    frost = [{"rating": rating, "family": {"name": "Frozen"}} for rating in (1, 2, 3)]
    done = play.do(Allocate, exchange=blow.id, injuries=frost)
    assert play.injuries(jotunn)["Frozen"] == (1, 2)
    assert "Hel is spared Frozen 3 by Chill Fortitude." in done.account
