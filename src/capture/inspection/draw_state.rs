//! One draw's call, attributes, textures, uniforms and render state, as text.

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::{find_draw, textures};
use crate::capture::frame::{Attribute, Buffer, Draw, Refusal, TextureUse, constant_name};
use crate::capture::replay::Replay;
use crate::explain::{Line, figure, figures};
use crate::formats::image::png_url;
use crate::problem::Result;
use crate::text::{grouped, tr};

/// The longer side of a texture's thumbnail, and of the picture that it is averaged from.
const THUMBNAIL_SIDES: [u32; 2] = [128, 512];
/// The most uniforms that are listed.
const MAX_UNIFORMS: usize = 500;

/// What the sidebar shows of a draw.
#[derive(Serialize, Deserialize)]
pub struct DrawState {
    pub lines: Vec<Line>,
    /// Each sampler's name, and its texture as a `data:` URL.
    pub thumbnails: Vec<(String, String)>,
}

impl DrawState {
    pub fn new(replay: &mut Replay, index: usize) -> Result<Self> {
        let Replay { frame, history, executor, .. } = replay;
        let draw = find_draw(frame, index)?;
        let mut lines = vec![Line::heading(tr!("Draw {index}", index = index))];
        lines.extend(history.source_of(&draw.origin).map(|source| Line::prose(source.to_string())));
        lines.extend(call_lines(draw));
        let sections = [
            (tr!("Attributes"), Vec::from_iter(draw.inputs().flat_map(attribute_lines))),
            (
                tr!("Textures"),
                draw.textures.iter().flat_map(|used| texture_lines(draw, used)).collect(),
            ),
            (tr!("Uniforms"), uniform_lines(draw)),
            (tr!("State"), draw.state.as_calls().into_iter().map(Line::code).collect()),
        ];
        for (title, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
            lines.push(Line::heading(title));
            lines.extend(body);
        }
        if frame.changes_textures_of(draw) {
            executor.picture(&frame.until(draw))?;
        }
        let thumbnail = |used: &TextureUse| {
            let [width, height] =
                *used.texture.sizes.first().filter(|_| used.texture.has_image())?;
            let is_cube = used.texture.target == glow::TEXTURE_CUBE_MAP;
            let shape = glam::ivec2(if is_cube { 2 * width } else { width }, height).as_dvec2();
            let [small, large] = THUMBNAIL_SIDES.map(|side| {
                (shape * f64::from(side) / shape.max_element())
                    .as_uvec2()
                    .max(UVec2::splat(side / 8))
            });
            let mut picture =
                textures::picture_of(executor, frame.profile, draw, used.texture.clone(), large)?;
            if used
                .texture
                .upload
                .as_ref()
                .is_some_and(|upload| upload.number("format") == glow::DEPTH_COMPONENT)
            {
                textures::red_as_grey(&mut picture);
            }
            let picture = image::imageops::thumbnail(&picture, small.x, small.y);
            Some((draw.uniform_name(used.uniform).into(), png_url(&picture.into())))
        };
        Ok(Self { lines, thumbnails: draw.textures.iter().filter_map(thumbnail).collect() })
    }
}

fn call_lines(draw: &Draw) -> Vec<Line> {
    let (geometry, size) = (&draw.geometry, draw.target.size);
    let count = |number: i32| grouped(number.max(0) as u64);
    let mut lines = vec![Line::code(format!(
        "{}, {}, {}",
        draw.origin.name(),
        geometry.mode_name(),
        tr!("{count} vertices", count = count(geometry.count))
    ))];
    let mut add = |text: String| lines.push(Line::prose(text));
    if geometry.instances != 1 {
        add(tr!("Instances: {count}", count = count(geometry.instances)));
    }
    match &geometry.indices {
        Some(indices) => add(tr!(
            "Indices: {kind} from byte {offset} of {buffer}",
            kind = constant_name(indices.data_type),
            offset = indices.offset,
            buffer = buffer_name(indices.buffer.as_deref())
        )),
        None if geometry.first != 0 => add(tr!("First vertex: {first}", first = geometry.first)),
        None => {}
    }
    add(match draw.target.is_window() {
        true => tr!("Into the window, {width} × {height}", width = size.x, height = size.y),
        false => tr!(
            "Into framebuffer {name}, {width} × {height}",
            name = draw.target.name,
            width = size.x,
            height = size.y
        ),
    });
    match draw.refusals.first() {
        Some(Refusal::Error(message)) => {
            add(tr!("The driver refuses it: {message}", message = message))
        }
        Some(_) => add(tr!("It draws nothing. The findings say why.")),
        None => {}
    }
    lines
}

