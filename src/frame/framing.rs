//! Places a camera so that it shows a whole render scene.

use std::sync::Arc;

use glam::{DMat2, DVec2, DVec3};

use super::{LoadedModel, ObjectBounds, RenderScene};
use crate::mesh::BoundingSphere;
use crate::param::Settings;
use crate::scene::{Camera, Scene};

/// The yaw and pitch of each candidate view. The first is from a little above and to the right.
const SIDES: [[f64; 2]; 7] = [
    [-115.0, -20.0],
    [65.0, -20.0],
    [155.0, -20.0],
    [-25.0, -20.0],
    [-115.0, -65.0],
    [-115.0, 65.0],
    [-90.0, 0.0],
];
/// The first side is kept while it shows this share of what the best one does.
const MIN_FIRST_SIDE_SHARE: f64 = 0.3;
/// About how many triangles or points are sampled.
const SAMPLES: usize = 50_000;

fn camera_at([yaw, pitch]: [f64; 2]) -> Camera {
    Camera { yaw, pitch, ..Camera::new(&Settings::default()) }
}

impl RenderScene {
    /// The scene's camera at `time`, or one that frames everything if the scene has none.
    pub fn camera(&self, scene: &Scene, time: f64, aspect: f64) -> Camera {
        scene.camera_at(time).as_ref().map_or_else(|| self.framing(aspect), Camera::new)
    }

    /// A camera that shows everything. A model that would be edge-on or turned away is shown from
    /// another side.
    pub fn framing(&self, aspect: f64) -> Camera {
        let side = self.best_side.get_or_init(|| {
            if self.models.is_empty() {
                return SIDES[0];
            }
            let cameras = SIDES.map(camera_at);
            let shown =
                Some(self.areas(&cameras)).filter(|areas| areas.iter().any(|area| *area > 0.0));
            let shown = shown.unwrap_or_else(|| cameras.map(|camera| self.spread(&camera)));
            let most = shown.into_iter().fold(0.0, f64::max);
            // Of the other sides, the first that is nearly the best.
            let suits = |index: &usize| {
                shown[*index] >= most * if *index == 0 { MIN_FIRST_SIDE_SHARE } else { 0.8 }
            };
            SIDES[(0..SIDES.len()).find(suits).unwrap_or(0)]
        });
        self.bounds.framed_by(camera_at(*side), aspect)
    }

    /// The names and the tables of the cameras that the scene's models bring, as they are at `time`.
    pub fn model_cameras<'a>(&'a self, scene: &Scene, time: f64) -> Vec<(&'a str, Settings)> {
        let models = self
            .object_bounds
            .iter()
            .filter_map(|bounds| Some((bounds, self.models.get(&bounds.id)?)));
        let of_model = |(bounds, loaded): (&ObjectBounds, &'a Arc<LoadedModel>)| {
            let world_from_model =
                scene.world_transform(Some(bounds.id), time).matrix * bounds.instance.inner;
            let posed = self
                .clip_of(bounds.id)
                .map(|clip| (clip, loaded.model.rig.pose(Some(clip), time, |_| false)));
            loaded.model.cameras.iter().filter_map(move |camera| {
                let animated = posed.as_ref().map(|(clip, pose)| camera.animated(clip, time, pose));
                Some((
                    &camera.name[..],
                    animated.as_ref().unwrap_or(camera).table(world_from_model, self.bounds)?,
                ))
            })
        };
        models.filter(|(_, loaded)| !loaded.model.cameras.is_empty()).flat_map(of_model).collect()
    }

    pub fn has_model_cameras(&self) -> bool {
        self.models.values().any(|loaded| !loaded.model.cameras.is_empty())
    }

    /// The projected triangle area that each camera would see, ignoring occlusion.
    fn areas<const N: usize>(&self, cameras: &[Camera; N]) -> [f64; N] {
        let fronts = cameras.map(|camera| camera.front());
        let mut areas = [0.0; N];
        let step = (self.triangles as usize / SAMPLES) | 1;
        for (mesh_asset, instance, material, run) in self.batches.iter().flat_map(|batch| {
            let runs = batch
                .draws
                .iter()
                .flat_map(|(material, runs)| runs.iter().map(move |run| (material, run)));
            batch.instances.iter().flat_map(move |(_, instance)| {
                runs.clone()
                    .map(move |(material, run)| (&batch.mesh_asset, instance, material, run))
            })
        }) {
            let axes = instance.matrix().matrix3;
            let mesh = &mesh_asset.mesh;
            let outward = if instance.mirrors() { -1.0 } else { 1.0 };
            for triangle in mesh.triangles.get(run.clone()).unwrap_or_default().iter().step_by(step)
            {
                let [a, b, c] = mesh.corners(*triangle).map(|corner| axes * corner.as_dvec3());
                let face = (b - a).cross(c - a) * outward * step.min(run.len()) as f64;
                for (area, facing) in areas.iter_mut().zip(fronts.map(|front| -face.dot(front))) {
                    *area += if self.cull && !material.double_sided {
                        facing.max(0.0)
                    } else {
                        facing.abs()
                    };
                }
            }
        }
        areas
    }

    /// How widely points and lines spread over the picture.
    fn spread(&self, camera: &Camera) -> f64 {
        let step =
            self.meshes().map(|(mesh_asset, ..)| mesh_asset.mesh.positions.len()).sum::<usize>()
                / SAMPLES
                + 1;
        let points = self.meshes().flat_map(|(mesh_asset, _, instance)| {
            mesh_asset.mesh.transformed_positions(instance.matrix()).step_by(step)
        });
        let (right, up) = (camera.right(), camera.up());
        let project = |point: DVec3| DVec2::new(point.dot(right), point.dot(up));
        let moments: DMat2 = points
            .map(|point| project(point - self.bounds.centre))
            .map(|offset| DMat2::from_cols(offset * offset.x, offset * offset.y))
            .sum();
        // A straight line has no area from any side, and then its length counts.
        moments.determinant().max(0.0).sqrt() + 0.02 * (moments.x_axis.x + moments.y_axis.y)
    }
}

impl BoundingSphere {
    /// Moves the camera, without turning it, until the sphere fills the picture.
    pub fn framed_by(&self, camera: Camera, aspect: f64) -> Camera {
        const MARGIN: f64 = 1.12;
        let (radius, narrowing) = (MARGIN * self.radius, aspect.min(1.0));
        let distance = radius / (camera.slope() * narrowing).atan().sin();
        let height = camera.height.map(|_| 2.0 * radius / narrowing);
        Camera { position: self.centre - camera.front() * distance, height, ..camera }
    }
}
