"""The solver shares one OpenGL context with drawing."""

import gc

import numpy as np
import pytest

import tidewright as tw
from tests.systems.water.solver.scenarios import BACKENDS, centres, digest, everything, pond, stir
from tests.systems.water.solver.test_tiles import plain_with_a_pool
from tidewright import shaders
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import gpu


def draw(water, expression):
    """A GLSL vec4 of `cell` and of its centre `position`, for every cell."""
    context = gpu().gl
    main = f"""out vec4 color;
    void main() {{
        ivec2 cell = ivec2(gl_FragCoord.xy);
        vec2 position = gl_FragCoord.xy * water_cell_size;
        color = {expression};
    }}"""
    program = context.program(shaders.load("water/whole_grid.glsl"), shaders.load("water/fields.glsl") + main)
    target = context.framebuffer(context.texture(water.shape[::-1], 4, dtype="f4"))
    for name, value in water.bind(2).items():
        if name in program:
            program[name].value = value
    previous = context.fbo
    target.use()
    gpu().window.ctx.disable(gpu().window.ctx.BLEND)
    context.vertex_array(program, []).render(vertices=3)
    drawn = np.frombuffer(target.read(components=4, dtype="f4"), np.float32).reshape(*water.shape, 4)
    if previous is not None:
        previous.use()
    gpu().window.ctx.active_framebuffer.use(force=True)  # Arcade caches which one is bound
    context.enable_direct(0x0C11)  # GL_SCISSOR_TEST, which Arcade keeps on
    return drawn


@pytest.mark.parametrize("backend", ["numpy", "compute"])
def test_shaders_keep_up_with_a_grid_that_is_mostly_asleep(backend):
    water = plain_with_a_pool(backend)
    for change in (
        lambda: water.splash((7, 7), 1, 0.2) or water.step(3),
        lambda: water.sculpt((60, 60), 3, 1.0),
        lambda: water.freeze((8, 8), 1),
        lambda: setattr(water, "sources", [tw.Source((40, 10), 2.0)]) or water.step(30),
    ):
        change()
        drawn = draw(
            water, "vec4(water_depth_at(cell), water_bed_at(cell), water_foam_at(cell), water_ice_at(cell))"
        )
        assert np.array_equal(drawn, np.stack((water.depth, water.bed, water.foam, water.frozen), axis=-1))


@pytest.mark.parametrize("call", ["(position)", "_at(cell)"])
@pytest.mark.parametrize("rows", [1, 36])
@pytest.mark.parametrize("backend", BACKENDS)
def test_shaders_see_the_fields(backend, rows, call):
    water = everything(backend, rows)
    water.bind(0)  # an earlier frame, which must not linger
    water.pour_dye((4, 4), 3, (1, 0.5, 0.2))
    for tick in range(5):
        stir(water, tick)
        water.advance(1 / 60)
    groups = {
        "depth bed surface foam": [water.depth, water.bed, water.surface, water.foam],
        "wetness ice solid depth": [water.wetness, water.frozen, water.solid, water.depth],
    }
    for names, fields in groups.items():
        drawn = draw(water, f"vec4({', '.join(f'water_{name}{call}' for name in names.split())})")
        assert np.allclose(drawn, np.stack(fields, axis=-1), atol=1e-4)
    assert np.allclose(draw(water, f"vec4(water_velocity{call}, 0, 0)")[..., :2], water.velocity, atol=1e-4)
    dyed = water.dye[..., 3] > 0.01
    assert np.allclose(draw(water, f"water_dye{call}")[dyed], water.dye[dyed], atol=1e-3)


def test_shaders_interpolate_and_see_zero_for_what_is_off():
    water = pond(12, 16, backend="auto")
    water.splash((2, 1.5), 1, 1)
    water.step()
    drawn = draw(
        water,
        "vec4(water_depth(position + 0.1), water_foam(position), water_ice_at(cell), water_dye_at(cell).a)",
    )
    points = np.stack(centres(water), axis=-1).reshape(-1, 2) + 0.1
    assert np.allclose(drawn[..., 0].ravel(), water.sample(points).depth, atol=0.005)
    assert not drawn[..., 1:].any()


