// The way most Life shaders are written: one cell per texel, one generation per dispatch, on a
// torus. It is kept only for the benchmark to compare with.

// Bit n is set if n neighbours give life to a dead cell, or keep a live one.
const BIRTH = 8u;
const SURVIVAL = 12u;

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var destination: texture_storage_2d<r32uint, write>;

fn cell(x: u32, y: u32) -> u32 {
    return textureLoad(source, vec2u(x, y), 0).x;
}

@compute @workgroup_size(16, 8)
fn step(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(source);
    if any(id.xy >= size) {
        return;
    }
    let before = select(id.xy, size, id.xy == vec2u()) - 1u;
    let after = select(id.xy + 1u, vec2u(), id.xy + 1u == size);
    let neighbours = cell(before.x, before.y) + cell(id.x, before.y) + cell(after.x, before.y)
        + cell(before.x, id.y) + cell(after.x, id.y)
        + cell(before.x, after.y) + cell(id.x, after.y) + cell(after.x, after.y);
    let counts = select(BIRTH, SURVIVAL, cell(id.x, id.y) == 1u);
    textureStore(destination, id.xy, vec4u((counts >> neighbours) & 1u));
}
