//! Samplers that read no texture, or an incomplete one.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;

use super::chain::is_screen_quad;
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use super::texture_units::{clash, is_bound_for_drawing, is_shadow, reading};
use crate::capture::frame::{Draw, Frame, History, TextureUse, Upload};
use crate::text::tr;

/// What a cure shows in place of an image that is missing. Its alpha varies too, for a shader that reads only that.
static CHECKER: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
    RgbaImage::from_fn(64, 64, |x, y| {
        if (x / 8 + y / 8) % 2 == 0 { [230, 230, 230, 255] } else { [130, 130, 130, 240] }.into()
    })
    .into()
});

pub fn check(investigation: &mut Investigation) {
    let history = investigation.history;
    // Only a quad for the screen is judged. A framebuffer for picking is unread too, until a click.
    investigation.each_draw(|analyses, frame, draw| {
        is_screen_quad(analyses, draw).then(|| framebuffer_for_texture(history, frame, draw))?
    });
    // A texture that was made without pixels may be meant for a framebuffer that has its own finding.
    let has_broken_target = investigation.has_suspected("framebuffer-incomplete");
    let is_judged = |used: &TextureUse| {
        !has_broken_target || used.texture.has_content || !used.texture.has_image()
    };
    for check in [missing, incomplete, wrong_comparison] {
        investigation.each_draw(|_, _, draw| {
            let uses = draw.textures.iter().enumerate().filter(|(_, used)| is_judged(used));
            Vec::from_iter(uses.filter_map(|(at, used)| check(draw, at, used)))
        });
    }
}

/// A sampler whose texture has the name of a framebuffer, while nothing reads what was drawn into that.
fn framebuffer_for_texture(history: &History, frame: &Frame, draw: &Draw) -> Option<Suspicion> {
    draw.textures.iter().enumerate().find_map(|(at, used)| {
        // A picture that was loaded for this quad alone has the framebuffer's number by chance.
        let is_loaded = used.texture.upload.as_ref().is_some_and(|upload| upload.pixels().is_some());
        let mut others = frame.own_draws().filter(|other| !other.uses_program_of(draw));
        if is_loaded && !others.any(|other| other.textures.iter().any(|own| own.texture.object == used.texture.object)) {
            return None;
        }
        let is_named = |earlier: &&Draw| !earlier.target.is_window() && earlier.target.name == used.texture.name;
        let target = &frame.own_draws().take_while(|other| other.index < draw.index).find(is_named)?.target;
        let is_unread = !target.is_same(&frame.screen) && !target.is_same(&draw.target) && !frame.steps.iter().any(|step| step.reads(target));
        let attached = history.textures.iter().find(|texture| is_unread && target.has_texture(texture.object))?;
        // A program that binds that texture to another unit knows it from the framebuffer.
        if draw.idle_textures.iter().any(|(_, idle)| idle.object == attached.object && is_bound_for_drawing(idle)) {
            return None;
        }
        let cause = tr!(
            "`{name}` reads texture {number}, which is the number of a framebuffer. Nothing reads what is drawn into that framebuffer's texture {texture}.",
            name = draw.uniform_name(used.uniform),
            number = target.name,
            texture = attached.name
        );
        let advice = tr!("Give glBindTexture the texture that is attached to the framebuffer, and not the framebuffer.");
        let origin = used.texture.binding.as_ref().map(|(_, origin)| origin);
        Some(Suspicion::new("missing-texture", cause, advice).keyed(target.name).at(origin).cured(draw, reading(at, attached.clone())))
    })
}

/// The advice for a texture that was given no pixels.
pub fn not_loaded() -> String {
    tr!(
        "Most likely its image file was not loaded. Check the loader's result: a relative path starts from the folder that the program is run in."
    )
}

fn missing(draw: &Draw, at: usize, used: &TextureUse) -> Option<Suspicion> {
    let (texture, name) = (&used.texture, draw.uniform_name(used.uniform));
    let can_be_replaced = [glow::TEXTURE_2D, glow::TEXTURE_CUBE_MAP].contains(&texture.target);
    if !can_be_replaced || texture.has_image() && texture.has_content {
        return None;
    }
    let (code, cause, advice) = match &texture.upload {
        None if texture.object == 0 => (
            "missing-texture",
            tr!(
                "`{name}` reads unit {unit}, which has no texture, so it samples as black.",
                name = name,
                unit = used.unit
            ),
            tr!(
                "Call glActiveTexture(GL_TEXTURE{unit}) and glBindTexture with the texture before drawing. If the program does, the name is 0 since loading failed, or the texture has been deleted, as by the destructor of a copy.",
                unit = used.unit
            ),
        ),
        None => (
            "missing-texture",
            tr!(
                "Texture {texture} on unit {unit} has no image, so it samples as black: glTexImage2D is never called for its level 0 while it is bound.",
                texture = texture.name,
                unit = used.unit
            ),
            tr!(
                "Check that its image file is loaded, since a relative path starts from the folder that the program is run in. And bind it before glTexImage2D."
            ),
        ),
        Some(upload @ Upload { error: Some(error), .. })
            if upload.pixels().is_some() || is_storage(upload) =>
        {
            let cause = tr!(
                "Texture {texture} has no image, since the driver refuses `{call}`: {error}.",
                texture = texture.name,
                call = *upload.origin,
                error = error
            );
            let (code, advice) = advice_for_refused(upload);
            (code, cause, advice)
        }
        Some(upload) => (
            "missing-texture",
            tr!(
                "Texture {texture} on unit {unit} has no pixels, so it samples as black: it got `{call}`.",
                texture = texture.name,
                unit = used.unit,
                call = *upload.origin
            ),
            not_loaded(),
        ),
    };
    let origin = texture
        .upload
        .as_ref()
        .map(|upload| &upload.origin)
        .or(texture.binding.as_ref().map(|(_, origin)| origin));
    Some(
        Suspicion::new(code, cause, advice)
            .keyed("")
            .at(origin)
            .with_stand_in()
            .cured(draw, move |draw| draw.textures[at].replacement = Some(CHECKER.clone())),
    )
}