fn buffer_name(buffer: Option<&Buffer>) -> String {
    match buffer {
        None => tr!("no buffer"),
        Some(Buffer { name: 0, bytes, .. }) => {
            tr!("a client array of {count} bytes", count = grouped(bytes.len() as u64))
        }
        Some(Buffer { name, bytes, .. }) => {
            tr!("buffer {name} of {count} bytes", name = name, count = grouped(bytes.len() as u64))
        }
    }
}

fn attribute_lines((name, array): (&str, &Attribute)) -> [Line; 2] {
    let title = tr!("{name}, at location {location}", name = name, location = array.location);
    let layout = match array.is_enabled {
        false => {
            tr!("Disabled, so always {value}", value = figures(array.constant.0.map(f64::from)))
        }
        true => {
            let normalized = array.is_normalized.then(|| tr!("normalized"));
            let divisor = match array.divisor {
                0 => None,
                Attribute::NEVER_ADVANCES => Some(tr!("one value for all vertices")),
                divisor => Some(tr!("divisor {divisor}", divisor = divisor)),
            };
            let place = tr!(
                "stride {stride}, offset {offset}, in {buffer}",
                stride = array.stride,
                offset = array.offset,
                buffer = buffer_name(array.buffer.as_deref())
            );
            let kind = format!("{} × {}", array.size, constant_name(array.data_type));
            Vec::from_iter([Some(kind), normalized, divisor, Some(place)].into_iter().flatten())
                .join(", ")
        }
    };
    [Line::prose(title), Line::code(format!(" {layout}"))]
}

fn texture_lines(
    draw: &Draw,
    TextureUse { uniform, unit, texture, sampling, .. }: &TextureUse,
) -> Vec<Line> {
    let title = tr!("{name}, on unit {unit}", name = draw.uniform_name(*uniform), unit = unit);
    let names = |values: [u32; 2]| values.map(constant_name).join(", ");
    let facts = match texture.sizes.first().filter(|_| texture.has_image()) {
        None => vec![tr!("No image")],
        Some([width, height]) => vec![
            format!(
                "{} {}, {width} × {height}, {}",
                constant_name(texture.target),
                texture.name,
                if texture.has_mipmaps { tr!("with mipmaps") } else { tr!("no mipmaps") }
            ),
            names(sampling.filters()),
            names(sampling.wraps()),
        ],
    };
    [Line::prose(title)]
        .into_iter()
        .chain(facts.iter().map(|fact| Line::code(format!(" {fact}"))))
        .collect()
}

/// Each uniform with its value. A matrix has a line for each row.
pub fn uniform_lines(draw: &Draw) -> Vec<Line> {
    let slots = draw.program.iter().flat_map(|program| &program.interface.uniforms);
    let mut lines = Vec::new();
    for (slot, uniform) in slots.zip(&draw.uniforms).take(MAX_UNIFORMS) {
        let is_unset = uniform.origin.is_none() && slot.location().is_some();
        let remark = if is_unset { format!(" · {}", tr!("never set")) } else { String::new() };
        let value = match uniform.values[..] {
            _ if slot.kind.columns > 1 => String::new(),
            [only] => figure(only),
            _ => figures(uniform.values.iter().copied()),
        };
        lines.push(Line::code(format!("{} = {value}{remark}", slot.name)));
        for row in (0..slot.kind.rows).filter(|_| slot.kind.columns > 1) {
            let values = uniform.values.iter().skip(row).step_by(slot.kind.rows);
            let cells = values.map(|value| format!("{:\u{a0}>8}", figure(*value)));
            lines.push(Line::code(format!(" │{}", String::from_iter(cells))));
        }
    }
    let omitted = draw.uniforms.len().saturating_sub(MAX_UNIFORMS);
    lines.extend(
        (omitted > 0)
            .then(|| Line::prose(tr!("… and {count} more", count = grouped(omitted as u64)))),
    );
    lines
}
