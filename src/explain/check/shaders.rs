//! Why an object under a custom shader is black, missing or wrongly lit. The lights alone cannot be
//! blamed for it.

use glam::UVec2;

use super::{CheckContext, Finding, Subject};
use crate::frame::{Frame, LightFilter, UniformContext, UniformSource};
use crate::shader::{Attribute, Input, Storage, Type};
use crate::text::tr;

/// The shader output, from 0 to 1, below which a pixel counts as black.
const BLACK: f32 = 0.02;

pub fn is_all_custom(subject: &Subject) -> bool {
    subject.materials().all(|material| material.shader().is_some())
}

pub fn blackness(context: &CheckContext, frame: &Frame, subject: &Subject) -> Option<Finding> {
    let shader = subject.materials().find_map(|material| material.shader())?;
    if subject.pixels.is_empty() || subject.pixels.iter().any(|pixel| pixel.peak >= BLACK) {
        return None;
    }
    let uniform_context =
        UniformContext::new(frame, &context.view, UVec2::ONE, LightFilter::default());
    let lights = shader.uniforms.iter().filter_map(|binding| match binding.source {
        UniformSource::BuiltIn(Input::Light(pick, index, _)) => {
            Some((&binding.name, uniform_context.light(pick, index).is_some()))
        }
        _ => None,
    });
    let name = subject.name();
    let file = &shader.fragment.name;
    Some(match lights.clone().next().filter(|_| lights.clone().all(|(_, shines)| !shines)) {
        Some((uniform, _)) => subject.finding(
            "no-light",
            tr!(
                "`{name}` is black. {file} reads `{uniform}`, and the scene has no such light.",
                name = name,
                file = file,
                uniform = uniform
            ),
            tr!("Add a light of that kind."),
        ),
        None => subject.finding(
            "black-shader",
            tr!(
                "`{name}` is black, since {file} writes black or NaN to each of its pixels.",
                name = name,
                file = file
            ),
            tr!("Probe one of them, to see the shader's inputs and its output."),
        ),
    })
}

/// Blames the shader for a picture in which nothing shows, though the object is in view.
pub fn absence(subject: &Subject) -> Option<Finding> {
    let shader = subject.materials().find_map(|material| {
        material.shader().filter(|shader| shader.has_own_vertex || shader.discards)
    })?;
    let (file, advice) = if shader.has_own_vertex {
        (
            &shader.vertex.name,
            tr!(
                "Check that `gl_Position` is projection * view * model * position, in that order, and any `discard`."
            ),
        )
    } else {
        (&shader.fragment.name, tr!("Check its `discard`."))
    };
    let cause = tr!(
        "`{name}` is in view, yet {file} leaves no pixel of it.",
        name = subject.name(),
        file = file
    );
    Some(subject.finding("blank-shader", cause, advice))
}

/// Finds a vertex shader with `Normal = aNormal;`, which is right only until the object rotates.
pub fn untransformed_normals(subject: &Subject) -> Option<Finding> {
    let transform = subject.bounds.instance.object;
    let shader = subject
        .materials()
        .find_map(|material| material.shader().filter(|shader| shader.has_own_vertex))?;
    let (input, _) =
        shader.attributes.iter().find(|(_, attribute)| *attribute == Attribute::Normal)?;
    let line = shader.vertex.line_that_passes_on(input)?;
    // Such code may turn the normal later, or bring the light to it.
    let may_compensate = shader.vertex.mentions("inverse") > 0
        || shader
            .fragment
            .declared(Storage::Uniform)
            .any(|uniform| matches!(uniform.kind, Type::Matrix(..)));
    let is_lit = shader.inputs().any(|input| matches!(input, Input::Light(..)));
    let is_rotated = transform.spins() || !transform.rotation.is_near_identity();
    (is_lit && is_rotated && !may_compensate).then(|| {
        let cause = tr!(
            "`{name}` is turned, and its normals are not: {place} passes `{input}` on as it is.",
            name = subject.name(),
            place = shader.vertex.place(line),
            input = input
        );
        let code = format!("transpose(inverse(mat3(model))) * {input}");
        let advice = tr!("So its light turns along with it. Pass on `{code}`.", code = code);
        subject.finding("untransformed-normals", cause, advice)
    })
}
