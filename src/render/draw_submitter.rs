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
const UV_TRANSFORMS: [&str; 8] = [
    "uv_transform0",
    "uv_transform1",
    "uv_transform2",
    "uv_transform3",
    "uv_transform4",
    "uv_transform5",
    "uv_transform6",
    "uv_transform7",
];
pub const RADIANCE_UNIT: u32 = 8;

/// Issues draw calls, and owns the programs and the GPU cache that they use.
pub struct DrawSubmitter {
    gl: Gl,
    pub gpu_cache: GpuCache,
    /// The built-in programs. An entry is `None` where the driver refused the program.
    programs: Cache<Variant, Option<Program>>,
    custom_materials: CustomMaterials,
    /// How many instances are loaded.
    instances: usize,
    /// Culls triangles on the CPU. Present only on a software renderer.
    triangle_stream: Option<TriangleStream>,
    /// The `eye_from_object` matrices that are loaded for the triangle stream, in place of
    /// instances.
    streamed: Option<Vec<DAffine3>>,
}

/// Some runs of a mesh's triangles, drawn in one material for each loaded instance.
#[derive(Clone, Copy)]
pub struct DrawCall<'a> {
    pub mesh_asset: &'a Arc<MeshAsset>,
    pub material: &'a ResolvedMaterial,
    pub runs: &'a [Range<usize>],
    /// The instances that were loaded, in any order.
    pub transforms: &'a [&'a InstanceTransform],
    pub pass_kind: PassKind,
    pub state: State,
    /// The view direction in the mesh's space, if the triangles are to be sorted back to front.
    pub sort_direction: Option<Vec3>,
}

