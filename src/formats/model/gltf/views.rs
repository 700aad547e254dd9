//! The cameras and the lights of a glTF document.

use std::f64::consts::FRAC_PI_4;

use glam::{DAffine3, DVec3};

use super::extensions::LIGHTS;
use super::schema::{Lights, Node, NodeLight, Root};
use crate::formats::model::material::from_linear;
use crate::formats::model::{Lens, MAX_CAMERAS, ModelCamera, ModelLight, ModelReader};
use crate::param::Choices;
use crate::problem::Result;
use crate::scene::MAX_LIGHTS;
use crate::scene::light::LightKind;
use crate::text::tr;

fn first_nonempty<'a>(first: &'a str, second: &'a str) -> String {
    crate::text::excerpt(if first.is_empty() { second } else { first })
}

pub fn add_camera(
    root: &Root,
    index: usize,
    transform: DAffine3,
    reader: &mut ModelReader,
) -> Result<()> {
    let node = &root.nodes[index];
    let Some(camera) =
        node.camera.map(|index| index.within(&root.cameras, "cameras")).transpose()?
    else {
        return Ok(());
    };
    let perspective = camera.perspective.as_ref().map(|lens| Lens::Perspective(lens.yfov));
    match perspective.or(camera.orthographic.as_ref().map(|lens| Lens::Orthographic(lens.ymag))) {
        Some(lens) if transform.is_finite() && reader.model.cameras.len() < MAX_CAMERAS => {
            reader.model.cameras.push(ModelCamera {
                name: first_nonempty(&node.name, &camera.name),
                node: index,
                source: node.camera.unwrap_or_default().0,
                transform,
                lens,
            });
        }
        _ => reader.notes.leave_out(tr!("some of its cameras")),
    }
    Ok(())
}

pub fn add_light(
    lights: &Lights,
    (node, index): (&Node, usize),
    transform: DAffine3,
    reader: &mut ModelReader,
) -> Result<()> {
    let Some(reference) = node.extensions.get::<NodeLight>(LIGHTS)? else { return Ok(()) };
    let light = reference.light.within(&lights.lights, "lights")?;
    let kind = LightKind::from_word(&light.r#type);
    let Some(kind) =
        kind.filter(|_| transform.is_finite() && reader.model.lights.len() < MAX_LIGHTS)
    else {
        reader.notes.leave_out(tr!("some of its lights"));
        return Ok(());
    };
    reader.model.lights.push(ModelLight {
        name: first_nonempty(&node.name, &light.name),
        kind,
        node: index,
        source: reference.light.0,
        transform,
        color: from_linear(reader.space, light.color.map_or(DVec3::ONE, DVec3::from)),
        intensity: light.intensity.unwrap_or(1.0),
        range: light.range.filter(|range| *range > 0.0),
        cone: [light.spot.inner_cone_angle, light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)],
    });
    Ok(())
}
