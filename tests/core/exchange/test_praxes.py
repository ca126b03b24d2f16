import pytest

from awen_core.exchange.commands.opening import TriggerSeries
from awen_core.exchange.commands.steps import CallTraits
from awen_core.projects.rune_duels import StartRuneDuel
from awen_core.projects.starting import StartProject
from tests.support.play import STRIKING_BACK, healing, injuring, refused, toward


def test_a_duellist_fights_up_close_and_takes_no_help(play):
    hel, troll = play.hero("Duellist", "Firecaller"), play.foe(1)
    play.give(hel, "Imp", "assistant", 1)
    for unsuited in (
        {"manner": "bow"},
        {"response": {"manner": "ranged"}},
        {"help": [{"gear": "Imp"}]},
    ):
        with refused("close quarters"):
            play.attack(hel, ["Duellist"], troll, **{"response": STRIKING_BACK} | unsuited)
    assert (
        play.attack(
            hel, ["Firecaller", "Duellist"], troll, 43, 1, response=STRIKING_BACK
        ).actor.help
        == ()
    )


def test_a_team_fighter_must_give_or_take_help_in_close_combat(play):
    hel, jif = play.hero("Team Fighter"), play.hero("Team Fighter", name="Jif")
    with refused("giving help"):
        play.roll(hel, ["Team Fighter"])
    with refused("close combat"):
        play.assist(jif, ["Team Fighter"], manner="bow")
    play.assist(jif, ["Team Fighter"], 5)
    assert play.roll(hel, ["Team Fighter"], 2, 1, help=[{"ally": jif}]).actor.faces == (5, 2)


def test_steelbow_needs_a_bow(play):
    hel = play.hero("Steelbow")
    with refused("with a bow"):
        play.roll(hel, ["Steelbow"], manner="armed")
    assert play.assist(hel, ["Steelbow"], 4, manner="bow").set_aside.faces == (4,)


def test_a_rune_general_only_assists_in_physical_conflicts(play):
    hel = play.hero("Rune-General")
    with refused("assisting others"):
        play.roll(hel, ["Rune-General"])
    with refused("physical conflict"):
        play.assist(hel, ["Rune-General"], sphere="social")
    aside = play.assist(hel, ["Rune-General"], 2).set_aside
    assert (aside.faces, aside.boons) == ((5, 2), ("Rune-minded",))


def test_stonebreaker_takes_up_a_weapon_only_with_steelfinger(play):
    bare, armed = play.hero("Stonebreaker"), play.hero("Stonebreaker", "Steelfinger")
    with refused("Steelfinger"):
        play.roll(bare, ["Stonebreaker"], manner="armed")
    for fighter, manner in ((bare, "unarmed"), (bare, None), (armed, "armed")):
        assert play.roll(fighter, ["Stonebreaker"], 6, 1, manner=manner).actor.dice == 1


def test_a_mender_heals_bodies_and_nothing_else(play):
    hel = play.hero("Mender")
    play.hurt(hel, 5)
    play.hurt(hel, 5, name="Convinced")
    with refused("only physical"):
        play.roll(hel, ["Mender"], stakes=healing("Convinced"))
    with refused("only physical"):
        play.attack(hel, ["Mender"], play.foe(1))
    play.roll(hel, ["Mender"], 1, 26, 5, stakes=healing())
    assert play.injuries(hel) == {"Convinced": (5,)}


def test_an_apprentice_assists_or_works_beside_the_full_vocation(play):
    hel = play.hero("Thief", "Apprentice (Thief)")
    with refused("Thief is called too"):
        play.roll(hel, ["Apprentice (Thief)"])
    assert play.roll(hel, ["Apprentice (Thief)", "Thief"], 43, 1).actor.dice == 2
    assert play.assist(hel, ["Apprentice (Thief)"], 4).set_aside.faces == (4,)


def test_a_duellist_neither_dodges_nor_faces_a_dodge(play):
    hel, troll = play.hero("Duellist"), play.foe(1)
    with refused("both sides attack"):
        play.attack(hel, ["Duellist"], troll)
    with refused("both sides attack"):
        play.attack(troll, [], hel, response={"calls": ["Duellist"]})
    parry = {"calls": ["Duellist"], "manner": "armed"}
    assert play.attack(troll, [], hel, 1, 6, response=parry).opposition.dice == 1


def _on_a_project(play, hel, praxis):
    poem = play.do(StartProject, character=hel, name="A poem", target=5, threat=1)
    play.roll(hel, [praxis], stakes=toward(poem))


def _in_a_social_action(play, hel, praxis):
    play.roll(hel, [praxis], sphere="social")


def _in_a_social_response(play, hel, praxis):
    play.roll(play.foe(1), [], target=hel, sphere="social", response={"calls": [praxis]})


def _in_a_dodge(play, hel, praxis):
    play.attack(play.foe(1), [], hel, response={"calls": [praxis]})


def _assisting_socially(play, hel, praxis):
    play.assist(hel, [praxis], sphere="social")


def _healing_a_mind(play, hel, praxis):
    play.hurt(hel, 5, name="Convinced")
    play.roll(hel, [praxis], stakes=healing("Convinced"))


def _against_a_series(play, hel, praxis):
    play.hurt(hel, 1, 2, 3, 4)
    turn = play.do(TriggerSeries, character=hel, family="Wounded").id
    play.do(CallTraits, exchange=turn, side="opposition", calls=[praxis])


def _at_runes(play, hel, praxis):
    duel = play.do(StartRuneDuel, challenger=hel, rival=play.foe(1), target=5)
    play.roll(hel, [praxis], stakes={"outcome": "duel", "duel": duel.id})


