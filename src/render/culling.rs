//! Leaves out the objects and the triangles that cannot show in a pass.

use glam::{DAffine3, DVec2, DVec3};

use super::Pass;
use crate::frame::{Group, Placement};
use crate::mesh::{Beam, Bounds, Hull, Sight};

/// In pixels, for the width of lines.
const MARGIN: f64 = 4.0;
/// An orthographic camera counts as an eye this many radii away.
const FAR_AWAY: f64 = 1e4;

impl Pass<'_> {
    pub(super) fn eye_from_object(&self, placement: &Placement) -> DAffine3 {
        let mut matrix = placement.matrix(self.frame.time);
        matrix.translation -= self.eye;
        matrix
    }

    /// A mistake may show back faces, points have a size, and a user's shader is drawn in its own way.
    pub(super) fn may_cull(&self, group: &Group) -> bool {
        #[cfg(test)]
        if super::tests::DRAWS_ALL.get() {
            return false;
        }
        self.frame.stage.flaws.is_empty()
            && group.solid.mesh.points.is_empty()
            && !group.draws.iter().any(|(own, _)| own.shader().is_some())
    }

    fn beam(&self) -> Beam {
        let reach = DVec2::ONE + 2.0 * MARGIN / self.tile.size.as_dvec2();
        Beam::through(self.clip_from_eye, -reach, reach)
    }

    /// Those of a group's `places` that reach into the picture, as matrices into the eye's space.
    pub(super) fn in_sight(&self, group: &Group, places: &[&Placement]) -> Vec<DAffine3> {
        let beam = self.may_cull(group).then(|| self.beam());
        let hull = &group.solid.hull;
        let shows = |matrix: &DAffine3| {
            beam.is_none_or(|beam| {
                // The first test is the quicker, and settles most.
                let centre = matrix.transform_point3(hull.centre);
                beam.holds(Bounds { centre, radius: 0.0 })
                    || !beam.misses(hull.transformed(*matrix).sphere())
            })
        };
        places.iter().map(|own| self.eye_from_object(own)).filter(shows).collect()
    }

    /// For all those places at once, with back faces culled. It is for the camera, not for a light.
    fn eyes(&self, group: &Group, placed: &[DAffine3]) -> Option<Bounds> {
        let (hull, front) = (&group.solid.hull, self.view.camera.front());
        let eye = |matrix: &DAffine3| {
            let inverse = matrix.matrix3.try_inverse()?;
            Some(match self.view.camera.height {
                Some(_) => {
                    hull.centre - (inverse * front).try_normalize()? * FAR_AWAY * hull.radius
                }
                None => -(inverse * matrix.translation),
            })
        };
        let eyes: Vec<DVec3> = placed.iter().map(eye).collect::<Option<_>>()?;
        Some(Hull::round(eyes.iter().copied()).sphere())
    }

    /// For a group that may be culled. `culls` is for its back faces.
    pub(super) fn sight(&self, group: &Group, placed: &[DAffine3], culls: bool) -> Sight {
        let beam = match placed {
            [matrix] => Some(self.beam())
                .filter(|beam| !beam.holds(group.solid.hull.transformed(*matrix).sphere()))
                .map(|beam| beam.seen_from(*matrix)),
            _ => None,
        };
        Sight { eyes: culls.then(|| self.eyes(group, placed)).flatten(), beam }
    }
}
