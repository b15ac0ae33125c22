// A range of hills that fills its box from the bottom, and pales into the mist at its foot.

fn effect(pixel: Pixel) -> vec4f {
    let x = pixel.world.x / params.span;
    let rough = noise(vec2f(x, params.seed)).b + 0.08 * noise(vec2f(x * 5.0, params.seed)).a;
    // Lower in the middle, where the valley opens.
    let height = rough * (0.45 + 0.55 * smoothstep(0.0, 0.42, abs(pixel.uv.x - 0.54)));
    let depth_px = (pixel.uv.y - (1.0 - height)) * pixel.size.y;
    let color = mix(params.rock.rgb, params.mist.rgb, pow(pixel.uv.y, 3.0));
    return vec4f(color, saturate(depth_px / fwidth(pixel.world.y) + 0.5));
}
