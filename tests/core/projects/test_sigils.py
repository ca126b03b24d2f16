import pytest

from awen_core.projects.starting import StartSigil
from tests.support.play import refused, toward

SIGILS = [
    ("Green Caller", "Green-Waking Aura", "Thorn-Lashed"),
    ("Ice-fog Walker", "Ice-Fog Aura", "Frozen"),
    ("Thunder-Handed", "Thunder Aura", "Shocked"),
]


def draw(play, sigilite, praxis, *dice):
    sigil = play.do(StartSigil, character=sigilite, praxis=praxis, rating=2, threat=1)
    assert sigil.target == 3
    return play.roll(sigilite, [praxis], *dice, stakes=toward(sigil), buy=2, placing="low")


@pytest.mark.parametrize(("praxis", "aura", "backlash"), SIGILS)
def test_a_sigil_risks_backlash_and_raises_an_aura_for_one_scene(play, praxis, aura, backlash):
    hel = play.hero(praxis)
    draw(play, hel, praxis, 1, 6)
    assert play.injuries(hel) == {backlash: (1,)}
    assert "Hel draws on Sigilite." in draw(play, hel, praxis, 6, 1).account
    assert play.roll(hel, [aura, praxis], 65, 1).actor.dice == 2
    assert play.roll(hel, ["Raider"], 6, 1).actor.boons == ()
    play.end("scene")
    with refused("raised first"):
        play.roll(hel, [praxis])


def test_a_sigilite_is_immune_to_the_direct_effects_of_their_own_sigils_only(play):
    hel, twin, other = (play.hero(p) for p in ("Thunder-Handed", "Thunder-Handed", "Green Caller"))
    draw(play, hel, "Thunder-Handed", 6, 1)
    bolt = ["Thunder-Handed"]
    assert "Sigilite makes that 0." in play.attack(hel, bolt, twin, 6).account
    with refused("cannot be turned on"):
        play.attack(hel, ["Thunder Aura"], twin)
    assert play.attack(hel, bolt, twin, 6, circumstances=["indirect"]).successes == 1
    assert play.attack(hel, bolt, other, 6).successes == 1


def test_ice_fog_wounds_are_cold_to_a_jotunn(play):
    hel = play.hero("Ice-fog Walker")
    draw(play, hel, "Ice-fog Walker", 6, 1)
    assert play.attack(hel, ["Ice-fog Walker"], play.hero("Jotunn"), 6).successes == 0
