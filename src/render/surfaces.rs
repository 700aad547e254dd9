//! Which objects are drawn, in what order and with what state.

use std::sync::Arc;

use super::draw_submitter::{DrawCall, DrawSubmitter, RADIANCE_UNIT};
use super::{Pass, PassKind, lights};
use crate::frame::{AlphaMode, FLOOR, InstanceTransform, MeshAsset, ResolvedMaterial, ViewMode};
use crate::gl::{Buffer, Cull, Gl, State};
use crate::problem::Result;
use crate::scene::Id;

/// Draws the meshes of a pass, and owns the uniform block of the lights.
pub struct SurfacePass {
    pub submitter: DrawSubmitter,
    lights: Buffer,
}

fn opaque_state() -> State {
    State { depth_test: true, ..State::default() }
}

impl Pass<'_> {
    pub(super) fn shows_back_faces(&self, material: &ResolvedMaterial) -> bool {
        let render_scene = &self.frame.render_scene;
        !render_scene.cull
            || material.double_sided
            || render_scene.debug_settings.look == ViewMode::Faces
    }

    pub(super) fn blends(&self, material: &ResolvedMaterial) -> bool {
        material.alpha == AlphaMode::Blend && !self.frame.render_scene.debug_settings.look.is_data()
    }

    /// The fixed-function state for an opaque object in this material.
    pub(super) fn state_of(&self, material: &ResolvedMaterial) -> State {
        let cull = if self.shows_back_faces(material) { Cull::Nothing } else { Cull::BackFaces };
        State { cull, wireframe: self.frame.render_scene.wireframe, ..opaque_state() }
    }
}

impl SurfacePass {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { submitter: DrawSubmitter::new(gl)?, lights: Buffer::new::<f32>(gl, &[])? })
    }

    pub fn bind_light(&mut self, pass: &Pass) -> Result<()> {
        self.lights.stream(&lights::pack(pass));
        self.lights.bind_as_uniform_block();
        if let Some(environment) = &pass.frame.render_scene.environment {
            self.submitter.gpu_cache.radiance(&environment.radiance)?.bind_bilinear(RADIANCE_UNIT);
        }
        Ok(())
    }

    /// Draws the opaque objects and the lamps.
    pub fn draw_opaque(&mut self, pass: &Pass) -> Result<()> {
        let debug_settings = &pass.frame.render_scene.debug_settings;
        let override_material =
            debug_settings.checker.as_ref().filter(|_| debug_settings.look == ViewMode::Checker);
        self.draw_batches(pass, PassKind::Object, override_material, |material| {
            (!pass.blends(material)).then(|| pass.state_of(material))
        })?;
        pass.frame.lamps().iter().try_for_each(|lamp| {
            self.draw_gizmo(pass, &lamp.mesh_asset, &lamp.surface, &[lamp.transform.into()])
        })
    }

    /// Draws the shadow casters. Both sides of a surface block light, and so does what lies before
    /// the map's near plane.
    pub fn draw_casters(&mut self, pass: &Pass) -> Result<()> {
        self.draw_batches(pass, PassKind::ShadowCaster, None, |_| {
            Some(State { depth_clamp: true, ..opaque_state() })
        })
    }

    /// Issues one call for each material of each batch for which `state_of` gives a state.
    /// `override_material` takes the place of them all.
    pub(super) fn draw_batches(
        &mut self,
        pass: &Pass,
        pass_kind: PassKind,
        override_material: Option<&ResolvedMaterial>,
        state_of: impl Fn(&ResolvedMaterial) -> Option<State>,
    ) -> Result<()> {
        let batches = pass
            .frame
            .render_scene
            .batches
            .iter()
            .filter(|batch| pass_kind != PassKind::ShadowCaster || batch.casts_shadows());
        for (batch, mirrored) in batches.flat_map(|batch| [(batch, false), (batch, true)]) {
            let instances =
                batch.instances.iter().filter(|(_, instance)| instance.mirrors() == mirrored);
            let transforms = &Vec::from_iter(instances.map(|(_, instance)| instance));
            if !transforms.is_empty()
                && batch.draws.iter().any(|(material, _)| state_of(material).is_some())
            {
                self.submitter.load_visible(pass, batch, transforms);
                for (material, runs) in &batch.draws {
                    let Some(state) = state_of(material) else { continue };
                    let mesh_asset = &batch.mesh_asset;
                    let state = State { mirrored, ..state };
                    let override_material =
                        override_material.map(|replacement| pass.overridden(replacement, material));
                    let material = override_material.as_deref().unwrap_or(material);
                    self.submitter.draw(
                        pass,
                        DrawCall {
                            mesh_asset,
                            material,
                            runs,
                            transforms,
                            pass_kind,
                            state,
                            sort_direction: None,
                        },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Draws the shadow-catching floor, with depth clamp: the clip planes fit the objects, and
    /// would cut it short.
    pub fn draw_floor(&mut self, pass: &Pass) -> Result<()> {
        let Some((transform, material)) = &pass.frame.floor_in_shadow() else { return Ok(()) };
        let state =
            State { depth_clamp: true, blend: true, cull: Cull::BackFaces, ..opaque_state() };
        self.draw_whole(pass, &FLOOR, material, &[(*transform).into()], PassKind::Floor, state)
    }

    /// Draws one object in a plain colour.
    pub fn draw_silhouette(
        &mut self,
        pass: &Pass,
        id: Id,
        flat_color: &ResolvedMaterial,
    ) -> Result<()> {
        // Round each point, an outline would fill all the gaps of a cloud.
        for batch in pass
            .frame
            .render_scene
            .batches
            .iter()
            .filter(|batch| batch.mesh_asset.mesh.points.is_empty())
        {
            let instances = batch.instances.iter().filter(|(instance_id, _)| *instance_id == id);
            let transforms = &Vec::from_iter(instances.map(|(_, instance)| instance));
            if transforms.is_empty() {
                continue;
            }
            self.submitter.load_visible(pass, batch, transforms);
            for (material, runs) in &batch.draws {
                let mesh_asset = &batch.mesh_asset;
                let material = &*pass.overridden(flat_color, material);
                let pass_kind = PassKind::Gizmo;
                let state = opaque_state();
                self.submitter.draw(
                    pass,
                    DrawCall {
                        mesh_asset,
                        material,
                        runs,
                        transforms,
                        pass_kind,
                        state,
                        sort_direction: None,
                    },
                )?;
            }
        }
        Ok(())
    }

    pub fn draw_gizmo(
        &mut self,
        pass: &Pass,
        mesh_asset: &Arc<MeshAsset>,
        material: &ResolvedMaterial,
        transforms: &[InstanceTransform],
    ) -> Result<()> {
        self.draw_whole(pass, mesh_asset, material, transforms, PassKind::Gizmo, opaque_state())
    }

    /// Draws a whole mesh in one material.
    pub(super) fn draw_whole(
        &mut self,
        pass: &Pass,
        mesh_asset: &Arc<MeshAsset>,
        material: &ResolvedMaterial,
        transforms: &[InstanceTransform],
        pass_kind: PassKind,
        state: State,
    ) -> Result<()> {
        let runs = &mesh_asset.mesh.parts;
        let transforms = &Vec::from_iter(transforms);
        self.submitter.load_transforms(transforms, pass);
        self.submitter.draw(
            pass,
            DrawCall {
                mesh_asset,
                material,
                runs,
                transforms,
                pass_kind,
                state,
                sort_direction: None,
            },
        )
    }
}
