//! Names what makes a picture blank, dark or wrong.

mod exposure;
mod lighting;
mod meshes;
mod shaders;
mod shells;
mod sight;
mod texture_sets;

use std::collections::HashMap;

use glam::UVec2;

use super::Line;
use crate::edit::Table;
use crate::frame::{
    Alpha, Frame, InstanceBatch, InstanceTransform, ObjectBounds, RenderScene, ResolvedMaterial,
    View,
};
use crate::param::{Param, Value};
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{Renderer, Seen, aspect};
use crate::scene::material::Model;
use crate::scene::{Camera, Id, Object, Scene};
use crate::shader::Input;
use crate::text::{excerpt, tr};

/// The longer side of the picture that is surveyed, at most.
const SURVEY_SIDE: u32 = 480;

#[derive(Clone)]
pub struct Finding {
    pub code: &'static str,
    /// With its name. A missing environment has none.
    pub object: Option<(Id, String)>,
    pub cause: String,
    pub advice: String,
    /// With the name of its step.
    pub cure: Option<(String, Cure)>,
    /// A camera that has gone elsewhere may cause it on purpose.
    pub is_out_of_sight: bool,
}

#[derive(Clone)]
pub enum Cure {
    /// `None` resets a key.
    Keys(Vec<(Table, &'static Param, Option<Value>)>),
    DefaultLights,
    Frame(Id),
    FitPlanes,
}

/// A scene as one camera sees it.
struct Case<'a> {
    scene: &'a Scene,
    render_scene: &'a RenderScene,
    time: f64,
    view: View,
    subjects: Vec<Subject<'a>>,
    assemblies: shells::Assemblies<'a>,
}

/// One visible object.
struct Subject<'a> {
    object: &'a Object,
    body: &'a ObjectBounds,
    meshes: Vec<(&'a InstanceBatch, &'a InstanceTransform)>,
    pixels: Vec<Seen>,
    /// Of the pixels that it would have if the clip planes cut nothing.
    depths: Vec<f64>,
}

impl Finding {
    pub fn message(&self) -> String {
        format!("{} {}", self.cause, self.advice)
    }

    pub fn lines(&self) -> [Line; 3] {
        [
            Line::heading(self.code),
            Line::prose(self.cause.clone()),
            Line::prose(self.advice.clone()),
        ]
    }

    pub fn json(&self) -> serde_json::Value {
        let object = self.object.as_ref().map(|(_, name)| name);
        serde_json::json!({ "code": self.code, "object": object, "message": self.message() })
    }

    fn cured_by(self, name: String, cure: Cure) -> Self {
        Self { cure: Some((name, cure)), ..self }
    }
}

impl Subject<'_> {
    fn name(&self) -> String {
        excerpt(self.object.name())
    }

    fn finding(&self, code: &'static str, cause: String, advice: String) -> Finding {
        let object = Some((self.object.id, self.object.name().into()));
        Finding { code, object, cause, advice, cure: None, is_out_of_sight: false }
    }

    fn surfaces(&self) -> impl Iterator<Item = &ResolvedMaterial> {
        self.meshes.iter().flat_map(|(batch, _)| &batch.draws).map(|(surface, _)| surface)
    }
}

fn glows(surface: &ResolvedMaterial) -> bool {
    let ignores_light =
        surface.model == Model::Custom && !surface.reads(|own| matches!(own, Input::Light(..)));
    ignores_light || surface.model == Model::Unlit || surface.emissive != glam::Vec3::ZERO
}

/// What there is to say where the check has found nothing.
pub fn all_clear(render_scene: &RenderScene) -> Vec<Line> {
    if let Some((_, fault)) =
        render_scene.faults.iter().find(|own| !matches!(own.0, Value::Image(_)))
    {
        let heading = Line::heading(tr!("A part of the scene could not be loaded."));
        return vec![heading, Line::prose(fault.to_string())];
    }
    if render_scene.object_bounds.is_empty() {
        return vec![Line::heading(tr!("The scene has no visible object."))];
    }
    let of_shaders = render_scene.surfaces().any(|own| own.shader().is_some()).then(|| {
        tr!("The formulas of a custom shader are not judged. Set the material's `model` to `phong` to see what they should give, and probe a pixel under both.")
    });
    [Line::heading(tr!("Nothing seems to be wrong."))]
        .into_iter()
        .chain(of_shaders.map(Line::prose))
        .collect()
}

