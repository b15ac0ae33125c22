// A spiral of samples, turned differently at each pixel so that they leave no ghosts.
fn effect(pixel: Pixel) -> vec4f {
    let turn = 6.2832 * fract(52.98292 * fract(dot(pixel.screen, vec2f(0.06711056, 0.00583715))));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var index = 0.5; index < 32.0; index += 1.0) {
        let angle = turn + index * 2.39996;
        let color = source(pixel.uv + vec2f(cos(angle), sin(angle)) * sqrt(index / 32.0) * params.radius / pixel.size);
        let weight = exp(-index / 16.0);
        sum += vec4f(color.rgb * color.a, color.a) * weight;
        total += weight;
    }
    return vec4f(sum.rgb / max(sum.a, 1e-4), sum.a / total);
}