@pytest.mark.parametrize("praxis", ["Duellist", "Steelbow", "Stonebreaker", "Mender", "Flask"])
@pytest.mark.parametrize(
    "attempt",
    [
        _in_a_social_action,
        _in_a_social_response,
        _in_a_dodge,
        _assisting_socially,
        _healing_a_mind,
        _against_a_series,
        _at_runes,
    ],
)
def test_what_has_been_declared_counts_on_every_path(play, praxis, attempt):
    hel = play.hero("Raider" if praxis == "Flask" else praxis)
    play.give(hel, "Flask", "trait", 5, preparation="flask")
    with refused(f"^{praxis} "):
        attempt(play, hel, praxis)


@pytest.mark.parametrize("praxis", ["Duellist", "Steelbow", "Stonebreaker", "Mender"])
def test_no_praxis_of_war_or_healing_writes_a_poem(play, praxis):
    with refused(f"^{praxis} "):
        _on_a_project(play, play.hero(praxis), praxis)


def test_a_stonebreaker_can_declare_that_a_project_is_done_by_blows(play):
    hel = play.hero("Stonebreaker")
    gate = play.do(StartProject, character=hel, name="The gate", target=5, threat=1)
    assert (
        play.roll(hel, ["Stonebreaker"], 6, 1, stakes=toward(gate), manner="unarmed").successes == 2
    )


def test_a_mender_does_not_assist_in_an_attack(play):
    hel = play.hero("Mender")
    for attack in ({"manner": "armed"}, {"against": play.foe(1)}):
        with refused("heals only"):
            play.assist(hel, ["Mender"], **attack)


def test_a_manner_of_attack_is_physical(play):
    hel, jif = play.hero(), play.hero(name="Jif")
    knife = {"manner": "armed", "stakes": injuring("Stabbed")}
    with refused("must be social too"):
        play.roll(hel, [], target=jif, sphere="social", response=knife)
    with refused("must be social too"):
        play.roll(hel, [], sphere="social", response=knife)
    with refused("cannot be social"):
        play.roll(hel, [], target=jif, sphere="social", **knife)
    assert play.roll(hel, ["Raider"], 6, 1, manner="bow").sphere == "physical"


@pytest.mark.parametrize(
    ("injury", "type"),
    [
        ("Convinced of the Crown", "mental"),
        ("convinced:  the Crown is just", "mental"),
        ("Out of Favour at court", "social"),
        ("Bound to Serve the Duke", "social"),
        ("Convincedly Stabbed", "physical"),
    ],
)
def test_an_injury_named_after_one_in_the_book_is_of_its_type(play, injury, type):
    swayed = play.roll(play.hero("Raider"), [], 654, response={"stakes": injuring(injury)})
    assert (swayed.opposition.stakes.injury.type, swayed.opposition.stakes.injury.name) == (
        type,
        injury,
    )


def test_steel_defence_does_not_block_a_conviction(play):
    belief = {"stakes": injuring("Convinced of the Crown")}
    assert play.roll(play.hero("Duellist"), ["Duellist"], 1, 654, response=belief).successes == 3


@pytest.mark.parametrize(
    ("calls", "why"),
    [
        (["Steelbow", "Stonebreaker"], "up close"),
        (["Steelbow", "Duellist"], "up close"),
        (["Duellist", "Flask"], "close quarters"),
    ],
)
def test_one_manner_must_suit_every_call_though_none_is_declared(play, calls, why):
    hel = play.hero(*(call for call in calls if call != "Flask"))
    play.give(hel, "Flask", "trait", 5, preparation="flask")
    with refused(why):
        play.attack(hel, calls, play.foe(1), response=STRIKING_BACK)


@pytest.mark.parametrize("call", ["Steelbow", "Flask"])
def test_a_foe_who_shoots_or_throws_is_not_at_close_quarters(play, call):
    hel, jif = play.hero("Duellist"), play.hero("Steelbow", name="Jif")
    play.give(jif, "Flask", "trait", 5, preparation="flask")
    missile = STRIKING_BACK | {"calls": [call]}
    with refused("close quarters"):
        play.attack(hel, ["Duellist"], jif, manner="armed", response=missile)


@pytest.mark.parametrize(
    "praxis", ["Rune-Duelist", "Court-Scribe", "Cursemaker", "Deathbinder", "Apothecary"]
)
def test_a_praxis_of_study_or_spellcraft_deals_no_blows(play, praxis):
    hel, troll = play.hero(praxis), play.foe(1)
    for manner in ("armed", None):
        with refused("no help in a physical attack"):
            play.attack(hel, [praxis], troll, manner=manner)


def test_an_oath_adds_nothing_to_its_bearers_own_action_against_someone(play):
    hel = play.hero("Calm-Keeper")
    with refused("only in resisting temptation"):
        play.roll(hel, ["Calm-Keeper"], target=play.foe(1), sphere="social")
    tempted = {"sphere": "social", "response": {"calls": ["Calm-Keeper", "Oathbound 9"]}}
    assert play.roll(play.foe(1), [], 1, 65, target=hel, **tempted).opposition.dice == 2


def test_only_the_pure_bodied_oath_resists_a_curse(play):
    witch, curse = play.hero("Cursemaker"), {"outcome": "curse"}

    def cursing(oath, *dice):
        resisting = {"calls": [oath, "Oathbound 9"]}
        victim = play.hero(oath)
        return play.attack(witch, ["Cursemaker"], victim, *dice, stakes=curse, response=resisting)

    with refused("only in resisting temptation"):
        cursing("Calm-Keeper")
    assert cursing("Pure-Bodied", 1, 11, 65).opposition.dice == 2
