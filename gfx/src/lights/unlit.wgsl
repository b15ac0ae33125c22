// Stands in for `surface.wgsl` where quads do not light themselves.

fn dress(out: ptr<function, Fragment>) {}

fn lit(in: Fragment, color: vec4f) -> vec4f {
    return color;
}
