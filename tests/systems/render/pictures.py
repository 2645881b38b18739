"""Pictures are 320x180, so with no camera a metre is ten pixels."""

import numpy as np
from PIL import Image

from tidewright.systems.render.gl.renderer import renderer

RED, GREEN, BLUE, WHITE, BLANK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (20, 35, 60)


class Picture:
    def __init__(self, tree, delta=0.0):
        self.pixels = np.asarray(renderer().capture(tree, (320, 180), delta))[::-1].astype(int)

    def at(self, x, y):
        return tuple(self.pixels[int(y * 10), int(x * 10)].tolist())

    def quarters(self, x, y, reach=0.5):
        """Around a point: top left, top right, bottom left, bottom right."""
        return [self.at(x + across * reach, y + up * reach) for up in (1, -1) for across in (-1, 1)]

    def area(self, color):
        """Square metres of one colour, counting the share of each pixel along its edges."""
        channel = int(np.argmax(np.subtract(color, BLANK)))
        return ((self.pixels[..., channel] - BLANK[channel]) / (color[channel] - BLANK[channel])).sum() / 100


def quartered(side=16):
    """Red and green above blue and white."""
    colors = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
    return Image.fromarray(colors.repeat(side // 2, axis=0).repeat(side // 2, axis=1))
