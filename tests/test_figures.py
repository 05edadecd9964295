"""The axes, labels and fonts of a report's figures and of a run's learning curve."""

from itertools import combinations_with_replacement
from pathlib import Path

import pytest

from hullbreach.evaluation.naming import Named
from hullbreach.evaluation.reports import figures
from hullbreach.evaluation.reports.figures import Estimate
from hullbreach.evaluation.reports.fine_print import win_rate_against
from hullbreach.evaluation.reports.scales import rate_ticks
from hullbreach.evaluation.reports.sections.tournaments import tournament_section
from hullbreach.evaluation.reports.sections.trainings import study_section
from hullbreach.evaluation.reports.sources import read_sources
from hullbreach.evaluation.reports.summaries import Curve
from hullbreach.storage.runs import Checkpoint, Score, read_manifest
from hullbreach.training.curve import curve_figure

STORED = Path(__file__).parent / "stored/format_1"


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize(
    ("rates", "points"),
    [
        ([0.0], [0, 1, 2, 3, 4, 5]),
        ([1.0], [95, 96, 97, 98, 99, 100]),
        ([0.5, 0.501], [47, 48, 49, 50, 51, 52, 53]),
        ([0.42, 0.69], [40, 45, 50, 55, 60, 65, 70]),
        ([0.07, 0.14], [7, 8, 9, 10, 11, 12, 13, 14]),  # times 100, both lie just above their tick
        ([0.03, 0.93], [0, 20, 40, 60, 80, 100]),
    ],
)
def test_ticks_are_round_and_span_five_points_or_more(rates, points):
    assert rate_ticks(rates) == [point / 100 for point in points]


def test_ticks_enclose_any_rates_and_never_pass_0_or_100_percent():
    for low, high in combinations_with_replacement([n / 61 for n in range(62)], 2):
        ticks = rate_ticks([low, high])
        assert 0 <= ticks[0] <= low <= high <= ticks[-1] <= 1
        assert ticks[-1] - ticks[0] < max(1.7 * (high - low), 0.07)


def test_a_curves_axis_holds_its_band_and_the_legend_explains_it():
    curve = Curve("ppo", [0, 900], [0.2, 0.3], [(0.16, 0.24), (0.21, 0.39)], seeds=3)
    (axes,) = figures.learning_curves([curve], "Win rate", []).axes
    assert axes.get_ylim() == (0.15, 0.4)
    assert legend_of(axes) == ["ppo (mean of 3 seeds)", "95% interval over seeds"]


def test_a_curve_of_one_point_has_no_fractions_of_a_step():
    (axes,) = figures.learning_curves([Curve("ppo", [0], [0.2], [], seeds=1)], "Win rate", []).axes
    assert list(axes.get_xticks()) == [0, 1]
    assert legend_of(axes) == ["ppo (1 seed)"]


def test_the_axis_of_results_holds_each_seed_and_baseline():
    row = Estimate("ppo", 0.5, (0.48, 0.52), samples=[0.43, 0.5], baselines={"scripted": 0.61})
    (axes,) = figures.estimates([row], "Win rate", []).axes
    assert axes.get_xlim() == (0.4, 0.65)


def test_a_heat_maps_colours_span_its_rates_and_its_numbers_stay_legible():
    axes, _ = figures.heat_map({("a", "x"): 0.11, ("a", "y"): 0.19}, ("Down", "Across"), []).axes
    assert axes.images[0].get_clim() == (0.1, 0.2)
    assert [text.get_color() for text in axes.texts] == ["white", "black"]


def test_an_axis_names_the_opponent_only_if_every_row_met_it():
    old = Named("scripted", "1", None)
    assert win_rate_against([old, old]) == "Win rate against scripted"
    assert win_rate_against([old, old._replace(version="2")]) == "Win rate"
    assert win_rate_against([Named("self", None, None)]) == "Win rate in self-play"


def test_labels_say_whose_wins_they_are_and_promise_no_interval_for_one_seed():
    found = read_sources([STORED / "sweep", STORED / "tournament.json"], [])
    (study,) = found.studies
    (tournament,) = found.tournaments.items()
    blocks = [*study_section(study).blocks, *tournament_section(*tournament).blocks]
    axes = {block.title: block.figure.axes[0] for block in blocks if block.figure}
    assert axes["Results"].get_xlabel() == "Win rate against hijack"
    assert axes["Learning curves"].get_ylabel() == "Win rate against hijack, in validation"
    assert axes["Win matrix"].get_title() == "Win rate as players"
    assert axes["Ratings as hijackers"].get_xlabel().startswith("Elo rating as hijackers")
    assert axes["Ratings as hijackers"].get_xlim() == pytest.approx((-50, 50))


def test_a_runs_curve_holds_its_intervals_and_the_script_and_counts_one_sides_games():
    manifest = read_manifest(next(STORED.glob("sweep/cells/*/run")))
    scores = {"red": Score(games=400, wins=120), "blue": Score(games=400, wins=160)}
    manifest.checkpoints = [Checkpoint(steps=900, seconds=1, games=9, validation=scores)]
    manifest.scripted_validation = {"red": Score(games=400, wins=210)}
    (axes,) = curve_figure(manifest).axes
    assert axes.get_ylim() == (0.25, 0.55)
    assert axes.get_ylabel().startswith("Win rate in 400 validation games")


def test_a_pdf_embeds_truetype_fonts_whatever_its_labels_hold():
    with figures.default_style():
        figure = figures.estimates([Estimate("café 模型 🙂", 0.5, None)], "Win rate", [])
        pdf = figures.saved(figure, "pdf")
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
