"""The water's tools, its commands, and its part of the bar."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.editor.gui import style
from tidewright.editor.gui.commands import Command
from tidewright.editor.gui.widgets import begin_dropdown, icon_button, tip
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.guides import RULER
from tidewright.editor.water import adding, brushes
from tidewright.editor.water.edges import Edges, draw_side, sides_of
from tidewright.editor.water.filling import Fill, chosen_fluids, drop_starts, keep_starts
from tidewright.editor.water.flow import Flow
from tidewright.editor.water.fluids import all_fluids, upright
from tidewright.editor.water.liquid import LiquidBox
from tidewright.editor.water.overlay import StageOverlay
from tidewright.editor.water.sources import Sources, draw_spot, spots_of
from tidewright.editor.workbench import Workbench
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.water.node import Water2D

BRUSHES = (brushes.Raise, brushes.Dig, brushes.Smooth, brushes.Flatten, brushes.Friction)


def install(bench: Workbench) -> None:
    Toolbox(bench)


class Toolbox:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.flow, self.overlay = flow, overlay = Flow(bench), StageOverlay(bench)
        size, editing = brushes.Size(), bench.is_editing

        def has_water() -> bool:
            return editing() and adding.water_in_hand(bench) is not None

        def brushing() -> bool:
            return isinstance(bench.viewport.tool, brushes.Brush)

        def catch_up(seconds: float) -> None:
            if self.editor.stage.is_behind and editing() and not brushing():
                self.editor.restage()

        bench.commands += [
            Command("Water", "Add water...", lambda: adding.ask_to_add(bench), enabled=editing),
            Command("Water", "Tilt the bed...", lambda: adding.ask_to_tilt(bench), enabled=has_water),
        ]
        tools = [brush(bench, flow, size) for brush in BRUSHES]
        for tool in (*tools, Fill(bench, flow), Sources(bench), Edges(bench), LiquidBox(bench)):
            bench.add_tool(tool, "Water")
        bench.commands += [
            Command("Water", "Smaller brush", lambda: size.change(-1), "[", brushing, starts_group=True),
            Command("Water", "Larger brush", lambda: size.change(1), "]", brushing),
            Command("Water", "Run the water", flow.toggle, "P", flow.can_run, lambda: flow.running, True),
            Command("Water", "Fast forward", self._hurry, "Alt+P", flow.can_run, lambda: flow.fast),
            Command("Water", "Step the water", flow.step, "Shift+P", flow.can_run),
            Command("Water", "Reset the water", flow.reset, "Ctrl+P", flow.can_run),
            Command("Water", "Keep as the start", self._keep, enabled=self._can_keep, starts_group=True),
            Command("Water", "Drop the kept start", self._drop, enabled=self._can_drop),
            Command("Water", "Next overlay", overlay.show_next, "F3", editing, starts_group=True),
            Command(
                "Water", "No overlay", lambda: overlay.show(None), "Shift+F3", lambda: bool(overlay.shown)
            ),
        ]
        bench.each_frame.append(catch_up)
        bench.viewport.bar.append(self._draw_bar)
        bench.viewport.markings += [self._draw_markers, overlay.draw_readout]

    def _hurry(self) -> None:
        self.flow.fast = not self.flow.fast
        self.flow.running |= self.flow.fast

    def _can_keep(self) -> bool:
        return self.bench.is_editing() and bool(chosen_fluids(self.editor))

    def _can_drop(self) -> bool:
        return self.bench.is_editing() and any(one.start_file for one in chosen_fluids(self.editor))

    def _keep(self) -> None:
        keep_starts(self.editor, chosen_fluids(self.editor), "Keep the water as the start")

    def _drop(self) -> None:
        drop_starts(self.editor, chosen_fluids(self.editor), "Drop the kept start")

    def _draw_bar(self) -> None:
        flow = self.flow
        if not all_fluids(self.editor.stage):
            imgui.begin_disabled(not self.bench.is_editing())
            if imgui.button(f"{style.icon('water')} Add water"):
                adding.ask_to_add(self.bench)
            imgui.end_disabled()
            tip("Dry land to dig a river in, a sea, or a side view")
            return
        icon, can_run = "circle-pause" if flow.running else "circle-play", flow.can_run()
        help = "Only the fluids move, and you can edit meanwhile (P)"
        if icon_button(icon, "Run the water", help, flow.running, can_run):
            flow.toggle()
        imgui.same_line(0, 2)
        if icon_button("forward-step", "Step the water", "By one tick (Shift+P)", enabled=can_run):
            flow.step()
        imgui.same_line(0, 2)
        if icon_button("rotate-left", "Reset the water", "To how the scene starts (Ctrl+P)", enabled=can_run):
            flow.reset()
        imgui.same_line(0, 2)
        help = "The scene will start with the water as it is now"
        if icon_button("thumbtack", "Keep as the start", help, enabled=self._can_keep()):
            self._keep()
        imgui.same_line(0, 2)
        if icon_button(
            "layer-group", "Overlay", "Shows the water's fields (F3)", on=bool(self.overlay.shown)
        ):
            imgui.open_popup("Overlays")
        imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(8, 8))
        if begin_dropdown("Overlays"):
            self.overlay.draw_menu()
            imgui.end_popup()
        imgui.pop_style_var()

    def _draw_markers(self) -> None:
        stage, view, flow = self.editor.stage, self.bench.viewport.view, self.flow
        for fluid in upright(stage, Water2D, Liquid2D):
            for side in sides_of(fluid):
                if side.kind != "Wall":
                    draw_side(view, side)
        for spot in spots_of(stage):
            if isinstance(spot.node, Water2D) or isinstance(self.bench.viewport.tool, Sources):
                draw_spot(view, spot)  # otherwise, a tap or a drain has its node's own marking
        if flow.ticks:
            state = "is paused" if not flow.running else "runs fast" if flow.fast else "runs"
            text = f"{style.icon('water')}  The water {state}: {flow.ticks / TICK_RATE:.1f} s"
            ink.label((view.area.position.x + RULER + 8, view.area.end.y - 34), text, style.WATER)
