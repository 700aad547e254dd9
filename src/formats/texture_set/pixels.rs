//! Settles what a map's name leaves open, by its pixels. A map that cannot be read keeps the role
//! that its name suggests, and is reported when the scene loads it.

use std::path::Path;

use image::DynamicImage;

use super::claim::{Claim, Kinship};
use super::convention::{Convention, convention};
use super::name::{Doubt, Name};
use super::role::*;
use super::source;
use crate::formats::image::{load, texel};
use crate::scene::material::{NORMAL_MAP, ROUGHNESS_MAP};

/// How far the channels of a grey texel may differ after compression.
const GREY_TOLERANCE: f32 = 0.04;

/// A grid of an image's texels, as the file has them.
struct Texels(Vec<[f32; 4]>);

/// Corrects the roles of `claims`, and drops the claims of files that have none.
pub fn settle(claims: &mut Vec<Claim>) {
    let is_member = |claim: &Claim| claim.kinship != Kinship::Stranger;
    settle_colors(claims);
    claims.retain_mut(|claim| {
        let is_open =
            matches!(claim.doubt, Doubt::Mask | Doubt::MetalLetter | Doubt::OcclusionLetter);
        let Some(texels) = (is_open && is_member(claim)).then(|| Texels::of(claim.path)).flatten()
        else {
            return claim.doubt != Doubt::Mask;
        };
        // Poliigon writes the names of its maps in capitals.
        let is_poliigon =
            claim.path.file_stem().is_some_and(|stem| stem.to_string_lossy().contains("_MASK_"));
        claim.role = match claim.doubt {
            Doubt::Mask if texels.has_data_in_alpha() && !texels.is_grey() => &UNITY_MASK,
            Doubt::Mask if is_poliigon && texels.is_grey() => &TRANSPARENCY,
            Doubt::MetalLetter if texels.is_grey() => &METAL,
            Doubt::OcclusionLetter if texels.is_cutout() => &TRANSPARENCY,
            Doubt::OcclusionLetter => &OCCLUSION,
            _ => return false,
        };
        true
    });
    let has_roughness =
        claims.iter().any(|claim| is_member(claim) && claim.role.maps.contains(&&ROUGHNESS_MAP));
    if let Some(claim) = claims.iter_mut().find(|claim| is_member(claim) && claim.role == &METAL)
        && !has_roughness
        && Texels::of(claim.path).is_some_and(|texels| texels.has_data_in_alpha())
    {
        claim.role = &METAL_GLOSS;
    }
    if let Some(claim) = claims.iter_mut().find(|claim| claim.role.maps == [&NORMAL_MAP])
        && claim.doubt == Doubt::Convention
    {
        claim.role = normal_role(claim.path);
    }
}

/// Chooses among several colour maps: a grey one that is named by a single letter is really a
/// height or an alpha map.
fn settle_colors(claims: &mut Vec<Claim>) {
    let is_color = |claim: &Claim| claim.role == &COLOR && claim.kinship != Kinship::Stranger;
    let colors: Vec<_> = claims.iter().filter(|claim| is_color(claim)).collect();
    if colors.len() < 2 {
        return;
    }
    let is_grey_letter = |claim: &&&Claim| {
        claim.doubt == Doubt::ColorLetter
            && Texels::of(claim.path).is_some_and(|texels| texels.is_grey())
    };
    let mut greys: Vec<_> = colors.iter().filter(is_grey_letter).map(|claim| claim.path).collect();
    if greys.len() == colors.len() {
        greys.remove(0);
    }
    claims.retain_mut(|claim| {
        if !greys.contains(&claim.path) {
            return true;
        }
        claim.role = &TRANSPARENCY;
        Name::of(claim.path).joined().ends_with('a')
            && Texels::of(claim.path).is_some_and(|texels| texels.is_cutout())
    });
}

/// The role of a normal map whose name gives no convention.
fn normal_role(path: &Path) -> &'static Role {
    match load(&source(path)).ok().as_ref().and_then(convention) {
        Some(Convention::OpenGl) => &NORMAL,
        Some(Convention::DirectX) => &NORMAL_DX,
        None if Name::of(path).is_unreal() => &NORMAL_DX,
        None => &NORMAL,
    }
}

/// Whether a colour map has both transparent and visible parts.
pub fn has_transparency(path: &Path) -> bool {
    Texels::of(path).is_some_and(|texels| {
        texels.share(|[.., alpha]| alpha < 0.98) > 0.0
            && texels.share(|[.., alpha]| alpha > 0.0) > 0.0
    })
}

impl Texels {
    fn of(path: &Path) -> Option<Self> {
        Some(Self::new(&load(&source(path)).ok()?))
    }

    fn new(image: &DynamicImage) -> Self {
        let places = |length: u32| (0..length).step_by(length.div_ceil(256) as usize);
        let row = |y| places(image.width()).map(move |x| texel(image, x, y, false));
        Self(places(image.height()).flat_map(row).collect())
    }

    fn share(&self, counts: impl Fn([f32; 4]) -> bool) -> f32 {
        self.0.iter().filter(|texel| counts(**texel)).count() as f32 / self.0.len() as f32
    }

    fn is_grey(&self) -> bool {
        self.share(|[red, green, blue, _]| {
            (red - green).abs().max((blue - green).abs()) > GREY_TOLERANCE
        }) < 0.01
    }

    /// Whether alpha holds data. Some programs fill the alpha of a grey map with 1, or with its
    /// grey.
    fn has_data_in_alpha(&self) -> bool {
        self.share(|[red, .., alpha]| alpha < 1.0 && (alpha - red).abs() > GREY_TOLERANCE) > 0.01
    }

    /// Whether the map is black in parts and has few midtones, unlike occlusion.
    fn is_cutout(&self) -> bool {
        self.share(|[red, ..]| red < 0.05) > 2.0 * self.share(|[red, ..]| (0.1..0.9).contains(&red))
    }
}
