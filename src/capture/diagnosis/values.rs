//! Uniforms and texels in another unit than the shader takes them in.

use super::investigation::Investigation;
use super::pictures::Change;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, ParsedProgram};
use crate::capture::frame::{Draw, Uniform};
use crate::explain::figures;
use crate::problem::Result;
use crate::text::{brief, rounded, tr};

/// A colour whose brightest channel is below this may be a strong light.
const MIN_BYTE_COLOR: f64 = 24.0;
/// The most colours of one frame that are tried.
const MAX_COLORS: usize = 8;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    investigation.each_draw(|analyses, _, draw| angles_for_cosines(analyses, draw));
    investigation.each_draw(|analyses, _, draw| packed_normals(analyses, draw));
    byte_colors(investigation)
}

/// The angle in degrees that was meant, if a number that should be its cosine is something else.
fn meant_angle(value: f64) -> Option<f64> {
    let is_near = |other: f64| (other - value).abs() < 2e-7;
    let round_angle = (value.acos().to_degrees() * 10.0).round() / 10.0;
    let mut usual = (4..=180).map(|halves| f64::from(halves) / 2.0);
    match value {
        2.0..=90.0 => Some(value),
        // A cosine that was chosen by eye, or that of a round angle.
        _ if is_near(rounded(value, 3)) || is_near(round_angle.to_radians().cos()) => None,
        _ => usual.find(|degrees| [degrees.to_radians(), degrees.cos()].into_iter().any(is_near)),
    }
}

/// Uniforms that are compared with a cosine, as a spotlight's cut-off is, and hold an angle.
fn angles_for_cosines(analyses: &mut Analyses, draw: &Draw) -> Option<Suspicion> {
    let usage = &analyses.program(draw).usage;
    let partners =
        usage.ranges.iter().filter(|pair| pair.iter().any(|name| usage.cosines.contains(name)));
    let wrong = Vec::from_iter(usage.cosines.iter().chain(partners.flatten()).filter_map(|name| {
        let index = draw.program.as_ref()?.uniform_index(name)?;
        let [value] = draw.uniforms[index].values[..] else { return None };
        Some((index, value, meant_angle(value)?))
    }));
    let (index, value, degrees) = *wrong.first()?;
    let name = draw.uniform_name(index);
    let cause = tr!(
        "`{name}` is {value}, but the shader compares it with a cosine, and the cosine of {degrees}° is {cosine}.",
        name = name,
        value = brief(value),
        degrees = brief(degrees),
        cosine = brief(degrees.to_radians().cos())
    );
    let advice = tr!("Pass glm::cos(glm::radians({degrees}f)).", degrees = format!("{degrees:?}"));
    let suspicion = Suspicion::new("degrees-for-radians", cause, advice).keyed(name);
    Some(suspicion.at(draw.uniforms[index].origin.as_ref()).cured(draw, move |draw| {
        for (index, _, degrees) in &wrong {
            draw.uniforms[*index] =
                Uniform::of([degrees.to_radians().cos()], draw.uniforms[*index].origin.clone());
        }
    }))
}

/// A normal map of bytes whose colours are taken for normals, though they have no negative numbers.
fn packed_normals(analyses: &mut Analyses, draw: &Draw) -> Option<Suspicion> {
    let holds_bytes = |sampler: &str| {
        let used = draw.textures.iter().find(|used| draw.uniform_name(used.uniform) == sampler);
        let upload = used.and_then(|used| used.texture.upload.as_ref());
        upload.is_some_and(|upload| {
            upload.pixels().is_some() && upload.number("type") == glow::UNSIGNED_BYTE
        })
    };
    let parsed = analyses.program(draw);
    let (sampler, stage, location) =
        parsed.usage.texel_normals.iter().find(|(sampler, ..)| holds_bytes(sampler))?;
    let cause = tr!(
        "A colour of `{name}` is used as a normal, but its channels run from 0 to 1, and a normal's from −1 to 1.",
        name = sampler
    );
    let advice = tr!("Write `normalize(texture({name}, uv).rgb * 2.0 - 1.0)`.", name = sampler);
    let suspicion = Suspicion::new("bad-normals", cause, advice).in_line(*stage, location.line);
    Some(suspicion.keyed(sampler).concerning([draw]).certain())
}

