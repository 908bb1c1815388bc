// People: one instance each, posed here from a figure 1.75 m tall that faces along x.

// As in `gpu/picture.rs`. The joints are those of `crowd/joints.rs`, in quarters.
struct Person {
    // xyz: where they stand. w: their heading.
    @location(3) stance: vec4<f32>,
    // Scale, girth, size of head, height of hips.
    @location(4) build: vec4<f32>,
    @location(5) legs: vec4<f32>,
    @location(6) arms: vec4<f32>,
    @location(7) trunk: vec4<f32>,
    @location(8) manner: vec4<f32>,
    @location(9) top: vec4<f32>,
    @location(10) bottom: vec4<f32>,
    @location(11) skin: vec4<f32>,
    @location(12) hair: vec4<f32>,
    @location(13) outer: vec4<f32>,
    @location(14) garments: u32,
}

struct FigureCorner {
    @location(0) rest: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // The limb, the material, a garment, and the material on those who have it.
    @location(2) part: vec4<u32>,
}

// As in `gpu/figure`.
const HIP = 0.92;
const KNEE = 0.5;
const SHOULDER = 1.4;
const ELBOW = 1.13;
const NECK = 1.48;
const LEG = 1u;
const ARM = 2u;
const HEAD = 3u;
const SKIN = 2u;
const ABSENT = 7u;

// Each turns by an angle, given as its cosine and sine. This one swings what hangs forwards.
fn pitch(v: vec3<f32>, by: vec2<f32>) -> vec3<f32> {
    return vec3(v.x * by.x - v.z * by.y, v.y, v.x * by.y + v.z * by.x);
}

fn roll(v: vec3<f32>, by: vec2<f32>) -> vec3<f32> {
    return vec3(v.x, v.y * by.x - v.z * by.y, v.y * by.y + v.z * by.x);
}

fn yaw(v: vec3<f32>, by: vec2<f32>) -> vec3<f32> {
    return vec3(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x, v.z);
}

