"""Whole conflicts enumerated through the commands of play, as the manual says a simulation goes.

It shares nothing with the simulator but the spec, whose contenders must be characters of the game.
A state is a game and its chance, and states that come to the same are merged. What a character has
decided, such as to flee or to give up, is kept in the notes on their sheet.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

from awen_core.characters.character import Character
from awen_core.creation.characters import UpdateCharacter
from awen_core.dice import ScriptedDice
from awen_core.exchange import next_steps
from awen_core.exchange.commands.assisting import Assist
from awen_core.exchange.commands.opening import DeclareExchange, RespondToExchange, TriggerSeries
from awen_core.exchange.commands.steps import Allocate, CallTraits, TakeHelp, UseGear
from awen_core.exchange.exchanges import Exchange, current_exchange
from awen_core.exchange.record.state import Pool
from awen_core.injuries.series import due_series, hostile_ratings, is_series
from awen_core.passing_time import EndTime
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import AgainstTheRules
from harness.dice import LoadedDice
from tests.support.enumeration import every_margin, pools_of, throws


class Enumeration:
    def __init__(self, game, contenders):
        self.states = [(game.fork(None), Fraction(1))]
        self.contenders = {each.character: each for each in contenders}
        self.endings, self.out_for_ever, self.asides = Counter(), Counter(), Counter()

    def step(self, play, *arguments):
        """`play` gives the games that one game can come to, each with its chance."""
        merged = {}
        for game, chance in self.states:
            for after, share in play(game, *arguments):
                key = state_of(after)
                merged[key] = after, merged.get(key, (None, 0))[1] + chance * share
        self.states = list(merged.values())

    def finish(self, ending, has_ended=lambda game: True):
        for game, chance in self.states:
            if has_ended(game):
                self.endings[ending] += chance
                for id in self.contenders:
                    self.out_for_ever[id] += chance * is_gone(game, id)
        self.states = [(game, chance) for game, chance in self.states if not has_ended(game)]

    def end(self, span):
        for game, _ in self.states:
            game.run(EndTime(span=span))

    def series_turns(self, only=None):
        def due(game):
            owed = (each for each in due_series(game.table()) if only in (None, each.character))
            return [each for each in owed if sheet(game, each.character).notes != "left"]

        def turn(game):
            for series in due(game)[:1]:
                exchange = game.run(TriggerSeries.of(series)).id
                bearer = self.contenders[series.character]
                call(game, exchange, "opposition", bearer.holds_with or bearer.calls)
                return [(after, chance) for after, _, chance in every_margin(game, exchange)]
            return [(game, 1)]

        while any(due(game) for game, _ in self.states):
            self.step(turn)


def state_of(game):
    kinds = (kind for kind in game.entities if kind is not Exchange)
    return frozenset(entity.but(revision=0) for kind in kinds for entity in game.all(kind))


def note(game, contender, decision):
    game.run(UpdateCharacter(id=contender.character, notes=decision))


def would_take_turns(game, bearer, family):
    hostile = hostile_ratings(game.table(), bearer, family)
    return family.takes_turns and is_series(family.ratings, hostile)


def sheet(game, id):
    return game.find(Character, id)


def is_gone(game, id):
    return bool((out := sheet(game, id).out_of_play) and out.span == "ever")


def call(game, exchange, side, names):
    """As many of these, and of the other side's injuries, as play offers."""
    table = game.table()
    turns = next_steps.turns(table, current_exchange(table, exchange))
    offered = next(turn for turn in turns if turn.side == side).available
    calls = [each for name in names or () for each in offered if each.name == name]
    calls += [each for each in offered if each.source == "injury"]
    while True:
        with suppress(AgainstTheRules):
            labels = [each.id or each.label for each in calls]
            return game.run(CallTraits(exchange=exchange, side=side, calls=labels, any_order=True))
        calls.pop()


