//! Picking: finds what is under the pointer by casting a ray.

use super::{Frame, InstanceBatch, InstanceTransform, Origin, RenderScene, View};
use crate::mesh::{Ray, Topology};
use crate::scene::Id;

/// A factor on a lamp's radius. A lamp is small, so a click beside it counts.
const LAMP_SLACK: f64 = 1.5;
/// The picking tolerance for points and lines, as a share of half the picture's height.
const POINT_SLACK: f64 = 0.015;

/// The object or lamp that a picking ray hits.
pub struct Hit {
    pub id: Id,
    pub depth: f64,
    /// The index of the shape's part or the model's material. A lamp has none.
    pub part: Option<usize>,
    /// The index of the model's node.
    pub node: Option<usize>,
}

/// A mesh instance whose bounding sphere a picking ray touches.
struct Candidate<'a> {
    batch: &'a InstanceBatch,
    id: Id,
    instance: &'a InstanceTransform,
    /// The picking tolerance at the instance, in world units.
    slack: f64,
    /// The least depth that a hit on the instance can have.
    least_depth: f64,
}

impl RenderScene {
    /// The hit on a part of an object. On a solid it is the child that the face comes from.
    pub fn hit(&self, own: Origin, depth: f64) -> Hit {
        let Origin { id, part, node } = self.solids.origin(own);
        Hit { id, depth, part: Some(part), node }
    }
}

impl Frame {
    /// The nearest object or lamp at `point`, which is as in [`View::ray`].
    pub fn pick(&self, view: &View, point: glam::DVec2) -> Option<Hit> {
        let mut ray = view.ray(point);
        ray.origin = ray.at(view.near);
        let object = self.laid().nearest_object(view, ray);
        let lamps = self.lamps().into_iter().filter_map(|lamp| {
            let depth = ray.passes(lamp.transform.position, lamp.transform.scale.x * LAMP_SLACK)?;
            Some(Hit { id: lamp.id, depth: depth + view.near, part: None, node: None })
        });
        let visible = object.into_iter().chain(lamps).filter(|hit| hit.depth <= view.far);
        visible.min_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// Tests the candidates from front to back, until the rest lie behind a hit. Of equally near
    /// instances, the first in the render scene wins.
    pub(super) fn nearest_object(&self, view: &View, ray: Ray) -> Option<Hit> {
        let mut candidates = Vec::from_iter(self.candidates(view, ray).enumerate());
        candidates.sort_unstable_by(|(_, a), (_, b)| a.least_depth.total_cmp(&b.least_depth));
        let mut nearest = None;
        let mut nearest_rank = (f64::INFINITY, 0);
        for (order, candidate) in candidates {
            if candidate.least_depth > nearest_rank.0 {
                break;
            }
            if let Some(hit) = self.raycast(view, ray, &candidate)
                && (hit.depth, order) < nearest_rank
            {
                nearest_rank = (hit.depth, order);
                nearest = Some(hit);
            }
        }
        nearest
    }

    fn candidates(&self, view: &View, ray: Ray) -> impl Iterator<Item = Candidate<'_>> {
        let batches = self.render_scene.batches.iter();
        let instances =
            batches.flat_map(|batch| batch.instances.iter().map(move |instance| (batch, instance)));
        instances.filter_map(move |(batch, (id, instance))| {
            let sphere = instance.sphere(&batch.mesh_asset.bounding_box);
            let slack = POINT_SLACK
                * view.camera.half_height_at(view.camera.depth_of(sphere.centre).max(view.near));
            let radius = sphere.radius + slack;
            let along = ray.passes(sphere.centre, radius)?;
            // An uneven scale stretches the tolerance of lines and points beyond the sphere.
            let least_depth = match batch.mesh_asset.mesh.topology() {
                Topology::Triangles => view.near + along - radius / ray.direction.length(),
                Topology::Lines | Topology::Points => view.near,
            };
            Some(Candidate { batch, id: *id, instance, slack, least_depth })
        })
    }

    fn raycast(&self, view: &View, ray: Ray, candidate: &Candidate) -> Option<Hit> {
        let Candidate { batch, id, slack, .. } = *candidate;
        let instance = candidate.instance;
        // A scale of zero has no inverse, yet leaves a flat object to click on.
        let mesh_from_world = (instance.object.invertible() * instance.inner).inverse();
        let local = ray.transformed(mesh_from_world);
        // No box would turn such a ray away.
        if !local.direction.is_finite() {
            return None;
        }

        let mesh = &batch.mesh_asset.mesh;
        let raycaster = batch.mesh_asset.raycaster();
        let (distance, element) = if mesh.topology() == Topology::Triangles {
            raycaster.triangle(local, self.render_scene.culls(batch))
        } else {
            let radius = mesh_from_world.transform_vector3(view.camera.up() * slack).length();
            raycaster.line_or_point(local, radius)
        }?;
        let part = mesh.parts.iter().position(|part| part.contains(&element));
        let own = Origin { id, part: batch.parts[part?], node: instance.node() };
        Some(self.render_scene.hit(own, distance + view.near))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::formats::scene::SceneText;
    use crate::frame::Assets;
    use crate::progress::Progress;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20,
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn stopping_early_picks_what_testing_every_instance_picks(
            objects in prop::collection::vec((
                prop::sample::select(&["box", "torus", "plane"][..]),
                prop::array::uniform3(-2.0..2.0f64),
                prop::array::uniform3(prop_oneof![9 => -3.0..3.0f64, 1 => Just(0.0)]),
            ), 30),
            points in prop::collection::vec(prop::array::uniform2(-0.6..0.6f64), 40),
        ) {
            // Each object has a twin in the same place, so that every hit is a tie.
            let objects = objects.iter().map(|(shape, position, scale)| {
                format!("[[object]]\nshape.type = '{shape}'\nposition = {position:?}\nscale = {scale:?}\n").repeat(2)
            });
            let text = format!("version = 1\nlight = []\ncamera.position = [0, 0, 4]\n{}", String::from_iter(objects));
            let (scene, _) = SceneText::generated(String::new(), text).read(&[]).unwrap();
            let built = RenderScene::build(&scene, &mut Assets::without_shaders(), &Progress::default()).unwrap();
            let camera = built.camera(&scene, 0.0, 1.0);
            let frame = Frame::still(&Arc::new(built), camera, 0.0);
            let view = frame.view(1.0);
            let mut hit_count = 0;
            for point in points {
                let mut ray = view.ray(point.into());
                ray.origin = ray.at(view.near);
                let hits = frame.candidates(&view, ray).filter_map(|each| frame.raycast(&view, ray, &each));
                let nearest = hits.min_by(|a, b| a.depth.total_cmp(&b.depth));
                hit_count += usize::from(nearest.is_some());
                let fields = |hit: Hit| (hit.id, hit.depth, hit.part);
                prop_assert_eq!(frame.pick(&view, point.into()).map(fields), nearest.map(fields));
            }
            prop_assert!(hit_count > 0);
        }
    }
}
