// Soft shadows and contact shading, laid over a fine picture from its depth.

const TAPS = 10.0;
// In metres: how far contact shading reaches, and the blur of a shadow's edge.
const CONTACT = 0.55;
const PENUMBRA = 0.06;
// Nothing casts a shadow farther than this, or upper floors would darken those beneath.
const LONGEST_SHADOW = 4.5;

@vertex
fn screen_corner(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(select(-1.0, 3.0, corner == 1u), select(-1.0, 3.0, corner == 2u), 0.5, 1.0);
}

// From the eye to what is seen at a pixel.
fn seen_at(pixel: vec2<f32>, sample: u32) -> vec3<f32> {
    let held = clamp(floor(pixel), vec2(0.0), vec2<f32>(textureDimensions(scene_depth)) - 1.0) + 0.5;
    return sight(held) * depth_at(held, sample);
}

// The shorter of the steps to the two sides, as the other may fall off an edge.
fn tangent(pixel: vec2<f32>, step: vec2<f32>, here: vec3<f32>, sample: u32) -> vec3<f32> {
    let ahead = seen_at(pixel + step, sample) - here;
    let behind = here - seen_at(pixel - step, sample);
    return select(ahead, behind, dot(behind, behind) < dot(ahead, ahead));
}

@fragment
fn shading(@builtin(position) clip: vec4<f32>, @builtin(sample_index) sample: u32) -> @location(0) vec4<f32> {
    let pixel = clip.xy;
    if textureLoad(scene_depth, vec2<i32>(pixel), i32(sample)) == 0.0 {
        discard;
    }
    let here = seen_at(pixel, sample);
    let across = cross(tangent(pixel, vec2(0.0, 1.0), here, sample), tangent(pixel, vec2(1.0, 0.0), here, sample));
    let normal = across / max(length(across), 1e-12);
    let side = f32(textureDimensions(shadow_map).x);
    let texel = 2.0 * view.shadow_reach / side;
    let blur = max(PENUMBRA, 1.5 * texel);
    let in_sun = (view.sun_from_world * vec4(view.eye + here + normal * 1.2 * blur, 1.0)).xyz;
    let on_map = (in_sun.xy * vec2(0.5, -0.5) + 0.5) * side;
    let radius = min(CONTACT * view.focal / dot(here, view.forward), 60.0);

    var shadow = 0.0;
    var contact = 0.0;
    let start = dither(pixel) + 0.25 * f32(sample);
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let turn = 6.283 * start + 2.4 * tap;
        let offset = vec2(cos(turn), sin(turn)) * sqrt((tap + 0.5) / TAPS);
        let spot = clamp(on_map + offset * blur / texel, vec2(0.0), vec2(side - 1.0));
        let above = (textureLoad(shadow_map, vec2<i32>(spot), 0) - in_sun.z) * 6.0 * view.shadow_reach;
        shadow += f32(above > 0.02) * saturate(LONGEST_SHADOW - above);

        let gap = seen_at(pixel + offset * radius, sample) - here;
        let far = length(gap) + 1e-4;
        contact += saturate(dot(gap, normal) / far - 0.15) * saturate(2.0 - far / CONTACT);
    }
    let is_mapped = f32(all(abs(in_sun.xy) < vec2(1.0)));
    let sunlit = smoothstep(0.0, 0.5, dot(normal, view.sun)) * is_mapped;
    let light = (1.0 - 0.42 * sunlit * shadow / TAPS) * (1.0 - min(contact / TAPS, 0.5));
    return vec4(0.005, 0.01, 0.03, 1.0 - light);
}