@pytest.mark.parametrize("backend", ["compute", "fragment"])
@pytest.mark.parametrize("shape", [(36, 50), (270, 280)])
def test_stepping_and_arcades_drawing_leave_each_other_alone(backend, shape):
    context = gpu().window.ctx
    import arcade

    target = context.framebuffer(color_attachments=[context.texture((96, 64))])
    sprites = arcade.SpriteList()
    sprites.append(arcade.SpriteCircle(20, (40, 200, 90, 160), center_x=40, center_y=30))
    camera = arcade.Camera2D(viewport=arcade.LBWH(8, 4, 80, 56), position=(40, 30), render_target=target)

    def picture(between):
        with target.activate(), camera.activate():
            target.clear(color=(10, 20, 30, 255))
            target.scissor = (12, 8, 50, 40)
            between(0)
            arcade.draw_circle_filled(30, 30, 25, (255, 0, 0, 128))
            with context.enabled(context.BLEND, context.CULL_FACE):
                between(1)
            sprites.draw()
            between(2)
            arcade.draw_line(0, 0, 90, 60, (255, 255, 0, 200), 3)
            target.scissor = None
        return target.read(components=4)

    def tick(water, number):
        points = stir(water, number)
        water.advance(1 / 60)
        water.sample(points)

    waters, undisturbed = [], everything("numpy", *shape)

    def simulate(number):
        if not waters:
            waters.append(everything(backend, *shape))
        tick(waters[0], number)

    expected = picture(lambda number: tick(undisturbed, number))
    assert len(set(np.frombuffer(expected, np.uint32))) > 4
    assert picture(simulate) == expected
    assert digest(waters[0].get_state()) == digest(undisturbed.get_state())
    assert gpu().gl.error == "GL_NO_ERROR"


@pytest.mark.parametrize("backend", ["compute", "fragment"])
def test_a_step_leaves_the_gl_state_as_it_was(backend):
    context = gpu().window.ctx
    from pyglet import gl

    def look():
        found = []
        for name in (
            "CURRENT_PROGRAM",
            "ACTIVE_TEXTURE",
            "TEXTURE_BINDING_2D",
            "DRAW_FRAMEBUFFER_BINDING",
            "BLEND",
            "SCISSOR_TEST",
            "VIEWPORT",
        ):
            values = (gl.GLint * 4)()
            gl.glGetIntegerv(getattr(gl, f"GL_{name}"), values)
            found.append(list(values))
        return found

    water, texture = everything(backend), context.texture((2, 2))
    texture.use(0)
    with context.enabled(context.BLEND):
        before = look()
        stir(water, 0)
        water.advance(1 / 60)
        water.get_state()
        assert look() == before


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("how", ["release", "collect"])
def test_textures_are_freed(backend, how):
    gpu()
    from pyglet import gl

    water, survivor = pond(backend=backend), pond(backend="compute")
    water.bind(0)
    name = gl.GLint()
    gl.glActiveTexture(gl.GL_TEXTURE0)
    gl.glGetIntegerv(gl.GL_TEXTURE_BINDING_2D, name)
    assert gl.glIsTexture(name.value)
    if how == "release":
        water.release()
    else:
        del water
        gc.collect()
        survivor.bind(0)
    assert not gl.glIsTexture(name.value)


def test_a_grid_too_big_for_the_device_is_refused(monkeypatch):
    pond(backend="compute")
    monkeypatch.setattr("tidewright.systems.water.solver.gl_kernels.free_memory", lambda: 2**20)
    with pytest.raises(InvalidValueError, match=r"too big for .* 1 MB free"):
        pond(300, 300, backend="compute")
    monkeypatch.setitem(gpu().gl.info, "GL_MAX_TEXTURE_SIZE", 64)
    with pytest.raises(InvalidValueError, match="end at 64 a side"):
        pond(1, 100, backend="compute")
