// The river from downstream: dark and glassy down the ramp, lit through on the face, and boiling white behind the lip.
// Software GL pays dearly for each pixel, so nearly all is done once a vertex, and a pixel has two fetches.
uniform sampler2D detail;   // smooth noise, billows, the light on them, and lace
uniform float resting[60];  // the undisturbed surface, by row
uniform vec3 landmarks;     // the y of the crest, the trough and the bridge

varying vec4 body;    // colour, and how strongly streaks show
varying vec4 places;  // in the detail: carried by the torrent, and boiling in the wash
varying vec3 state;   // foam, white water, and how far past the lip this is

const float TORRENT = 5.6;  // m/s

float rise(float low, float high, float value) { return clamp((value - low) * (1.0 / (high - low)), 0.0, 1.0); }

void vertex() {
    float crest = landmarks.x, trough = landmarks.y, bridge = landmarks.z, x = POSITION.x, y = POSITION.y;
    float row = clamp(y / water_cell_size - 0.5, 0.0, 58.999), low = resting[int(row)], high = resting[int(row) + 1];
    float rest = mix(low, high, fract(row)), torrent = smoothstep(crest - 0.3, crest + 0.3, y);
    float swell = (HEIGHT - rest) * torrent, face = rise(trough, crest, y), ramp = rise(trough, bridge, y);

    vec3 color = mix(vec3(0.03, 0.17, 0.23), vec3(0.07, 0.34, 0.40), smoothstep(-0.05, 0.45, ramp));
    color = mix(color, vec3(0.36, 0.56, 0.66), smoothstep(0.25, 1.0, ramp) * (0.55 + 0.03 * x));
    color = mix(color, vec3(0.04, 0.43, 0.46), smoothstep(0.0, 0.4, face));
    color = mix(color, vec3(0.20, 0.70, 0.66), smoothstep(0.28, 0.7, face));
    color = mix(color, vec3(0.40, 0.82, 0.74), smoothstep(0.55, 0.95, face));
    color += vec3(0.10, 0.17, 0.17) * exp(-60.0 * (face - 0.2) * (face - 0.2)) * (0.3 + 0.06 * x);  // the sky, in the hollow
    // The wake and the surges are a hand high, so their light and shade are exaggerated.
    float steepness = (NORMAL.y / NORMAL.z + (high - low) / water_cell_size) * smoothstep(0.0, 0.04, abs(swell));
    color = mix(color, vec3(0.30, 0.78, 0.74), smoothstep(0.02, 0.16, swell) * 0.7);
    color *= 1.0 + torrent * clamp(NORMAL.x * 1.3 + steepness * 1.5, -0.45, 0.25);
    color = mix(mix(vec3(0.10, 0.42, 0.53), vec3(0.34, 0.68, 0.75), rise(crest - 2.0, crest, y)), color, torrent);
    float shade = 0.45 * smoothstep(bridge - 1.0, bridge - 0.3, y + x * 0.03) +
                  0.28 * (1.0 - smoothstep(0.4, 0.75, (water_size().x - x) / max(2.3 - rest, 0.3)));
    color *= 1.0 - shade * vec3(1.0, 0.9, 0.7);

    // White water piles up in the hollow behind the crest, and tumbles forward over it, most at the walls.
    vec4 churn = textureLod(detail, vec2(x * 0.04 + TIME * 0.011, TIME * 0.06), 0.0);
    vec4 boil = textureLod(detail, POSITION * 0.035 + TIME * vec2(0.031, -0.047), 0.0);
    float bank = min(x, water_size().x - x);
    float lip = crest + 0.3 + (churn.r - 0.5) * 1.3 + 0.7 * exp(-bank * 0.9) + max(swell, 0.0) * 3.0;
    float white = rise(lip + 0.9, lip - 0.4, y) * (0.42 + 0.58 * smoothstep(crest - 1.6, crest - 0.2, y));
    HEIGHT = y < crest ? max(mix(HEIGHT, rest, 0.5), 1.5) : HEIGHT + swell * ramp;
    HEIGHT += exp(-3.0 * (y - crest) * (y - crest)) * (0.02 + 0.2 * churn.g + 0.14 * smoothstep(0.0, 5.0, bank));

    float froth = water_foam(POSITION) * mix(1.15, 0.55, smoothstep(0.05, 0.12, swell));
    froth += 0.75 * (1.0 - smoothstep(0.0, 0.5, bank)) + 0.52 * smoothstep(0.03, 0.16, swell);
    froth += 0.7 * exp(-abs(x - 6.0) * 2.5) * smoothstep(0.35, 1.0, ramp) + 0.2 * face * face;
    body = vec4(color, (0.4 + 0.3 * face + 0.4 * ramp) * (1.0 - shade) * torrent);
    state = vec3(mix(0.55, min(froth, 0.92), torrent), white, lip + 0.9 - y);
    float bend = (water_velocity(POSITION).x * 0.1 + swell * 0.5) * torrent;
    places.xy = vec2(x + bend, y + mod(TIME, 100.0) * TORRENT);
    places.zw = vec2(x, y * 1.15 + mod(TIME, 100.0) * 1.3) * 0.1 + (boil.rg - 0.5) * vec2(0.07, 0.05);
}

vec4 fragment() {
    // Each fetch changes from the torrent to the wash at a place where it does not show.
    vec4 streak = textureLod(detail, state.z > 1.3 ? places.zw * vec2(1.9, 2.0) : places.xy * vec2(0.13, 0.0125), 0.0);
    vec4 lumps = textureLod(detail, state.z > 0.0 ? places.zw : places.xy * vec2(0.21, 0.075), 0.0);
    float seam = min(abs(state.z) * 4.0, 1.0), line = streak.r - 0.5, rippled = line + (lumps.r - 0.5) * 0.3 * seam;
    vec3 color = body.rgb * (1.0 + line * 0.4 + (lumps.b - 0.5) * 0.13 * seam);
    color += body.a * (rise(0.12, 0.17, rippled) * vec3(0.12, 0.15, 0.15) + rise(0.27, 0.32, rippled) * vec3(0.34, 0.24, 0.24));
    float holes = state.z > 1.3 ? streak.a : mix(0.3, lumps.a, seam) - line * 0.45;
    vec3 froth = mix(vec3(0.70, 0.88, 0.91), vec3(1.0), rise(-0.12, 0.08, line + (lumps.b - 0.5) * 0.3));
    color = mix(color, froth, rise(0.0, 0.16, state.x * 0.72 - 0.04 - holes) * min(0.35 + state.x, 0.95));

    float depth = state.y * 1.15 + lumps.g + line * 0.75 - 1.3;
    // The lip is in the sun, and the wave's back in its own shade.
    float light = lumps.b * 0.8 + lumps.g * 0.4 + line * 0.3 + 0.25 - 0.62 * rise(1.0, 1.75, state.z);
    vec3 white = mix(vec3(0.36, 0.62, 0.76), vec3(1.0, 1.0, 0.98), rise(-0.15, 0.85, light));
    return vec4(mix(color, white, rise(0.0, 0.09, depth)), 1.0);
}
