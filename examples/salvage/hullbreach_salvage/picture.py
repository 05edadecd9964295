"""The game as shapes, which hullbreach turns into pixels, SVG or text."""

from hullbreach.envs import kit
from hullbreach.envs.kit import scene, theme

from .rules import HOLDS, Game, Scenario
from .words import hold_in_words, standing


def draw(game: Game, scenario: Scenario, side: int) -> kit.Scene:
    picture = kit.Scene(600, 440, theme.SPACE, caption=[standing(game)])
    picture.shapes.append(kit.Label((20, 420), "A dot marks a crew's scan.", theme.DIM, 14))
    picture.shapes.append(kit.Label((20, 30), standing(game), theme.TEXT, 18))
    for number in range(HOLDS):
        hold = game.holds[number]
        text = f"Hold {number}: {hold_in_words(hold, side)}"
        top = 60 + 58 * number
        fill = theme.CARD if hold.lock > 0 else None
        picture.shapes.append(kit.Polygon(scene.rectangle(20, top, 560, 50), fill, theme.FRAME))
        picture.shapes.append(kit.Label((36, top + 25), text, theme.TEXT, 16))
        for crew, colour in enumerate((theme.BLUE, theme.ORANGE)):
            if hold.scanned[crew]:
                picture.shapes.append(kit.Circle((520 + 30 * crew, top + 25), 10, colour))
        picture.caption.append(text)
    return picture
