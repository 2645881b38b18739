// Moves one particle by one frame, through transform feedback, which every GL 3.3 driver has.
uniform float delta;
uniform vec2 gravity;
uniform float damping;
uniform float flow;
uniform float dies_in_water;
uniform vec4 fluid_area;  // origin and size in the world

in vec4 motion;  // position, velocity
in vec4 life;    // age, lifetime, size factor, a random number from -1 to 1
in vec4 tint;
out vec4 next_motion;
out vec4 next_life;
out vec4 next_tint;

#if FLUID
#include "water/fields.glsl"
#endif

void main() {
    vec2 position = motion.xy, velocity = motion.zw, pull = gravity;
    next_life = life + vec4(delta, 0, 0, 0);
    next_tint = tint;
#if FLUID
    vec2 place = position - fluid_area.xy;
    bool over = place.x > 0.0 && place.x < fluid_area.z;
    float grip = flow * delta / (1.0 + flow * delta);
#if SIDE_VIEW
    float below = water_surface(place) - place.y;
    if (over && below > 0.0 && water_depth(place) > 0.0) {
        if (dies_in_water > 0.0 && velocity.y < 0.0) next_life.x = life.y;
        if (flow > 0.0) {
            velocity = mix(velocity, vec2(water_velocity(place).x, min(below * 12.0, 2.0)), vec2(grip, min(grip * 5.0, 1.0)));
            pull = vec2(0.0);
        }
    }
#else
    if (over && place.y > 0.0 && place.y < fluid_area.w) {
        float afloat = smoothstep(0.0, 0.03, water_depth(place)) * (1.0 - water_ice(place));
        velocity = mix(velocity, water_velocity(place) * afloat, grip);
    }
#endif
#endif
    velocity = (velocity + pull * delta) / (1.0 + damping * delta);
    next_motion = vec4(position + velocity * delta, velocity);
}
