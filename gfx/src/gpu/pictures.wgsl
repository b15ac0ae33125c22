// Finds images in the atlas. Texels are premultiplied.

@group(0) @binding(1) var pages: texture_2d_array<f32>;
// For each image, then each part of a large one: its corner in a page, the page, its size, and its first part or 0.
@group(0) @binding(2) var directory: texture_2d<u32>;
@group(0) @binding(3) var bilinear: sampler;

const PAGE_SIDE_PX = 2048.0;
const PART_STRIDE_PX = 2047u;
const DIRECTORY_WIDTH = 1024u;

fn look_up(index: u32) -> vec4u {
    return textureLoad(directory, vec2u(index % DIRECTORY_WIDTH, index / DIRECTORY_WIDTH), 0);
}

fn halves(packed: u32) -> vec2u {
    return vec2u(packed & 0xffffu, packed >> 16u);
}

// `extent` is a picture's corner and size in the image that `entry` stands for, and `inside` counts from that corner.
fn picture(inside: vec2f, extent: vec4f, entry: vec4u, is_smooth: bool) -> vec4f {
    // No sample reaches past the picture's outer texel centres, so nothing bleeds in from its neighbours.
    let image_px = halves(entry.z);
    var at = min(extent.xy + max(min(inside, extent.zw - 0.5), vec2f(0.5)), vec2f(image_px) - 0.5);
    var place = entry;
    if place.w != 0u {
        let n_parts = max((image_px + PART_STRIDE_PX - 2u) / PART_STRIDE_PX, vec2u(1u));
        let part = min(vec2u(at - 0.5) / PART_STRIDE_PX, n_parts - 1u);
        at -= vec2f(part * PART_STRIDE_PX);
        place = look_up(place.w + part.y * n_parts.x + part.x);
    }
    if is_smooth {
        return textureSampleLevel(pages, bilinear, (vec2f(halves(place.x)) + at) / PAGE_SIDE_PX, place.y, 0.0);
    }
    return textureLoad(pages, halves(place.x) + vec2u(at), place.y, 0);
}
