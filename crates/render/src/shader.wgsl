// Positions are relative to the camera's target.
struct Uniforms {
    clip_from_scene: mat4x4f,
    shadow_from_scene: mat4x4f,
    eye: vec4f,
    to_light: vec4f,
    floor: vec4f,
    right: vec4f,
    sides: vec4f,
    backdrop: vec4f,
    occluders: array<vec4f, 12>,
}

@group(0) @binding(0) var<uniform> frame: Uniforms;
@group(0) @binding(1) var palette: texture_2d<f32>;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

const MATRICES_A_ROW = 256u;
const GHOST = 1u;
const SOURCE = 2u;
const PROP = 3u;
const HEAT = 4u;
const STRETCH = 5u;
const VEIL = 6u;
const MARK = 7u;
// As a share of the character's size: 10 cm on an adult.
const HOTTEST = 0.057;
const HOTTEST_STRETCH = 5.0;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
    // The first matrix, the look, and the first matrix for heat.
    @location(6) indices: vec3u,
    @location(7) alpha_cutoff: f32,
    @location(8) tint: vec4f,
    @location(9) stretch: f32,
}

fn matrix(index: u32) -> mat4x4f {
    let at = vec2u(4u * (index % MATRICES_A_ROW), index / MATRICES_A_ROW);
    return mat4x4f(
        textureLoad(palette, at, 0),
        textureLoad(palette, at + vec2u(1u, 0u), 0),
        textureLoad(palette, at + vec2u(2u, 0u), 0),
        textureLoad(palette, at + vec2u(3u, 0u), 0),
    );
}

fn skin(in: Vertex, first_matrix: u32) -> mat4x4f {
    let joints = in.joints + first_matrix;
    return matrix(joints.x) * in.weights.x + matrix(joints.y) * in.weights.y
        + matrix(joints.z) * in.weights.z + matrix(joints.w) * in.weights.w;
}

// 1 in full light and 0 in full shadow. `spread` is the radius of the soft edge, in texels.
fn sunlit(position: vec3f, spread: f32) -> f32 {
    let at = (frame.shadow_from_scene * vec4f(position, 1.0)).xyz;
    if any(abs(at.xy) > vec2f(0.99)) || at.z > 1.0 {
        return 1.0;
    }
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let reach = spread / f32(textureDimensions(shadow_map).x);
    // Each spread has its own turn, so that several make a disc.
    let a = vec2f(cos(spread), sin(spread)) * reach;
    let b = vec2f(-a.y, a.x);
    return 0.25 * (textureSampleCompareLevel(shadow_map, shadow_sampler, uv + a, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - a, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + b, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - b, at.z));
}

fn to_srgb(linear: vec3f) -> vec3f {
    let c = saturate(linear);
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c < vec3f(0.0031308));
}

@vertex
fn shadow_vertex(in: Vertex) -> @builtin(position) vec4f {
    if in.indices.y >= VEIL {
        return vec4f(2.0, 2.0, 2.0, 1.0);
    }
    return frame.shadow_from_scene * vec4f((skin(in, in.indices.x) * vec4f(in.position, 1.0)).xyz, 1.0);
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // Ghost and source, each 0 or 1, the alpha cutoff, and how much it glows.
    @location(4) look: vec4f,
    // A colour, and how much of the base colour it replaces.
    @location(5) tint: vec4f,
    @location(6) opacity: f32,
}

// From dark to bright, so that it reads without colour too.
fn heat_ramp(share: f32) -> vec3f {
    let warm = mix(vec3f(0.07, 0.08, 0.13), vec3f(0.8, 0.08, 0.04), saturate(2.0 * share));
    return mix(warm, vec3f(1.0, 0.9, 0.25), saturate(2.0 * share - 1.0));
}

@vertex
fn figure_vertex(in: Vertex) -> Surface {
    let skinned = skin(in, in.indices.x);
    let position = (skinned * vec4f(in.position, 1.0)).xyz;
    var normal = (skinned * vec4f(in.normal, 0.0)).xyz;
    if any(normal != vec3f(0.0)) {
        normal = normalize(normal);
    }
    let kind = in.indices.y;
    var tint = vec4f(in.tint.rgb, f32(kind >= VEIL));
    var shown = position;
    if kind == PROP {
        tint = vec4f(0.36, 0.4, 0.42, 1.0);
    } else if kind == HEAT {
        let other = (skin(in, in.indices.z) * vec4f(in.position, 1.0)).xyz;
        tint = vec4f(heat_ramp(distance(position, other) / (HOTTEST * frame.backdrop.w)), 1.0);
    } else if kind == STRETCH {
        tint = vec4f(heat_ramp(log(clamp(in.stretch, 1.0, HOTTEST_STRETCH)) / log(HOTTEST_STRETCH)), 1.0);
    } else if kind == VEIL {
        // Moved along the line of sight, a veil is hidden wherever it matches the solved figure.
        shown += normalize(position - frame.eye.xyz) * 0.004 * frame.backdrop.w;
    } else if kind == MARK {
        // Marks show through the body.
        shown = mix(frame.eye.xyz, position, 0.2);
    }
    let glow = select(0.3 * f32(kind == SOURCE || kind == VEIL), 1.0, kind == MARK && in.tint.a == 1.0);
    let look = vec4f(f32(kind == GHOST), f32(kind == SOURCE), in.alpha_cutoff, glow);
    return Surface(frame.clip_from_scene * vec4f(shown, 1.0), position, normal, in.uv, in.color, look, tint, in.tint.a);
}

