// Copies chosen cells of a layer into a small texture, to be read back in one go.
uniform sampler2D layer;
uniform sampler2D places;  // the column and row of each cell wanted
out vec4 value;

void main() {
    value = texelFetch(layer, ivec2(texelFetch(places, ivec2(gl_FragCoord.xy), 0).xy), 0);
}
