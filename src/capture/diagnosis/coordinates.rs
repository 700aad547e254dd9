//! Sound textures that are looked up in the wrong places.

use std::ops::Range;

use glam::{DMat4, DVec3, DVec4};
use image::RgbaImage;

use super::chain::{chain, is_screen_quad, product};
use super::investigation::Investigation;
use super::pictures::TOLERANCE;
use super::projection::Perspective;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, ParsedProgram};
use crate::capture::frame::{Draw, Frame, Step};
use crate::glsl::{Edits, ShaderStage};
use crate::problem::Result;
use crate::text::{brief, tr};

/// Coordinates that go this far are meant to tile. Nearer ones may place a decal, or show what clamping does.
const MIN_TILES: f64 = 3.0;
/// A narrower image may be a ramp, which is clamped on purpose.
const MIN_SIDE: i32 = 24;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    investigation.each_draw(|analyses, _, draw| {
        Vec::from_iter((0..draw.textures.len()).filter_map(|at| clamped_tiles(analyses, draw, at)))
    });
    let suspicion = upside_down(&mut investigation.analyses, &investigation.frame)?;
    investigation.suspect(suspicion);
    Ok(())
}

pub fn check_units(investigation: &mut Investigation) -> Result<()> {
    let Investigation { frame, analyses, .. } = investigation;
    let groups = frame.draws_by_program();
    let suspicions = Vec::from_iter(groups.iter().filter_map(|draws| in_pixels(analyses, draws)));
    for suspicion in Suspicion::joined(suspicions) {
        investigation.suspect_if(suspicion, TOLERANCE, |_| true)?;
    }
    Ok(())
}

fn clamped_tiles(analyses: &mut Analyses, draw: &Draw, at: usize) -> Option<Suspicion> {
    let (used, name) = (&draw.textures[at], draw.uniform_name(draw.textures[at].uniform));
    let upload = used.texture.upload.as_ref().filter(|_| {
        used.texture.target == glow::TEXTURE_2D
            && used.texture.sizes[0].iter().all(|side| *side >= MIN_SIDE)
            && used.sampling.wraps() == [glow::CLAMP_TO_EDGE; 2]
    })?;
    let usage = &analyses.program(draw).usage;
    let attribute = usage
        .direct_lookups
        .get(name)
        .filter(|own| Some(&own[..]) != usage.position_attribute())?;
    // A larger attribute may hold other things too. A plain border is clamped on purpose, as for a decal.
    let array = draw.input(attribute).filter(|array| array.size == 2)?;
    if is_first_row_plain(upload.pixels()?, used.texture.sizes[0]) {
        return None;
    }
    let values = draw.geometry.elements().flatten().filter_map(|vertex| array.value(vertex));
    let highest = values.map(|uv| uv.x.max(uv.y)).reduce(f64::max)?;
    let cause = tr!(
        "The coordinates for `{name}` run up to {highest}, but its texture has GL_CLAMP_TO_EDGE, so past 1 its last texels are drawn out into stripes.",
        name = name,
        highest = brief(highest)
    );
    let advice = tr!(
        "For tiles, set GL_TEXTURE_WRAP_S and GL_TEXTURE_WRAP_T to GL_REPEAT. For one image, keep the coordinates between 0 and 1."
    );
    (highest >= MIN_TILES).then(|| {
        let suspicion = Suspicion::new("texture-wrap", cause, advice).at(&upload.origin);
        suspicion.cured(draw, move |draw| draw.textures[at].sampling.set_wraps(glow::REPEAT))
    })
}

/// A lookup at a fragment's place in pixels, which gives every fragment the same texel or an edge's.
pub struct PixelLookup {
    sampler: String,
    /// The place of its coordinates in the fragment shader.
    span: Range<usize>,
    viewport: [i32; 4],
}

impl PixelLookup {
    /// The first one in the draws of a program.
    pub fn find(parsed: &ParsedProgram, draws: &[&Draw]) -> Option<Self> {
        let mut seen = draws
            .iter()
            .filter(|draw| draw.refusals.is_empty() && !draw.state.has_empty_viewport());
        seen.find_map(|draw| {
            let (sampler, span) = parsed.usage.pixel_lookups.iter().find(|(sampler, _)| {
                draw.textures.iter().any(|used| {
                    draw.uniform_name(used.uniform) == sampler
                        && used.texture.target == glow::TEXTURE_2D
                        && used.texture.sizes.iter().any(|size| *size != [1, 1])
                })
            })?;
            Some(Self {
                sampler: sampler.clone(),
                span: span.clone(),
                viewport: draw.state.viewport,
            })
        })
    }

    /// Adds its cure to the edits of a stage.
    pub fn cure(&self, stage: ShaderStage, edits: &mut Edits) {
        let [_, _, width, height] = self.viewport;
        if stage == ShaderStage::Fragment {
            edits.insert(self.span.end, format!(" / vec2({width}, {height})"));
        }
    }
}

