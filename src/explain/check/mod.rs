//! Names what makes a picture blank, dark or wrong.

mod exposure;
mod formulas;
mod lighting;
mod meshes;
mod shaders;
mod shells;
mod sight;
mod texture_sets;

use std::collections::HashMap;

use glam::UVec2;

use super::Line;
use crate::edit::KeyEdit;
use crate::frame::{
    Frame, InstanceBatch, InstanceTransform, ObjectBounds, RenderScene, ResolvedMaterial, View,
};
use crate::glsl::{ShaderStage, SourceFile};
use crate::param::Value;
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{IdPassPixel, Renderer, aspect};
use crate::scene::material::{AlphaMode, ShadingModel};
use crate::scene::{Camera, Id, Object, Scene};
use crate::shader::Input;
use crate::text::{excerpt, tr};

/// The limit on the longer side of the ID pass, in pixels.
const ID_PASS_SIDE: u32 = 480;
/// The same where it only has to tell whether anything shows.
const GLANCE_SIDE: u32 = 64;

/// One thing that makes the picture blank, dark or wrong, with advice.
#[derive(Clone)]
pub struct Finding {
    pub code: &'static str,
    /// The object's ID and name. A finding about a missing environment has no object.
    pub object: Option<(Id, String)>,
    pub cause: String,
    pub advice: String,
    /// An edit that fixes the fault, with the name of its undo step.
    pub fix: Option<(String, Fix)>,
    /// Whether the finding may be intended, because the camera was moved away on purpose.
    pub is_out_of_sight: bool,
    /// The line of a custom shader that has the mistake.
    pub shader: Option<ShaderLine>,
}

/// A line of a custom shader.
#[derive(Clone, PartialEq)]
pub struct ShaderLine {
    pub stage: ShaderStage,
    /// The file as it was checked.
    pub file: SourceFile,
    pub line: usize,
}

/// An edit of the scene that fixes a finding.
#[derive(Clone)]
pub enum Fix {
    Keys(Vec<KeyEdit>),
    DefaultLights,
    Frame(Id),
    FitPlanes,
}

/// What every check reads: a scene as one camera sees it.
struct CheckContext<'a> {
    scene: &'a Scene,
    render_scene: &'a RenderScene,
    view: View,
    subjects: Vec<Subject<'a>>,
    assemblies: shells::Assemblies<'a>,
}

/// One visible object that is being checked.
struct Subject<'a> {
    object: &'a Object,
    bounds: &'a ObjectBounds,
    meshes: Vec<(&'a InstanceBatch, &'a InstanceTransform)>,
    /// The object's pixels in the ID pass.
    pixels: Vec<IdPassPixel>,
    /// The depths of the pixels that the object would have if the clip planes cut nothing.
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
        let mut entry =
            serde_json::json!({ "code": self.code, "object": object, "message": self.message() });
        if let Some(ShaderLine { stage, file, line }) = &self.shader {
            entry["shader"] =
                serde_json::json!({ "stage": stage.word(), "file": file.name, "line": line });
            entry["confirmed"] = true.into();
        }
        entry
    }

    fn fixed_by(self, name: String, fix: Fix) -> Self {
        Self { fix: Some((name, fix)), ..self }
    }
}

impl Subject<'_> {
    fn name(&self) -> String {
        excerpt(self.object.name())
    }

    fn finding(&self, code: &'static str, cause: String, advice: String) -> Finding {
        let object = Some((self.object.id, self.object.name().into()));
        Finding { code, object, cause, advice, fix: None, is_out_of_sight: false, shader: None }
    }

    fn materials(&self) -> impl Iterator<Item = &ResolvedMaterial> {
        self.meshes.iter().flat_map(|(batch, _)| &batch.draws).map(|(material, _)| material)
    }
}

/// Whether a material shows without any light.
fn is_self_lit(material: &ResolvedMaterial) -> bool {
    let ignores_light = material.model == ShadingModel::Custom
        && !material.reads(|input| matches!(input, Input::Light(..)));
    ignores_light || material.model == ShadingModel::Unlit || material.emissive != glam::Vec3::ZERO
}

/// The lines to show when the check has found nothing.
pub fn all_clear(render_scene: &RenderScene) -> Vec<Line> {
    if let Some((_, error)) =
        render_scene.errors.iter().find(|(value, _)| !matches!(value, Value::Image(_)))
    {
        let heading = Line::heading(tr!("A part of the scene could not be loaded."));
        return vec![heading, Line::prose(error.to_string())];
    }
    if render_scene.object_bounds.is_empty() {
        return vec![Line::heading(tr!("The scene has no visible object."))];
    }
    let shader_caveat = render_scene.materials().any(|material| material.shader().is_some()).then(|| {
        tr!("A custom shader is checked for mixed spaces, wrong normals, vectors that are not normalized, the sign of `reflect` and undefined values. For any other mistake, probe a pixel.")
    });
    [Line::heading(tr!("Nothing seems to be wrong."))]
        .into_iter()
        .chain(shader_caveat.map(Line::prose))
        .collect()
}

