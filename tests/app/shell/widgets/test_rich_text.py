from tidewright.shell.widgets.rich_text import RichText, Span, spans


def test_marks_that_are_not_markup_stay():
    rest = " 2**3 { c } *d* __e__"
    assert spans(f"**{{a_b}} b**{rest}") == [Span("a_b", "action"), Span(" b", "bold"), Span(rest)]


def test_bold_may_end_between_punctuation_and_a_letter():
    assert spans("**注意。**水") == [Span("注意。", "bold"), Span("水")]
    assert spans("two **{fire}**s") == [Span("two "), Span("fire", "action"), Span("s")]


def test_rich_text_wraps_within_its_width_and_keeps_a_stop_with_its_key_cap():
    for width in range(120, 400, 20):
        rich_text = RichText(
            f"Aim well and **then** press {{fire}}. {'W' * 40}", 20, width, lambda action: "Space"
        )
        assert rich_text.width <= width
        (line,) = [line for line in rich_text.lines if Span("Space", "action") in [run.span for run in line]]
        assert any(run.span.text.startswith(".") for run in line)


def test_plain_rich_text_reads_nothing_as_markup():
    assert [run.span for run in RichText("**a** {b}", 20, 500).lines[0]] == [Span("**a** {b}")]


def test_a_sticks_directions_in_a_row_are_one_cap():
    (line,) = RichText("{left} {up} and {right}, or {down}", 20, 900, lambda way: f"Stick {way}").lines
    assert [run.span.text for run in line] == ["Stick", ", or", "Stick down"]
