from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from awen_core.exchange.hands.best_help import best_help

faces = st.integers(1, 6)


def highest_first(gives):
    return sorted(filter(None, gives), reverse=True)


def test_a_lone_helper_gives_their_highest_die():
    assert best_help([(2, 5, 3)]) == (5,)


def test_two_archers_cannot_both_give_a_six():
    assert best_help([(6, 4), (6, 2)]) == (4, 6)


def test_a_helper_with_nothing_new_to_give_gives_nothing():
    assert best_help([(3,), (3, 3), ()]) == (3, None, None)


def test_a_face_that_an_ally_has_given_is_passed_over():
    assert best_help([(6, 2), (5,)], given=(6, 5)) == (2, None)


def test_helpers_pass_faces_along_to_make_room_for_one_more():
    assert best_help([(6, 3), (6, 5), (5, 4), (4,)]) == (3, 6, 5, 4)


def test_no_more_than_six_helpers_can_give():
    assert highest_first(best_help([range(1, 7)] * 8)) == [6, 5, 4, 3, 2, 1]


def test_no_helpers_give_no_help():
    assert best_help([]) == ()


@settings(max_examples=200)
@given(st.lists(st.lists(faces, max_size=3), max_size=6), st.sets(faces, max_size=3))
def test_the_help_is_the_highest_of_all_the_legal_choices(hands, set_aside):
    choices = product(*({None, *hand} - set_aside for hand in hands))
    legal = [c for c in choices if len(highest_first(c)) == len(set(highest_first(c)))]
    gives = best_help(hands, set_aside)
    assert gives in legal
    assert highest_first(gives) == max(map(highest_first, legal))