@fragment
fn figure_fragment(in: Surface) -> @location(0) vec4f {
    let base = in.color * textureSample(image, image_sampler, in.uv);
    let to_eye = normalize(frame.eye.xyz - in.position);
    var facet = normalize(cross(normalize(dpdx(in.position)), normalize(dpdy(in.position))));
    facet *= sign(dot(facet, to_eye));
    if in.look.z > 0.0 && base.a < in.look.z {
        discard;
    }
    var normal = facet;
    if dot(in.normal, in.normal) > 1e-6 {
        // Every surface is two-sided.
        normal = normalize(in.normal) * select(1.0, -1.0, dot(in.normal, facet) < -0.5);
    }

    let brightness = dot(base.rgb, vec3f(0.3, 0.59, 0.11));
    var albedo = mix(base.rgb, vec3f(0.1, 0.2, 0.38) * (0.5 + 0.8 * brightness), in.look.x);
    albedo = mix(albedo, vec3f(1.0, 0.27, 0.02), in.look.y);
    albedo = mix(albedo, in.tint.rgb, in.tint.a);

    let to_light = frame.to_light.xyz;
    let sun = sunlit(in.position + (3.0 * normal + 2.0 * to_light) * frame.to_light.w, 1.2) * max(dot(normal, to_light), 0.0);
    let facing = saturate(dot(normal, to_eye));
    // Close to the floor, less light comes from below.
    let open = mix(0.6 + 0.4 * saturate(normal.y), 1.0, saturate(abs(in.position.y - frame.floor.y) / (0.05 * frame.backdrop.w)));
    let ambient = open * (mix(vec3f(0.1, 0.095, 0.09), vec3f(0.26, 0.28, 0.33), 0.5 + 0.5 * normal.y) + 0.16 * facing) + in.look.w;
    let shine = 0.08 * sun * pow(saturate(dot(normal, normalize(to_light + to_eye))), 40.0);
    let rim = pow(1.0 - facing, 3.0) * mix(vec3f(0.05), vec3f(0.1, 0.2, 0.34), in.look.x);
    let lit = albedo * (ambient + vec3f(0.8, 0.76, 0.7) * sun) + shine + rim;
    return vec4f(to_srgb(select(lit, albedo, in.look.w > 0.9)), in.opacity);
}

struct Floor {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn floor_vertex(@builtin(vertex_index) index: u32) -> Floor {
    var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
    let corner = corners[index] * frame.floor.w;
    let position = vec3f(corner.x, frame.floor.y, corner.y);
    return Floor(frame.clip_from_scene * vec4f(position, 1.0), position);
}

// How much of this pixel is covered by lines on whole numbers. They fade before they would crowd.
fn lines(at: vec2f) -> f32 {
    let pixel = fwidth(at);
    let cover = saturate(1.0 - abs(fract(at + 0.5) - 0.5) / pixel) * saturate(1.0 - 4.0 * pixel);
    return max(cover.x, cover.y);
}

// The share of the sky that a point of the floor sees past the feet and whatever else is close above it.
fn openness(position: vec3f) -> f32 {
    var open = 1.0;
    for (var index = 0; index < 12 && frame.occluders[index].w > 0.0; index++) {
        let ball = frame.occluders[index];
        let to_ball = ball.xyz - position;
        let apart = max(length(to_ball), ball.w);
        open *= 1.0 - 0.8 * saturate(to_ball.y / apart) * ball.w * ball.w / (apart * apart);
    }
    return open;
}

@fragment
fn floor_fragment(in: Floor) -> @location(0) vec4f {
    // Each side figure has a floor of its own, and the pattern fades where two of them meet.
    let from_eye = in.position - frame.eye.xyz;
    let depth = -dot(from_eye, normalize(frame.eye.xyz));
    let beyond = (dot(from_eye, frame.right.xyz) / depth - frame.sides.zw) * vec2f(-1.0, 1.0);
    let shear = dot(frame.sides.xy, step(vec2f(0.0), beyond));
    let pattern = smoothstep(0.002, 0.02, min(abs(beyond.x), abs(beyond.y)));
    let at = in.position.xz - frame.right.xz * shear * depth + frame.floor.xz;
    // Half-metre tiles, with lines at each metre, decimetre and centimetre.
    let wave = saturate(0.5 + (abs(fract(at + 0.25) - 0.5) - 0.25) / fwidth(at)) - 0.5;
    let tiles = 0.03 * wave.x * wave.y * saturate(1.0 - 4.0 * length(fwidth(at)));
    let grey = 0.082 + pattern * (tiles + 0.03 * lines(at * 100.0) + 0.035 * lines(at * 10.0) + 0.07 * lines(at));
    var sun = sunlit(in.position, 5.0);
    // Only the edge of a shadow is worth more samples.
    if sun > 0.0 && sun < 1.0 {
        sun = (sun + sunlit(in.position, -3.3) + sunlit(in.position, 1.6)) / 3.0;
    }
    let lit = vec3f(0.94, 1.0, 1.12) * grey * mix(0.45, 1.0, sun) * openness(in.position);
    let fade = smoothstep(0.1, 1.0, length(in.position.xz) / frame.floor.w);
    return vec4f(mix(to_srgb(lit), frame.backdrop.rgb, fade), 1.0);
}
