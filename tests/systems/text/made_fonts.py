"""Fonts of plain blocks, whose glyphs' names say what the shaper chose."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

JOINING = """
languagesystem arab dflt;
feature init { sub beh by beh.init; sub lam by lam.init; } init;
feature medi { sub beh by beh.medi; } medi;
feature fina { sub beh by beh.fina; sub alef by alef.fina; } fina;
feature rlig { sub lam.init alef.fina by lam_alef; } rlig;
"""
FAMILY = "\U0001f468\u200d\U0001f467"


def block(width):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 700), (width, 700), (width, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    return pen.glyph()


def write_font(path, characters, others=(), width=1000, features="", red=(), family=None):
    names = [".notdef", *dict.fromkeys(characters.values()), *others]
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(character): name for character, name in characters.items()})
    builder.setupGlyf({name: block(width) for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (width, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family or path.stem, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    if red:
        builder.setupCOLR({name: [("layer", 0)] for name in red})
        builder.setupCPAL([[(1.0, 0.0, 0.0, 1.0)]])
    builder.font.flavor = "woff" if path.suffix == ".woff" else None
    path.parent.mkdir(exist_ok=True)
    builder.save(path)


def write_fonts(folder):
    system = folder / "system"
    forms = ["beh.init", "beh.medi", "beh.fina", "lam.init", "alef.fina", "lam_alef"]
    arabic = {"\u0628": "beh", "\u0644": "lam", "\u0627": "alef"}
    write_font(system / "arabic.ttf", arabic, forms, 500, JOINING)
    for region in ("JP", "SC"):
        characters = dict.fromkeys("日本語です。「」", region)
        write_font(system / f"{region}.ttf", characters, family=f"Noto Sans CJK {region}")
    people = {"\U0001f468": "man", "\U0001f467": "girl", "\u200d": "zwj", "♥": "heart"}
    ligature = "feature ccmp { sub man zwj girl by family; } ccmp;"
    red = ["man", "girl", "family", "heart"]
    write_font(system / "emoji.ttf", people, ["family", "layer"], features=ligature, red=red)
    (system / "broken.ttf").write_bytes(b"not a font")
    kerning = "feature kern { pos A V -100; } kern;"
    for name in ("own.ttf", "own.woff", "pair-Regular.ttf"):
        write_font(folder / name, {"A": "A", "V": "V"}, width=600, features=kerning)
    write_font(folder / "pair-Bold.ttf", {"A": "A"}, width=900)
    write_font(folder / "shipped.ttf", {"日": "shipped"})
    return folder
