import math

import pytest

import tidewright as tw


class NumberEdit(tw.LineEdit):
    @tw.LineEdit.text.setter
    def text(self, value):
        tw.LineEdit.text.fset(self, str(value))


class OptionalBar(tw.ProgressBar):
    @tw.ProgressBar.value.setter
    def value(self, value):
        tw.ProgressBar.value.fset(self, self.max_value if value is None else value)


def test_an_authors_setter_sees_the_value_before_it_is_checked():
    assert NumberEdit(text=3).text == "3"
    bar = OptionalBar(value=None)
    assert bar.value == bar.max_value


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (tw.Control, "size", (math.nan, 1)),
        (tw.Control, "anchors_preset", "middle"),
        (tw.LineEdit, "text", 3),
        (tw.ScrollContainer, "scroll_vertical", math.inf),
        (tw.ProgressBar, "value", None),
        (tw.Button, "button_pressed", "yes"),
    ],
)
def test_a_setter_checks_even_when_called_directly(kind, name, value):
    with pytest.raises(tw.InvalidValueError, match=f"{kind.__name__}.{name}"):
        getattr(kind, name).fset(kind(), value)