def make_up(game, exchange, side, contender, allies=()):
    hand = {"exchange": exchange, "side": side}
    gear = [each for each in sheet(game, contender.character).gear if each.name in contender.gear]
    help = [{"gear": each.id} for each in gear if each.effect == "assistant"]
    game.run(TakeHelp(help=[*help, *({"ally": ally} for ally in allies)], **hand))
    game.run(UseGear(**hand))
    boons = getattr(call(game, exchange, side, contender.calls).view(game.table()), side)
    chosen = {}
    for slot, effect in (("place", "place_die"), ("boost", "boost")):
        to_beat = getattr(boons, slot).amount if getattr(boons, slot) else 0
        chosen[slot] = next((g.id for g in gear if g.effect == effect and g.rating > to_beat), None)
    game.run(UseGear(**hand, **chosen))


def allocating(game, exchange, choose):
    """Each way that the roll can fall, once `choose` has said what its winner does."""
    for after, rolled, chance in every_margin(game, exchange):
        if rolled.stage == "allocating":
            after.run(Allocate(exchange=exchange, **choose(after, rolled.result)))
        yield after, chance


def assist(game, helper, foe):
    wounds = [f"{f.name} {r}" for f in sheet(game, foe.character).injuries for r in f.ratings]
    hand = {"calls": [*helper.calls, *wounds], "any_order": True, "against": foe.character}
    command = Assist(character=helper.character, **hand)
    dice = len(game.fork(LoadedDice()).run(command).set_aside.faces)
    for faces, ways in throws(Pool(dice=dice)):
        after = game.fork(ScriptedDice(faces))
        after.run(command)
        yield after, Fraction(ways, 6**dice)


def declare_roll(game, harm, attacker, target, allies=()):
    """An attack, or an attempt to flee, that is ready to roll."""
    ids = {"character": attacker.character, "target": target.character}
    intent = {"stakes": harm, "manner": attacker.manner}
    if sheet(game, attacker.character).notes == "fleeing":
        intent = {}
    exchange = game.run(DeclareExchange(**intent, **ids)).id
    answer = {"stakes": harm, "manner": target.manner} if target.strikes_back else {}
    game.run(RespondToExchange(exchange=exchange, **answer))
    make_up(game, exchange, "opposition", target)
    make_up(game, exchange, "actor", attacker, allies)
    make_up(game, exchange, "opposition", target)  # Some calls depend on the other side's.
    return exchange


def rolls(game, exchange, attacker):
    """Each way that it can fall. Someone who was fleeing and has won is away."""
    for after, rolled, chance in every_margin(game, exchange):
        if rolled.result.winner == "actor" and sheet(after, attacker.character).notes == "fleeing":
            note(after, attacker, "away")
        yield after, rolled, chance


def attack(game, harm, attacker, target, allies):
    exchange = declare_roll(game, harm, attacker, target, allies)
    placing = {"actor": attacker.placing, "opposition": target.placing}
    for after, rolled, chance in rolls(game, exchange, attacker):
        if rolled.stage == "allocating":
            after.run(Allocate(exchange=exchange, placing=placing[rolled.result.winner]))
        yield after, chance


def standing(game, side):
    sheets = ((each, sheet(game, each.character)) for each in side)
    return [each for each, its in sheets if not (its.out_of_play or its.notes in ("away", "left"))]


def at_stake(game, fighter, spec):
    return [f for f in sheet(game, fighter.character).injuries if f.name == spec.injury.name]


def decide_to_flee(game, spec, ours, theirs):
    def bears_series(fighter):
        bearer = sheet(game, fighter.character)
        return any(would_take_turns(game, bearer, f) for f in at_stake(game, fighter, spec))

    for fighter in standing(game, ours):
        flees = sheet(game, fighter.character).player if fighter.flees is None else fighter.flees
        count = sum(len(family.ratings) for family in at_stake(game, fighter, spec))
        hurt = (flees or fighter.flees_at) and bears_series(fighter)
        hurt = hurt or (fighter.flees_at and count >= fighter.flees_at)
        if hurt and not any(map(bears_series, standing(game, theirs))):
            note(game, fighter, "fleeing")
    return [(game, 1)]


def leave(game, spec):
    for fighter in (*spec.party, *spec.foes):
        held = [family.held_off for family in at_stake(game, fighter, spec) if family.held_off]
        yields = fighter.yields and any(timer.span != "round" for timer in held)
        own = sheet(game, fighter.character)
        note(game, fighter, "left" * bool(yields or own.is_bound or own.notes in ("away", "left")))
    return [(game, 1)]


