//! Textures of one channel, of which a shader reads others.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use image::RgbaImage;

use super::chain::{chain, product};
use super::investigation::Investigation;
use super::pictures::{Change, TOLERANCE};
use super::projection::Perspective;
use super::suspicion::Suspicion;
use super::uploads::grey_image;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Draw, Texture, Upload};
use crate::glsl::usage::Usage;
use crate::problem::Result;
use crate::text::tr;

/// An image with fewer grey levels may be a mask or a table.
const MIN_LEVELS: usize = 48;
/// The most grey that ambient light or fog is taken to add to a red surface.
const MAX_HAZE: u8 = 16;
/// The most images of one frame that are tried in grey.
const MAX_TRIED: usize = 4;

/// An image for each upload, by its call's number.
type Images = HashMap<u64, Option<Arc<RgbaImage>>>;

pub fn check_absent(investigation: &mut Investigation) {
    let mut images = Images::default();
    investigation.each_draw(|analyses, _, draw| {
        let usage = &analyses.program(draw).usage;
        (0..draw.textures.len()).find_map(|at| absent_channel(usage, draw, at, &mut images))
    });
}

pub fn check_red(investigation: &mut Investigation) -> Result<()> {
    let Investigation { frame, analyses, .. } = investigation;
    let (mut images, mut mixed) = (Images::default(), HashSet::default());
    let uses =
        frame.own_draws().flat_map(|draw| (0..draw.textures.len()).map(move |at| (draw, at)));
    let suspicions = Vec::from_iter(uses.filter_map(|(draw, at)| {
        let suspicion = read_as_color(analyses, draw, at, &mut images)?;
        let name = draw.uniform_name(draw.textures[at].uniform);
        mixed.extend(analyses.program(draw).usage.mixed_samplers.get(name).cloned());
        Some(suspicion)
    }));
    for mut suspicion in Suspicion::joined(suspicions) {
        let change = investigation.change_by(&suspicion)?;
        let is_mixed = suspicion.key.as_ref().is_some_and(|name| mixed.contains(name));
        let is_telling = only_adds_cyan(&change) && (is_mixed || was_pure_red(&change));
        suspicion.trial = change.trial(TOLERANCE).filter(|_| is_telling);
        investigation.suspect(suspicion.stands().then_some(suspicion));
    }
    Ok(())
}

/// With a swizzle, or where green and blue are no colours, a grey image changes more than those two.
fn only_adds_cyan(change: &Change) -> bool {
    change.pixels().all(|(old, new)| {
        old[0].abs_diff(new[0]) <= TOLERANCE
            && (1..3).all(|channel| old[channel] <= new[channel].saturating_add(TOLERANCE))
    })
}

/// Whether the texture was the surface's whole colour, apart from haze and highlights. A red glow is added to
/// a surface with a colour of its own.
fn was_pure_red(change: &Change) -> bool {
    let pure = change
        .pixels()
        .filter(|(old, _)| old[1] <= MAX_HAZE && old[1].abs_diff(old[2]) <= TOLERANCE);
    2 * pure.count() > change.pixels().count()
}

fn bytes_upload(texture: &Texture) -> Option<&Upload> {
    texture.whole_upload().filter(|upload| {
        upload.origin.core_name() == "glTexImage2D"
            && upload.number("type") == glow::UNSIGNED_BYTE
            && !upload.has_row_length
            && texture.target == glow::TEXTURE_2D
    })
}

fn is_picture(upload: &Upload) -> bool {
    upload
        .pixels()
        .is_some_and(|bytes| HashSet::from_iter(bytes.iter().step_by(7)).len() >= MIN_LEVELS)
}

/// A texture of one channel, of which the shader reads only others.
fn absent_channel(usage: &Usage, draw: &Draw, at: usize, images: &mut Images) -> Option<Suspicion> {
    let (used, name) = (&draw.textures[at], draw.uniform_name(draw.textures[at].uniform));
    let upload = bytes_upload(&used.texture)?;
    let (format, letters) = match upload.number("format") {
        glow::RED => ("GL_RED", ['r', 'x', 's']),
        glow::ALPHA => ("GL_ALPHA", ['a', 'w', 'q']),
        _ => return None,
    };
    let mut swizzles = usage.swizzles_of(name);
    let swizzle = swizzles.clone().next().filter(|_| swizzles.all(|own| !own.contains(letters)))?;
    let in_all_channels = || {
        let mut image = grey_image(upload)?;
        image.pixels_mut().for_each(|pixel| pixel[3] = pixel[0]);
        Some(image.into())
    };
    let image = images.entry(upload.origin.number).or_insert_with(in_all_channels).clone()?;
    let cause = tr!(
        "The shader reads `.{swizzle}` of `{name}`, but its {format} texture has its values in `.{channel}`.",
        swizzle = swizzle,
        name = name,
        format = format,
        channel = letters[0]
    );
    let advice = tr!("Read `.{channel}` there.", channel = letters[0]);
    let suspicion = Suspicion::new("texture-format", cause, advice).keyed(name).at(&upload.origin);
    Some(suspicion.cured(draw, move |draw| draw.textures[at].replacement = Some(image.clone())))
}

/// A grey picture that colours an object in a scene. On a flat view of data, red is often good enough.
fn read_as_color(
    analyses: &mut Analyses,
    draw: &Draw,
    at: usize,
    images: &mut Images,
) -> Option<Suspicion> {
    let (used, name) = (&draw.textures[at], draw.uniform_name(draw.textures[at].uniform));
    let upload = bytes_upload(&used.texture).filter(|own| own.number("format") == glow::RED)?;
    let reads_color = analyses.program(draw).usage.swizzles_of(name).any(|own| own.len() >= 3);
    (reads_color && used.replacement.is_none() && !draw.state.adds_colors()).then_some(())?;
    Perspective::of(product(&chain(analyses, draw)))?;
    let has_room = images.values().flatten().count() < MAX_TRIED;
    let grey = || (has_room && is_picture(upload)).then(|| grey_image(upload))?.map(Arc::new);
    let image = images.entry(upload.origin.number).or_insert_with(grey).clone()?;
    let cause = tr!(
        "`{name}` is read as a colour, but its GL_RED texture has no green or blue, so it is red.",
        name = name
    );
    let advice = tr!("Read `.rrr` there, or load the image with three channels.");
    let suspicion = Suspicion::new("texture-format", cause, advice).keyed(name).at(&upload.origin);
    Some(suspicion.cured(draw, move |draw| draw.textures[at].replacement = Some(image.clone())))
}
