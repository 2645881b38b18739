"""The liquid is simulation state, with the same bits on the CPU and in compute shaders."""

import numpy as np
import pytest

import tidewright as tw
from tests.systems.liquid.tanks import bucket, crate, line, tank, wall
from tidewright.systems.gpu.context import GpuUnavailableError
from tidewright.systems.gpu.devices import CpuDevice, GlDevice
from tidewright.systems.liquid.solver import choice


class Mischief(tw.Node):
    def _physics_process(self, delta):
        liquid, tick = self.get_node("../Liquid"), self.get_tree().tick
        self.get_node("../Paddle").position = (0.8 + 0.5 * tw.sin(tick / 8), 2)
        if tick % 25 == 10:
            liquid.explode((4, liquid.sample((4, 0.5)).surface - 0.3), 0.8)
            liquid.pour_dye((2, 1), 0.6, "#ff8800")
        liquid.viscosity = 0.3 * (tick > 30)


def busy(backend):
    tree, liquid = tank(9, 6, backend, name="Liquid", level=1.5, open_edges=["right", "top"])
    wall(tree, 0.8, 2, 0.1, 5, name="Paddle")
    line(tree, (6.5, 0), (8.5, 1.4))
    crate(tree, 3, 2.2, 1, 0.6, 200, rotation=0.4)
    bucket(tree, 6, 2, mass=300)
    tree.root.add_child(tw.CharacterBody2D(position=(2, 1), floats=True, velocity=(1, 0)))
    for node in (tw.LiquidTap2D(position=(6, 5.5)), tw.LiquidDrain2D(position=(4, 0), rate=1), Mischief()):
        tree.root.add_child(node)
    return tree, liquid


def test_compute_shaders_give_the_cpu_s_bits_and_take_its_snapshots():
    (cpu, liquid), (gpu, on_gpu) = busy("numpy"), busy("compute")
    assert (type(liquid._tank.device), type(on_gpu._tank.device)) == (CpuDevice, GlDevice)
    for _ in range(3):
        cpu.step(15)
        gpu.step(15)
        assert gpu.state_hash() == cpu.state_hash()
    assert liquid.lost_volume > 0
    cpu.step(20)
    gpu.restore(cpu.snapshot())
    cpu.step(5)
    gpu.step(5)
    assert gpu.state_hash() == cpu.state_hash()


def test_a_restore_at_any_tick_plays_on_exactly_in_a_new_tree():
    (tree, _), snapshots = busy("numpy"), []
    for _ in range(50):
        snapshots.append(tree.snapshot())
        tree.step()
    unwatched, _ = busy("numpy")
    unwatched.step(50)
    assert unwatched.state_hash() == tree.state_hash()
    for snapshot in snapshots[::3]:
        with tw.SceneTree(backend="numpy") as other:
            other.restore(snapshot)
            other.step(50 - other.tick)
            assert other.state_hash() == tree.state_hash()


def test_a_restore_while_it_sleeps_wakes_the_same_way():
    tree, liquid = tank(4, 4, level=2)
    box = crate(tree, 2, 2, 1.5, 0.5, 500)
    tree.step(1500)
    place = box.position
    tree.step(600)
    assert (liquid.sleeping, box.sleeping, box.position) == (True, True, place)
    asleep, hashes = tree.snapshot(), []
    for _ in range(2):
        box.apply_central_impulse((300, 0))
        tree.step(30)
        assert not liquid.sleeping
        hashes.append(tree.state_hash())
        tree.restore(asleep)
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize("damage", [{"motion": np.full((7, 256), np.nan)}, {"kinds": np.zeros((3, 3))}])
def test_a_damaged_state_is_refused(damage):
    _, liquid = tank(4, 4, level=1)
    with pytest.raises(tw.StateError, match=f"saved {next(iter(damage))!r}"):
        liquid._load_state(liquid._save_state() | damage)
    assert liquid.volume == 4


def test_a_gpu_that_gets_other_answers_is_not_used(monkeypatch):
    monkeypatch.setattr(choice, "rehearse", lambda device: type(device).__name__.encode())
    monkeypatch.setattr("tidewright.systems.gpu.context.Gpu.software", False)
    monkeypatch.setattr(choice, "_fault", choice._fault.__wrapped__)
    assert type(choice.device_for("auto")) is CpuDevice
    with pytest.raises(GpuUnavailableError, match="does not give the CPU's answers"):
        choice.device_for("compute")
    monkeypatch.setattr(choice, "rehearse", lambda device: b"")
    assert [type(choice.device_for(name)) for name in ("auto", "fragment")] == [GlDevice, CpuDevice]


def test_a_scene_file_keeps_a_liquid_and_its_plumbing(tree, tmp_path):
    nodes = [
        tw.Liquid2D("Tank", size=(6, 4), level=1, open_edges=["top"], viscosity=0.1),
        tw.LiquidTap2D("Tap", position=(2, 3), color="#ff0000"),
        tw.LiquidDrain2D("Drain", rate=0.5),
    ]
    tw.save_scene(tw.Node2D("Level", children=nodes), tmp_path / "level.toml")
    level = tree.root.add_child(tw.load_scene(tmp_path / "level.toml").instantiate())
    tree.step(30)
    liquid = level.get_node("Tank")
    assert (liquid.open_edges, liquid.volume) == (("top",), pytest.approx(6 + 1 - 0.25, abs=0.05))