pub struct Checked {
    pub findings: Vec<Finding>,
    /// No object shows at all.
    pub is_blank: bool,
}

/// Of the finished picture, whatever view or mistake is on. `frame` was built from `scene`.
pub fn check(
    scene: &Scene,
    frame: &Frame,
    size: UVec2,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<Checked> {
    let depth_clamp = Camera { near: None, far: None, ..frame.camera };
    let shrink = (f64::from(SURVEY_SIDE) / f64::from(size.max_element())).min(1.0);
    let small = (size.as_dvec2() * shrink).round().as_uvec2().max(UVec2::ONE);
    let (mesh_asset, render_scene) = (frame.mesh_asset(), &frame.render_scene);
    let pixels = progress.step(|| renderer.id_pass(&mesh_asset, small))??;
    let whole = match depth_clamp == frame.camera {
        true => pixels.clone(),
        false => progress
            .step(|| renderer.id_pass(&Frame { camera: depth_clamp, ..mesh_asset }, small))??,
    };
    let (is_blank, subjects) = (pixels.is_empty(), subjects(scene, render_scene, pixels, whole));
    let (view, assemblies) = (frame.view(aspect(size)), shells::Assemblies::new(&subjects));
    let case = Case { scene, render_scene, time: frame.time, view, subjects, assemblies };

    let mut findings = Vec::from_iter(meshes::missing_environment(render_scene));
    let light = lighting::Lighting::new(&case);
    for subject in &case.subjects {
        progress.check()?;
        if let Some(finding) = sight::zero_scale(subject) {
            findings.push(finding);
            continue;
        }
        let of_faces = meshes::faces(&case, subject);
        let is_glass = subject.surfaces().any(|own| own.alpha == Alpha::Blend);
        let absence = || shaders::absence(subject).filter(|_| is_blank && !is_glass);
        findings.extend(sight::finding(&case, subject, !of_faces.is_empty()).or_else(absence));
        let of_light = match shaders::is_all_custom(subject) {
            true => light.with_cause(subject, shaders::blackness(&case, frame, subject)),
            false => light.findings(subject, !of_faces.is_empty()),
        };
        findings.extend(of_faces.into_iter().chain(meshes::maps(subject)).chain(of_light));
        findings.extend(shaders::untransformed_normals(subject));
        findings.extend(exposure::findings(&case, subject));
    }
    findings.extend(light.stray_spots(&findings));
    Ok(Checked { findings, is_blank })
}

/// In the scene's order.
fn subjects<'a>(
    scene: &'a Scene,
    render_scene: &'a RenderScene,
    pixels: Vec<Seen>,
    depth_clamp: Vec<Seen>,
) -> Vec<Subject<'a>> {
    let object_bounds: HashMap<_, _> =
        render_scene.object_bounds.iter().map(|body| (body.id, body)).collect();
    let subject = |object: &'a std::sync::Arc<Object>| {
        let (meshes, pixels, depths) = Default::default();
        Some((
            object.id,
            Subject { object, body: object_bounds.get(&object.id)?, meshes, pixels, depths },
        ))
    };
    let mut found: HashMap<_, _> = scene.objects.iter().filter_map(subject).collect();
    for batch in &render_scene.batches {
        for (id, instance) in &batch.instances {
            found.entry(*id).and_modify(|own| own.meshes.push((batch, instance)));
        }
    }
    for seen in pixels {
        found.entry(seen.id).and_modify(|own| own.pixels.push(seen));
    }
    for seen in depth_clamp {
        found.entry(seen.id).and_modify(|own| own.depths.push(seen.depth));
    }
    scene.objects.iter().filter_map(|object| found.remove(&object.id)).collect()
}

impl Case<'_> {
    fn has_environment(&self) -> bool {
        self.render_scene.environment.as_ref().is_some_and(|own| own.strength > 0.0)
    }
}
