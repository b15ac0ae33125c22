
// Runs a shader over the whole picture. It reads one texture and writes another, so no pass can feed on itself.

@group(1) @binding(0) var first_input: texture_2d<f32>;
@group(2) @binding(0) var second_input: texture_2d<f32>;

struct ScreenPoint {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) row: u32,
}

var<private> screen_footprint: vec2f;

fn first(uv: vec2f) -> vec4f {
    return textureSampleLevel(first_input, bilinear, uv, 0.0);
}

fn second(uv: vec2f) -> vec4f {
    return textureSampleLevel(second_input, bilinear, uv, 0.0);
}

fn first_texel() -> vec2f {
    return 1.0 / vec2f(textureDimensions(first_input));
}

// A coarse picture keeps its square pixels as it is enlarged.
fn source(uv: vec2f) -> vec4f {
    let texel = first_texel();
    return vec4f(first(sharpened(uv / texel, screen_footprint / texel) * texel).rgb, 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> ScreenPoint {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return ScreenPoint(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, row);
}

@fragment
fn fragment(in: ScreenPoint) -> @location(0) vec4f {
    screen_footprint = fwidth(in.uv);
    var pixel = begin_pixel(in.row, space.origin_px + in.uv * space.target_px);
    pixel.uv = in.uv;
    pixel.size = space.view_px;
    let result = saturate(effect(pixel));
    let share = result.a * bitcast<f32>(header.w);
    if header.z == NONE || (header.z == 0u && share == 1.0) {
        return vec4f(result.rgb * share, 1.0);
    }
    let behind = source(in.uv).rgb;
    let added = result.rgb + behind * f32(header.z == ADD);
    let met = select(added, behind * result.rgb, header.z == MULTIPLY);
    return vec4f(mix(behind, met, share), 1.0);
}