// Exact in length, and within two degrees up to a half turn, at a fraction of the cost of `sin`.
fn angle(radians: f32) -> vec2<f32> {
    let tangent = radians * (0.25 + 0.0068 * radians * radians);
    let half = vec2(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
    return vec2(half.x * half.x - half.y * half.y, 2.0 * half.x * half.y);
}

fn material_of(corner: FigureCorner, person: Person) -> u32 {
    return select(corner.part.y, corner.part.w, ((person.garments >> corner.part.z) & 1u) == 1u);
}

fn colour_of(material: u32, person: Person) -> vec3<f32> {
    let is_odd = (material & 1u) == 1u;
    let cloth = select(person.top.rgb, person.bottom.rgb, is_odd);
    let body = select(person.skin.rgb, person.hair.rgb, is_odd);
    let gear = select(person.outer.rgb, vec3(0.15, 0.15, 0.17), is_odd);
    let colour = select(select(cloth, body, material >= 2u), gear, material >= 4u);
    return select(colour, vec3(0.93, 0.95, 0.97), material >= 6u);
}

struct Clothed {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec4<f32>,
    @location(1) light: f32,
}

fn pose(corner: FigureCorner, person: Person) -> Clothed {
    let rest = corner.rest;
    let is_leg = corner.part.x == LEG;
    let is_arm = corner.part.x == ARM;
    let is_head = corner.part.x == HEAD;
    let is_limb = is_leg || is_arm;
    let trunk = person.trunk * 4.0;
    let both = select(person.legs * vec4(4.0, 4.0, -4.0, -4.0), person.arms * 4.0, is_arm);
    let limb = select(vec2(0.0), select(both.yw, both.xz, rest.y > 0.0), is_limb);

    // The outer joint is a knee, an elbow or the neck. The ring at a knee takes half of its bend.
    let outer = vec3(0.0, 0.0, select(select(KNEE, ELBOW, is_arm), NECK, is_head));
    let bend = angle(select(limb.y * saturate((outer.z - rest.z) * 9.0 + 0.5), -trunk.z, is_head));
    let side = select(0.0, sign(rest.y), is_limb);
    let inner = vec3(0.0, side * select(0.1, 0.23, is_arm) * person.build.y, select(HIP, SHOULDER, is_arm));
    let spread = angle(side * 4.0 * select(person.manner.y, person.manner.x, is_arm));
    let swing = angle(limb.x);
    let turned = trunk.y * select(0.4 + 0.6 * saturate((rest.z - HIP) * 2.5), 1.0, is_arm);
    let twist = angle(turned + select(0.0, trunk.w, is_head));
    let lean = angle(select(-trunk.x, 0.0, is_leg));
    let heading = angle(person.stance.w);

    let size = select(vec3(person.build.yy, 1.0), person.build.zzz, is_head);
    var point = pitch((rest - outer) * size, bend) + outer;
    point = pitch(roll(point - inner, spread), swing) + inner;
    point = pitch(yaw(point - vec3(0.0, 0.0, HIP), twist), lean) + vec3(0.0, 0.0, person.build.w);
    var normal = pitch(roll(pitch(corner.normal, bend), spread), swing);
    normal = yaw(pitch(yaw(normal, twist), lean), heading);

    let material = material_of(corner, person);
    let scale = select(person.build.x, 0.0, material == ABSENT);
    let light = 0.8 + 0.09 * normal.z + 0.2 * dot(normal, view.sun) - 0.1 * dot(normal, view.forward);
    let colour = vec4(linear(colour_of(material, person)), person.top.a);
    return Clothed(project(person.stance.xyz + yaw(point, heading) * scale), colour, light * light);
}

@vertex
fn figure(corner: FigureCorner, person: Person) -> Clothed {
    return pose(corner, person);
}

@fragment
fn clothed(in: Clothed) -> @location(0) vec4<f32> {
    return vec4(in.colour.rgb * in.light, in.colour.a);
}

struct Faced {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec4<f32>,
    @location(1) light: f32,
    @location(2) rest: vec3<f32>,
    // The slope of the brows, the smile, and 1 on the skin of the head.
    @location(3) @interpolate(flat) face: vec3<f32>,
}

@vertex
fn close_figure(corner: FigureCorner, person: Person) -> Faced {
    let posed = pose(corner, person);
    let is_face = corner.part.x == HEAD && corner.part.y == SKIN;
    let face = vec3(person.manner.zw * 4.0, f32(is_face));
    return Faced(posed.clip, posed.colour, posed.light, corner.rest, face);
}

// How much of a pixel lies in an ellipse.
fn oval(offset: vec2<f32>, radii: vec2<f32>, pixel: f32) -> f32 {
    return saturate((1.0 - length(offset / radii)) * min(radii.x, radii.y) / pixel + 0.5);
}

// Raised inner brows widen the eyes, and open a mouth that is not turned down.
@fragment
fn faced(in: Faced) -> @location(0) vec4<f32> {
    let pixel = max(fwidth(in.rest.z), 1e-4);
    let at = vec2(abs(in.rest.y), in.rest.z);
    let alarm = saturate(in.face.x) * saturate(1.0 + 1.5 * in.face.y);
    let eye = at - vec2(0.038, 1.638);
    let white = oval(eye, vec2(0.019, 0.0095 + 0.006 * alarm), pixel);
    let pupil = oval(eye, vec2(0.0085), pixel);
    let brow = oval(eye - vec2(0.0, 0.023 + 0.008 * in.face.x - 0.4 * in.face.x * eye.x), vec2(0.024, 0.0045), pixel);
    let lips = at - vec2(0.0, 1.562 + in.face.y * (at.x * at.x * 16.0 - 0.005));
    let mouth = oval(lips, vec2(0.032 - 0.011 * alarm, 0.0045 + 0.013 * alarm), pixel);

    var face = mix(in.colour.rgb, vec3(0.85), white);
    face = mix(face, vec3(0.02, 0.014, 0.012), max(pupil, 0.85 * brow));
    face = mix(face, vec3(0.1, 0.012, 0.012), 0.9 * mouth);
    return vec4(select(in.colour.rgb, face, in.face.z > 0.5 && in.rest.x > 0.04) * in.light, 1.0);
}

// A few pixels show no limbs, so the farthest figures are not posed.
@vertex
fn speck(
    corner: FigureCorner,
    @location(3) point: vec3<f32>,
    @location(4) scale: vec2<f32>,
    @location(5) body: vec4<f32>,
    @location(6) crown: vec4<f32>,
) -> Tinted {
    let light = 0.82 + 0.2 * dot(corner.normal, view.sun);
    let colour = select(body.rgb, crown.rgb, corner.rest.z > SHOULDER);
    return Tinted(project(point + corner.rest * scale.xxy), vec4(linear(colour * light), 1.0));
}

struct Blot {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec2<f32>,
}

// The shadow in a plain picture: one triangle around an ellipse that stretches away from the sun.
@vertex
fn blot_corner(@builtin(vertex_index) corner: u32, @location(3) stance: vec4<f32>) -> Blot {
    let offset = vec2(select(-1.0, 2.0, corner == 0u), select(0.0, 5.196 - f32(corner) * 3.464, corner > 0u));
    let away = -normalize(view.sun.xy);
    let spot = away * (0.18 + offset.x * 0.48) + vec2(-away.y, away.x) * offset.y * 0.31;
    return Blot(project(stance.xyz + vec3(spot, 0.03)), offset);
}

@fragment
fn blot(in: Blot) -> @location(0) vec4<f32> {
    return vec4(0.01, 0.015, 0.03, 0.45 * max(1.0 - dot(in.offset, in.offset), 0.0));
}