/// The result of checking a scene.
pub struct CheckReport {
    pub findings: Vec<Finding>,
    /// Whether no object shows at all.
    pub is_blank: bool,
}

/// Checks the finished picture, ignoring any debug view or injected bug. `frame` was built from
/// `scene`.
pub fn check(
    scene: &Scene,
    frame: &Frame,
    size: UVec2,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<CheckReport> {
    let scene = &*scene.at(frame.time);
    let unclipped_camera = Camera { near: None, far: None, ..frame.camera };
    let id_pass_size = reduced(size, ID_PASS_SIDE);
    let filled = frame.without_wireframe();
    let render_scene = &frame.render_scene;
    let pixels = progress.step(|| renderer.id_pass(&filled, id_pass_size, progress))??;
    let unclipped_pixels = if unclipped_camera == frame.camera {
        pixels.clone()
    } else {
        progress.step(|| {
            renderer.id_pass(
                &Frame { camera: unclipped_camera, ..filled.clone() },
                id_pass_size,
                progress,
            )
        })??
    };
    let is_blank = pixels.is_empty();
    let subjects = subjects(scene, render_scene, pixels, unclipped_pixels);
    let view = frame.view(aspect(size));
    let assemblies = shells::Assemblies::new(&subjects);
    let context = CheckContext { scene, render_scene, view, subjects, assemblies };

    let mut findings = formulas::findings(&context.subjects, frame, size, renderer, progress)?;
    findings.extend(meshes::missing_environment(render_scene));
    let lighting = lighting::Lighting::new(&context);
    for subject in &context.subjects {
        progress.check()?;
        if let Some(finding) = sight::zero_scale(subject) {
            findings.push(finding);
            continue;
        }
        let face_findings = meshes::faces(&context, subject);
        let is_blended = subject.materials().any(|material| material.alpha == AlphaMode::Blend);
        let absence = || shaders::absence(subject).filter(|_| is_blank && !is_blended);
        findings
            .extend(sight::finding(&context, subject, !face_findings.is_empty()).or_else(absence));
        let light_findings = if shaders::is_all_custom(subject) {
            lighting.with_cause(subject, shaders::blackness(&context.view, frame, subject))
        } else {
            lighting.findings(subject, !face_findings.is_empty())
        };
        findings
            .extend(face_findings.into_iter().chain(meshes::maps(subject)).chain(light_findings));
        findings.extend(exposure::findings(&context, subject));
    }
    findings.extend(lighting.stray_spots(&findings));
    Ok(CheckReport { findings, is_blank })
}

/// Says why a custom shader's object is black or missing, and looks for nothing else.
pub fn check_shows(
    scene: &Scene,
    frame: &Frame,
    size: UVec2,
    renderer: &mut Renderer,
) -> Result<Vec<Finding>> {
    let pixels = renderer.id_pass(
        &frame.without_wireframe(),
        reduced(size, GLANCE_SIDE),
        &Progress::default(),
    )?;
    let is_blank = pixels.is_empty();
    let view = frame.view(aspect(size));
    let subjects = subjects(scene, &frame.render_scene, pixels, Vec::new());
    let findings = subjects.iter().filter_map(|subject| {
        shaders::blackness(&view, frame, subject)
            .or_else(|| shaders::absence(subject).filter(|_| is_blank))
    });
    Ok(findings.collect())
}

/// A size whose longer side is at most `side`.
fn reduced(size: UVec2, side: u32) -> UVec2 {
    let scale = (f64::from(side) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

/// The visible objects, in the scene's order.
fn subjects<'a>(
    scene: &'a Scene,
    render_scene: &'a RenderScene,
    pixels: Vec<IdPassPixel>,
    unclipped_pixels: Vec<IdPassPixel>,
) -> Vec<Subject<'a>> {
    let object_bounds: HashMap<_, _> =
        render_scene.object_bounds.iter().map(|bounds| (bounds.id, bounds)).collect();
    let subject = |object: &'a std::sync::Arc<Object>| {
        Some((
            object.id,
            Subject {
                object,
                bounds: object_bounds.get(&object.id)?,
                meshes: Vec::new(),
                pixels: Vec::new(),
                depths: Vec::new(),
            },
        ))
    };
    let mut found: HashMap<_, _> = scene.objects.iter().filter_map(subject).collect();
    for batch in &render_scene.batches {
        for (id, instance) in &batch.instances {
            found.entry(*id).and_modify(|subject| subject.meshes.push((batch, instance)));
        }
    }
    for pixel in pixels {
        found.entry(pixel.id).and_modify(|subject| subject.pixels.push(pixel));
    }
    for pixel in unclipped_pixels {
        found.entry(pixel.id).and_modify(|subject| subject.depths.push(pixel.depth));
    }
    scene.objects.iter().filter_map(|object| found.remove(&object.id)).collect()
}

impl CheckContext<'_> {
    fn has_environment(&self) -> bool {
        self.render_scene.environment.as_ref().is_some_and(|environment| environment.strength > 0.0)
    }
}
