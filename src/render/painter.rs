//! One instanced draw call, with its program, its maps and its uniforms.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, Mat3, Vec3};

use super::batches::Batches;
use super::custom::Customs;
use super::resident::{Cache, Resident};
use super::shaders::Variant;
use super::shadow_maps::SHADOW_UNIT;
use super::textures::{Layout, TextureKey};
use super::{Pass, Role, studies};
use crate::formats::image::Usage;
use crate::frame::{Flaw, Group, Map, Placement, Slot, Solid, Source, Stage, Surface};
use crate::gl::{Gl, Program, State, Uniform};
use crate::problem::Result;

/// Programs are small and slow to build, so unused ones are kept up to this many.
const SPARE_PROGRAMS: usize = 64;
const SAMPLERS: [&str; 8] = ["map0", "map1", "map2", "map3", "map4", "map5", "map6", "map7"];
const OWN_UVS: [&str; 8] = ["lie0", "lie1", "lie2", "lie3", "lie4", "lie5", "lie6", "lie7"];
pub const RADIANCE_UNIT: u32 = 8;

pub struct Painter {
    gl: Gl,
    pub resident: Resident,
    /// `None` where the driver refused the program.
    programs: Cache<Variant, Option<Program>>,
    customs: Customs,
    /// How many are loaded.
    instances: usize,
    /// Only on a software renderer.
    batches: Option<Batches>,
    /// The places that are loaded for those, in place of instances.
    batched: Option<Vec<DAffine3>>,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub solid: &'a Arc<Solid>,
    pub surface: &'a Surface,
    pub runs: &'a [Range<usize>],
    /// Those that were loaded, in any order.
    pub places: &'a [&'a Placement],
    pub role: Role,
    pub state: State,
    /// The view's direction in the mesh, if the triangles are to be drawn from the back.
    pub away: Option<Vec3>,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    eye_from_object: [f32; 12],
    normal_matrix: [f32; 9],
}

impl Instance {
    pub fn new(eye_from_object: DAffine3, pass: &Pass) -> Self {
        let normal_matrix = pass.frame.stage.normal_matrix(eye_from_object.matrix3);
        Self {
            eye_from_object: eye_from_object.to_cols_array().map(|number| number as f32),
            normal_matrix: normal_matrix.as_mat3().to_cols_array(),
        }
    }
}