fn is_storage(upload: &Upload) -> bool {
    upload.origin.name().contains("Storage")
}

/// The code and the advice for an upload that the driver has refused.
fn advice_for_refused(upload: &Upload) -> (&'static str, String) {
    if is_storage(upload) {
        let advice = tr!(
            "Give it a sized format, such as GL_RGBA8, at least one level, and the size of an image that is loaded."
        );
        return ("missing-texture", advice);
    }
    let format = match upload.number("format") {
        glow::RGB => "GL_RGB",
        glow::RED | glow::ALPHA | glow::LUMINANCE => "GL_RED",
        _ => "GL_RGBA",
    };
    let advice = tr!(
        "For 8-bit pixels of {format}, call glTexImage2D(GL_TEXTURE_2D, 0, {format}, width, height, 0, {format}, GL_UNSIGNED_BYTE, pixels).",
        format = format
    );
    ("texture-format", advice)
}

fn incomplete(draw: &Draw, at: usize, used: &TextureUse) -> Option<Suspicion> {
    let TextureUse { texture, unit, sampling, .. } = used;
    if used.replacement.is_some()
        || !texture.has_image()
        || [glow::TEXTURE_2D_MULTISAMPLE, glow::TEXTURE_BUFFER].contains(&texture.target)
    {
        return None;
    }
    let suspect = |reason: String, advice: String| {
        let cause = tr!(
            "The texture on unit {unit} samples as black. {reason}",
            unit = unit,
            reason = reason
        );
        Suspicion::new("texture-incomplete", cause, advice)
            .at(texture.upload.as_ref().map(|upload| &upload.origin))
    };
    let [width, height] = texture.sizes[0];
    if texture.sizes.len() > 1
        && (width != height || texture.sizes.iter().any(|size| *size != [width, height]))
    {
        let sizes = Vec::from_iter(
            texture.sizes.iter().map(|[width, height]| format!("{width} × {height}")),
        );
        let reason = tr!(
            "A cube map needs six square faces of one size, and it has {sizes}.",
            sizes = sizes.join(", ")
        );
        let advice = tr!(
            "Call glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, …) for each i from 0 to 5, and check that each image is loaded."
        );
        return Some(
            suspect(reason, advice)
                .with_stand_in()
                .cured(draw, move |draw| draw.textures[at].replacement = Some(CHECKER.clone())),
        );
    }
    let is_interpolated = sampling
        .filters()
        .iter()
        .any(|filter| ![glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST].contains(filter));
    let (reason, advice, filter) = if texture.holds_integers && is_interpolated {
        (
            tr!("It holds integers, which cannot be interpolated."),
            tr!("Set GL_TEXTURE_MIN_FILTER and GL_TEXTURE_MAG_FILTER to GL_NEAREST."),
            glow::NEAREST,
        )
    } else if sampling.needs_mipmaps() && !texture.has_mipmaps {
        let reason = match sampling.filters()[0] {
            glow::NEAREST_MIPMAP_LINEAR => tr!(
                "Its minifying filter is the default, GL_NEAREST_MIPMAP_LINEAR, but it has only level 0."
            ),
            _ => tr!("Its minifying filter uses mipmaps, but it does not have all their levels."),
        };
        let target = if texture.sizes.len() > 1 { "GL_TEXTURE_CUBE_MAP" } else { "GL_TEXTURE_2D" };
        (
            reason,
            tr!(
                "Call glGenerateMipmap({target}) after glTexImage2D, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR.",
                target = target
            ),
            glow::LINEAR,
        )
    } else {
        return None;
    };
    let advice = match sampling.filters() == texture.sampling.filters() {
        true => advice,
        false => tr!(
            "That filter is of the sampler object on the unit, which overrides the texture's own. Change it there, or call glBindSampler({unit}, 0).",
            unit = unit
        ),
    };
    Some(
        suspect(reason, advice)
            .cured(draw, move |draw| draw.textures[at].sampling.set_filters(filter)),
    )
}

/// A sampler whose type does not go with its texture's comparison mode.
fn wrong_comparison(draw: &Draw, at: usize, used: &TextureUse) -> Option<Suspicion> {
    let (name, is_shadow) = (draw.uniform_name(used.uniform), is_shadow(draw, used));
    let is_own = used.replacement.is_none() && clash(draw).is_none();
    (is_shadow != used.sampling.compares() && is_own).then(|| {
        let (cause, mode) = match is_shadow {
            true => (
                tr!("`{name}` is a shadow sampler, but its texture does not compare depths, so the result is undefined.", name = name),
                "GL_COMPARE_REF_TO_TEXTURE",
            ),
            false => (
                tr!("`{name}` is not a shadow sampler, but its texture compares depths, so the result is undefined.", name = name),
                "GL_NONE",
            ),
        };
        let advice = tr!("Set GL_TEXTURE_COMPARE_MODE to {mode}.", mode = mode);
        Suspicion::new("texture-format", cause, advice)
            .at(used.texture.upload.as_ref().map(|upload| &upload.origin))
            .cured(draw, move |draw| draw.textures[at].sampling.set_compares(is_shadow))
    })
}
