//! Which objects are drawn, in what order and with what state.

use std::sync::Arc;

use super::draw_submitter::{DrawCall, DrawSubmitter, RADIANCE_UNIT};
use super::{Pass, PassKind, lights};
use crate::frame::{Alpha, FLOOR, InstanceTransform, Look, MeshAsset, ResolvedMaterial};
use crate::gl::{Buffer, Cull, Gl, State};
use crate::problem::Result;
use crate::scene::Id;

pub struct SurfacePass {
    pub submitter: DrawSubmitter,
    lights: Buffer,
}

fn mesh_asset_state() -> State {
    State { depth_test: true, ..State::default() }
}

impl Pass<'_> {
    pub(super) fn shows_back_faces(&self, surface: &ResolvedMaterial) -> bool {
        let render_scene = &self.frame.render_scene;
        !render_scene.cull
            || surface.double_sided
            || render_scene.debug_settings.look == Look::Faces
    }

    pub(super) fn blends(&self, surface: &ResolvedMaterial) -> bool {
        surface.alpha == Alpha::Blend && !self.frame.render_scene.debug_settings.look.is_data()
    }

    /// For an opaque object.
    pub(super) fn state_of(&self, surface: &ResolvedMaterial) -> State {
        let cull = if self.shows_back_faces(surface) { Cull::Nothing } else { Cull::BackFaces };
        State { cull, wireframe: self.frame.render_scene.wireframe, ..mesh_asset_state() }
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

    /// With the lamps.
    pub fn draw_opaque(&mut self, pass: &Pass) -> Result<()> {
        let debug_settings = &pass.frame.render_scene.debug_settings;
        let worn = debug_settings.checker.as_ref().filter(|_| debug_settings.look == Look::Checker);
        self.draw_batches(pass, PassKind::Object, worn, |surface| {
            (!pass.blends(surface)).then(|| pass.state_of(surface))
        })?;
        pass.frame.lamps().iter().try_for_each(|lamp| {
            self.draw_helper(pass, &lamp.mesh_asset, &lamp.surface, &[lamp.transform.into()])
        })
    }

    /// Both sides of a surface block light, and so does what lies before the map's near plane.
    pub fn draw_casters(&mut self, pass: &Pass) -> Result<()> {
        self.draw_batches(pass, PassKind::Caster, None, |_| {
            Some(State { depth_clamp: true, ..mesh_asset_state() })
        })
    }

    /// One call for each material of a group that has a state. `worn` takes the place of them all.
    pub(super) fn draw_batches(
        &mut self,
        pass: &Pass,
        pass_kind: PassKind,
        worn: Option<&ResolvedMaterial>,
        state_of: impl Fn(&ResolvedMaterial) -> Option<State>,
    ) -> Result<()> {
        let batches = pass
            .frame
            .render_scene
            .batches
            .iter()
            .filter(|batch| pass_kind != PassKind::Caster || batch.casts_shadows());
        for (batch, mirrored) in batches.flat_map(|batch| [(batch, false), (batch, true)]) {
            let instances = batch.instances.iter().filter(|(_, own)| own.mirrors() == mirrored);
            let places = &Vec::from_iter(instances.map(|(_, own)| own));
            if !places.is_empty() && batch.draws.iter().any(|(own, _)| state_of(own).is_some()) {
                self.submitter.load_in_sight(pass, batch, places);
                for (surface, runs) in &batch.draws {
                    let Some(state) = state_of(surface) else { continue };
                    let (mesh_asset, state) = (&batch.mesh_asset, State { mirrored, ..state });
                    let worn = worn.map(|own| pass.worn_over(own, surface));
                    let surface = worn.as_deref().unwrap_or(surface);
                    self.submitter.draw(
                        pass,
                        DrawCall {
                            mesh_asset,
                            surface,
                            runs,
                            places,
                            pass_kind,
                            state,
                            away: None,
                        },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// The clip planes fit the objects, and would cut it short.
    pub fn draw_floor(&mut self, pass: &Pass) -> Result<()> {
        let Some((place, surface)) = &pass.frame.floor_in_shadow() else { return Ok(()) };
        let state =
            State { depth_clamp: true, blend: true, cull: Cull::BackFaces, ..mesh_asset_state() };
        self.draw_whole(pass, &FLOOR, surface, &[(*place).into()], PassKind::Floor, state)
    }

    /// One object in a plain colour.
    pub fn draw_silhouette(&mut self, pass: &Pass, id: Id, ink: &ResolvedMaterial) -> Result<()> {
        // Round each point, an outline would fill all the gaps of a cloud.
        for batch in pass
            .frame
            .render_scene
            .batches
            .iter()
            .filter(|own| own.mesh_asset.mesh.points.is_empty())
        {
            let instances = batch.instances.iter().filter(|(own, _)| *own == id);
            let places = &Vec::from_iter(instances.map(|(_, instance)| instance));
            if places.is_empty() {
                continue;
            }
            self.submitter.load_in_sight(pass, batch, places);
            for (surface, runs) in &batch.draws {
                let (mesh_asset, surface) = (&batch.mesh_asset, &*pass.worn_over(ink, surface));
                let (pass_kind, state) = (PassKind::Helper, mesh_asset_state());
                self.submitter.draw(
                    pass,
                    DrawCall { mesh_asset, surface, runs, places, pass_kind, state, away: None },
                )?;
            }
        }
        Ok(())
    }

    pub fn draw_helper(
        &mut self,
        pass: &Pass,
        mesh_asset: &Arc<MeshAsset>,
        surface: &ResolvedMaterial,
        places: &[InstanceTransform],
    ) -> Result<()> {
        self.draw_whole(pass, mesh_asset, surface, places, PassKind::Helper, mesh_asset_state())
    }

    /// A whole solid in one material.
    pub(super) fn draw_whole(
        &mut self,
        pass: &Pass,
        mesh_asset: &Arc<MeshAsset>,
        surface: &ResolvedMaterial,
        places: &[InstanceTransform],
        pass_kind: PassKind,
        state: State,
    ) -> Result<()> {
        let (runs, places) = (&mesh_asset.mesh.parts, &Vec::from_iter(places));
        self.submitter.load_places(places, pass);
        self.submitter.draw(
            pass,
            DrawCall { mesh_asset, surface, runs, places, pass_kind, state, away: None },
        )
    }
}
