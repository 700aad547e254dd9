//! The share of the light from all sides that a lobe reflects, by n·v across and roughness down the rows.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};
use image::{DynamicImage, Rgba, Rgba32FImage};

/// `pbr.glsl` has this number too.
const SIDE: u32 = 32;
const GGX_SAMPLES: u32 = 256;
/// The steps of each angle over which the sheen is integrated.
const SHEEN_STEPS: u32 = 24;
/// `brdf.glsl` has this number too.
const MIN_SHEEN_ROUGHNESS: f32 = 0.07;

/// A table that a shader can look up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BrdfTable {
    /// The second sum of the split-sum approximation (Karis 2013), as tutorials have it for their
    /// shaders: the scale of F0 in red, and the bias in green.
    Tutorial,
    /// The same with height-correlated masking, for the built-in shaders. Its outer texels lie on 0 and 1.
    Dfg,
    /// The albedo of a white sheen. Its outer texels lie on 0 and 1.
    Sheen,
}

impl BrdfTable {
    pub fn image(self) -> &'static DynamicImage {
        static TUTORIAL: LazyLock<DynamicImage> = LazyLock::new(|| {
            let schlick =
                |cosine: f32, alpha: f32| cosine / (cosine * (1.0 - alpha / 2.0) + alpha / 2.0);
            let masking =
                |n_dot_l, n_dot_v, alpha| schlick(n_dot_l, alpha) * schlick(n_dot_v, alpha);
            tabulated(|texel| (texel + 0.5) / SIDE as f32, |at| integrated_ggx(at, masking))
        });
        static DFG: LazyLock<DynamicImage> =
            LazyLock::new(|| tabulated(edge_to_edge, |at| integrated_ggx(at, smith_masking)));
        static SHEEN: LazyLock<DynamicImage> =
            LazyLock::new(|| tabulated(edge_to_edge, |at| Vec2::splat(integrated_sheen(at))));
        match self {
            Self::Tutorial => &TUTORIAL,
            Self::Dfg => &DFG,
            Self::Sheen => &SHEEN,
        }
    }
}

fn edge_to_edge(texel: Vec2) -> Vec2 {
    (texel / (SIDE - 1) as f32).max(vec2(0.005, 0.0))
}

fn tabulated(place: fn(Vec2) -> Vec2, value: impl Fn(Vec2) -> Vec2 + Send + Sync) -> DynamicImage {
    let texel = |x, y| Rgba(value(place(vec2(x as f32, y as f32))).extend(0.0).extend(1.0).into());
    Rgba32FImage::from_par_fn(SIDE, SIDE, texel).into()
}

fn view_vector(n_dot_v: f32) -> Vec3 {
    vec3((1.0 - n_dot_v * n_dot_v).sqrt(), 0.0, n_dot_v)
}

/// The share of the microfacets that are both lit and seen (Heitz 2014).
fn smith_masking(n_dot_l: f32, n_dot_v: f32, alpha: f32) -> f32 {
    let root = |cosine: f32| (alpha * alpha).lerp(1.0, cosine * cosine).sqrt();
    2.0 * n_dot_l * n_dot_v / (n_dot_l * root(n_dot_v) + n_dot_v * root(n_dot_l)).max(1e-20)
}

/// Integrates the GGX lobe by importance sampling at Hammersley points. The lobe is symmetric, so
/// they need cover only one side of the view vector.
fn integrated_ggx(
    Vec2 { x: n_dot_v, y: roughness }: Vec2,
    masking: impl Fn(f32, f32, f32) -> f32,
) -> Vec2 {
    static POINTS: LazyLock<Vec<(f32, Vec2)>> = LazyLock::new(|| {
        let point = |index: u32| {
            let share = index.reverse_bits() as f32 / 2f32.powi(32) + 0.5 / GGX_SAMPLES as f32;
            (share, Vec2::from_angle(PI * (index as f32 + 0.5) / GGX_SAMPLES as f32))
        };
        (0..GGX_SAMPLES).map(point).collect()
    });
    let alpha = roughness * roughness;
    let view = view_vector(n_dot_v);
    let sample = |&(share, around): &(f32, Vec2)| {
        let cosine = ((1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share)).sqrt();
        let half = (around * (1.0 - cosine * cosine).max(0.0).sqrt()).extend(cosine);
        let v_dot_h = view.dot(half).max(0.0);
        let n_dot_l = (-view).reflect(half).z.max(0.0);
        let weight = masking(n_dot_l, n_dot_v, alpha) * v_dot_h / cosine;
        let fresnel = (1.0 - v_dot_h).powi(5);
        weight * vec2(1.0 - fresnel, fresnel)
    };
    POINTS.iter().map(sample).sum::<Vec2>() / (n_dot_v * GGX_SAMPLES as f32)
}

/// Integrates `D_Charlie` times `V_Charlie` of `brdf.glsl` over the hemisphere.
fn integrated_sheen(Vec2 { x: n_dot_v, y: roughness }: Vec2) -> f32 {
    let alpha = roughness.max(MIN_SHEEN_ROUGHNESS).powi(2);
    let fit = |x: f32| {
        let mixed = |rough: f32, smooth: f32| rough.lerp(smooth, (1.0 - alpha).powi(2));
        mixed(21.5473, 25.3245) / (1.0 + mixed(3.82987, 3.32435) * x.powf(mixed(0.19823, 0.16801)))
            + mixed(-1.9776, -1.27393) * x
            + mixed(-4.32054, -4.85967)
    };
    let lambda = |cosine: f32| {
        (if cosine < 0.5 { fit(cosine) } else { 2.0 * fit(0.5) - fit(1.0 - cosine) }).exp()
    };
    let view = view_vector(n_dot_v);
    let middle = |step: u32| (step as f32 + 0.5) / SHEEN_STEPS as f32;
    let ring = |step| {
        let (sine, cosine) = (FRAC_PI_2 * middle(step)).sin_cos();
        let distribution = |step| {
            let half =
                (view + (Vec2::from_angle(PI * middle(step)) * sine).extend(cosine)).normalize();
            (2.0 + 1.0 / alpha) * (1.0 - half.z * half.z).max(0.0).powf(0.5 / alpha) / TAU
        };
        (0..SHEEN_STEPS).map(distribution).sum::<f32>() * sine
            / ((1.0 + lambda(n_dot_v) + lambda(cosine)) * 4.0 * n_dot_v)
    };
    // The fit overshoots at the very rim of a smooth sheen.
    ((0..SHEEN_STEPS).map(ring).sum::<f32>() * PI * PI / SHEEN_STEPS.pow(2) as f32).min(1.0)
}
