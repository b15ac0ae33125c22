fn tap(uv: vec2f) -> vec3f {
    return sente_first(uv).rgb;
}
