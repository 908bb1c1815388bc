// Floors, walls and props, whose light is already in their colours; and fields laid over floors.

@vertex
fn solid(@location(0) point: vec3<f32>, @location(1) colour: vec4<f32>) -> Tinted {
    return Tinted(project(point), vec4(linear(colour.rgb), colour.a));
}

struct Mapped {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
    @location(1) at: vec2<f32>,
}

@vertex
fn floor_corner(@location(0) point: vec3<f32>, @location(1) colour: vec4<f32>) -> Mapped {
    return Mapped(project(point), vec4(linear(colour.rgb), 1.0), point.xy);
}

// Tiles a metre square give the scale, and fade out before they are small enough to shimmer.
@fragment
fn tiled(in: Mapped) -> @location(0) vec4<f32> {
    let pixel = fwidth(in.at);
    let from_joint = abs(fract(in.at + 0.5) - 0.5) / pixel;
    let joint = 1.0 - min(min(from_joint.x, from_joint.y), 1.0);
    let strength = clamp(0.13 - max(pixel.x, pixel.y) * 0.7, 0.0, 0.1);
    return vec4(in.colour.rgb * (1.0 - joint * strength), 1.0);
}

// `frame` is the field's corner and its size.
@vertex
fn sheet_corner(
    @location(0) point: vec3<f32>,
    @location(2) frame: vec4<f32>,
    @location(3) lift: f32,
) -> Mapped {
    let clip = project(point + vec3(0.0, 0.0, lift));
    return Mapped(clip, vec4(1.0), (point.xy - frame.xy) / frame.zw);
}

@fragment
fn sheet(in: Mapped) -> @location(0) vec4<f32> {
    let texel = textureSampleLevel(texels, smoothly, in.at, 0.0);
    let inside = all(abs(in.at - 0.5) <= vec2(0.5));
    return vec4(linear(texel.rgb), select(0.0, texel.a, inside));
}
