// Draws a picture of cell densities in the user's colours. Colours are mixed as they are written
// (sRGB), so #808080 comes out as #808080.

// Where a picture lies under the canvas.
struct Placement {
    // The canvas's top-left corner, in samples from the picture's.
    first_sample: vec2f,
    samples: vec2f,
    samples_per_pixel: vec2f,
    padding: vec2f,
}

struct View {
    live: vec4f,
    dead: vec4f,
    lines: vec4f,
    // A second hue that goes with the live colour.
    ember: vec4f,
    // The colour of the glow.
    heat: vec4f,
    // The universe's left, top, right and bottom edge, in pixels along the rows and columns.
    extent: vec4f,
    cells: Placement,
    glow: Placement,
    // The canvas, in pixels.
    size: vec2f,
    // The canvas's top-left corner, in cells from a heavy line.
    first_cell: vec2f,
    pixels_per_cell: f32,
    // The least brightness of a sample with anything alive in it.
    faintest: f32,
    // How much brighter activity is drawn than its density.
    activity_gain: f32,
    // How far the glow has faded in.
    glow_strength: f32,
    // The cells from one heavy grid line to the next, and 1 if there are such lines at all.
    heavy_lines: vec4f,
    state_colours: array<vec4f, 256>,
}

// Each combination is a pipeline of its own, since a software adapter pays for both sides of a branch.
// Whether a sample is more than one cell.
override ZOOMED_OUT = false;
override HEXAGONAL = false;
override MANY_STATES = false;
// Flat, AGE, TRAILS, or else births and deaths.
override COLOURING = 0u;
override SHOW_LINES = false;
override SHOW_ACTIVITY = false;
override SHOW_GLOW = false;
// The target encodes to sRGB by itself, which must be undone in advance.
override TARGET_IS_SRGB = false;

const AGE = 1u;
const TRAILS = 2u;

const BIRTH = vec3f(1.0, 0.85, 0.25);
const WHITE_HEAT = vec3f(1.0, 0.97, 0.82);
const DEATH = vec3f(0.9, 0.2, 0.25);
const HEXAGON_PITCH = 0.8660254;
const SETTLED_BRIGHTNESS = 0.22;
const FAINTEST_ACTIVITY = 0.25;
// Where the glow is full, empty space takes on this share of its colour.
const HALO = 0.8;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var blending: sampler;
@group(0) @binding(2) var cells: texture_2d<f32>;
@group(0) @binding(3) var activity: texture_2d<f32>;
// By colouring: each sample's age, the strength of its trail, or its density a moment ago.
@group(0) @binding(4) var memory: texture_2d<f32>;
// Zoomed out, how bright each sample of the cells is, and how much each place glows.
@group(0) @binding(5) var shades: texture_2d<f32>;
@group(0) @binding(6) var glow: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) pixel: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Fragment {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Fragment(vec4f(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0), corner * view.size);
}

// The 2×2 samples under a pixel, and the share of the pixel that each one covers.
struct Footprint {
    centre: vec2f,
    // In this order: bottom left, bottom right, top right, top left.
    shares: vec4f,
    // A sampler that blends gives those same shares at this place.
    blend: vec2f,
}

fn footprint(pixel: vec2f) -> Footprint {
    let start = view.cells.first_sample + pixel * view.cells.samples_per_pixel;
    let first = floor(start);
    let first_share = saturate((first + 1.0 - start) / view.cells.samples_per_pixel);
    let near = select(vec2f(), first_share, (first >= vec2f(0.0)) & (first < view.cells.samples));
    let far = select(vec2f(), 1.0 - first_share, (first >= vec2f(-1.0)) & (first + 1.0 < view.cells.samples));
    return Footprint(first + 1.0, vec4f(near.x * far.y, far.x * far.y, far.x * near.y, near.x * near.y), first + 1.5 - first_share);
}

// Reads the four samples one by one, since WebGL has no textureGather.
fn gather(picture: texture_2d<f32>, under: Footprint) -> vec4f {
    let last = vec2f(textureDimensions(picture)) - 1.0;
    let near = vec2i(clamp(under.centre - 1.0, vec2f(), last));
    let far = vec2i(clamp(under.centre, vec2f(), last));
    return vec4f(
        textureLoad(picture, vec2i(near.x, far.y), 0).x,
        textureLoad(picture, far, 0).x,
        textureLoad(picture, vec2i(far.x, near.y), 0).x,
        textureLoad(picture, near, 0).x,
    );
}

// Reads a picture between its samples, with one fetch. Beyond its edges it is 0.
fn blended(picture: texture_2d<f32>, place: vec2f, samples: vec2f) -> f32 {
    let within = clamp(place, vec2f(0.5), max(samples - 0.5, vec2f(0.5)));
    let inside = saturate(1.0 - abs(place - within));
    return inside.x * inside.y * textureSampleLevel(picture, blending, within / vec2f(textureDimensions(picture)), 0.0).x;
}

// From 0 for an empty pixel to 1 for a full one.
fn brightness(under: Footprint) -> f32 {
    if !ZOOMED_OUT {
        return dot(gather(cells, under), under.shares);
    }
    // A lone sample may cover only a quarter of each of four pixels, and must still show.
    let shade = blended(shades, under.blend, view.cells.samples);
    return max(shade, min(4.0 * shade, view.faintest));
}

// Anything active gets a floor, so that one glider shows.
fn active_share(under: Footprint) -> f32 {
    let densities = gather(activity, under);
    let density = dot(densities, under.shares);
    let least = select(0.0, FAINTEST_ACTIVITY, ZOOMED_OUT) * saturate(4.0 * dot(sign(densities), under.shares));
    return saturate(view.activity_gain * mix(least, 1.0, mix(density, sqrt(density), 0.5)));
}

