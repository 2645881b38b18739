"""A tally in five languages, from languages.csv. The replay is the same in each."""

from functools import partial

import tidewright as tw

ABOUT = "Crates come ashore on the tide. Count them, and keep the tally in any language."


class Harbour(tw.Node):
    crates = 0

    def _decorate(self) -> None:
        languages = tw.HBoxContainer(auto_translate_mode="disabled")
        for locale in tw.TranslationServer.get_loaded_locales():
            button = languages.add_child(tw.Button(text=tw.TranslationServer.get_locale_name(locale)))
            button.pressed.connect(partial(tw.TranslationServer.set_locale, locale))
        self.tally = tw.Label(font_size=32)
        rows = [
            tw.Label(text="Harbour", font_size=48, bold=True),  # a control translates its own text
            tw.Label(text=ABOUT, autowrap=True),
            self.tally,
            tw.LineEdit(placeholder_text="Your name"),
            languages,
        ]
        panel = tw.PanelContainer(anchors_preset="center", children=[tw.VBoxContainer(children=rows)])
        self.add_child(tw.CanvasLayer(children=[panel]))

    def _physics_process(self, delta: float) -> None:
        self.crates = self.get_tree().tick // 60
        self.tally.text = self.tr_n("{n} crate", "{n} crates", self.crates).format(n=self.crates)


GAME = tw.Game("languages", Harbour, title="Languages", translations=["languages.csv"])
