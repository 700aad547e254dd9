//! Which objects are drawn, in what order and with what state.

use std::sync::Arc;

use super::painter::{Call, Painter, RADIANCE_UNIT};
use super::{Pass, Role, lights};
use crate::frame::{Alpha, FLOOR, Look, Placement, Solid, Surface};
use crate::gl::{Buffer, Cull, Gl, State};
use crate::problem::Result;
use crate::scene::Id;

pub struct Surfaces {
    pub painter: Painter,
    lights: Buffer,
}

fn solid_state() -> State {
    State { depth_test: true, ..State::default() }
}

impl Pass<'_> {
    pub(super) fn shows_back_faces(&self, surface: &Surface) -> bool {
        let stage = &self.frame.stage;
        !stage.cull || surface.double_sided || stage.study.look == Look::Faces
    }

    pub(super) fn blends(&self, surface: &Surface) -> bool {
        surface.alpha == Alpha::Blend && !self.frame.stage.study.look.is_data()
    }

    /// For an opaque object.
    pub(super) fn state_of(&self, surface: &Surface) -> State {
        let cull = if self.shows_back_faces(surface) { Cull::Nothing } else { Cull::BackFaces };
        State { cull, wireframe: self.frame.stage.wireframe, ..solid_state() }
    }
}

impl Surfaces {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { painter: Painter::new(gl)?, lights: Buffer::new::<f32>(gl, &[])? })
    }

    pub fn bind_light(&mut self, pass: &Pass) -> Result<()> {
        self.lights.stream(&lights::pack(pass));
        self.lights.bind_as_uniform_block();
        if let Some(environment) = &pass.frame.stage.environment {
            self.painter.resident.radiance(&environment.radiance)?.bind_bilinear(RADIANCE_UNIT);
        }
        Ok(())
    }

    /// With the lamps.
    pub fn draw_opaque(&mut self, pass: &Pass) -> Result<()> {
        let study = &pass.frame.stage.study;
        let worn = study.checker.as_ref().filter(|_| study.look == Look::Checker);
        self.draw_groups(pass, Role::Object, worn, |surface| {
            (!pass.blends(surface)).then(|| pass.state_of(surface))
        })?;
        pass.frame.lamps().iter().try_for_each(|lamp| {
            self.draw_helper(pass, &lamp.solid, &lamp.surface, &[lamp.transform.into()])
        })
    }

    /// Both sides of a surface block light, and so does what lies before the map's near plane.
    pub fn draw_casters(&mut self, pass: &Pass) -> Result<()> {
        self.draw_groups(pass, Role::Caster, None, |_| {
            Some(State { unclipped: true, ..solid_state() })
        })
    }

    /// One call for each material of a group that has a state. `worn` takes the place of them all.
    pub(super) fn draw_groups(
        &mut self,
        pass: &Pass,
        role: Role,
        worn: Option<&Surface>,
        state_of: impl Fn(&Surface) -> Option<State>,
    ) -> Result<()> {
        let groups = pass
            .frame
            .stage
            .groups
            .iter()
            .filter(|group| role != Role::Caster || group.casts_shadows());
        for (group, mirrored) in groups.flat_map(|group| [(group, false), (group, true)]) {
            let members = group.members.iter().filter(|(_, own)| own.mirrors() == mirrored);
            let places = &Vec::from_iter(members.map(|(_, own)| own));
            if !places.is_empty() && group.draws.iter().any(|(own, _)| state_of(own).is_some()) {
                self.painter.load_in_sight(pass, group, places);
                for (surface, runs) in &group.draws {
                    let Some(state) = state_of(surface) else { continue };
                    let (solid, state) = (&group.solid, State { mirrored, ..state });
                    let worn = worn.map(|own| pass.worn_over(own, surface));
                    let surface = worn.as_deref().unwrap_or(surface);
                    self.painter.draw(
                        pass,
                        Call { solid, surface, runs, places, role, state, away: None },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// The clip planes fit the objects, and would cut it short.
    pub fn draw_floor(&mut self, pass: &Pass) -> Result<()> {
        let Some((place, surface)) = &pass.frame.floor_in_shadow() else { return Ok(()) };
        let state = State { unclipped: true, blend: true, cull: Cull::BackFaces, ..solid_state() };
        self.draw_whole(pass, &FLOOR, surface, &[(*place).into()], Role::Floor, state)
    }

    /// One object in a plain colour.
    pub fn draw_silhouette(&mut self, pass: &Pass, id: Id, ink: &Surface) -> Result<()> {
        // Round each point, an outline would fill all the gaps of a cloud.
        for group in pass.frame.stage.groups.iter().filter(|own| own.solid.mesh.points.is_empty()) {
            let members = group.members.iter().filter(|(own, _)| *own == id);
            let places = &Vec::from_iter(members.map(|(_, placement)| placement));
            if places.is_empty() {
                continue;
            }
            self.painter.load_in_sight(pass, group, places);
            for (surface, runs) in &group.draws {
                let (solid, surface) = (&group.solid, &*pass.worn_over(ink, surface));
                let (role, state) = (Role::Helper, solid_state());
                self.painter
                    .draw(pass, Call { solid, surface, runs, places, role, state, away: None })?;
            }
        }
        Ok(())
    }

    pub fn draw_helper(
        &mut self,
        pass: &Pass,
        solid: &Arc<Solid>,
        surface: &Surface,
        places: &[Placement],
    ) -> Result<()> {
        self.draw_whole(pass, solid, surface, places, Role::Helper, solid_state())
    }

    /// A whole solid in one material.
    pub(super) fn draw_whole(
        &mut self,
        pass: &Pass,
        solid: &Arc<Solid>,
        surface: &Surface,
        places: &[Placement],
        role: Role,
        state: State,
    ) -> Result<()> {
        let (runs, places) = (&solid.mesh.parts, &Vec::from_iter(places));
        self.painter.load_places(places, pass);
        self.painter.draw(pass, Call { solid, surface, runs, places, role, state, away: None })
    }
}
