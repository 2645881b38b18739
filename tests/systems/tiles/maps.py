"""Small maps in TMX. A tile is 16 pixels, and the tests make it a metre."""

H, V, D = 1 << 31, 1 << 30, 1 << 29
KEY = {" ": 0, "#": 1, "/": 2, "\\": 2 | H, "-": 3, ".": 4, "~": 5, "=": 6, "o": 7}


def properties(**values):
    """A value is a bool, a number, text, or a pair of its type and its text."""

    def one(name, value):
        kind, text = value if isinstance(value, tuple) else (type(value).__name__, value)
        kind, text = kind.replace("str", "string"), str(text).lower() if kind == "bool" else text
        return f'<property name="{name}" type="{kind}" value="{text}"/>'

    return f"<properties>{''.join(one(*item) for item in values.items())}</properties>"


def shaped(tile, shape, inside=""):
    return f'<tile id="{tile}">{inside}<objectgroup>{shape}</objectgroup></tile>'


TILES = (
    f'<tile id="0">{properties(solid=True)}</tile>'
    + shaped(1, '<object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object>')
    + shaped(2, '<object x="0" y="0" width="16" height="4"/>', properties(one_way=True))
    + f'<tile id="4">{properties(solid=True, friction=0.0)}</tile>'
    + shaped(5, '<object x="0" y="0" width="8" height="16"/><object x="8" y="0" width="8" height="16"/>')
    + shaped(6, '<object x="4" y="4" width="8" height="8"><ellipse/></object>')
)
TILESET = (
    '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8" columns="8">'
    '<image source="sheet.png" trans="0000ff" width="128" height="16"/>{}</tileset>'
)


def tile_layer(rows, name="Tiles", attributes="", inside=""):
    cells = ",".join(str(KEY.get(cell, cell)) for row in rows for cell in row)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer name="{name}" {size} {attributes}>{inside}<data encoding="csv">{cells}</data></layer>'


def objects(*things, attributes=""):
    return f'<objectgroup name="Things" {attributes}>{"".join(things)}</objectgroup>'


def tmx(layers, size=(32, 18), tiles=TILES, attributes="", tileset=TILESET):
    return (
        f'<map orientation="orthogonal" width="{size[0]}" height="{size[1]}" tilewidth="16" tileheight="16" '
        f"{attributes}>{tileset.format(tiles)}{layers}</map>"
    )


def drawn(*rows, **more):
    return tmx(tile_layer(rows, **more), (len(rows[0]), len(rows)))
