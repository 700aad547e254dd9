//! What a shader writes, and the pipeline drops.

use std::sync::Arc;

use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Attachment, Draw, Frame, Framebuffer, Image, Step, constant_name};
use crate::glsl::syntax::Storage;
use crate::glsl::{ShaderStage, Type};
use crate::text::{pattern, tr};

/// The vertices that a geometry shader may emit beyond its own limit, in the experiment.
const SPARE_VERTICES: usize = 32;
const UNSIGNED_FORMATS: [u32; 7] =
    [glow::RGB, glow::RGBA, glow::RGB8, glow::RGBA8, glow::RGB10_A2, glow::RGB16, glow::RGBA16];
const FLOAT_RGBA_FORMATS: [u32; 2] = [glow::RGBA16F, glow::RGBA32F];

pub fn check(investigation: &mut Investigation) {
    investigation.each_pass(missing_draw_buffer);
    investigation.each_pass(clamped_output);
    investigation.each_pass(unwritten_alpha);
    investigation.each_program(too_many_vertices);
}

/// An output that has no draw buffer, while an attachment is read that no step draws into.
fn missing_draw_buffer(
    analyses: &mut Analyses,
    frame: &Frame,
    pass: &[&Draw],
) -> Option<Suspicion> {
    let target = &pass[0].target;
    let is_drawn = |buffer: &Attachment| {
        frame.steps.iter().filter_map(Step::target).any(|other| {
            let mut own = other.attachments.iter().filter(|own| own.image == buffer.image);
            own.any(|own| other.writes_to(own))
        })
    };
    let points = Vec::from_iter(target.buffers(glow::COLOR_BUFFER_BIT).map(|buffer| buffer.point));
    let is_read =
        |buffer: &Attachment| frame.steps.iter().any(|step| step.reads(&target.only(*buffer)));
    let mut colors = target.buffers(glow::COLOR_BUFFER_BIT).filter(|_| points.len() > 1);
    let is_uploaded = |buffer: &Attachment| {
        let mut sampled = frame.draws().flat_map(|draw| &draw.textures).map(|used| &used.texture);
        let own = sampled.find(|texture| matches!(buffer.image, Image::Texture { object, .. } if object == texture.object));
        own.and_then(|texture| texture.upload.as_ref()?.pixels()).is_some()
    };
    let empty =
        colors.find(|buffer| !is_drawn(buffer) && is_read(buffer) && !is_uploaded(buffer))?;
    let (name, location) = points.iter().find_map(|point| {
        let location = point - glow::COLOR_ATTACHMENT0;
        target.draw_buffers.get(location as usize).filter(|buffer| **buffer == glow::NONE)?;
        Some((pass.iter().find_map(|draw| output_at(analyses, draw, location))?, location))
    })?;
    let cause = tr!(
        "The fragment shader writes `{name}` to location {location}, where framebuffer {framebuffer} has no draw buffer. So its GL_COLOR_ATTACHMENT{empty} stays empty.",
        name = name,
        location = location,
        framebuffer = target.name,
        empty = empty.point - glow::COLOR_ATTACHMENT0
    );
    let advice = tr!(
        "While the framebuffer is bound, call glDrawBuffers({count}, attachments) with all its colour attachments.",
        count = points.len()
    );
    let draw_buffers = (glow::COLOR_ATTACHMENT0..=*points.last()?)
        .map(|point| if points.contains(&point) { point } else { glow::NONE });
    let cured =
        Arc::new(Framebuffer { draw_buffers: draw_buffers.collect(), ..(**target).clone() });
    let suspicion = Suspicion::new("framebuffer-incomplete", cause, advice).keyed(target.name);
    Some(
        suspicion.concerning(pass.iter().copied()).frame_cured(move |frame| frame.retarget(&cured)),
    )
}

/// A G-buffer that keeps normals or positions in an attachment for numbers from 0 to 1.
fn clamped_output(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let target = Some(&pass[0].target).filter(|target| target.color_outputs() > 1)?;
    let (name, buffer) = target.draw_buffers.iter().zip(0..).find_map(|(point, location)| {
        let buffer = target.attachments.iter().find(|buffer| buffer.point == *point)?;
        let name = output_at(analyses, pass[0], location)?;
        let is_clamped = UNSIGNED_FORMATS.contains(&buffer.format)
            && analyses.program(pass[0]).usage.signed_outputs.contains_key(&name);
        (is_clamped && frame.steps.iter().any(|step| step.reads(&target.only(*buffer))))
            .then_some((name, buffer))
    })?;
    let cause = tr!(
        "`{name}` holds a normal or a position, but its attachment is {format}, which clamps each number to between 0 and 1.",
        name = name,
        format = constant_name(buffer.format)
    );
    let advice = tr!("Give that texture the internal format GL_RGBA16F.");
    let mut sampled = frame.draws().flat_map(|draw| &draw.textures).map(|used| &used.texture);
    let texture = sampled.find(|texture| target.only(*buffer).has_texture(texture.object));
    let origin = texture.and_then(|texture| Some(&texture.upload.as_ref()?.origin));
    let suspicion = Suspicion::new("texture-format", cause, advice).keyed(name).at(origin);
    Some(suspicion.concerning(pass.iter().copied()).certain())
}

