"""Controls on screen. Each sends an action, so what you do with it is in the replay."""

import tidewright as tw


class Main(tw.Node):
    def _ready(self) -> None:
        self.sea = self.add_child(tw.Water2D())

    def _decorate(self) -> None:
        splash = tw.Button(text="Splash", action="splash")
        column = tw.VBoxContainer(children=[tw.Label(text="Wind"), tw.HSlider(action="wind"), splash])
        panel = tw.PanelContainer(anchors_preset="top_right", anchor_margin=20, children=[column])
        self.add_child(tw.CanvasLayer(children=[panel]))
        splash.grab_focus()

    def _physics_process(self, delta: float) -> None:
        self.sea.wind = (25 * tw.Input.get_action_strength("wind"), 0)
        if tw.Input.is_action_just_pressed("splash"):
            self.sea.splash((16, 9), radius=2.0, depth=0.9)


GAME = tw.Game("controls", Main, actions={"wind": [], "splash": []})
