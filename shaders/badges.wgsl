// Badges over people, and exit signs: a glyph on a plate that faces the camera.

struct Plate {
    @builtin(position) clip: vec4<f32>,
    // In radii from the middle.
    @location(0) at: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
    // The glyph, whether the plate is square, whether it glows, and the radii in a pixel.
    @location(2) @interpolate(flat) style: vec4<f32>,
}

// `place` holds the middle and the radius. The last of `style` brings it forwards.
@vertex
fn badge_corner(
    @builtin(vertex_index) corner: u32,
    @location(0) place: vec4<f32>,
    @location(1) colour: vec4<f32>,
    @location(2) style: vec4<u32>,
) -> Plate {
    let at = (square_corner(corner) * 2.0 - 1.0) * (1.1 + 1.2 * f32(style.z));
    var clip = project(place.xyz + (view.right * at.x + view.up * at.y) * place.w);
    clip.z *= clip.w / max(clip.w - f32(style.w), min(clip.w, view.near));
    let pixel = clip.w / (view.focal * place.w);
    return Plate(clip, at, vec4(linear(colour.rgb), colour.a), vec4(vec3<f32>(style.xyz), pixel));
}

@fragment
fn badge(in: Plate) -> @location(0) vec4<f32> {
    let pixel = in.style.w;
    let square = length(max(abs(in.at) - 0.7, vec2(0.0))) + 0.7;
    let reach = mix(length(in.at), square, in.style.y);
    let size = vec2<f32>(textureDimensions(texels));
    let within = clamp(in.at * 0.5 + 0.5, vec2(0.02), vec2(0.98));
    let spot = vec2(within.x, (in.style.x + within.y) * size.x / size.y);
    let glyph = saturate(0.5 - (textureSampleLevel(texels, smoothly, spot, 0.0).r - 0.5) / pixel);
    let rim = saturate(0.5 + (reach - 0.86) / pixel) * (1.0 - in.style.z);
    let plate = saturate(0.5 + (1.0 - reach) / pixel);
    let halo = saturate(1.0 - length(in.at) / 2.3) * in.style.z;
    let colour = mix(in.colour.rgb, vec3(1.0), max(glyph, rim));
    return vec4(colour, max(plate, 1.5 * halo * halo) * in.colour.a);
}
