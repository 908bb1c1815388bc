// Shared by every shader, and placed before each. Space is in metres: x east, y north, z up.

struct View {
    clip_from_world: mat4x4<f32>,
    // xyz: the camera's axes. right.w: simulated seconds. up.w: the extinction of smoke at the eye.
    right: vec4<f32>,
    up: vec4<f32>,
    // Towards the sun.
    sun: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;

const SMOKE = vec3(0.07, 0.068, 0.066);

struct Tinted {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
    @location(1) depth: f32,
}

// A cubic fit of the sRGB curve, which is cheaper than `pow` on a software renderer.
fn linear(srgb: vec3<f32>) -> vec3<f32> {
    return srgb * (srgb * (srgb * 0.3053 + 0.6822) + 0.0125);
}

fn project(point: vec3<f32>) -> vec4<f32> {
    return view.clip_from_world * vec4(point, 1.0);
}

fn through_smoke(colour: vec3<f32>, depth: f32) -> vec3<f32> {
    let thickness = view.up.w * depth;
    return mix(SMOKE, colour, 1.0 / (1.0 + thickness * (1.0 + thickness)));
}

@fragment
fn tinted(in: Tinted) -> @location(0) vec4<f32> {
    return vec4(through_smoke(in.colour.rgb, in.depth), in.colour.a);
}
