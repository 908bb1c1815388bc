// People: one instance each, posed here from a figure 1.75 m tall that faces along x.

struct Person {
    // xyz: where they stand. w: their heading.
    @location(3) stance: vec4<f32>,
    // Scale upwards, scale across, phase of the stride, speed in m/s.
    @location(4) gait: vec4<f32>,
    // Radians of bend at the hips, the knees and the waist, and of having fallen.
    @location(5) bends: vec4<f32>,
    @location(6) shirt: vec4<f32>,
    // Their own shades, from 0 to 1, of skin, hair and trousers.
    @location(7) shades: vec4<f32>,
}

// As in `gpu/figure.rs`.
const HIP = 0.92;
const KNEE = 0.5;
const SHOULDER = 1.42;
const ELBOW = 1.13;
const LEG = 1u;
const ARM = 2u;
const SKIN = 1u;
const HAIR = 2u;
const TROUSERS = 3u;

// Swings a point forwards about a joint at `height`, if it hangs below the joint.
fn swing(point: vec3<f32>, height: f32, angle: f32) -> vec3<f32> {
    let drop = point.z - height;
    let s = sin(angle);
    let c = cos(angle);
    return vec3(point.x * c - drop * s, point.y, height + point.x * s + drop * c);
}

fn turn(point: vec3<f32>, heading: f32) -> vec3<f32> {
    let s = sin(heading);
    let c = cos(heading);
    return vec3(point.x * c - point.y * s, point.x * s + point.y * c, point.z);
}

fn clothe(person: Person, material: u32) -> vec3<f32> {
    let skin = mix(vec3(0.96, 0.8, 0.68), vec3(0.42, 0.28, 0.2), person.shades.x);
    let hair = mix(vec3(0.13, 0.11, 0.1), vec3(0.62, 0.47, 0.28), person.shades.y);
    let trousers = mix(vec3(0.16, 0.18, 0.23), person.shirt.rgb * 0.55, person.shades.z);
    var colour = select(person.shirt.rgb, skin, material == SKIN);
    colour = select(colour, hair, material == HAIR);
    return select(colour, trousers, material == TROUSERS);
}

// `part` holds the limb and the material.
@vertex
fn figure(
    @location(0) rest: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) part: vec2<u32>,
    person: Person,
) -> Tinted {
    let walk = min(person.gait.w / 1.3, 1.0);
    let run = clamp(person.gait.w - 1.9, 0.0, 1.0);
    let side = sign(rest.y);
    let ahead = sin(person.gait.z) * side;
    let lifting = max(cos(person.gait.z) * side, 0.0);
    let is_leg = part.x == LEG;
    let is_arm = part.x == ARM;

    let knee = -person.bends.y - lifting * (0.75 * walk + 0.7 * run);
    let hip = person.bends.x + ahead * (0.42 * walk + 0.3 * run) + 0.12 * walk;
    let elbow = 0.12 + 0.25 * walk + 1.1 * run;
    let shoulder = person.bends.z - ahead * (0.38 * walk + 0.35 * run);
    let lower = select(select(0.0, elbow, is_arm && rest.z < ELBOW), knee, is_leg && rest.z < KNEE);
    let upper = select(select(0.0, shoulder, is_arm), hip, is_leg);
    let waist = select(-person.bends.z - 0.04 * walk - 0.16 * run, 0.0, is_leg);

    var point = swing(rest, select(ELBOW, KNEE, is_leg), lower);
    point = swing(point, select(SHOULDER, HIP, is_leg), upper);
    point = swing(point, HIP, waist);
    // The hips sink by as much as bent legs shorten.
    let legs = (HIP - KNEE) * cos(person.bends.x) + KNEE * cos(person.bends.x - person.bends.y);
    point.z += legs - HIP - ahead * ahead * 0.03 * walk;
    point *= person.gait.yyx;
    let fallen = person.bends.w;
    point = swing(point, 0.13, -fallen) - vec3(0.55 * fallen, 0.0, 0.0);

    let facing = turn(swing(normal, 0.0, lower + upper + waist - fallen), person.stance.w);
    let light = 0.74 + 0.1 * facing.z + 0.28 * dot(facing, view.sun.xyz);
    let clip = project(person.stance.xyz + turn(point, person.stance.w));
    return Tinted(clip, vec4(linear(clothe(person, part.y) * light), person.shirt.a), clip.w);
}

// A few pixels show no limbs, so the farthest figures are not posed.
@vertex
fn speck(@location(0) rest: vec3<f32>, @location(1) normal: vec3<f32>, person: Person) -> Tinted {
    let squat = 1.0 - 0.5 * person.bends.w;
    let clip = project(person.stance.xyz + rest * person.gait.yyx * vec3(1.0, 1.0, squat));
    let light = 0.82 + 0.2 * dot(normal, view.sun.xyz);
    return Tinted(clip, vec4(linear(person.shirt.rgb * light), 1.0), clip.w);
}

struct Blot {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec2<f32>,
}

// One triangle around an ellipse that stretches away from the sun.
@vertex
fn shadow_corner(@builtin(vertex_index) corner: u32, person: Person) -> Blot {
    let offset = vec2(select(-1.0, 2.0, corner == 0u), select(0.0, 5.196 - f32(corner) * 3.464, corner > 0u));
    let away = -normalize(view.sun.xy);
    let spot = away * (0.22 + offset.x * 0.55) + vec2(-away.y, away.x) * offset.y * 0.34;
    return Blot(project(person.stance.xyz + vec3(spot, 0.03)), offset);
}

@fragment
fn shadow(in: Blot) -> @location(0) vec4<f32> {
    return vec4(0.01, 0.015, 0.03, 0.42 * max(1.0 - dot(in.offset, in.offset), 0.0));
}
