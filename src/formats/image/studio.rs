//! The built-in environment: a dim room with three soft boxes and a ceiling light.

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};
use image::{Rgba, Rgba32FImage};

use super::panorama_direction;

pub const SIZE: Vec2 = vec2(768.0, 384.0);

struct SoftBox {
    toward: Vec3,
    /// Half the soft box's width and height, at a distance of 1.
    extent: Vec2,
    radiance: Vec3,
}

const SOFT_BOXES: [SoftBox; 4] = [
    SoftBox {
        toward: vec3(-0.7, 0.6, 0.7),
        extent: vec2(0.36, 0.26),
        radiance: vec3(6.4, 6.1, 5.6),
    },
    SoftBox {
        toward: vec3(1.0, 0.15, 0.45),
        extent: vec2(0.13, 0.5),
        radiance: vec3(2.3, 2.5, 2.9),
    },
    SoftBox {
        toward: vec3(-0.8, 0.25, -0.8),
        extent: vec2(0.1, 0.5),
        radiance: vec3(4.0, 4.0, 4.2),
    },
    SoftBox { toward: vec3(0.3, 1.0, -0.4), extent: vec2(0.45, 0.3), radiance: Vec3::splat(1.8) },
];

pub fn panorama() -> Rgba32FImage {
    let size = SIZE;
    let frames = SOFT_BOXES.map(|soft_box| {
        let forward = soft_box.toward.normalize();
        let across = forward.cross(Vec3::Y).normalize();
        (forward, across, across.cross(forward), soft_box)
    });
    Rgba32FImage::from_par_fn(size.x as u32, size.y as u32, |x, y| {
        let direction = panorama_direction((vec2(x as f32, y as f32) + 0.5) / size);
        let floor = vec3(0.3, 0.285, 0.27) * (0.3 + 1.3 * direction.y * direction.y);
        let wall = vec3(0.55, 0.57, 0.6) * (1.0 - 0.75 * direction.y.abs().sqrt());
        let mut light = floor.lerp(wall, direction.y.smoothstep(-0.1, 0.04));
        for (forward, across, up, soft_box) in
            frames.iter().filter(|frame| direction.dot(frame.0) > 0.0)
        {
            let place = vec2(direction.dot(*across), direction.dot(*up)) / direction.dot(*forward);
            let outside = (place.abs() - soft_box.extent + 0.08).max(Vec2::ZERO).length();
            let falloff = 1.0 - 0.2 * (place / soft_box.extent).length_squared().min(2.0);
            light += soft_box.radiance * falloff * (1.0 - outside.smoothstep(0.05, 0.1));
        }
        Rgba(light.extend(1.0).into())
    })
}
