// Shared by every shader, and placed before each. Space is in metres: x east, y north, z up.

// As in `gpu/picture.rs`.
struct View {
    clip_from_world: mat4x4<f32>,
    sun_from_world: mat4x4<f32>,
    right: vec3<f32>,
    time: f32,
    up: vec3<f32>,
    is_within: f32,
    forward: vec3<f32>,
    near: f32,
    eye: vec3<f32>,
    focal: f32,
    sun: vec3<f32>,
    shadow_reach: f32,
    centre: vec2<f32>,
    smoke_steps: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var texels: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;
@group(2) @binding(0) var scene_depth: SceneDepth;
@group(2) @binding(1) var shadow_map: texture_depth_2d;

struct Tinted {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

// A cubic fit of the sRGB curve, which is cheaper than `pow` on a software renderer.
fn linear(srgb: vec3<f32>) -> vec3<f32> {
    return srgb * (srgb * (srgb * 0.3053 + 0.6822) + 0.0125);
}

fn project(point: vec3<f32>) -> vec4<f32> {
    return view.clip_from_world * vec4(point, 1.0);
}

// The line of sight through a pixel, long enough to gain one metre of depth.
fn sight(pixel: vec2<f32>) -> vec3<f32> {
    let across = (pixel - view.centre) / view.focal;
    return view.forward + view.right * across.x - view.up * across.y;
}

// In metres, of the solid thing at a pixel.
fn depth_at(pixel: vec2<f32>, sample: u32) -> f32 {
    return view.near / max(textureLoad(scene_depth, vec2<i32>(pixel), i32(sample)), 1e-9);
}

// The corners of a unit square as two triangles, anticlockwise.
fn square_corner(corner: u32) -> vec2<f32> {
    return vec2(f32((0x16u >> corner) & 1u), f32((0x34u >> corner) & 1u));
}

// From 0 to 1, and unlike that of the pixels around.
fn dither(pixel: vec2<f32>) -> f32 {
    return fract(dot(floor(pixel), vec2(0.7548777, 0.5698403)));
}

// A smooth wave from -1 to 1 with a period of 1, which is cheaper than `sin`.
fn wave(x: vec3<f32>) -> vec3<f32> {
    let saw = 2.0 * fract(x) - 1.0;
    return 4.0 * saw * (1.0 - abs(saw));
}

@fragment
fn tinted(in: Tinted) -> @location(0) vec4<f32> {
    return in.colour;
}
