
// What every shader may use, on a quad or on the screen. Colours have straight alpha.

struct Pixel {
    // From 0 to 1 across the picture.
    uv: vec2f,
    // Of the picture: texels of a sprite, units of a shape, or window pixels.
    size: vec2f,
    world: vec2f,
    // In window pixels.
    screen: vec2f,
    // The node's, which multiplies the result.
    color: vec4f,
    // The picture's corner and size in its image, from 0 to 1.
    region: vec4f,
    time: f32,
}

// A row for each use of a shader: its time, image, blend mode and opacity, and then its parameters.
@group(0) @binding(4) var table: texture_2d<u32>;
@group(0) @binding(5) var noise_texels: texture_2d<f32>;
@group(0) @binding(6) var repeating: sampler;

const TABLE_WIDTH = 1024u;
const TEXELS_PER_ROW = 8u;

var<private> header: vec4u;
var<private> applies_color = true;

fn table_texel(row: u32, index: u32) -> vec4u {
    let at = row * TEXELS_PER_ROW + index;
    return textureLoad(table, vec2u(at % TABLE_WIDTH, at / TABLE_WIDTH), 0);
}

fn values(row: u32, index: u32) -> vec4f {
    return bitcast<vec4f>(table_texel(row, 1u + index));
}

fn straight(color: vec4f) -> vec4f {
    return vec4f(color.rgb / max(color.a, 1e-4), color.a);
}

fn noise(uv: vec2f) -> vec4f {
    return textureSampleLevel(noise_texels, repeating, uv, 0.0);
}

fn image(uv: vec2f) -> vec4f {
    if header.y == 0xffffffffu {
        return vec4f(1.0);
    }
    let entry = look_up(header.y);
    let size = vec2f(halves(entry.z));
    return straight(picture(fract(uv) * size, vec4f(0.0, 0.0, size), entry, space.filtering != NEAREST));
}

// Fine patterns would beat against the target's pixels, so a dot is a whole number of those, about 720 to a screen.
fn dots_per_px() -> f32 {
    return space.target_px.y / space.view_px.y / max(round(space.target_px.y / 720.0 - 0.01), 1.0);
}

// Reads a use of the shader, and gives all that follows from a position on the target.
fn begin_pixel(row: u32, position: vec2f) -> Pixel {
    header = table_texel(row, 0u);
    sente_read_params(row);
    let in_view = (position - space.origin_px) * space.view_px / space.target_px;
    let offset = in_view - space.view_px * 0.5;
    let x = space.x_axis;
    let y = space.y_axis;
    var pixel: Pixel;
    pixel.world = space.center + (offset.x * vec2f(y.y, -x.y) + offset.y * vec2f(-y.x, x.x)) / (x.x * y.y - y.x * x.y);
    pixel.screen = in_view + space.corner_px;
    pixel.color = vec4f(1.0);
    pixel.region = vec4f(0.0, 0.0, 1.0, 1.0);
    pixel.time = bitcast<f32>(header.x);
    return pixel;
}
