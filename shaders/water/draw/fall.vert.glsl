// Ribbons of falling water, with two vertices to a parcel.
uniform mat3 to_clip;

in vec2 place;
in vec3 parcel;
out vec3 stream;  // metres from its middle, half its width, and its age

void main() {
    stream = parcel;
    gl_Position = vec4((to_clip * vec3(place, 1.0)).xy, 0.0, 1.0);
}
