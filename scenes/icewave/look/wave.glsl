// The wave from upstream: a dark trough, a face that the light shines through, and a lip that curls at the peak.
// Software GL pays dearly for each pixel, so nearly all is done once a vertex, and a pixel has two fetches.
uniform sampler2D detail;   // smooth noise, billows, the light on them, and lace
uniform float resting[60];  // the undisturbed surface, by row
uniform vec2 landmarks;     // the y of the crest and the trough
uniform vec2 bow;           // the river's bend: its metres, and its radians a metre
uniform float peak;         // its x

varying vec4 body;    // colour, and how strongly streaks show
varying vec4 places;  // in the detail: carried by the torrent, and boiling in the wash
varying vec4 state;   // foam; metres up the face from the crest; how far the lip hangs; the shade of the tube or the bridge

const float TORRENT = 5.6;  // m/s
const float TOP = 0.9;      // the metres of river behind the crest that are stood up to make the lip

float rise(float low, float high, float value) { return clamp((value - low) * (1.0 / (high - low)), 0.0, 1.0); }

void vertex() {
    float crest = landmarks.x, trough = landmarks.y, x = POSITION.x, bend = bow.x * cos(x * bow.y);
    // Near the crest the rows are bent along it, so that its outline is smooth.
    float y = POSITION.y;
    POSITION.y += bend * (1.0 - rise(trough, trough + 3.0, y)) * rise(0.0, 3.0, y);
    float row = clamp(y / water_cell_size - 0.5, 0.0, 58.999), low = resting[int(row)], high = resting[int(row) + 1];
    float rest = mix(low, high, fract(row)), torrent = smoothstep(crest + 0.2, crest + 1.0, y);
    float swell = (water_surface(POSITION) - rest) * torrent, face = rise(trough, crest, y), over = crest - y;
    float bank = min(x, water_size().x - x), tall = exp(-0.16 * (x - peak) * (x - peak));
    vec4 churn = textureLod(detail, vec2(x * 0.04 + TIME * 0.011, TIME * 0.06), 0.0);
    vec4 boil = textureLod(detail, vec2(x, y) * 0.035 + TIME * vec2(0.031, -0.047), 0.0);

    // The solver's surface has one height, so the lip is heaped on top of it, and the wash laid low behind.
    float heap = (0.15 + 0.9 * tall + 0.14 * churn.r) * smoothstep(-0.6, 1.6, bank);
    float lift = rise(-1.3, TOP, over);
    HEIGHT = mix(min(1.45 + 0.3 * over, 1.55), rest + swell, torrent) + heap * lift * lift;
    HEIGHT = mix(HEIGHT, 1.05 + 0.25 * boil.g, rise(TOP, TOP + 0.6, over));
    POSITION.y += 0.55 * clamp(over, 0.0, TOP) - max(over - TOP - 0.3, 0.0) * 0.35;

    vec3 color = mix(vec3(0.02, 0.13, 0.22), vec3(0.13, 0.35, 0.47), smoothstep(0.0, 2.6, y - trough));
    color = mix(color, vec3(0.02, 0.31, 0.40), smoothstep(0.0, 0.4, face));
    color = mix(color, vec3(0.05, 0.55, 0.56), smoothstep(0.3, 0.75, face));
    color = mix(color, vec3(0.36, 0.86, 0.72), smoothstep(0.62, 1.1, face + 0.1 * max(over, 0.0)));
    color *= 1.0 - face * 0.16 * (1.0 - tall);
    color += vec3(0.07, 0.13, 0.15) * exp(-70.0 * (face - 0.16) * (face - 0.16));  // the sky, in the hollow
    // The wake and the surges are a hand high, so their light and shade are exaggerated.
    float steepness = (NORMAL.y / NORMAL.z / 1.3 + (high - low) / water_cell_size) * smoothstep(0.02, 0.1, abs(swell));
    color = mix(color, vec3(0.26, 0.76, 0.74), smoothstep(0.03, 0.24, swell) * 0.6);
    color *= 1.0 + torrent * clamp(NORMAL.x * 0.9 + steepness * 0.9, -0.35, 0.25);
    color *= 1.0 - 0.3 * (1.0 - smoothstep(0.0, 1.0, water_size().x - x)) * vec3(1.0, 0.9, 0.7);

    float froth = water_foam(POSITION) * mix(1.15, 0.6, smoothstep(0.05, 0.12, swell)) * torrent;
    froth += 0.75 * (1.0 - smoothstep(0.0, 0.5, bank)) + 0.6 * smoothstep(0.11, 0.24, swell) + 0.22 * face * face;
    body = vec4(color, 0.45 + 0.3 * face);
    // The lip is thrown clear over the tube, and comes down on each side of it.
    float aside = abs(x - peak) - 1.65, curtain = exp(-aside * aside * (aside < 0.0 ? 1.7 : 2.4));
    float hang = 0.42 + 0.36 * tall + 0.85 * curtain + (churn.g - 0.5) * 0.3 + 1.3 * exp(-bank * 1.3) + max(swell, 0.0);
    state = vec4(min(froth, 0.92), over, hang, over > TOP ? rise(2.9, 4.3, over) : 1.0 - smoothstep(-0.9, 0.3, aside));
    // Streaks lean in towards the peak as they climb.
    float lean = water_velocity(POSITION).x * 0.1 * torrent + (x - peak) * tall * lift * lift * 0.9;
    places.xy = vec2(x + lean, y + mod(TIME, 100.0) * TORRENT);
    places.zw = vec2(x, y * 1.15 + mod(TIME, 100.0) * (over > TOP + 0.3 ? 1.3 : -1.9)) * 0.1 + (boil.rg - 0.5) * 0.05;
}

