// Cheap noise for drawing. It never reaches the simulation.
float hash(vec2 p) {
    vec2 q = fract(p * vec2(0.3183099, 0.3678794) + 0.11) * 27.0;
    return fract(q.x * q.y * (q.x + q.y));
}

// Smooth value noise from 0 to 1, with one bump to a unit.
float noise(vec2 p) {
    vec2 cell = floor(p), f = p - cell;
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}
