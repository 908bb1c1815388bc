// Tongues of flame: one instance each, on a card that faces the camera.

struct Tongue {
    @builtin(position) clip: vec4<f32>,
    // x from -1 to 1 across the card, and y from 0 to 1 up it.
    @location(0) at: vec2<f32>,
    @location(1) phase: f32,
}

// `shape` holds the width, the height and a number that sets this tongue apart from the others.
@vertex
fn tongue_corner(
    @builtin(vertex_index) corner: u32,
    @location(0) foot: vec3<f32>,
    @location(1) shape: vec3<f32>,
) -> Tongue {
    let at = vec2(f32((0x16u >> corner) & 1u) * 2.0 - 1.0, f32((0x34u >> corner) & 1u));
    let phase = view.right.w * (5.0 + 2.0 * shape.z) + shape.z * 40.0;
    let height = shape.y * (0.85 + 0.15 * sin(phase * 0.7));
    // Leaning back from the camera keeps the card in view from straight above.
    let up = normalize(view.up.xyz + vec3(0.0, 0.0, 0.8));
    let point = foot + view.right.xyz * at.x * shape.x * 0.5 + up * at.y * height;
    return Tongue(project(point), at, phase);
}

@fragment
fn tongue(in: Tongue) -> @location(0) vec4<f32> {
    let rise = in.at.y;
    let sway = sin(rise * 7.0 - in.phase) * 0.25 * rise;
    let width = 2.3 * sqrt(rise) * (1.0 - rise);
    let heat = clamp(width - abs(in.at.x + sway), 0.0, 1.0);
    let rim = mix(vec3(0.85, 0.05, 0.005), vec3(1.0, 0.33, 0.01), min(heat * 2.6, 1.0));
    let colour = mix(rim, vec3(1.0, 0.85, 0.25), smoothstep(0.35, 0.85, heat));
    return vec4(colour, min(heat * 9.0, 0.92));
}