fn in_pixels(analyses: &mut Analyses, draws: &[&Draw]) -> Option<Suspicion> {
    let parsed = analyses.program(draws[0]);
    let lookup @ PixelLookup { sampler, span, .. } = &PixelLookup::find(&parsed, draws)?;
    let cause = tr!(
        "`{name}` is looked up at `gl_FragCoord`, which is in pixels, but its coordinates run from 0 to 1.",
        name = sampler
    );
    let call = format!("texelFetch({sampler}, ivec2(gl_FragCoord.xy), 0)");
    let advice = tr!("Divide it by the viewport's size, or write `{call}`.", call = call);
    let line = parsed.code(ShaderStage::Fragment)?.location(span).line;
    let suspicion = Suspicion::new("texture-wrap", cause, advice)
        .keyed(sampler)
        .in_line(ShaderStage::Fragment, line)
        .editing_shaders();
    let shaders = parsed.instrumented(|code| {
        let mut edits = Edits::default();
        lookup.cure(code.stage, &mut edits);
        (String::new(), edits)
    });
    Some(suspicion.all_cured(draws, move |draw| draw.shaders = Some(shaders.clone())))
}

fn is_first_row_plain(pixels: &[u8], size: [i32; 2]) -> bool {
    let [width, height] = size.map(|side| side as usize);
    let mut row = pixels.chunks((pixels.len() / (width * height)).max(1)).take(width);
    row.next().is_none_or(|first| row.all(|pixel| pixel == first))
}

/// Whether a draw is of an object under a perspective that keeps its top up.
fn is_upright(analyses: &mut Analyses, draw: &Draw) -> bool {
    let links = chain(analyses, draw);
    let projection = links.first().and_then(|link| Perspective::of(link.matrix));
    // In a product with the view, the world's y axis tells the top.
    let keeps_top = projection.is_some() && links[0].matrix.y_axis.y > 0.0;
    let parsed = analyses.program(draw);
    let is_set_once =
        parsed.stages.iter().map(|code| code.mentions("gl_Position")).sum::<usize>() == 1;
    keeps_top && product(&links).determinant() < 0.0 && is_set_once && !draw.state.flips_y()
}

/// A quad in the window that shows a scene's framebuffer with its top down.
fn upside_down(analyses: &mut Analyses, frame: &Frame) -> Result<Option<Suspicion>> {
    let passes = frame.passes();
    let mut scenes =
        passes.iter().filter(|pass| !pass[0].target.is_window() && pass[0].writes_color());
    let Some(scene) = scenes.rfind(|pass| is_upright(analyses, pass[0])) else { return Ok(None) };
    let shown = frame.own_draws().find_map(|draw| {
        let is_quad = draw.target.is_same(&frame.screen) && is_screen_quad(analyses, draw);
        let mut textures = draw.textures.iter().map(|used| &used.texture);
        let at = textures.position(|texture| {
            texture.target == glow::TEXTURE_2D && scene[0].target.has_texture(texture.object)
        })?;
        (is_quad && !draw.state.flips_y()).then_some((draw, at))
    });
    let Some((quad, at)) = shown else { return Ok(None) };
    // A shader may turn the coordinates in any way, so the quad is drawn with a mark on each half of the texture.
    let mut picture_with = |marks: [u8; 2]| {
        let mut marked = Draw { state: quad.state.plain(quad.state.viewport), ..quad.clone() };
        let image = RgbaImage::from_fn(64, 64, |_, y| [marks[y as usize / 32]; 4].into());
        marked.textures[at].replacement = Some(image.into());
        analyses
            .executor
            .picture(&Frame { steps: vec![Step::Draw(marked.into())], ..frame.clone() })
    };
    let plain = picture_with([0, 0])?;
    let bottom = mean_changed_row(&plain, &picture_with([255, 0])?);
    let top = mean_changed_row(&plain, &picture_with([0, 255])?);
    let is_flipped =
        top.zip(bottom).is_some_and(|(top, bottom)| top > bottom + f64::from(plain.height()) / 8.0);
    let cause = tr!(
        "The quad shows the texture of framebuffer {name} upside down: the scene's top is at v = 1 there.",
        name = scene[0].target.name
    );
    let advice = tr!("Give the quad's lower corners v = 0, and its upper ones v = 1.");
    Ok(is_flipped.then(|| {
        Suspicion::new("texture-flipped", cause, advice).cured(quad, |draw| {
            draw.clip_transform =
                Some((DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)), DVec4::ZERO));
            draw.state.set(glow::CULL_FACE, false);
        })
    }))
}

/// The mean row, from the top, of the pixels in which two pictures differ.
fn mean_changed_row(before: &RgbaImage, after: &RgbaImage) -> Option<f64> {
    let changed =
        before.enumerate_pixels().zip(after.pixels()).filter(|((.., old), new)| old != new);
    let (sum, count) =
        changed.fold((0.0, 0.0), |(sum, count), ((_, y, _), _)| (sum + f64::from(y), count + 1.0));
    (count > 0.0).then(|| sum / count)
}
