//! A cube map whose faces do not meet at their edges, though they would if they were flipped or exchanged.

use foldhash::HashMap;
use glam::{DVec2, DVec3};
use image::RgbaImage;

use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::Texels;
use crate::capture::frame::{Draw, Texture};
use crate::glsl::ShaderStage;
use crate::problem::Result;
use crate::text::tr;

/// How many points of each edge are compared.
const POINTS: u32 = 32;
/// The edges do not meet if their two sides differ by this much on average, of 255.
const MIN_MISMATCH: f64 = 10.0;
/// A rearrangement mends them if it leaves at most this share of that.
const MAX_LEFT: f64 = 0.2;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    let (mut known, mut suspicions) = (HashMap::default(), Vec::new());
    let Investigation { frame, analyses, .. } = investigation;
    // A shader can turn each face back if it finds the major axis, which takes `abs`.
    let mut picks_faces = |draw: &Draw| {
        analyses
            .program(draw)
            .code(ShaderStage::Fragment)
            .is_some_and(|code| code.mentions("abs") > 0)
    };
    for draw in frame.own_draws().filter(|draw| draw.samples_cube_map() && !picks_faces(draw)) {
        for (at, used) in draw.textures.iter().enumerate() {
            let texture = &used.texture;
            let Some(axis) = *known.entry(texture.object).or_insert_with(|| reversed_axis(texture))
            else {
                continue;
            };
            let name = draw.uniform_name(used.uniform);
            let (cause, advice) = match axis {
                1 => (
                    tr!(
                        "The faces of the cube map `{name}` meet only if they are turned upside down, or if +Y and −Y are exchanged.",
                        name = name
                    ),
                    tr!(
                        "A cube map takes the top row first, so call stbi_set_flip_vertically_on_load(false) for it. +Y is its top."
                    ),
                ),
                _ => (
                    tr!(
                        "The faces of the cube map `{name}` meet only if +{axis} and −{axis} are exchanged.",
                        name = name,
                        axis = ["X", "Y", "Z"][axis]
                    ),
                    tr!(
                        "Swap those two images. From GL_TEXTURE_CUBE_MAP_POSITIVE_X on, the order is +X, −X, +Y, −Y, +Z, −Z."
                    ),
                ),
            };
            let suspicion = Suspicion::new("texture-flipped", cause, advice).keyed(texture.object);
            let suspicion = suspicion.at(texture.upload.as_ref().map(|upload| &upload.origin));
            suspicions.push(suspicion.cured(draw, move |draw| {
                draw.textures[at].replacement =
                    Some(RgbaImage::from_pixel(1, 1, [255; 4].into()).into());
            }));
        }
    }
    investigation.suspect_if_shown(suspicions)
}

/// The axis whose two faces have to be exchanged. For y, flipping every face mends the edges just as well.
fn reversed_axis(texture: &Texture) -> Option<usize> {
    let faces = Texels::of_faces(texture)?;
    let as_it_is = Some(mismatch(&faces, None)).filter(|own| *own >= MIN_MISMATCH)?;
    let exchanged = (0..3).map(|axis| (axis, mismatch(&faces, Some(axis))));
    let (axis, left) = exchanged.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (left <= MAX_LEFT * as_it_is).then_some(axis)
}

/// The mean difference of the colours on the two sides of the cube's edges.
fn mismatch(faces: &[Texels; 6], exchanged: Option<usize>) -> f64 {
    let color = |axis: usize, point: DVec3| {
        let is_second = (point[axis] < 0.0) != (exchanged == Some(axis));
        faces[2 * axis + usize::from(is_second)].at(on_face(axis, point)).unwrap_or_default()
    };
    let mut sum = 0.0;
    for along in 0..3 {
        let [first, second] = [1, 2].map(|step| (along + step) % 3);
        for (edge, step) in (0..4).flat_map(|edge| (0..POINTS).map(move |step| (edge, step))) {
            let mut point = DVec3::splat((f64::from(step) + 0.5) / f64::from(POINTS) * 2.0 - 1.0);
            [point[first], point[second]] =
                [1, 2].map(|bit| if edge & bit == 0 { 1.0 } else { -1.0 });
            sum += (color(first, point) - color(second, point)).abs().element_sum() / 3.0;
        }
    }
    sum / f64::from(12 * POINTS)
}

/// The coordinates of a point of the cube within its face across an axis, as ARB_texture_cube_map
/// defines them.
fn on_face(axis: usize, point: DVec3) -> DVec2 {
    let DVec3 { x, y, z } = point;
    let [s, t] = [[-x * z, -y], [x, y * z], [z * x, -y]][axis];
    (0.5 * DVec2::new(s, t) + 0.5).min(DVec2::splat(1.0 - 1e-9))
}
