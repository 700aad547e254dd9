//! Why an object is too bright, and why a metal is dull.

use super::{CheckContext, Finding, Fix, Subject, is_self_lit};
use crate::color::ColorSpace;
use crate::edit::{KeyEdit, Table};
use crate::explain::lines::{figure, percent};
use crate::formats::builtin::{STUDIO, STUDIO_BESIDE_LIGHTS};
use crate::param::ImageSource;
use crate::scene::{light, render};
use crate::text::{significant, tr};

/// The least count of pixels in the ID pass for which a fraction of them means anything.
const MIN_PIXELS: usize = 8;

pub fn findings(context: &CheckContext, subject: &Subject) -> impl Iterator<Item = Finding> {
    let is_judged = subject.pixels.len() >= MIN_PIXELS;
    is_judged
        .then(|| [overexposure(context, subject), metal_without_environment(context, subject)])
        .into_iter()
        .flatten()
        .flatten()
}

fn overexposure(context: &CheckContext, subject: &Subject) -> Option<Finding> {
    let pixels = &subject.pixels;
    let share = pixels.iter().filter(|pixel| pixel.is_clipped).count() as f64 / pixels.len() as f64;
    if share <= 0.25 {
        return None;
    }
    let mut peaks: Vec<_> = pixels.iter().map(|pixel| pixel.peak).collect();
    // All but the highlights have to fit.
    let peak = f64::from(*peaks.select_nth_unstable_by(pixels.len() * 95 / 100, f32::total_cmp).1);
    let cause = tr!(
        "{share} of the pixels of `{name}` are clipped. Its light reaches {peak}, and the screen ends at 1.",
        share = percent(share),
        name = subject.name(),
        peak = figure(significant(peak, 3))
    );
    let lowered = |value: f64| significant(0.95 * value / peak, 2);
    let CheckContext { render_scene, scene, .. } = context;
    if render_scene.space == ColorSpace::Srgb {
        let exposure = KeyEdit::set(
            Table::Render,
            &render::EXPOSURE,
            lowered(render_scene.grading.exposure.into()),
        );
        let finding = subject.finding(
            "overexposed",
            cause,
            tr!("Lower the lights' `intensity` or the `exposure`, or use a `tone_map`."),
        );
        return Some(finding.fixed_by(tr!("Lower the Exposure"), Fix::Keys(vec![exposure])));
    }
    let finding = subject.finding(
        "overexposed",
        cause,
        tr!("Lower the lights' `intensity`, or the material's colours."),
    );

    let keys = scene.lights().iter().map(|light| {
        KeyEdit::set(
            Table::Light(light.id),
            &light::INTENSITY,
            lowered(light.settings.get(&light::INTENSITY)),
        )
    });
    Some(if subject.materials().any(is_self_lit) || scene.lights().is_empty() {
        finding
    } else {
        finding.fixed_by(tr!("Dim the Lights"), Fix::Keys(keys.collect()))
    })
}

fn metal_without_environment(context: &CheckContext, subject: &Subject) -> Option<Finding> {
    let pixels = &subject.pixels;
    let share = pixels.iter().filter(|pixel| pixel.is_metal).count() as f64 / pixels.len() as f64;
    (share > 0.25 && !context.has_environment()).then(|| {
            let cause = tr!(
                "{share} of `{name}` is metal, which shows only what it reflects, and there is no environment to reflect.",
                share = percent(share),
                name = subject.name()
            );
            let studio = Some(ImageSource::Builtin(STUDIO));
            let mut keys = vec![KeyEdit::set(Table::Render, &render::ENVIRONMENT_STRENGTH, STUDIO_BESIDE_LIGHTS)];
            keys.extend(context.render_scene.environment.is_none().then_some(KeyEdit::set(Table::Render, &render::ENVIRONMENT, studio)));
            (subject.finding("metal-without-environment", cause, tr!("Set `environment`, for example to \"builtin:studio\".")))
                .fixed_by(tr!("Add an Environment"), Fix::Keys(keys))
        })
}