/// The per-instance vertex attributes of `surface.vert`.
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
            custom_materials: CustomMaterials::default(),
            instances: 0,
            streamed: None,
            triangle_stream: gl.draws_on_the_cpu().then(|| TriangleStream::new(gl)).transpose()?,
        })
    }

    /// Uploads the instances for the draw calls that follow.
    pub fn load(&mut self, instances: &[Instance]) {
        self.gpu_cache.instances.stream(instances);
        self.instances = instances.len();
        self.streamed = None;
    }

    pub fn load_transforms(&mut self, transforms: &[&InstanceTransform], pass: &Pass) {
        let instance =
            |transform: &&InstanceTransform| Instance::new(pass.eye_from_object(transform), pass);
        self.load(&Vec::from_iter(transforms.iter().map(instance)));
    }

    /// Loads those of a batch's instances that pass frustum culling. The calls that follow are made
    /// even for no instance, so that what they use stays in the GPU cache.
    pub fn load_visible(
        &mut self,
        pass: &Pass,
        batch: &InstanceBatch,
        transforms: &[&InstanceTransform],
    ) {
        let mut matrices = pass.visible_matrices(batch, transforms);
        // Nearest first, so that what is hidden is never shaded.
        if pass.frame.render_scene.tests_depth() {
            matrices.sort_by_cached_key(|matrix| {
                matrix.translation.as_vec3().length_squared().to_bits()
            });
        }
        if self.triangle_stream.is_some() && TriangleStream::suits(pass, batch, transforms.len()) {
            self.streamed = Some(matrices);
        } else {
            self.load(&Vec::from_iter(matrices.iter().map(|matrix| Instance::new(*matrix, pass))));
        }
    }

    /// Issues a draw call. If the driver refuses the material's program, a placeholder takes its
    /// place.
    pub fn draw(&mut self, pass: &Pass, call: DrawCall) -> Result<()> {
        if !self.try_to_draw(pass, call)? {
            self.try_to_draw(
                pass,
                DrawCall { material: &ResolvedMaterial::placeholder(), ..call },
            )?;
        }
        Ok(())
    }

    /// Returns whether the driver took the program.
    fn try_to_draw(&mut self, pass: &Pass, call: DrawCall) -> Result<bool> {
        let DrawCall { mesh_asset, material, runs, pass_kind, sort_direction, .. } = call;
        let render_scene = &pass.frame.render_scene;
        let state = debug_uniforms::with_injected_bugs(call.state, render_scene, pass_kind);
        self.gl.apply(State { sized_points: !mesh_asset.mesh.points.is_empty(), ..state });
        if pass.shader_of(material, pass_kind).is_some() {
            return self.custom_materials.draw(&self.gl, pass, &call, &mut self.gpu_cache);
        }
        let variant = Variant::new(material, &mesh_asset.mesh, pass, pass_kind);
        let mut uniforms = material_uniforms(material);
        let reads = TextureSlot::ALL
            .into_iter()
            .zip(variant.maps)
            .filter_map(|(slot, read)| Some((slot, material.map(slot)?, read?.unit)));
        for (slot, TextureBinding { image, sampling, .. }, unit) in reads {
            let is_srgb = render_scene.gamma().decodes_maps && slot.is_color();
            let needs_other_sampler = |other: &TextureBinding| {
                Arc::ptr_eq(&other.image, image)
                    && (other.sampling.filter, other.sampling.wrap)
                        != (sampling.filter, sampling.wrap)
            };
            let copy =
                if material.maps.iter().flatten().any(needs_other_sampler) { unit } else { 0 };
            let usage =
                if is_srgb { image.color_usage(material.uses_alpha_of(slot)) } else { Usage::Data };
            let key = TextureKey { usage, layout: Layout::TopFirst { copy } };
            self.gpu_cache.texture(image, key)?.bind(unit, sampling.filter, sampling.wrap);
            uniforms.push((SAMPLERS[unit as usize], Uniform::Sampler(unit)));
            uniforms
                .push((UV_TRANSFORMS[unit as usize], Uniform::Mat3(sampling.map_from_uv().into())));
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
        uniforms.extend(debug_uniforms::uniforms(pass, material, pass_kind));
        let has_tangents = variant.has_tangents();
        let is_backward =
            render_scene.has_injected_bug(InjectedBug::NoDepthTest { is_backward: true });
        let compile =
            |variant: &Variant| Ok(self.gpu_cache.log.unless_failed(variant.compile(&self.gl)));
        let Some(program) = self.programs.get(variant, compile)? else { return Ok(false) };
        program.bind(&uniforms);
        if let Some((triangle_stream, matrices)) =
            self.triangle_stream.as_mut().zip(self.streamed.as_ref())
        {
            let buffer = self.gpu_cache.instances.clone();
            let vertices = self.gpu_cache.geometry(mesh_asset, &[], has_tangents, false)?;
            triangle_stream.draw(pass, &call, matrices, (vertices, &buffer));
            return Ok(true);
        }
        let geometry = self.gpu_cache.geometry(mesh_asset, runs, has_tangents, is_backward)?;
        if let Some(sort_direction) = sort_direction {
            geometry.reorder(&mesh_asset.mesh.sorted_back_to_front(runs, sort_direction));
        }
        geometry.draw(self.instances);
        Ok(true)
    }

    pub fn free_unused(&mut self, render_scene: &RenderScene, is_simplified: bool) {
        self.gpu_cache.free_unused(render_scene, is_simplified);
        self.custom_materials.free_unused();
        self.programs.sweep(SPARE_PROGRAMS);
    }
}

fn material_uniforms(material: &ResolvedMaterial) -> Vec<(&'static str, Uniform)> {
    vec![
        ("color", Uniform::Vec3(material.color)),
        ("ambient", Uniform::Vec3(material.ambient)),
        ("specular", Uniform::Vec3(material.specular)),
        ("shininess", Uniform::Float(material.shininess)),
        ("metallic", Uniform::Float(material.metallic)),
        ("roughness", Uniform::Float(material.roughness)),
        ("occlusion_strength", Uniform::Float(material.occlusion_strength)),
        ("emissive", Uniform::Vec3(material.emissive)),
        ("opacity", Uniform::Float(material.opacity)),
        ("alpha_cutoff", Uniform::Float(material.alpha_cutoff)),
        ("map_from_uv", Uniform::Mat3(material.sampling.map_from_uv().into())),
        (
            "slopes_from_normal_map",
            Uniform::Mat3(Mat3::from_mat2(material.slopes_from_normal_map())),
        ),
    ]
}
