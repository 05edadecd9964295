from hullbreach.envs.engine.compiling import compile_kernel, type_of
from hullbreach.envs.kit.jit import rule
from hullbreach.envs.kit.records import new_record


class Table:
    fancy: bool
    score: int


class PlainTable(Table):
    never_fancy: bool


class FancyTable(Table):
    bonus: int


@rule
def add_bonus(table):
    table.score += table.bonus


@rule
def take_turn(table):
    table.score += 1
    if table.fancy and table.score > 0:
        add_bonus(table)


def score_after_a_turn(tables):
    def play(tables):
        take_turn(tables[0])

    compile_kernel(play, [type_of(tables)], "a test")(tables)
    return tables["score"][0]


def test_rules_behind_a_flag_that_is_never_set_are_not_compiled():
    assert score_after_a_turn(new_record(PlainTable)) == 1  # `add_bonus` would not compile for it
    assert score_after_a_turn(new_record(FancyTable, fancy=True, bonus=4)) == 5
