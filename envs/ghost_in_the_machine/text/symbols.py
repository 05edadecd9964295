"""What each symbol in the picture means."""

from ..state import Scenario

_PICTURE = (
    "The players are blue and the hijackers orange. A ship's thick edge is its front, and the fan "
    "ahead of it is its firing arc, with a line for each Range. Grey discs are asteroids, and the "
    "numbers around the board are the bearings. A faint band is a ship's last move, with the speed "
    "that it flew. A solid line is an attack, and a dashed white line is a Target Lock."
)
_PANEL = (
    "Each ship's blue boxes are its shields, and the white ones are its hull. A dark box is a lost "
    'point. A player that is marked "clear" would escape if it left the board now.'
)


def symbols(scenario: Scenario) -> dict[str, str]:
    return {
        "In the picture": _picture(scenario),
        "Tokens in the picture": _tokens(scenario),
        "In the panel": _panel(scenario),
    }


def _picture(scenario: Scenario) -> str:
    sentences = [_PICTURE]
    if scenario.boarding_range:
        sentences.append("A dashed red line is a boarding.")
    if any(scenario.cards[index].elite for index in range(scenario.ships)):
        sentences.append("A hijacker with a white outline is elite.")
    return " ".join(sentences)


def _tokens(scenario: Scenario) -> str:
    sentences = ["The small discs beside a ship's name are its tokens."]
    if scenario.disabled_tokens:
        sentences.append("A purple D is a Disabled Token.")
    if scenario.boarding_range:
        sentences.append("A red ! is a boarder.")
    sentences.append(
        "A is Auxiliary Power, S is Scan, B is Battle Stations and E is Evade. A number counts "
        "them, so S2 on a disc is two Scan tokens."
    )
    return " ".join(sentences)


def _panel(scenario: Scenario) -> str:
    if not scenario.upgraded:
        return _PANEL
    return (
        f"{_PANEL} Its upgrade cards are below, by their initials if space is short. One that is "
        "struck out is out of use, and a number on it counts its time tokens."
    )
