"""A piece for the menu and for each game. Their keys are near C major, which the effects are in."""

from collections.abc import Callable

from tidewright.assets.make.music import instruments as on
from tidewright.assets.make.music.score import LOUDNESS, Score
from tidewright.assets.make.synth import Signal


def menu() -> Signal:
    """A barcarolle in C major, for flute and harp."""
    question = """G4:2 C5 E5:3 | D5:2 E5 B4:3 | A4:2 C5 F5:2 E5 | E5:5 r |
        F5:2 E5 D5:2 A4 | C5:2 D5 E5:3 | A4:2 C5 F5:2 E5 | D5:5 r"""
    answer = """G4:2 C5 E5:3 | D5:2 E5 G5:3 | A5:2 G5 F5:2 C5 | E5:5 r |
        F5:2 E5 D5:2 A4 | B4:2 C5 D5:2 B4 | C5:6 | r:6"""
    middle = """E5:3 A5:3 | G5:2 E5 B4:3 | C5:3 F5:3 | E5:2 C5 G4:3 |
        A4:2 D5 F5:3 | E5:2 C5 A5:3 | A5:2 F5 D5:2 C5 | B4:3 D5:2 r"""
    below = "E4:6 | G4:3 B3:3 | C4:3 A4:3 | A4:3 G4:3 | F4:6 | D4:3 F4:3 | E4:6 | G4:3 E4:3"
    score = Score(1, step=0.36, bar=6)

    def section(chords: str, pad: float) -> None:
        score.section(chords)
        score.figure(on.harp, "023432", "F2", -3, pan=-0.35)
        score.pad("G3", pad)

    section("C Fmaj7", -14)
    section("C Em F C Dm Am F G", -14)
    score.tune(on.flute, question, pan=0.15)
    section("C Em F Am Dm G C C", -10)
    score.tune(on.flute, answer, pan=0.15)
    section("Am Em F C Dm Am Dm7 G", -7)
    score.tune(on.vibraphone, middle, pan=0.3)
    section("C Em F Am Dm G7 C C", -9)
    score.tune(on.flute, answer, pan=0.15)
    score.tune(on.horn, below, -6, pan=-0.15)
    return score.mix(reverb=0.45, decay=0.33)


def duel() -> Signal:
    """A jig in D Dorian, for lute, fife and horn over a drum."""
    call = "D5:2 A4 D5 E5 F5 | A5:2 F5 D5:3 | E5:2 C5 G4 C5 E5 | G5:2 E5 C5:3"
    jig = f"""{call} | D5:2 A4 D5 E5 F5 | A5:2 G5 F5:2 A5 | B5:2 A5 G5:2 D5 | E5:5 r |
        {call} | F5:2 G5 A5:2 F5 | G5:2 D5 B4:2 D5 | E5:2 C5 A4:2 C5 | D5:5 r"""
    march = """A4:3 C5:3 | G4:5 E4 | G4:2 A4 B4:2 G4 | A4:5 r |
        A4:3 C5:3 | E5:5 C5 | D5:2 C5 B4:2 G4 | A4:5 r |
        C5:3 F5:3 | E5:3 C5:3 | D5:3 B4:2 G4 | A4:3 F4:2 G4 | A4:3 C5:3 | B4:3 D5:3 | E5:6 | r:6"""
    lull = "A5:3 F5:3 | D5:6 | B5:3 G5:3 | D5:6 | A5:3 C6:3 | B5:3 G5:3 | A5:3 E5:3 | C5:3 E5:3"
    below = """D4:6 | F4:6 | E4:6 | G4:6 | F4:6 | C4:6 | D4:3 B3:3 | C4:5 r |
        D4:6 | F4:6 | G4:6 | E4:6 | A4:6 | G4:6 | E4:6 | F4:5 r"""
    jigs_chords = "Dm Dm C C Dm F G Am Dm Dm C C F G Am Dm"
    score = Score(2, step=0.19, bar=6)

    def section(chords: str) -> None:
        score.section(chords)
        score.figure(on.bass, "0-.2-.", "A1", -7)
        score.figure(on.lute, "x-xx-x", "F3", -7, pan=-0.45)
        score.beat(on.frame_drum, "X..x.xX..x.xX..x.xX.xXxx", -10)

    section("Dm Dm C Dm")
    section(jigs_chords)
    score.tune(on.lute, jig, pan=0.25)
    section("F C G Dm F C G Am F C G Dm F G Am Am")
    score.tune(on.horn, march, pan=0.1)
    score.pad("F3", -9)
    score.beat(on.shaker, "x.xX.x", -22, pan=0.5)
    score.section("Dm Dm G G F G Am Am")
    score.tune(on.vibraphone, lull, -2, pan=0.3)
    score.figure(on.harp, "023432", "C3", -4, pan=-0.35)
    score.pad("D3", -7)
    section(jigs_chords)
    score.tune(on.flute, jig, pan=0.25)
    score.tune(on.horn, below, -7, pan=-0.15)
    score.beat(on.shaker, "x.xX.x", -21, pan=0.5)
    return score.mix(reverb=0.35, decay=0.25)


