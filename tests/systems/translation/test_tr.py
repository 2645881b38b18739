import copy

import pytest

import tidewright as tw
from tests.systems.tiles.maps import objects, tmx
from tidewright.cli import main
from tidewright.ecs.scene.properties import property_info
from tidewright.ecs.world import messages
from tidewright.shell.context import ShellContext
from tidewright.shell.settings import Settings
from tidewright.systems.translation import locales

TABLE = """keys,?context,?plural,en,de,de_AT,zh_CN,zh_TW
START,,,Start,Anfangen,,开始,開始
JANUARY,,,January,Januar,Jänner,,
ONLY,,,English,,,,
HELLO,,,Hello {name},Hallo {nom},,,
Lock,canal,,,Schleuse,,,
COIN,,COINS,A coin,Eine Münze,,,
,,,%d coins,%d Münzen,,,
"""


class Level(tw.Node):
    coins = 0

    def _ready(self):
        self.title = self.tr("START")
        self.length = len(self.title)

    def _decorate(self):
        self.score, self.button = tw.Label(), tw.Button(text="START")
        self.add_child(tw.CanvasLayer(children=[self.score, self.button]))

    def _physics_process(self, delta):
        self.coins += 1
        self.said = self.title.upper() + ": " + self.tr_n("COIN", "COINS", self.coins) % self.coins
        self.score.text = self.said


@pytest.fixture
def play(tmp_path):
    (tmp_path / "text.csv").write_text(TABLE, encoding="utf-8")
    return lambda scene=Level: tw.testing.GameRunner(
        tw.Game("tr", scene, folder=tmp_path, translations=["text.csv"]), backend="numpy"
    )


def shown(game):
    game.tree.process_frame(0)
    return game.scene.score._lines[0]


def test_the_simulation_is_the_same_in_every_language_and_the_screen_is_not(play):
    hashes, texts = set(), []
    for locale in ("", "de"):
        tw.TranslationServer.set_locale(locale)
        with play() as game:
            for _ in range(2):
                game.step()
                texts.append(shown(game))
            hashes.add(game.tree.state_hash())
    assert texts == ["START: A coin", "START: 2 coins", "ANFANGEN: Eine Münze", "ANFANGEN: 2 Münzen"]
    assert len(hashes) == 1


def test_controls_follow_a_change_of_language_and_a_restore(play):
    with play() as game:
        game.step(2)
        saved, button = game.tree.snapshot(), game.scene.button
        game.step(3)
        width = button.size.x
        tw.TranslationServer.set_locale("de")
        assert shown(game) == "ANFANGEN: 5 Münzen" and button.size.x > width and button.text == "START"
        game.tree.restore(saved)
        assert shown(game) == "ANFANGEN: 2 Münzen" and game.tree.state_hash() == saved.hash()
        assert copy.deepcopy(game.scene.said).recipe == game.scene.said.recipe
        button.auto_translate_mode = "disabled"
        assert button._caption() == "START"


def test_a_long_log_of_messages_can_be_shown(play):
    with play():
        log = tw.tr("START")
        for _ in range(1200):
            log += "."
        assert tw.TranslationServer.translate(log) == "Start" + "." * 1200


def test_cached_drawings_follow_a_change_of_language(play):
    def sign(canvas, text):
        canvas.draw_string(text, (16, 9), 2)

    class Sign(tw.Node2D):
        def _ready(self):
            self.text = tw.tr("START")

        def _draw(self, canvas):
            canvas.draw_cached(sign, self.text)

    with play(Sign) as game:
        english = game.screenshot().tobytes()
        tw.TranslationServer.set_locale("de")
        assert game.screenshot().tobytes() != english


def test_cosmetic_code_reads_the_translation_and_survives_a_bad_one(play):
    read = []

    class Hud(tw.Node):
        def _process(self, delta):
            read.extend(
                [f"{self.tr('Lock', 'canal')}!", self.tr("Lock"), self.tr("HELLO").format({"name": "Jo"})]
            )

    tw.TranslationServer.set_locale("de")
    with play(Hud) as game:
        game.tree.process_frame(0)
    assert read == ["Schleuse!", "Lock", "Hello Jo"]


@pytest.mark.parametrize("callback", ["_ready", "_physics_process"])
@pytest.mark.parametrize(
    "leak",
    [
        lambda node: tw.TranslationServer.get_locale(),
        lambda node: tw.TranslationServer.translate("START"),
        lambda node: f"{node.tr('START')}!",
        lambda node: node.add_child(tw.Label(text="START")).size,
    ],
)
def test_the_simulation_cannot_learn_the_language(play, callback, leak):
    methods = {"_ready": lambda self: leak(self), "_physics_process": lambda self, delta: leak(self)}
    with pytest.raises(tw.StateError), play(type("Leak", (tw.Node,), {callback: methods[callback]})) as game:
        game.step()


@pytest.mark.parametrize(
    ("wanted", "locale", "words"),
    [
        ("de-at", "de_AT", "Anfangen Jänner English"),
        ("de_CH.UTF-8", "de", "Anfangen Januar English"),
        ("zh_HK", "zh_TW", "開始 January English"),
        ("zh-Hans", "zh_CN", "开始 January English"),
        ("fr", "en", "Start January English"),
    ],
)
def test_the_nearest_language_is_shown_and_the_first_fills_its_gaps(play, wanted, locale, words):
    with play():
        tw.TranslationServer.set_locale(wanted)
        assert tw.TranslationServer.get_locale() == locale
        assert " ".join(map(tw.TranslationServer.translate, ["START", "JANUARY", "ONLY"])) == words


