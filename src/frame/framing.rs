//! Where a camera stands to show a stage.

use glam::{DMat2, DVec2, DVec3};

use super::RenderScene;
use crate::mesh::Bounds;
use crate::param::Settings;
use crate::scene::{Camera, Scene};

/// Yaw and pitch. The first is from a little above and to the right.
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
const ENOUGH: f64 = 0.3;
/// About so many triangles or points are looked at.
const SAMPLES: usize = 50_000;

fn camera_at([yaw, pitch]: [f64; 2]) -> Camera {
    Camera { yaw, pitch, ..Camera::new(&Settings::default()) }
}

impl RenderScene {
    /// The scene's camera, if it has one.
    pub fn camera(&self, scene: &Scene, aspect: f64) -> Camera {
        scene.camera.as_ref().map_or_else(|| self.framing(aspect), Camera::new)
    }

    /// Shows all. A model that would be edge-on or turned away is shown from another side.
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
            let suits = |at: &usize| shown[*at] >= most * if *at == 0 { ENOUGH } else { 0.8 };
            SIDES[(0..SIDES.len()).find(suits).unwrap_or(0)]
        });
        self.bounds.framed_by(camera_at(*side), aspect)
    }

    /// The names and the tables of the cameras that the scene's models bring.
    pub fn model_cameras(&self, time: f64) -> Vec<(&str, Settings)> {
        let models =
            self.object_bounds.iter().filter_map(|body| Some((body, self.models.get(&body.id)?)));
        let cameras = models.flat_map(|(body, loaded)| {
            loaded.model.cameras.iter().map(move |camera| (body, camera))
        });
        cameras
            .filter_map(|(body, own)| {
                Some((&own.name[..], own.table(body.instance.matrix(time), self.bounds)?))
            })
            .collect()
    }

    /// How much of the triangles each camera would see, hidden or not.
    fn areas<const N: usize>(&self, cameras: &[Camera; N]) -> [f64; N] {
        let (fronts, mut areas) = (cameras.map(|camera| camera.front()), [0.0; N]);
        let step = (self.triangles as usize / SAMPLES) | 1;
        for (mesh_asset, instance, surface, run) in self.batches.iter().flat_map(|batch| {
            let runs = batch
                .draws
                .iter()
                .flat_map(|(surface, runs)| runs.iter().map(move |run| (surface, run)));
            batch.instances.iter().flat_map(move |(_, instance)| {
                runs.clone().map(move |(surface, run)| (&batch.mesh_asset, instance, surface, run))
            })
        }) {
            let (axes, mesh) = (instance.matrix(0.0).matrix3, &mesh_asset.mesh);
            let outward = if instance.mirrors() { -1.0 } else { 1.0 };
            for triangle in mesh.triangles.get(run.clone()).unwrap_or_default().iter().step_by(step)
            {
                let [a, b, c] = mesh.corners(*triangle).map(|corner| axes * corner.as_dvec3());
                let face = (b - a).cross(c - a) * outward * step.min(run.len()) as f64;
                for (area, facing) in areas.iter_mut().zip(fronts.map(|front| -face.dot(front))) {
                    *area += if self.cull && !surface.double_sided {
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
            mesh_asset.mesh.places(instance.matrix(0.0)).step_by(step)
        });
        let (right, up) = (camera.right(), camera.up());
        let flat = |point: DVec3| DVec2::new(point.dot(right), point.dot(up));
        let moments: DMat2 = points
            .map(|point| flat(point - self.bounds.centre))
            .map(|own| DMat2::from_cols(own * own.x, own * own.y))
            .sum();
        // A straight line has no area from any side, and then its length counts.
        moments.determinant().max(0.0).sqrt() + 0.02 * (moments.x_axis.x + moments.y_axis.y)
    }
}

impl Bounds {
    /// Moves the camera, without turning it, until the sphere fills the picture.
    pub fn framed_by(&self, camera: Camera, aspect: f64) -> Camera {
        const MARGIN: f64 = 1.12;
        let (radius, narrowing) = (MARGIN * self.radius, aspect.min(1.0));
        let distance = radius / (camera.slope() * narrowing).atan().sin();
        let height = camera.height.map(|_| 2.0 * radius / narrowing);
        Camera { position: self.centre - camera.front() * distance, height, ..camera }
    }
}
