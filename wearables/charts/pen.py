"""Drawing on a picture. Importing this loads Pillow, so do it only when drawing."""

import io
import math
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise, product

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageColor import getrgb

Point = tuple[float, float]
# Pillow smooths no lines, so they are drawn larger and then reduced.
SCALE = 2
DASH, GAP, FADES = 5, 4, 8
BEYOND_ASCII = "°·’…"
# Latin letters that are no plain letter with an accent.
RESPELT = str.maketrans("ŁłØøĐđÐðĦħı\u2013\u2014\xa0", "LlOoDdDdHhi-- ") | str.maketrans(
    {"ß": "ss", "Æ": "Ae", "æ": "ae", "Œ": "Oe", "œ": "oe", "Þ": "Th", "þ": "th"}
)


def drawable(text: str) -> str | None:
    """Pillow's own font has little beyond ASCII. Accents are dropped, and None stands for a row of empty boxes."""
    plain = "".join(
        each for each in unicodedata.normalize("NFD", text.translate(RESPELT)) if not unicodedata.combining(each)
    )
    return plain if all(each in BEYOND_ASCII or " " <= each <= "~" for each in plain) else None


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * SCALE)


class Pen:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * SCALE, height * SCALE), "white")
        self._draw = ImageDraw.Draw(self._image)

    def text(self, at: Point, text: str, colour: str, size: int = 13, anchor: str = "lm") -> float:
        """Returns its width."""
        self._draw.text(_scaled([at])[0], text, colour, _font(size), anchor)
        return width_of(text, size)

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        self._draw.line(_scaled(points), colour, round(width * SCALE))

    def dashes(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        done = 0.0
        for (x, y), (to_x, to_y) in pairwise(points):
            length = math.hypot(to_x - x, to_y - y) or 1
            for start in range(-round(done % (DASH + GAP)), math.ceil(length), DASH + GAP):
                if start + DASH > 0:
                    shares = max(start, 0) / length, min(start + DASH, length) / length
                    self.line([(x + (to_x - x) * share, y + (to_y - y) * share) for share in shares], colour, width)
            done += length

    def shape(self, corners: Sequence[Point], colour: str) -> None:
        self._draw.polygon(_scaled(corners), colour)

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def dot(self, at: Point, colour: str, radius: float) -> None:
        self._draw.circle(_scaled([at])[0], radius * SCALE, colour)

    def png(self, inks: Sequence[str], grounds: Sequence[str]) -> bytes:
        """A palette, of each ink as it fades into each ground, halves the size and saves time."""
        buffer = io.BytesIO()
        indexed = self._image.reduce(SCALE).quantize(palette=_palette(inks, grounds), dither=Image.Dither.NONE)
        indexed.save(buffer, "png", compress_level=3)
        return buffer.getvalue()


def _palette(inks: Sequence[str], grounds: Sequence[str]) -> Image.Image:
    colours = dict.fromkeys(
        tuple(
            round(under + (over - under) * step / FADES)
            for over, under in zip(getrgb(ink), getrgb(ground), strict=True)
        )
        for ink, ground, step in product(inks, grounds, range(FADES + 1))
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette(list(chain.from_iterable(colours)))
    return palette


def width_of(text: str, size: int = 13) -> float:
    return _font(size).getlength(text) / SCALE


def _scaled(points: Sequence[Point]) -> list[Point]:
    return [(x * SCALE, y * SCALE) for x, y in points]
