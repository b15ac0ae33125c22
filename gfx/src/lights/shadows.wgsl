// Draws each segment into its light's row of the atlas. A texel keeps two distances along its angle: where the shadow
// starts and where it is complete. Blending keeps the least of each.

// `horizon.rs` culls by the same figure.
const MAX_SLANT = 4.0;

struct Span {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) ends: vec4f,
    @location(1) @interpolate(flat, either) soak: f32,
}

// Each segment is two quads. One that crosses the end of the row needs both: its start to the end, and the rest.
// Segments that share an end share its column exactly, so the rasteriser leaves no gap between them.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) ends: vec4f, @location(1) row_and_soak: vec2u) -> Span {
    let start = turns_of(ends.xy);
    let end = turns_of(ends.zw);
    let wraps = end < start - 0.25;
    var across = vec2f(start, select(max(start, end), 1.0, wraps));
    if index >= 6u {
        across = vec2f(0.0, select(0.0, end, wraps));
    }
    let corner = 1u << (index % 6u);
    let x = select(across.x, across.y, (corner & 0x32u) != 0u);
    let y = (f32(row_and_soak.x) + f32((corner & 0x2cu) != 0u)) / lighting.n_rows;
    return Span(vec4f(x * 2.0 - 1.0, 1.0 - y * 2.0, 0.0, 1.0), ends, f32(row_and_soak.y) / 65535.0);
}

@fragment
fn fragment(span: Span) -> @location(0) vec4f {
    let angle = (span.position.x / lighting.n_rays - 0.5) * TAU;
    let ray = vec2f(cos(angle), sin(angle));
    let a = span.ends.xy;
    let b = span.ends.zw;
    let normal = normalize(vec2f(b.y - a.y, a.x - b.x));
    let squareness = max(dot(ray, normal), 1e-6);
    // Rounding can send the ray just past an end, and a grazing one would then land anywhere on the line.
    let nearest = length(mix(a, b, saturate(-dot(a, b - a) / dot(b - a, b - a))));
    let distance = clamp(dot(a, normal) / squareness, nearest, max(nearest, max(length(a), length(b))));
    let complete = distance + span.soak * min(1.0 / squareness, MAX_SLANT);
    return min(vec4f(distance, complete, 0.0, 0.0), vec4f(2.0));
}
