//! One instanced draw call, with its program, its maps and its uniforms.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, Mat3, Vec3};

use super::custom::CustomMaterials;
use super::gpu_cache::{Cache, GpuCache};
use super::shaders::Variant;
use super::shadow_maps::SHADOW_UNIT;
use super::textures::{Layout, TextureKey};
use super::triangle_stream::TriangleStream;
use super::{Pass, PassKind, debug_uniforms};
use crate::formats::image::Usage;
use crate::frame::{
    InjectedBug, InstanceBatch, InstanceTransform, LightSource, MeshAsset, RenderScene,
    ResolvedMaterial, TextureBinding, TextureSlot,
};
use crate::gl::{Gl, Program, State, Uniform};
use crate::problem::Result;

/// Programs are small and slow to build, so unused ones are kept up to this many.
const SPARE_PROGRAMS: usize = 64;
const SAMPLERS: [&str; 8] = ["map0", "map1", "map2", "map3", "map4", "map5", "map6", "map7"];
const OWN_UVS: [&str; 8] = ["uv_transform0", "uv_transform1", "uv_transform2", "uv_transform3", "uv_transform4", "uv_transform5", "uv_transform6", "uv_transform7"];
pub const RADIANCE_UNIT: u32 = 8;

pub struct DrawSubmitter {
    gl: Gl,
    pub gpu_cache: GpuCache,
    /// `None` where the driver refused the program.
    programs: Cache<Variant, Option<Program>>,
    customs: CustomMaterials,
    /// How many are loaded.
    instances: usize,
    /// Only on a software renderer.
    batches: Option<TriangleStream>,
    /// The places that are loaded for those, in place of instances.
    batched: Option<Vec<DAffine3>>,
}

#[derive(Clone, Copy)]
pub struct DrawCall<'a> {
    pub mesh_asset: &'a Arc<MeshAsset>,
    pub surface: &'a ResolvedMaterial,
    pub runs: &'a [Range<usize>],
    /// Those that were loaded, in any order.
    pub places: &'a [&'a InstanceTransform],
    pub pass_kind: PassKind,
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
        let normal_matrix = pass.frame.render_scene.normal_matrix(eye_from_object.matrix3);
        Self {
            eye_from_object: eye_from_object.to_cols_array().map(|number| number as f32),
            normal_matrix: normal_matrix.as_mat3().to_cols_array(),
        }
    }
}

