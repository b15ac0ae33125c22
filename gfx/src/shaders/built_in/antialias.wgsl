// Finds the step of a staircase that the pixel lies on, and blends across it by the share that the true edge covers.
const REACH = 12.0;

fn luma(uv: vec2f) -> f32 {
    let color = source(uv);
    return dot(color.rgb, vec3f(0.299, 0.587, 0.114)) * color.a;
}

// In pixels to the end of the step, and how the luma on the edge changes there.
fn step_end(start: vec2f, along: vec2f, middle: f32, least: f32) -> vec2f {
    for (var distance = 1.0; distance <= REACH; distance += 1.0) {
        let change = luma(start + along * distance) - middle;
        if abs(change) >= least {
            return vec2f(distance - 0.5, change);
        }
    }
    return vec2f(REACH, 0.0);
}

fn effect(pixel: Pixel) -> vec4f {
    let x = dpdx(pixel.uv);
    let y = dpdy(pixel.uv);
    let uv = pixel.uv;
    let own = luma(uv);
    let sides = vec4f(luma(uv - x), luma(uv + x), luma(uv - y), luma(uv + y)) - own;
    if all(abs(sides) < vec4f(params.threshold)) {
        return source(uv);
    }
    let corners = vec4f(luma(uv - x - y), luma(uv + x - y), luma(uv - x + y), luma(uv + x + y)) - own;
    let bends_x = abs(vec3f(corners.xz + corners.yw - 2.0 * sides.zw, 2.0 * (sides.x + sides.y)));
    let bends_y = abs(vec3f(corners.xy + corners.zw - 2.0 * sides.xy, 2.0 * (sides.z + sides.w)));
    let is_level = dot(bends_y - bends_x, vec3f(1.0)) >= 0.0;
    let pair = select(sides.xy, sides.zw, is_level);
    let is_first = abs(pair.x) >= abs(pair.y);
    let contrast = select(pair.y, pair.x, is_first);
    let across = select(x, y, is_level) * select(1.0, -1.0, is_first);
    let along = select(y, x, is_level);
    let back = step_end(uv + across * 0.5, -along, own + contrast * 0.5, abs(contrast) * 0.25);
    let ahead = step_end(uv + across * 0.5, along, own + contrast * 0.5, abs(contrast) * 0.25);
    let nearest = select(ahead, back, back.x < ahead.x);
    return source(uv + across * select(0.0, 0.5 - nearest.x / (back.x + ahead.x), nearest.y * contrast > 0.0));
}
