"""Run as a program: draws every game on a driver that does its best, or its worst, with what is undefined.

    undefined.py kind|cruel FOLDER

llvmpipe clears new textures, and gives a sensible answer to calls that GLSL leaves undefined. Real drivers
need do neither. The pictures, the simulations' hashes and every shader's source go into FOLDER.
"""

import ctypes
import json
import sys
from importlib.metadata import entry_points
from pathlib import Path

import moderngl

import tidewright as tw
from tidewright.systems.gpu.context import gpu
from tidewright.systems.overlays.overlays import Overlays

EXAMPLES = Path(__file__).parents[3] / "examples"
CHECKED = """
float least_(float v) { return v; }
float least_(vec2 v) { return min(v.x, v.y); }
float least_(vec3 v) { return min(least_(v.xy), v.z); }
float least_(vec4 v) { return min(least_(v.xy), least_(v.zw)); }
#define smoothstep(a, b, x) (smoothstep(a, b, x) + HARM * float(least_((b) - (a)) <= 0.0))
#define pow(x, y) (pow(max(x, 0.0), y) + HARM * float(least_(x) < 0.0))
#define sqrt(x) (sqrt(max(x, 0.0)) + HARM * float(least_(x) < 0.0))
#define inversesqrt(x) (inversesqrt(max(x, 1e-20)) + HARM * float(least_(x) <= 0.0))
#define log(x) (log(max(x, 1e-20)) + HARM * float(least_(x) <= 0.0))
#define normalize(v) (normalize((v) + 1e-15) + HARM * float(length(v) == 0.0))
"""
STAGES = {"vertex_shader": "vert", "fragment_shader": "frag"}


def imitate(cruel, folder):
    context = gpu().window.ctx
    from pyglet import gl

    def keep(source, suffix):
        (folder / f"{len(list(folder.iterdir()))}.{suffix}").write_text(source, encoding="utf-8")
        return source

    def keeping(compile_program, change):
        def program(*positional, **named):
            sources = {stage: named[stage] for stage in STAGES if named.get(stage)}
            changed = {stage: change(keep(source, STAGES[stage])) for stage, source in sources.items()}
            return compile_program(*positional, **named | changed)

        return program

    def checked(source):
        version, rest = source.split("\n", 1)
        return f"{version}\n#define HARM {100.0 * cruel}{CHECKED}{rest}"

    def rubbish(size):
        return (b"\xff\x10\xf0\x7f" if cruel else bytes(4)) * (size // 4)  # as a float, NaN

    def image(target, level, inner, width, height, border, layout, kind, data):
        if data is None and kind == gl.GL_UNSIGNED_BYTE:
            data = ctypes.create_string_buffer(rubbish(4 * width * height))
        plain_image(target, level, inner, width, height, border, layout, kind, data)

    def texture(self, size, channels, data=None, **rest):
        data = rubbish(4 * size[0] * size[1] * channels) if data is None else data
        return plain_texture(self, size, channels, data, **rest)

    plain_image, plain_texture, plain_compute = (
        gl.glTexImage2D,
        moderngl.Context.texture,
        moderngl.Context.compute_shader,
    )
    gl.glTexImage2D, moderngl.Context.texture = image, texture
    context.program = keeping(context.program, checked)
    moderngl.Context.program = keeping(moderngl.Context.program, str)
    moderngl.Context.compute_shader = lambda self, source: plain_compute(self, keep(source, "comp"))


def runners(folder):
    for entry in entry_points(group="tidewright.games"):
        offered = entry.load()
        for game in [offered] if isinstance(offered, tw.Game) else offered:
            players = ",".join(["bot:easy"] * len(game.seats))
            yield f"{game.name}-{game.mode}", {"target": game, "players": players, "backend": "compute"}
    for name in ("tilted", "beach", "boat", "flotsam", "night"):
        yield name, {"target": EXAMPLES / f"{name}.py", "backend": "fragment"}
    for backend in ("compute", "fragment"):  # its water is tiled and paged
        yield f"river-{backend}", {"target": EXAMPLES / "river.py", "backend": backend}
    for backend in ("compute", "numpy"):  # only on the CPU does it know that there is no dye
        crate = tw.RigidBody2D(position=(8, 4), shape=tw.RectangleShape2D((2, 1)), mass=900)
        fittings = [crate, tw.LiquidTap2D(position=(4, 7))]
        liquid = tw.Liquid2D(size=(12, 8), cell_size=0.25, level=3, children=fittings)
        yield f"liquid-{backend}", {"target": liquid, "backend": backend}
    yield "cistern", {"target": EXAMPLES / "cistern.py", "backend": "compute"}
    wrong = folder / "wrong.glsl"
    wrong.write_text(
        "vec4 fragment() { return vec4(vec3(smoothstep(1.0, 0.0, UV.x)), 1.0); }", encoding="utf-8"
    )
    sprite = tw.Sprite2D(size=(9, 9), position=(9, 9), material=tw.ShaderMaterial(str(wrong)))
    yield "wrong", {"target": sprite, "backend": "numpy"}


def main(manner, folder):
    (folder / "sources").mkdir(parents=True)
    imitate(manner == "cruel", folder / "sources")
    hashes = {}
    for name, options in runners(folder):
        with tw.testing.GameRunner(options.pop("target"), **options) as runner:
            overlays = runner.tree.root.add_child(Overlays())
            for number, (quality, overlay) in enumerate([(1.0, None), (0.3, None), (1.0, "velocity")]):
                runner.tree.quality = quality
                overlays.show(overlay)
                for _ in range(3):
                    runner.step(30)
                    picture = runner.screenshot()
                picture.save(folder / f"{name}-{number}.png", compress_level=1)
            hashes[name] = runner._match.tree.state_hash()
    del hashes["wrong"]  # which holds the folder's name
    (folder / "hashes.json").write_text(json.dumps(hashes), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