def icewave() -> Signal:
    """Surf rock in A minor, with a vibraphone for the frost."""
    riff = "A3:3 C4 E4:2 A4:2 | G4 A4:2 E4:5 | G3:3 B3 D4:2 G4:2 | F4 G4:2 D4:5"
    verse = f"""{riff} | F4:3 A4 C5:2 A4:2 | C5 A4:2 F4:3 G4 F4 | E4 E4 G#4 B4 E5:2 D5:2 | B4:6 r:2 |
        {riff} | F4:3 A4 C5:2 A4:2 | B4 B4 G#4 G#4 E4 E4 G#4 B4 | A4:8 | r:8"""
    chorus = """G5:3 E5:3 C5:2 | D5:3 G5:3 B5:2 | A5:3 F5:3 D5:2 | E5:6 r:2 |
        A5:3 F5:3 C6:2 | G5:3 E5:3 C5:2 | D5:2 F5:2 A5:2 F5:2 | E5:3 G#5:3 B5:2"""
    score = Score(3, step=0.21, bar=8)

    def section(chords: str) -> None:
        score.section(chords)
        score.figure(on.bass, "0-02-23-", "A1", -5)
        score.beat(on.kick, "X...X..x", -10)
        score.beat(on.snare, "..Xx..X." * 3 + "..Xx.xXX", -14, pan=-0.1)
        score.beat(on.shaker, "Xx", -21, pan=0.5)

    section("Am Am F E")
    score.figure(on.pizzicato, "00203020", "E2", -4, pan=-0.3)
    section("Am Am G G F F E E Am Am G G F E Am Am")
    score.tune(on.guitar, verse, pan=0.15)
    score.figure(on.lute, "..xx..x.", "A3", -10, pan=-0.5)
    section("C G Dm Am F C Dm E")
    score.tune(on.vibraphone, chorus, pan=0.25)
    score.figure(on.guitar, "0231-32-", "A2", -8, pan=-0.4)
    score.pad("G3", -10)
    score.section("F G Am Am F G Esus E")
    score.figure(on.vibraphone, "02342342", "C4", -4, pan=0.3)
    score.figure(on.bass, "0-----0-", "A1", -6)
    score.pad("E3", -5)
    score.beat(on.shaker, "Xx", -23, pan=0.5)
    section("C G Dm Am F C Dm E")
    score.tune(on.guitar, chorus, -1, pan=-0.15, octave=-1)
    score.tune(on.vibraphone, chorus, -4, pan=0.35)
    score.pad("G3", -9)
    return score.mix(reverb=0.35, decay=0.22)


def campus() -> Signal:
    """A stroll in F major, for clarinet, marimba and plucked strings."""
    opening = "C5:2 A4 C5 F5:2 r:2 | E5 F5 E5 D5 A4:3 r | Bb4:2 G4 Bb4 D5:2 F5:2"
    question = f"""{opening} | E5:2 D5 C5 G4:3 r |
        A4:2 C5 F5 A5:2 F5:2 | D5:2 F5 D5 Bb4:3 r | G4 A4 Bb4 D5 F5:2 D5:2 | C5:5 r:3"""
    answer = f"""{opening} | E5:2 F5 G5 C5:3 r |
        A5:2 G5 F5 C5:2 A4:2 | Bb4:2 D5 F5 D5:3 r | D5:2 Bb4 G4 E4:2 G4:2 | F4:5 r:3"""
    middle = """D5 D5 r F5 Bb5:2 F5:2 | E5 E5 r G5 C6:2 G5:2 | A5 G5 E5 C5 E5:2 A4:2 | D5:2 F5 A5 r:4 |
        Bb5 A5 G5 D5 G5:2 Bb4:2 | A5 G5 F5 C5 F5:2 A4:2 | G4 Bb4 D5 F5 G5:2 F5:2 | E5:2 G5 E5 C5:2 r:2"""
    below = "A4:4 F4:4 | F4:4 D4:4 | D4:4 G4:4 | G4:4 E4:4 | F4:4 C4:4 | D4:4 F4:4 | Bb3:4 C4:4 | A3:5 r:3"
    score = Score(4, step=0.28, bar=8, swing=0.24)

    def section(chords: str) -> None:
        score.section(chords)
        score.figure(on.bass, "0-..2-..", "A1", -6)
        score.figure(on.pizzicato, "..x...x.", "G3", -8, pan=-0.4)
        score.beat(on.shaker, "x.Xx", -24, pan=0.5)

    section("F Gm7,C")
    section("F Dm Gm7 C F Bb Gm7 C")
    score.tune(on.clarinet, question, pan=0.15)
    section("F Dm Gm7 C F Bb Gm,C F")
    score.tune(on.clarinet, answer, pan=0.15)
    score.pad("F3", -12)
    section("Bb C Am Dm Gm F Gm7 C7")
    score.tune(on.marimba, middle, pan=0.3)
    score.pad("F3", -9)
    section("F Dm Gm7 C F Bb Gm,C F")
    score.tune(on.flute, answer, pan=0.25)
    score.tune(on.clarinet, below, -6, pan=-0.15)
    return score.mix(reverb=0.3, decay=0.22)