def end_round(plays, spec):
    plays.series_turns()
    plays.step(leave, spec)
    plays.end("round")
    plays.finish("all_fall", lambda game: not standing(game, [*spec.party, *spec.foes]))
    plays.finish("party_wins", lambda game: not standing(game, spec.foes))
    plays.finish("foes_win", lambda game: not standing(game, spec.party))


def fight(game, spec):
    """Whoever assists does so with their traits alone."""
    plays = Enumeration(game, [*spec.party, *spec.foes])
    harm = {"outcome": "injure", "injury": spec.injury}

    def turn(game, fighter, ours, theirs, targeting):
        ours = [
            e for e in ours if e in standing(game, ours) or sheet(game, e.character).notes == "away"
        ]
        theirs = standing(game, theirs)
        staying = [each.character for each in ours if not sheet(game, each.character).notes]
        attackers = [e for e in ours if not (e.assists in staying and e.character in staying)]
        if fighter not in attackers or not theirs:
            return [(game, 1)]
        foe = theirs[attackers.index(fighter) % len(theirs) if targeting == "spread" else 0]
        helpers = [e for e in ours if e.assists == fighter.character and e not in attackers]
        games = [(game, 1)]
        for helper in helpers:
            games = [(g, c * share) for one, c in games for g, share in assist(one, helper, foe)]
        allies = [helper.character for helper in helpers]
        return [
            (g, c * share)
            for one, c in games
            for g, share in attack(one, harm, fighter, foe, allies)
        ]

    sides = (spec.party, spec.foes, spec.party_targets), (spec.foes, spec.party, spec.foes_target)
    for _ in range(spec.max_rounds):
        for ours, theirs, targeting in sides:
            plays.step(decide_to_flee, spec, ours, theirs)
            for fighter in ours:
                plays.step(turn, fighter, ours, theirs, targeting)
        end_round(plays, spec)
    plays.finish("undecided")
    return plays


def dangers(game, spec):
    """The worker's series, and then a family that one more mishap would make too much."""
    project, worker = game.find(Project, spec.project), sheet(game, spec.worker.character)
    found = [family for family in worker.injuries if would_take_turns(game, worker, family)]
    for family in worker.injuries:
        if project.mishap and family.name == project.mishap.name:
            hostile = hostile_ratings(game.table(), worker, family)
            order = sorted(family.free, key=lambda rating: rating in hostile and rating < 5)
            order = family.free[::-1] if spec.placing == "high" else order
            worst = family.holding([*family.ratings, *order[: project.threat]])
            found += [family] * (len(worst.ratings) > 3 or would_take_turns(game, worker, worst))
    return found


def has_given_up(game, spec):
    return sheet(game, spec.worker.character).notes == "given up"


def work(game, spec):
    worker, stakes = spec.worker, {"outcome": "progress", "project": spec.project}

    def choose(game, won):
        if won.winner == "opposition":
            return {"placing": spec.placing}
        short = game.find(Project, spec.project).needed - won.successes
        return {"buy": short if 0 < short <= spec.spend else 0}

    if sheet(game, worker.character).out_of_play or has_given_up(game, spec):
        return [(game, 1)]
    exchange = game.run(DeclareExchange(character=worker.character, stakes=stakes)).id
    make_up(game, exchange, "actor", worker)
    return allocating(game, exchange, choose)


def heal_rest_or_work(game, spec):
    worker = spec.worker
    calls = worker.calls if spec.heals_with is None else spec.heals_with
    healer = spec.healer or worker.but(calls=calls, gear=())

    def treatment(game, family):
        stakes = {"outcome": "heal", "injury": {"name": family.name}}
        declared = {"character": healer.character, "target": worker.character, "stakes": stakes}
        exchange = game.run(DeclareExchange(**declared)).id
        make_up(game, exchange, "actor", healer)
        return exchange

    def has_hope(family):
        if not spec.heals or any(each.lasts.span == "ever" for each in family.lockouts):
            return False
        later = game.fork(None)
        if family.lockouts or sheet(game, healer.character).out_of_play:
            later.run(EndTime(span="week"))
        pool, _ = pools_of(later, treatment(later, family))
        return pool.dice or pool.place or pool.help

    in_danger = dangers(game, spec)
    hopes = [*filter(has_hope, in_danger)]
    if spec.gives_up and in_danger and not hopes:
        note(game, worker, "given up")
    today = [f for f in hopes if not (f.lockouts or sheet(game, healer.character).out_of_play)]
    games = allocating(game, treatment(game, today[0]), None) if today else [(game, 1)]
    if (today and not spec.healer) or (hopes and spec.rests):
        return games
    return [(g, chance * share) for one, chance in games for g, share in work(one, spec)]