/// An attachment of a G-buffer that gets a position or a normal as a `vec3` from every draw,
/// and whose fourth channel a later draw reads alone.
fn unwritten_alpha(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let target = &pass[0].target;
    target.draw_buffers.iter().zip(0..).find_map(|(point, location)| {
        let mut buffers = target.attachments.iter().filter(|buffer| FLOAT_RGBA_FORMATS.contains(&buffer.format));
        let buffer = target.only(*buffers.find(|buffer| buffer.point == *point)?);
        let (reader, sampler) = frame.own_draws().find_map(|draw| {
            let used = draw.textures.iter().find(|used| buffer.has_texture(used.texture.object))?;
            let (parsed, sampler) = (analyses.program(draw), draw.uniform_name(used.uniform));
            let reads_alpha = parsed.usage.swizzles_of(sampler).any(|own| ["a", "w", "q"].contains(&own));
            reads_alpha.then_some((draw, sampler))
        })?;
        let name = output_at(analyses, pass[0], location)?;
        let mut writers = frame.draws().filter(|draw| draw.target.overlaps(&buffer));
        let lacks_alpha = writers.all(|draw| {
            let parsed = analyses.program(draw);
            let mut outputs = parsed.code(ShaderStage::Fragment).into_iter().flat_map(|code| code.declared(Storage::Out));
            draw.state.color_mask[3] && parsed.usage.signed_outputs.contains_key(&name) && outputs.any(|own| own.name == name && matches!(own.data_type.basic(), Type::Vector(_, ..4)))
        });
        let cause = tr!(
            "The shader reads the fourth channel of `{sampler}`, but the output `{name}` that fills that texture has none.",
            sampler = sampler,
            name = name
        );
        let advice = tr!("Make that output a `vec4` and set its fourth number, or read another channel.");
        let suspicion = Suspicion::new("texture-format", cause, advice).keyed(sampler);
        lacks_alpha.then(|| suspicion.concerning([reader]).certain())
    })
}

/// The name of the fragment shader's output at a location.
fn output_at(analyses: &mut Analyses, draw: &Draw, location: u32) -> Option<String> {
    let parsed = analyses.program(draw);
    let declared = parsed.code(ShaderStage::Fragment)?.declared(Storage::Out);
    let declared = declared.filter_map(|output| Some((output.name.clone(), output.location?)));
    let mut outputs = declared.chain(draw.program.as_ref()?.output_locations.iter().cloned());
    outputs.find(|(_, own)| *own == location).map(|(name, _)| name)
}

/// A geometry shader that gives more primitives once its `max_vertices` is raised.
fn too_many_vertices(analyses: &mut Analyses, draws: &[&Draw]) -> Option<Suspicion> {
    let program = draws[0].program.as_ref()?;
    let text = program.text_of(glow::GEOMETRY_SHADER)?;
    let number = pattern(r"max_vertices\s*=\s*(\d{1,4})\s*[,)]").captures(text)?.get(1)?;
    let (limit, before) = (number.as_str().parse::<usize>().ok()?, &text[..number.start()]);
    let line = before.lines().count();
    let text = format!("{before}{}{}", limit + SPARE_VERTICES, &text[number.end()..]);
    let raised = Some(analyses.with_shader(program, glow::GEOMETRY_SHADER, &text));
    let [given, wanted] = [draws[0], &Draw { program: raised.clone(), ..draws[0].clone() }]
        .map(|draw| analyses.executor.primitives_of(draw));
    let cause = tr!(
        "More vertices are emitted than `max_vertices = {limit}` allows, and the rest are lost.",
        limit = limit
    );
    let advice = tr!("Raise `max_vertices` to the number of times that `EmitVertex()` runs.");
    (wanted > given).then(|| {
        Suspicion::new("undefined-value", cause, advice)
            .in_line(ShaderStage::Geometry, line)
            .editing_shaders()
            .all_cured(draws, move |draw| draw.program = raised.clone())
    })
}
