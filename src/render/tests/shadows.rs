use glam::UVec2;

use super::scenes::opened;
use crate::frame::Assets;
use crate::gl::{Headless, Target};
use crate::progress::Progress;
use crate::render::renderer::Renderer;
use crate::render::request::Request;

const SCENE: &str = "version = 1
object = [
    { shape.type = 'box', position = [-5, 0, 0] },
    { shape.type = 'torus', position = [5, 0, 0] },
]
light = [
    { type = 'spot', position = [-5, 4, 0], direction = [0, -1, 0], shadows = true },
    { type = 'directional', shadows = true },
]";

#[test]
fn a_shadow_map_is_drawn_again_only_when_something_in_it_moved() {
    Headless::run(|gl| {
        let mut renderer = Renderer::new(gl)?;
        let target = Target::flat(gl, UVec2::splat(16))?;
        let mut assets = Assets::default();
        let mut changes = Vec::new();
        for (time, (change, expected)) in [
            ("render.samples=1", 2),
            ("camera.position=[1,2,9]", 0),
            ("object.0.material.diffuse=0.1", 0),
            ("light.0.intensity=3", 0),
            ("object.1.position=[5,1,0]", 1),
            ("object.0.rotation=[0,20,0]", 2),
            ("light.0.position=[-5,5,0]", 1),
            ("object.0.material.opacity=0.1", 2),
            ("object.1.spin=[10,0,0]", 1),
            ("camera.fov=30", 1),
        ]
        .into_iter()
        .enumerate()
        {
            changes.push(change.parse().unwrap());
            let frame = opened(SCENE, &changes, &mut assets)?.still(1.0, time as f64);
            let request = Request::new(&frame, target.size);
            assert_eq!(
                renderer
                    .draw(&request, target.destination(), &Progress::default())?
                    .shadow_maps_drawn,
                expected,
                "{change}"
            );
        }
        Ok(())
    })
    .unwrap();
}
