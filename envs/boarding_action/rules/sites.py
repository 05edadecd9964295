"""The lattice of sites from which agents choose places."""

from ...kit.bits import count_bits, has, lowest_bit, span
from ...kit.jit import rule
from ..state import LATTICE, SITES, Bitboard, Deck, Game
from .placing import NOWHERE, Candidate
from .squares import in_sight, squared

SNAP = 3
ANY_RANGE = 100
CRATE_BONUS = 10  # a defender sets up about 3" out of its way for cover


@rule
def site_point(deck: Deck, site: int) -> tuple[int, int]:
    row, column = site // LATTICE, site % LATTICE
    return deck.width * (column + 1) // (LATTICE + 1), deck.height * (row + 1) // (LATTICE + 1)


@rule
def nearest(deck: Deck, board: Bitboard, x: int, y: int, reach: int, crate_bonus: int) -> Candidate:
    """The nearest square of a board that is up to `reach` away in both x and y.

    Crates that are in sight count as nearer by `crate_bonus`, in square inches.
    """
    best = Candidate(NOWHERE, x, y)
    rows = span(max(y - reach, 0), min(y + reach, deck.height - 1))
    for column in range(max(x - reach, 0), min(x + reach + 1, deck.width)):
        squares = board[column] & rows
        while squares:
            row = lowest_bit(squares)
            score = squared(column - x, row - y)
            if crate_bonus and has(deck.crates[column], row) and in_sight(deck, x, y, column, row):
                score -= crate_bonus
            if score < best.score:
                best = Candidate(score, column, row)
            squares &= squares - 1
    return best


@rule
def snap_sites(game: Game, needed: int) -> None:
    """Open each site that has a free square close by. With too few of those, any distance does."""
    for reach in (SNAP, ANY_RANGE):
        game.open_sites = 0
        for site in range(SITES):
            x, y = site_point(game.deck, site)
            candidate = Candidate(0, x, y)
            if not has(game.work.free[x], y):
                candidate = nearest(game.deck, game.work.free, x, y, reach, 0)
            game.sites[site].x, game.sites[site].y = candidate.x, candidate.y
            if candidate.score <= reach * reach:
                game.open_sites |= 1 << site
        if count_bits(game.open_sites) >= needed:
            return