impl Painter {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            resident: Resident::new(gl)?,
            programs: Cache::default(),
            customs: Customs::default(),
            instances: 0,
            batched: None,
            batches: gl.draws_on_the_cpu().then(|| Batches::new(gl)).transpose()?,
        })
    }

    /// For the calls that follow.
    pub fn load(&mut self, instances: &[Instance]) {
        self.resident.instances.stream(instances);
        (self.instances, self.batched) = (instances.len(), None);
    }

    pub fn load_places(&mut self, places: &[&Placement], pass: &Pass) {
        let instance = |own: &&Placement| Instance::new(pass.eye_from_object(own), pass);
        self.load(&Vec::from_iter(places.iter().map(instance)));
    }

    /// Loads those of a group's places that can show. The calls that follow are made even for no
    /// place, so that what they use stays resident.
    pub fn load_in_sight(&mut self, pass: &Pass, group: &Group, places: &[&Placement]) {
        let mut placed = pass.in_sight(group, places);
        // Nearest first, so that what is hidden is never shaded.
        if pass.frame.stage.tests_depth() {
            placed.sort_by_cached_key(|own| own.translation.as_vec3().length_squared().to_bits());
        }
        match self.batches.is_some() && Batches::suit(pass, group, places.len()) {
            true => self.batched = Some(placed),
            false => self.load(&Vec::from_iter(placed.iter().map(|own| Instance::new(*own, pass)))),
        }
    }

    /// If the driver refuses the surface's program, a placeholder takes its place.
    pub fn draw(&mut self, pass: &Pass, call: Call) -> Result<()> {
        if !self.try_to_draw(pass, call)? {
            self.try_to_draw(pass, Call { surface: &Surface::placeholder(), ..call })?;
        }
        Ok(())
    }

    /// Returns whether the driver took the program.
    fn try_to_draw(&mut self, pass: &Pass, call: Call) -> Result<bool> {
        let (Call { solid, surface, runs, role, away, .. }, stage) = (call, &pass.frame.stage);
        let state = studies::flawed(call.state, stage, role);
        self.gl.apply(State { sized_points: !solid.mesh.points.is_empty(), ..state });
        if pass.shader_of(surface, role).is_some() {
            return self.customs.draw(&self.gl, pass, &call, &mut self.resident);
        }
        let variant = Variant::new(surface, &solid.mesh, pass, role);
        let mut uniforms = material_uniforms(surface);
        let reads = Slot::ALL
            .into_iter()
            .zip(variant.maps)
            .filter_map(|(slot, read)| Some((slot, surface.map(slot)?, read?.unit)));
        for (slot, Map { image, sampling, .. }, unit) in reads {
            let is_srgb = stage.gamma().decodes_maps && slot.is_color();
            let is_rival = |other: &Map| {
                Arc::ptr_eq(&other.image, image)
                    && (other.sampling.filter, other.sampling.wrap)
                        != (sampling.filter, sampling.wrap)
            };
            let copy = if surface.maps.iter().flatten().any(is_rival) { unit } else { 0 };
            let usage =
                if is_srgb { image.color_usage(surface.uses_alpha_of(slot)) } else { Usage::Data };
            let key = TextureKey { usage, layout: Layout::TopFirst { copy } };
            self.resident.texture(image, key)?.bind(unit, sampling.filter, sampling.wrap);
            uniforms.push((SAMPLERS[unit as usize], Uniform::Sampler(unit)));
            uniforms.push((OWN_UVS[unit as usize], Uniform::Mat3(sampling.map_from_uv().into())));
        }
        uniforms.extend([
            ("clip_from_eye", Uniform::Mat4(pass.clip_from_eye.as_mat4())),
            ("view_direction", Uniform::Vec3(pass.view.camera.front().as_vec3())),
            ("handedness", Uniform::Float(if call.state.mirrored { -1.0 } else { 1.0 })),
            ("point_size", Uniform::Float(stage.point_size)),
            ("exposure", Uniform::Float(stage.grading.exposure)),
            ("shadow_maps", Uniform::Sampler(SHADOW_UNIT)),
        ]);
        if let Some(environment) = &stage.environment {
            uniforms.extend([
                ("radiance_atlas", Uniform::Sampler(RADIANCE_UNIT)),
                ("environment_from_world", Uniform::Mat3(environment.image_from_world.as_mat3())),
                (
                    "environment_strength",
                    Uniform::Float(
                        environment.strength * f32::from(pass.ask.kept.keeps(Source::Environment)),
                    ),
                ),
            ]);
        }
        uniforms.extend(studies::uniforms(pass, surface, role));
        let has_tangents = variant.has_tangents();
        let is_backward = stage.has_flaw(Flaw::NoDepthTest { is_backward: true });
        let compile =
            |variant: &Variant| Ok(self.resident.log.unless_failed(variant.compile(&self.gl)));
        let Some(program) = self.programs.get(variant, compile)? else { return Ok(false) };
        program.bind(&uniforms);
        if let Some((batches, placed)) = self.batches.as_mut().zip(self.batched.as_ref()) {
            let buffer = self.resident.instances.clone();
            let vertices = self.resident.geometry(solid, &[], has_tangents, false)?;
            batches.draw(pass, &call, placed, (vertices, &buffer));
            return Ok(true);
        }
        let geometry = self.resident.geometry(solid, runs, has_tangents, is_backward)?;
        if let Some(away) = away {
            geometry.reorder(&solid.mesh.furthest_first(runs, away));
        }
        geometry.draw(self.instances);
        Ok(true)
    }

    pub fn free_unused(&mut self, stage: &Stage, is_simplified: bool) {
        self.resident.free_unused(stage, is_simplified);
        self.customs.free_unused();
        self.programs.sweep(SPARE_PROGRAMS);
    }
}

fn material_uniforms(surface: &Surface) -> Vec<(&'static str, Uniform)> {
    vec![
        ("color", Uniform::Vec3(surface.color)),
        ("ambient", Uniform::Vec3(surface.ambient)),
        ("specular", Uniform::Vec3(surface.specular)),
        ("shininess", Uniform::Float(surface.shininess)),
        ("metallic", Uniform::Float(surface.metallic)),
        ("roughness", Uniform::Float(surface.roughness)),
        ("occlusion_strength", Uniform::Float(surface.occlusion_strength)),
        ("emissive", Uniform::Vec3(surface.emissive)),
        ("opacity", Uniform::Float(surface.opacity)),
        ("alpha_cutoff", Uniform::Float(surface.alpha_cutoff)),
        ("map_from_uv", Uniform::Mat3(surface.sampling.map_from_uv().into())),
        (
            "slopes_from_normal_map",
            Uniform::Mat3(Mat3::from_mat2(surface.slopes_from_normal_map())),
        ),
    ]
}