/// Colours from 0 to 255. A strong light has such numbers too, so the pixels that the cure changes have
/// to be clipped in every channel that has any light.
fn byte_colors(investigation: &mut Investigation) -> Result<()> {
    let mut suspicions = Vec::new();
    for draw in investigation.frame.own_draws().filter(|draw| draw.refusals.is_empty()) {
        let parsed = investigation.analyses.program(draw);
        suspicions
            .extend((0..draw.uniforms.len()).filter_map(|index| byte_color(&parsed, draw, index)));
    }
    for suspicion in Suspicion::joined(suspicions).into_iter().take(MAX_COLORS) {
        if is_clipped(&investigation.change_by(&suspicion)?) {
            investigation.suspect([suspicion]);
        }
    }
    Ok(())
}

fn byte_color(parsed: &ParsedProgram, draw: &Draw, index: usize) -> Option<Suspicion> {
    let (uniform, name, usage) = (&draw.uniforms[index], draw.uniform_name(index), &parsed.usage);
    let channels = uniform.values.get(..3).filter(|_| uniform.values.len() <= 4)?;
    let brightest = channels.iter().copied().fold(0.0, f64::max);
    let is_grey = channels.iter().all(|channel| *channel == brightest);
    let is_of_bytes =
        channels.iter().all(|channel| channel.fract() == 0.0 && (0.0..=255.0).contains(channel));
    let mut places = usage
        .products
        .iter()
        .chain(usage.differences.iter().flatten())
        .chain(usage.angles.iter().map(|(vector, _)| vector));
    let is_float = draw.program.as_ref()?.interface.uniforms[index].kind.is_float();
    if !(is_float && is_of_bytes)
        || brightest < MIN_BYTE_COLOR
        || is_grey && brightest < 255.0
        || places.any(|vector| vector.name == name)
    {
        return None;
    }
    let scaled = uniform
        .values
        .iter()
        .enumerate()
        .map(|(at, value)| if at < 3 || *value > 1.0 { value / 255.0 } else { *value });
    let right = Uniform::of(Vec::from_iter(scaled), uniform.origin.clone());
    let cause = tr!(
        "`{name}` is {value}, but a colour's channels run from 0 to 1, so it is clipped.",
        name = name,
        value = figures(uniform.values.iter().copied())
    );
    let advice = tr!(
        "Divide it by 255.0f, which gives {value}.",
        value = figures(right.values.iter().copied())
    );
    let suspicion =
        Suspicion::new("color-range", cause, advice).keyed(name).at(uniform.origin.as_ref());
    Some(suspicion.cured(draw, move |draw| draw.uniforms[index] = right.clone()))
}

fn is_clipped(change: &Change) -> bool {
    let clipped =
        change.pixels().filter(|(old, _)| old.0.iter().all(|channel| [0, 255].contains(channel)));
    change.trial(0).is_some() && 4 * clipped.count() > 3 * change.pixels().count()
}

#[cfg(test)]
mod tests {
    use super::meant_angle;

    #[test]
    fn an_angle_is_told_from_a_cosine() {
        let as_float = |value: f64| f64::from(value as f32);
        for degrees in [12.5f64, 17.5, 30.0] {
            for wrong in [degrees, degrees.to_radians(), degrees.cos()] {
                assert_eq!(meant_angle(as_float(wrong)), Some(degrees));
            }
        }
        let cosines = (0..=1800).map(|tenths| (f64::from(tenths) / 10.0).to_radians().cos());
        for right in
            cosines.chain((0..=1000).map(|by_eye| f64::from(by_eye) / 1000.0)).chain([180.0])
        {
            assert_eq!(meant_angle(as_float(right)), None, "{right}");
        }
    }
}
