import numpy as np
import pytest

from tidewright.systems.render.triangulate import triangulate

SQUARE = ((0, 0), (2, 0), (2, 2), (0, 2))
NOTCHED = ((0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3))


@pytest.mark.parametrize(("corners", "area"), [(SQUARE, 4), (NOTCHED, 7), (SQUARE[:2], 0)])
def test_the_triangles_cover_the_outline_once_from_any_corner_and_either_way(corners, area):
    for start in range(len(corners)):
        for way in (1, -1):
            triangles = triangulate((corners[start:] + corners[:start])[::way])
            areas = [abs((b - x) * (d - y) - (a - y) * (c - x)) / 2 for (x, y), (b, a), (c, d) in triangles]
            assert sum(areas) == area


def test_a_coastline_of_3000_corners():
    angles = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    x, y = (5 + np.sin(angles * 17) + 0.3 * np.sin(angles * 131)) * (np.cos(angles), np.sin(angles))
    a, b, c = np.array(triangulate(tuple(zip(x, y, strict=True)))).transpose(1, 2, 0)
    covered = np.abs((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0]).sum()
    assert covered == pytest.approx((x * np.roll(y, -1) - y * np.roll(x, -1)).sum())