def project(game, spec):
    plays, worker = Enumeration(game, [spec.worker]), spec.worker.character

    def has_stopped(game):
        own = sheet(game, worker)
        unsafe = any(would_take_turns(game, own, family) for family in own.injuries)
        return has_given_up(game, spec) and not unsafe

    def take_stock(game):
        if spec.gives_up and sheet(game, worker).out_of_play:
            note(game, spec.worker, "given up")
        return [(game, 1)]

    for _ in range(spec.max_days):
        plays.step(heal_rest_or_work, spec)
        plays.finish("finished", lambda game: not game.find(Project, spec.project).needed)
        plays.series_turns(only=worker)
        plays.finish("abandoned", lambda game: is_gone(game, worker))
        plays.step(take_stock)
        plays.end("day")
        plays.finish("given_up", has_stopped)
    plays.finish("given_up", lambda game: has_given_up(game, spec))
    plays.finish("unfinished")
    plays.asides["given_up"] = plays.endings.pop("given_up", 0)
    plays.endings["unfinished"] += plays.asides["given_up"]
    return plays


def healing(game, spec):
    healer, patient = spec.healer or spec.patient, spec.patient.character
    plays = Enumeration(game, [spec.patient])
    declaration = {"target": patient, "stakes": {"outcome": "heal", "injury": spec.injury}}

    def family(game):
        return next((f for f in sheet(game, patient).injuries if f.name == spec.injury.name), None)

    def tend(game):
        if family(game).lockouts or sheet(game, healer.character).out_of_play:
            return [(game, 1)]
        exchange = game.run(DeclareExchange(character=healer.character, **declaration)).id
        make_up(game, exchange, "actor", healer)
        return allocating(game, exchange, None)

    def is_locked_out(game):
        return any(lockout.lasts.span == "ever" for lockout in family(game).lockouts)

    for _ in range(spec.max_days):
        plays.step(tend)
        plays.finish("healed", lambda game: not family(game))
        plays.finish("locked_out", is_locked_out)
        plays.series_turns(only=patient)
        plays.finish("lost", lambda game: is_gone(game, patient))
        plays.end("day")
    plays.finish("unfinished")
    return plays


def rune_duel(game, spec):
    sides = {"actor": spec.challenger, "opposition": spec.rival}
    challenger, rival = (each.character for each in sides.values())
    plays, stakes = Enumeration(game, sides.values()), {"outcome": "duel", "duel": spec.duel}

    def choose(game, won):
        player, loser = sides[won.winner], sheet(game, sides[won.winner.other].character)
        duel = game.find(RuneDuel, spec.duel)
        taken = [r for f in loser.injuries if f.name == "Desperate" for r in f.ratings]
        if not player.goads or duel.score_of(player.character) + won.successes >= duel.target:
            return {}
        rating = (min if player.goads == "low" else max)(set(range(1, 11)) - set(taken))
        return {"injuries": [{"rating": rating, "family": {"name": "Desperate"}}]}

    def move(game):
        exchange = game.run(DeclareExchange(character=challenger, stakes=stakes)).id
        for side in ("opposition", "actor", "opposition"):
            make_up(game, exchange, side, sides[side])
        return allocating(game, exchange, choose)

    def won_by(id):
        return lambda game: game.find(RuneDuel, spec.duel).winner == id

    def out(*ids):
        return lambda game: all(sheet(game, id).out_of_play for id in ids)

    for _ in range(spec.max_rolls):
        plays.step(move)
        plays.finish("challenger_wins", won_by(challenger))
        plays.finish("rival_wins", won_by(rival))
        plays.series_turns()
        plays.finish("undecided", out(challenger, rival))
        plays.finish("challenger_wins", out(rival))
        plays.finish("rival_wins", out(challenger))
        plays.end("round")
    plays.finish("undecided")
    return plays
