// Tongues of flame, one instance each on a card that faces the camera; and the light of a fire.

struct Tongue {
    @builtin(position) clip: vec4<f32>,
    // x from -1 to 1 across the card, and y from 0 to 1 up it.
    @location(0) at: vec2<f32>,
    // Its phase and its opacity.
    @location(1) @interpolate(flat) state: vec2<f32>,
}

// `shape` holds the width, the height and a number that sets this tongue apart from the others.
@vertex
fn tongue_corner(
    @builtin(vertex_index) corner: u32,
    @location(0) foot: vec4<f32>,
    @location(1) shape: vec3<f32>,
) -> Tongue {
    let at = square_corner(corner) * vec2(2.0, 1.0) - vec2(1.0, 0.0);
    let phase = view.time * (1.3 + 0.6 * shape.z) + shape.z * 40.0;
    let height = shape.y * (0.85 + 0.15 * sin(phase * 4.4));
    // Leaning back from the camera keeps the card in view from straight above.
    let up = normalize(view.up + vec3(0.0, 0.0, 0.8));
    let point = foot.xyz + view.right * at.x * shape.x * 0.5 + up * at.y * height;
    return Tongue(project(point), at, vec2(phase, foot.w));
}

@fragment
fn tongue(in: Tongue) -> @location(0) vec4<f32> {
    let rise = in.at.y;
    let eddies = wave(rise * vec3(1.1, 2.3, 3.7) + in.at.x * vec3(0.0, 0.6, -0.9) - in.state.x * vec3(1.0, 1.7, 2.3));
    let width = 2.3 * sqrt(max(rise, 0.0)) * (1.0 - rise);
    let heat = saturate(width - abs(in.at.x + 0.3 * rise * eddies.x) + 0.2 * rise * (eddies.y + eddies.z - 0.6));
    let rim = mix(vec3(0.9, 0.08, 0.005), vec3(1.0, 0.4, 0.02), min(heat * 2.8, 1.0));
    let colour = mix(rim, vec3(1.0, 0.88, 0.4), smoothstep(0.3, 0.8, heat));
    return vec4(colour, min(heat * 4.5, 0.9) * in.state.y);
}

// `detail` holds the middle of the fire and the reach of its light.
@fragment
fn firelight(in: Boxed) -> @location(0) vec4<f32> {
    let ray = sight(in.clip.xy);
    let depth = depth_at(in.clip.xy, 0u);
    let point = view.eye + ray * depth;
    let is_inside = all(point >= in.low) && all(point <= in.high);
    let surface = saturate(1.0 - distance(point, in.detail.xyz) / in.detail.w) * f32(is_inside);
    // The air glows too, most where the line of sight passes nearest to the fire.
    let nearest = clamp(dot(in.detail.xyz - view.eye, ray) / dot(ray, ray), 0.0, depth);
    let air = saturate(1.0 - 2.2 * distance(view.eye + ray * nearest, in.detail.xyz) / in.detail.w);
    let flicker = 1.0 + 0.07 * dot(wave(view.time * vec3(1.7, 2.9, 4.3) + in.detail.x), vec3(1.0));
    let glow = (0.62 * surface * surface + 0.3 * air * air) * flicker;
    return vec4(1.0, 0.27 + 0.2 * air, 0.03, min(glow, 0.8));
}
