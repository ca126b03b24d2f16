from tests.support.play import healing, refused


def test_a_duellist_fights_up_close_and_takes_no_help(play):
    hel, troll = play.hero("Duellist", "Firecaller"), play.foe(1)
    play.give(hel, "Imp", "assistant", 1)
    for unsuited in (
        {"manner": "bow"},
        {"response": {"manner": "ranged"}},
        {"help": [{"gear": "Imp"}]},
    ):
        with refused("close quarters"):
            play.attack(hel, ["Duellist"], troll, **unsuited)
    assert play.attack(hel, ["Firecaller", "Duellist"], troll, 43, 1).actor.help == ()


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
