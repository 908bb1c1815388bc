// Smoke: each pixel's line of sight is marched through a box over the floor.
//
// A texel holds the heights of the hot layer's underside and of the ceiling, as shares of the box's,
// and the square roots of the lower and upper layers' extinctions, as shares of the thickest.

// As in `draw/smoke.rs`.
const THICKEST_SMOKE = 12.0;
// From outside, smoke above and below this height each hide at most so much, so that people show.
const OVERHEAD = 1.9;
const MOST_HIDDEN = vec2(0.66, 0.68);

struct Boxed {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) low: vec3<f32>,
    @location(1) @interpolate(flat) high: vec3<f32>,
    @location(2) @interpolate(flat) detail: vec4<f32>,
}

// The faces look inwards, so that they are drawn whether the eye is in the box or not.
@vertex
fn volume_corner(
    @builtin(vertex_index) corner: u32,
    @location(0) low: vec3<f32>,
    @location(1) high: vec3<f32>,
    @location(2) detail: vec4<f32>,
) -> Boxed {
    let face = corner / 6u;
    let square = square_corner(corner % 6u);
    let unit = select(vec3(0.0, square), vec3(1.0, square.yx), face >= 3u);
    let turned = select(select(unit, unit.zxy, face % 3u == 1u), unit.yzx, face % 3u == 2u);
    return Boxed(project(mix(low, high, turned)), low, high, detail);
}

// From about -1 to 1, in slow rolls a few metres across.
fn billows(point: vec3<f32>) -> f32 {
    let warp = wave(point.yzx * vec3(0.13, 0.21, 0.11) + view.time * vec3(0.05, -0.09, 0.04));
    let skew = vec3(point.x + 0.6 * point.y, point.y - 0.5 * point.x, point.x + point.z - point.y);
    return dot(wave(skew * vec3(0.16, 0.27, 0.39) + vec3(0.3, 0.45, 0.7) * warp + view.time * 0.07), vec3(0.42, 0.35, 0.23));
}

// The share of a span of heights that lies between two others.
fn overlap(span: vec2<f32>, bottom: f32, top: f32) -> f32 {
    return saturate((min(span.y, top) - max(span.x, bottom)) / (span.y - span.x));
}

@fragment
fn smoke(in: Boxed) -> @location(0) vec4<f32> {
    let ray = sight(in.clip.xy);
    let slope = select(ray, vec3(1e-6), abs(ray) < vec3(1e-6));
    let ends = array((in.low - view.eye) / slope, (in.high - view.eye) / slope);
    let enters = min(ends[0], ends[1]);
    let leaves = max(ends[0], ends[1]);
    let first = max(max(enters.x, enters.y), max(enters.z, 0.0));
    let last = min(min(leaves.x, leaves.y), min(leaves.z, depth_at(in.clip.xy, 0u)));
    let whole = max(last - first, 0.0);
    let jitter = 0.5 + (dither(in.clip.xy) - 0.5) * select(0.0, 0.5, view.smoke_steps > 8.0);

    // The optical depths below and above `OVERHEAD`, and the sums of the soot and the rolls that are seen, with their weight.
    var depths = vec2(0.0);
    var shade = vec3(0.0, 0.0, 1e-6);
    for (var step = 0.0; step < view.smoke_steps; step += 1.0) {
        // From within, near smoke matters most.
        let even = vec2(step, step + 1.0) / view.smoke_steps;
        let leg = first + whole * mix(even, even * even, view.is_within);
        let point = view.eye + ray * mix(leg.x, leg.y, jitter);
        let texel = textureSampleLevel(texels, smoothly, (point.xy - in.detail.xy) / in.detail.zw, 0.0);
        let roll = billows(point);
        let heights = texel.xy * (in.high.z - in.low.z);
        let underside = heights.x + roll * min(0.25, 0.5 * (heights.y - heights.x));
        let z = view.eye.z - in.low.z + ray.z * leg;
        let span = vec2(min(z.x, z.y) - 0.08, max(z.x, z.y) + 0.08);
        let layers = texel.zw * texel.zw * THICKEST_SMOKE * (leg.y - leg.x) * length(ray) * (1.0 + 0.4 * roll);
        let all = dot(layers, vec2(overlap(span, -1.0, underside), overlap(span, underside, heights.y)));
        let low = dot(layers, vec2(overlap(span, -1.0, min(underside, OVERHEAD)), overlap(span, underside, OVERHEAD)));

        let seen = all / ((1.0 + all) * (1.0 + 2.0 * (depths.x + depths.y)));
        shade += vec3(sqrt(texel.w), roll, 1.0) * seen;
        depths += vec2(low, max(all - low, 0.0));
    }
    let mean = shade.xy / shade.z;
    let hidden = (1.0 - exp(-depths)) * mix(MOST_HIDDEN * (1.0 + 0.24 * mean.y), vec2(1.0), view.is_within);
    // Seen from the side, a building's smoke must stand out from the dark backdrop.
    let paleness = 1.0 + 2.5 * (1.0 - view.is_within) * saturate(1.0 + 3.0 * view.forward.z);
    let grey = mix(0.17, 0.045, mean.x) * (1.0 + 0.4 * mean.y) * paleness;
    return vec4(vec3(1.0, 0.96, 0.92) * grey, 1.0 - (1.0 - hidden.x) * (1.0 - hidden.y));
}