def test_play_follows_the_system_until_the_player_chooses_and_keeps_the_choice(play, tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "fr:de")
    monkeypatch.setattr(locales, "of_the_system", locales.of_the_system.__wrapped__)
    with play() as game:
        assert tw.TranslationServer.get_locale() == "en"
        context = ShellContext(Settings(tmp_path / "settings.toml"))
        assert tw.TranslationServer.get_locale() == "de"
        tw.TranslationServer.set_locale("zh_TW")
        context.update(game.tree, 0.0)
        context.close()
        tw.TranslationServer.set_locale("")
        ShellContext(Settings(tmp_path / "settings.toml"))
        assert tw.TranslationServer.get_locale() == "zh_TW"


def test_check_reports_a_translations_mistake(play, tmp_path, capsys):
    (tmp_path / "project.toml").write_text('translations = ["text.csv"]')
    (tmp_path / "main.toml").write_text('[[node]]\ntype = "Node"\n')
    assert main(["check", str(tmp_path)]) == 2
    assert "text.csv:5: the de text 'Hallo {nom}'" in capsys.readouterr().err
    (tmp_path / "text.csv").write_text(TABLE.replace("{nom}", "{name}"), encoding="utf-8")
    assert main(["check", str(tmp_path)]) == 0


@pytest.mark.parametrize(
    "slip",
    [
        lambda: tw.tr("Score {n}").format(m=1),
        lambda: tw.tr("At {place.x:.1f}").format(place=tw.Vector2(1, 2)),
        lambda: tw.tr("%d of %d") % 1,
        lambda: tw.tr("%d m") % float("inf"),
    ],
)
def test_a_message_that_cannot_take_its_own_values_is_refused(slip):
    with pytest.raises(tw.InvalidValueError, match="cannot take"):
        slip()


def test_a_translation_that_overflows_gives_way(play):
    with play():
        assert tw.TranslationServer.translate(tw.tr_n("COIN", "COINS", 2) % float("inf")) == "COINS"


def test_a_tests_language_ends_with_its_runner(play):
    with play():
        tw.TranslationServer.set_locale("de")
    with play():
        assert tw.TranslationServer.get_locale() == "en"


def test_a_field_that_begins_as_a_message_takes_any_text():
    class Notice(tw.Node):
        words = tw.tr("START")

    assert property_info(Notice, "words").type.kind is str


def test_a_restore_returns_messages_within_a_cosmetic_nodes_tuple(play):
    class Board(tw.Node):
        cosmetic = True
        rows = ()

    class Scored(Level):
        def _decorate(self):
            self.board = self.add_child(Board())

        def _physics_process(self, delta):
            self.board.rows = self.tr("START"), self.get_tree().tick

    with play(Scored) as game:
        game.step(2)
        saved, rows = game.tree.snapshot(), game.scene.board.rows
        game.step(3)
        game.tree.restore(saved)
        assert game.scene.board.rows == rows


def test_a_replay_with_a_change_of_language_verifies_in_another(play, tmp_path):
    (tmp_path / "project.toml").write_text('translations = ["text.csv"]')
    (tmp_path / "main.toml").write_text('[[node]]\ntype = "Tally"\n')
    (tmp_path / "tally.py").write_text(
        "import tidewright as tw\n"
        "class Tally(tw.Node):\n"
        "    def _physics_process(self, delta):\n"
        "        self.said = self.tr('START')\n"
        "        self.length = len(self.said)\n"
    )
    with tw.testing.GameRunner(tmp_path, backend="numpy", record=tmp_path / "a.replay") as game:
        for locale in ("de", "zh_TW"):
            tw.TranslationServer.set_locale(locale)
            game.step(40)
    assert main(["verify", str(tmp_path / "a.replay"), "--project", str(tmp_path)]) == 0


def test_an_authors_own_tr_is_kept(play):
    class Corners:
        tr_n = 2

    class Quad(tw.Node, Corners):
        def _ready(self):
            self.tr = (1, 1)

    with play(Quad) as game:
        game.tree.restore(game.tree.snapshot())
        assert (game.scene.tr, game.scene.tr_n) == ((1, 1), 2)


@pytest.mark.parametrize("text", ["{n:9999999}", "{n:.9999999f}", "{n:{n}}", "%(n)9999999d", "%(n).9999999f"])
def test_a_translation_cannot_pad_a_value_without_end(monkeypatch, text):
    monkeypatch.setattr(messages, "lookups", lambda: [lambda *_: text])
    values = {"n": 9999999}
    made = tw.tr("{n} m").format(values) if "{" in text else tw.tr("%(n)d m") % values
    assert messages.shown_text(made)[:20] == "9999999 m"


def test_a_tiled_maps_text_is_translated(play, tmp_path):
    for name in "START", "Anfangen":
        sign = f'<object id="1" width="256" height="64"><text color="#00ff00">{name}</text></object>'
        (tmp_path / f"{name}.tmx").write_text(tmx(objects(sign)))

    def picture(name, locale):
        with play(lambda: tw.TiledMap(map_file=f"{name}.tmx", tile_size=(1, 1))) as game:
            tw.TranslationServer.set_locale(locale)
            return game.screenshot(size=(320, 180))

    assert picture("START", "en") != picture("START", "de") == picture("Anfangen", "en")