// Turns the cells' tint to fire where they are active, with a halo around them.
fn glowing_tint(tint: vec3f, amount: f32, pixel: vec2f) -> vec3f {
    let place = view.glow.first_sample + (pixel + 0.5) * view.glow.samples_per_pixel;
    let heat = view.glow_strength * blended(glow, place, view.glow.samples);
    let flame = mix(view.heat.rgb, WHITE_HEAT, heat * heat * saturate(0.25 + amount)) - view.dead.rgb;
    return mix(tint, flame * mix(HALO * heat, 1.0, saturate(1.8 * amount)), smoothstep(0.0, 0.8, heat));
}

// How strongly a grid line covers the pixel. Lines fade in as cells grow large enough.
fn line_strength(pixel: vec2f) -> f32 {
    let cell = view.first_cell + (pixel + 0.5) / view.pixels_per_cell;
    let on_line = fract(cell) * view.pixels_per_cell < vec2f(1.0);
    let heavy = on_line & (floor(cell) % view.heavy_lines.x == vec2f());
    return select(select(0.0, 0.5, any(on_line)), 1.0, any(heavy) && view.heavy_lines.y > 0.0) * smoothstep(4.0, 10.0, view.pixels_per_cell);
}

fn state_tint(state: u32) -> vec3f {
    return view.state_colours[state].rgb - view.dead.rgb;
}

// What the cells under a pixel add to the background.
fn cell_tint(amount: f32, under: Footprint) -> vec3f {
    if !MANY_STATES || ZOOMED_OUT {
        return (view.live.rgb - view.dead.rgb) * amount;
    }
    let states = (256u - vec4u(round(255.0 * gather(cells, under)))) % 256u;
    let tints = mat4x3f(state_tint(states.x), state_tint(states.y), state_tint(states.z), state_tint(states.w));
    return tints * under.shares;
}

// The tint of the cells, as their past changes it.
fn remembered_tint(tint: vec3f, amount: f32, under: Footprint) -> vec3f {
    let past = gather(memory, under);
    let now = gather(cells, under);
    if COLOURING == AGE {
        let age = dot(saturate(log2(max(255.0 * past, vec4f(1.0))) / 7.0), under.shares) / max(dot(sign(past), under.shares), 1e-6);
        return mix(tint, 0.7 * amount * (view.ember.rgb - view.dead.rgb), age);
    }
    if COLOURING == TRAILS {
        return tint + 0.5 * (1.0 - amount) * dot(past * past, under.shares) * (view.ember.rgb - view.dead.rgb);
    }
    // Zoomed out, it is the net gain or loss of each sample that shows.
    let change = select(sign(now) - sign(past), 2.0 * (now - past), ZOOMED_OUT);
    return tint + dot(saturate(change), under.shares) * (BIRTH - view.live.rgb)
        + 0.5 * dot(saturate(-change), under.shares) * (DEATH - view.dead.rgb);
}

// Where a pixel looks among the rows and columns, and how many pixels it is from its hexagon's border.
struct Place {
    pixel: vec2f,
    clearance: f32,
}

// Each row of hexagons lies half a cell left of the one above. Close up, all the pixels of a
// hexagon look at its middle.
fn place_among_hexagons(pixel: vec2f) -> Place {
    let down = (pixel.y + 0.5) / HEXAGON_PITCH;
    let upright = vec2f(pixel.x + 0.5 + down / 2.0, down);
    if ZOOMED_OUT {
        return Place(upright - 0.5, 1.0);
    }
    let cell = view.first_cell + upright / view.pixels_per_cell;
    var middle = vec2f();
    // The two least squared distances to a middle.
    var least = vec2f(9.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let other = floor(cell - 0.5) + vec2f(f32(corner & 1u), f32(corner >> 1u)) + 0.5;
        let offset = other - cell;
        let distance = dot(offset, offset) - offset.x * offset.y;
        middle = select(middle, other, distance < least.x);
        least = vec2f(min(least.x, distance), clamp(distance, least.x, least.y));
    }
    return Place((middle - view.first_cell) * view.pixels_per_cell - 0.5, (least.y - least.x) / 2.0 * view.pixels_per_cell);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4f {
    var place = Place(floor(fragment.pixel), 1.0);
    if HEXAGONAL {
        place = place_among_hexagons(place.pixel);
    }
    let pixel = place.pixel;
    let under = footprint(pixel);
    let amount = brightness(under);
    var tint = cell_tint(amount, under);
    if COLOURING != 0u {
        tint = remembered_tint(tint, amount, under);
    }
    if SHOW_ACTIVITY {
        tint = mix(SETTLED_BRIGHTNESS * tint, view.live.rgb - view.dead.rgb, active_share(under));
    } else if SHOW_GLOW {
        tint = glowing_tint(tint, amount, pixel);
    }
    var colour = view.dead.rgb + tint;
    if HEXAGONAL {
        let border = saturate(1.0 - place.clearance) * smoothstep(4.0, 10.0, view.pixels_per_cell);
        colour = mix(colour, select(view.dead.rgb, view.lines.rgb, SHOW_LINES), 0.8 * border);
    } else if SHOW_LINES {
        colour = mix(colour, view.lines.rgb, line_strength(pixel));
    }

    let beyond = max(view.extent.xy - pixel - 1.0, pixel - view.extent.zw);
    let distance = max(beyond.x, beyond.y);
    if distance >= 0.0 {
        colour = select(mix(view.dead.rgb, vec3f(0.3), 0.14), view.lines.rgb, distance < 1.0);
    }
    if TARGET_IS_SRGB {
        colour = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    }
    return vec4f(colour, 1.0);
}