def seawatch() -> Signal:
    """A few slow notes in A minor, for piano and low strings. It has no drum, and no triumph."""
    first = "r:2 E5:2 C5 B4 A4:2 | A4:6 r:2 | r:2 G4:2 C5 D5 E5:2 | D5:6 r:2 | r:2 F5:2 E5 D5 A4:2 | B4:6 r:2"
    second = "A3:4 C4:4 | E4:6 r:2 | F4:4 D4:4 | C4:6 r:2 | A3:4 D4:4 | B3:6 r:2"
    last = "r:2 E5:2 C5 B4 A4:2 | C5:6 r:2 | r:2 D5:2 F5 E5 D5:2 | B4:4 G4:4 | A4:8 | r:8"
    score = Score(5, step=0.6, bar=8)
    score.section("Am Fmaj7 C G Dm Em")
    score.tune(on.piano, first, pan=0.2)
    score.figure(on.piano, "0---2---", "D2", -6, pan=-0.2)
    score.pad("E3", -12)
    score.section("F C Dm Am Dm Esus")
    score.tune(on.strings, second, -3, pan=-0.15)
    score.figure(on.piano, "0-2-4---", "A2", -4, pan=0.2)
    score.section("Am F Dm Em Am Am")
    score.tune(on.piano, last, pan=0.2)
    score.figure(on.piano, "0---2---", "D2", -6, pan=-0.2)
    score.pad("E3", -9)
    return score.mix(reverb=0.55, decay=0.45, loudness=LOUDNESS - 2)


def playtime() -> Signal:
    """A waltz in C major for music box and xylophone, which tiptoes through A minor."""
    turn = "E5:2 G5:2 C6:2 | B5 C6 B5:2 G5:2 | A5:2 F5:2 A5:2 | G5:4 r:2"
    waltz = f"""{turn} | F5:2 D5 E5 F5:2 | E5:2 C5 D5 E5:2 | D5:2 F#5:2 A5:2 | G5:4 r:2 |
        {turn} | A5:2 F5 A5 D6:2 | C6:2 G5:2 E5:2 | F5:2 D5:2 B4:2 | C5:4 r:2"""
    creep = "A4 r C5 r E5 r | E5 D#5 E5 r C5 r | D5 r F5 r A5 r | A5 G#5 A5 r F5 r"
    tiptoe = f"""{creep} | E5 r C5 r A4 r | F5 r C5 r A4 r | B4 r G#4 r B4 r | E5:2 r:4 |
        {creep} | A5 r F5 r C5 r | A5 r F#5 r D5 r | G5 A5 G5 F5 E5 D5 | B4:2 D5:2 F5:2"""
    below = """C4:6 | E4:6 | F4:6 | E4:4 r:2 | D4:4 F4:2 | G4:4 E4:2 | F#4:6 | G4:2 F4:2 D4:2 |
        E4:6 | G4:6 | F4:4 C4:2 | E4:4 r:2 | F4:6 | E4:4 G4:2 | G4:4 F4:2 | E4:4 r:2"""
    waltzs_chords = "C Em F C Dm C D7 G C Em F C Dm C G7 C"
    score = Score(6, step=0.21, bar=6)

    def section(chords: str) -> None:
        score.section(chords)
        score.figure(on.bass, "0-....", "A1", -7)
        score.figure(on.marimba, "..x.x.", "G3", -8, pan=-0.4)

    section("C G7 C G7")
    section(waltzs_chords)
    score.tune(on.music_box, waltz, pan=0.25)
    score.section("Am Am Dm Dm Am F E E Am Am Dm Dm F D7 G G7")
    score.tune(on.xylophone, tiptoe, -1, pan=0.25)
    score.figure(on.pizzicato, "0.2.3.", "E2", -4, pan=-0.3)
    score.beat(on.wood_block, "..x.x...x.xx", -19, pan=0.55)
    score.pad("E3", -13)
    section(waltzs_chords)
    score.tune(on.music_box, waltz, pan=0.25)
    score.tune(on.clarinet, below, -5, pan=-0.1)
    score.beat(on.shaker, "..x.x.", -24, pan=0.5)
    score.section("F C Dm7 G7")
    score.figure(on.music_box, "012321", "C4", -2, pan=0.25)
    score.pad("G3", -7)
    return score.mix(reverb=0.3, decay=0.2)


LONG_LOOPS: dict[str, Callable[[], Signal]] = {
    f"music/{piece.__name__}": piece for piece in (menu, duel, icewave, campus, seawatch, playtime)
}
