//! One pixel, explained. The light comes from the shaders, and the geometry from the mesh.

mod json;
mod lights;
mod lobes;
mod shader;
mod shadows;
mod surface_point;
mod values;
mod words;

use glam::DVec3;

pub use surface_point::SurfacePoint;
pub use values::{Invocation, ShownValue, assignment_lines, loops_json, values_json};

use super::check::Finding;
use crate::color::Hex;
use crate::frame::Origin;
use crate::frame::{RenderScene, ResolvedLight};
use crate::render::{Fragment, LightReading, Reading};
use crate::scene::Scene;

/// The explanation of one pixel's colour.
pub struct Probe<'a> {
    pub scene: &'a Scene,
    pub reading: &'a Reading,
    /// The name of the part or the model's material, if the object has several.
    pub part: Option<String>,
    /// The name of the model's node, or of the solid's child that the face comes from.
    pub node: Option<String>,
    /// The point of a mesh that the pixel shows, if any.
    pub spot: Option<SurfacePoint>,
}

impl<'a> Probe<'a> {
    /// Explains `reading`. Its frame and `render_scene` were built from `scene`.
    pub fn new(scene: &'a Scene, render_scene: &RenderScene, reading: &'a Reading) -> Self {
        let element = reading.fragment.as_ref().map(|fragment| &fragment.element);
        let origin = element.map(|element| {
            render_scene.solids.origin(Origin {
                id: element.id,
                part: element.part,
                node: element.instance.node(),
            })
        });
        let part = origin.and_then(|Origin { id, part, .. }| {
            Some(match &scene.object(id)?.shape {
                Some(shape) => shape.kind().parts.get(part)?.word.to_owned(),
                None => render_scene.models.get(&id)?.model.materials.get(part)?.name.clone(),
            })
        });
        let node = origin.and_then(|Origin { id, node, .. }| {
            if id != element?.id {
                return Some(scene.name(id).to_owned());
            }
            Some(render_scene.models.get(&id)?.model.rig.nodes.get(node?)?.name.clone())
        });
        Self { scene, reading, part, node, spot: SurfacePoint::of(reading) }
    }

    /// The findings that concern the object that is hit. If none is hit, any finding may say why.
    pub fn concerning<'b>(
        &self,
        findings: impl Iterator<Item = &'b Finding>,
    ) -> impl Iterator<Item = &'b Finding> {
        let hit = self.reading.fragment.as_ref().map(|fragment| fragment.element.id);
        let concerns = move |finding: &&Finding| {
            hit.zip(finding.object.as_ref()).is_none_or(|(hit, (id, _))| hit == *id)
        };
        findings.filter(concerns)
    }

    fn hit(&self) -> Option<(&'a Fragment, &SurfacePoint)> {
        self.reading.fragment.as_ref().zip(self.spot.as_ref())
    }

    /// Each light in world space, with its reading, in the scene's order.
    pub fn lights(&self) -> Vec<(ResolvedLight, &'a LightReading)> {
        let frame = &self.reading.frame;
        let in_world = frame.render_scene.lights.iter().map(|light| light.in_world(&frame.camera));
        let mut lights: Vec<_> = in_world
            .zip(self.reading.fragment.iter().flat_map(|fragment| &fragment.lights))
            .collect();
        lights.sort_by_key(|(light, _)| light.index);
        lights
    }

    /// How one contribution of light would look on its own, without the tone map.
    fn swatch(&self, light: DVec3) -> Hex {
        let render_scene = &self.reading.frame.render_scene;
        let exposed = light * f64::from(render_scene.grading.exposure);
        Hex::nearest(render_scene.space.encode(exposed.clamp(DVec3::ZERO, DVec3::ONE)))
    }
}