vec4 fragment() {
    float over = state.y;
    vec4 lumps = textureLod(detail, over > -2.2 ? places.zw * 1.6 : places.xy * vec2(0.21, 0.075), 0.0);
    if (over > TOP + 0.05) {  // the wash, which runs on under the far bridge
        vec3 wash = mix(vec3(0.09, 0.30, 0.42), vec3(0.44, 0.62, 0.76), rise(0.3, 0.12, lumps.a) * (0.4 + 0.6 * lumps.b));
        return vec4(wash * (1.0 - 0.6 * state.w), 1.0);
    }
    vec4 streak = textureLod(detail, places.xy * vec2(0.13, 0.0125), 0.0);
    float seam = min(abs(over + 2.2) * 3.0, 1.0), line = streak.r - 0.5, rippled = line + (lumps.r - 0.5) * 0.3 * seam;
    vec3 color = body.rgb * (1.0 + line * 0.4 + (lumps.b - 0.5) * 0.1 * seam);
    color += body.a * (rise(0.12, 0.17, rippled) * vec3(0.08, 0.12, 0.12) + rise(0.27, 0.32, rippled) * vec3(0.34, 0.24, 0.24));
    float holes = mix(0.3, lumps.a, seam) - line * 0.45;
    color = mix(color, vec3(0.86, 0.96, 0.97), rise(0.0, 0.16, state.x * 0.72 - 0.04 - holes) * min(0.3 + state.x, 0.95));

    // Metres inside the white water that pours from the lip. Beneath it lies the tube's shadow.
    float inside = over - TOP + state.z + (lumps.g - 0.65) * 0.55 + line * 0.6 * state.z;
    color *= 1.0 - (0.35 + 0.6 * state.w) * rise(-0.4 - 1.7 * state.w, -0.35 * state.w, inside) * vec3(1.0, 0.85, 0.75);
    float light = lumps.b * 0.7 + line * 0.6 + 0.75 * rise(0.0, state.z, inside);
    vec3 white = mix(vec3(0.50, 0.80, 0.84), vec3(1.0, 1.0, 0.98), rise(0.15, 0.85, light));
    return vec4(mix(color, white, rise(0.0, 0.05, inside)), 1.0);
}