impl DrawSubmitter {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            gpu_cache: GpuCache::new(gl)?,
            programs: Cache::default(),
            customs: CustomMaterials::default(),
            instances: 0,
            batched: None,
            batches: gl.draws_on_the_cpu().then(|| TriangleStream::new(gl)).transpose()?,
        })
    }

    /// For the calls that follow.
    pub fn load(&mut self, instances: &[Instance]) {
        self.gpu_cache.instances.stream(instances);
        (self.instances, self.batched) = (instances.len(), None);
    }

    pub fn load_places(&mut self, places: &[&InstanceTransform], pass: &Pass) {
        let instance = |own: &&InstanceTransform| Instance::new(pass.eye_from_object(own), pass);
        self.load(&Vec::from_iter(places.iter().map(instance)));
    }

    /// Loads those of a group's places that can show. The calls that follow are made even for no
    /// place, so that what they use stays resident.
    pub fn load_in_sight(
        &mut self,
        pass: &Pass,
        batch: &InstanceBatch,
        places: &[&InstanceTransform],
    ) {
        let mut placed = pass.in_sight(batch, places);
        // Nearest first, so that what is hidden is never shaded.
        if pass.frame.render_scene.tests_depth() {
            placed.sort_by_cached_key(|own| own.translation.as_vec3().length_squared().to_bits());
        }
        match self.batches.is_some() && TriangleStream::suit(pass, batch, places.len()) {
            true => self.batched = Some(placed),
            false => self.load(&Vec::from_iter(placed.iter().map(|own| Instance::new(*own, pass)))),
        }
    }

    /// If the driver refuses the surface's program, a placeholder takes its place.
    pub fn draw(&mut self, pass: &Pass, call: DrawCall) -> Result<()> {
        if !self.try_to_draw(pass, call)? {
            self.try_to_draw(pass, DrawCall { surface: &ResolvedMaterial::placeholder(), ..call })?;
        }
        Ok(())
    }

    /// Returns whether the driver took the program.
    fn try_to_draw(&mut self, pass: &Pass, call: DrawCall) -> Result<bool> {
        let (DrawCall { mesh_asset, surface, runs, pass_kind, away, .. }, render_scene) =
            (call, &pass.frame.render_scene);
        let state = debug_uniforms::flawed(call.state, render_scene, pass_kind);
        self.gl.apply(State { sized_points: !mesh_asset.mesh.points.is_empty(), ..state });
        if pass.shader_of(surface, pass_kind).is_some() {
            return self.customs.draw(&self.gl, pass, &call, &mut self.gpu_cache);
        }
        let variant = Variant::new(surface, &mesh_asset.mesh, pass, pass_kind);
        let mut uniforms = material_uniforms(surface);
        let reads = TextureSlot::ALL
            .into_iter()
            .zip(variant.maps)
            .filter_map(|(slot, read)| Some((slot, surface.map(slot)?, read?.unit)));
        for (slot, TextureBinding { image, sampling, .. }, unit) in reads {
            let is_srgb = render_scene.gamma().decodes_maps && slot.is_color();
            let is_rival = |other: &TextureBinding| {
                Arc::ptr_eq(&other.image, image)
                    && (other.sampling.filter, other.sampling.wrap)
                        != (sampling.filter, sampling.wrap)
            };
            let copy = if surface.maps.iter().flatten().any(is_rival) { unit } else { 0 };
            let usage =
                if is_srgb { image.color_usage(surface.uses_alpha_of(slot)) } else { Usage::Data };
            let key = TextureKey { usage, layout: Layout::TopFirst { copy } };
            self.gpu_cache.texture(image, key)?.bind(unit, sampling.filter, sampling.wrap);
            uniforms.push((SAMPLERS[unit as usize], Uniform::Sampler(unit)));
            uniforms.push((OWN_UVS[unit as usize], Uniform::Mat3(sampling.map_from_uv().into())));
        }
        uniforms.extend([
            ("clip_from_eye", Uniform::Mat4(pass.clip_from_eye.as_mat4())),
            ("view_direction", Uniform::Vec3(pass.view.camera.front().as_vec3())),
            ("handedness", Uniform::Float(if call.state.mirrored { -1.0 } else { 1.0 })),
            ("point_size", Uniform::Float(render_scene.point_size)),
            ("exposure", Uniform::Float(render_scene.grading.exposure)),
            ("shadow_maps", Uniform::Sampler(SHADOW_UNIT)),
        ]);
        if let Some(environment) = &render_scene.environment {
            uniforms.extend([
                ("radiance_atlas", Uniform::Sampler(RADIANCE_UNIT)),
                ("environment_from_world", Uniform::Mat3(environment.image_from_world.as_mat3())),
                (
                    "environment_strength",
                    Uniform::Float(
                        environment.strength
                            * f32::from(pass.query.light_filter.keeps(LightSource::Environment)),
                    ),
                ),
            ]);
        }
        uniforms.extend(debug_uniforms::uniforms(pass, surface, pass_kind));
        let has_tangents = variant.has_tangents();
        let is_backward =
            render_scene.has_injected_bug(InjectedBug::NoDepthTest { is_backward: true });
        let compile =
            |variant: &Variant| Ok(self.gpu_cache.log.unless_failed(variant.compile(&self.gl)));
        let Some(program) = self.programs.get(variant, compile)? else { return Ok(false) };
        program.bind(&uniforms);
        if let Some((batches, placed)) = self.batches.as_mut().zip(self.batched.as_ref()) {
            let buffer = self.gpu_cache.instances.clone();
            let vertices = self.gpu_cache.geometry(mesh_asset, &[], has_tangents, false)?;
            batches.draw(pass, &call, placed, (vertices, &buffer));
            return Ok(true);
        }
        let geometry = self.gpu_cache.geometry(mesh_asset, runs, has_tangents, is_backward)?;
        if let Some(away) = away {
            geometry.reorder(&mesh_asset.mesh.furthest_first(runs, away));
        }
        geometry.draw(self.instances);
        Ok(true)
    }

    pub fn free_unused(&mut self, render_scene: &RenderScene, is_simplified: bool) {
        self.gpu_cache.free_unused(render_scene, is_simplified);
        self.customs.free_unused();
        self.programs.sweep(SPARE_PROGRAMS);
    }
}

fn material_uniforms(surface: &ResolvedMaterial) -> Vec<(&'static str, Uniform)> {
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
