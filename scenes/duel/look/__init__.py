"""Everything cosmetic in the duel.

The views are driven by plain values and methods, and know of no simulation, so both modes use them.
Instance strait.toml, call `Strait.use_sea(water)`, and set these from `_process`:

    scenery   `left`, `right` (seasons) and `front` (the x between them): backdrop, weather, water, ambience
    castles   by seat: `lives`, `aim`, `recoil` and `fallen_for`; they take their season from the scenery
    ice       `floes`, as (left, right, age); freeze the water too, which draws the berg
    stars     `places` of the ships that have one
    floods    `levels`, as (x, y, how full), of the ships that have taken on water
    wrecks    `hulks`, as `Hulk(team, place, age)`
    effects   `on_fired`, `on_splashed`, `on_ship_sank`, `on_cast`, `on_struck` and the like; `trail`

Whole ships and fireballs are the mode's own sprites. Ships go at a `z_index` of 2, and the sea at 3.
`panels` draws the pieces of a HUD on a canvas. Time is the tree's tick, and lengths are those of `tuning`.

Real time adds look.toml, whose `MatchView` copies the simulation's state to the strait each frame and
connects its signals to the effects. It also has the sea bed, the pearls and the closing summary.
"""
