//! Long editing sessions leak no OpenGL objects.

use std::fs;

use glam::UVec2;

use super::*;
use crate::gl::{Headless, Target};
use crate::render::{Renderer, Request};

const SCENE: &str = "version = 1\ncamera.position = [0, 0, 9]\nrender.samples = 1\n\
    [[object]]\nfile = 'part.obj'\n\
    [[object]]\nshape.type = 'box'\nmaterial.fragment = 'a.frag'\n\
    [[object]]\nshape.type = 'sphere'\nmaterial.diffuse_map = 'map.png'\n";

fn write_files(folder: &std::path::Path, version: u32) {
    let shader = format!("void main() {{ gl_FragColor = vec4({}.0); }}", version / 2 % 2);
    fs::write(folder.join("part.obj"), format!("v 0 0 0\nv 1 0 0\nv 0 {version} 1\nf 1 2 3\n"))
        .unwrap();
    fs::write(folder.join("a.frag"), shader + &" ".repeat(version as usize)).unwrap();
    image::RgbImage::new(1 + version, 1).save(folder.join("map.png")).unwrap();
}

#[test]
fn a_thousand_edits_and_two_hundred_reloads_leak_no_gl_objects() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
    write_files(folder.path(), 0);
    let mut editor = opened(folder.path().join("scene.toml"));
    let ball = editor.scene().objects[2].id;
    let counts = Headless::run(|gl| {
        let mut renderer = Renderer::new(gl)?;
        let target = Target::flat(gl, UVec2::splat(32))?;
        let mut counts = Vec::new();
        for round in 1..=200 {
            for step in 0..6 {
                let before = editor.frame().unwrap().render_scene;
                match step {
                    0 => {
                        editor.select(Some(ball));
                        editor.type_in(&editor.field("Segments"), 0, &(40 + round).to_string());
                    }
                    1 | 4 => editor.run(Command::Wireframe),
                    2 => editor.run(Command::Duplicate),
                    3 => editor.run(Command::Delete),
                    _ => {
                        write_files(folder.path(), round);
                        editor.reload_assets();
                    }
                }
                editor.settle();
                let frame = editor.frame().unwrap();
                assert!(frame.render_scene != before && !editor.has_error(), "{round} {step}");
                renderer.draw(
                    &Request::new(&frame, target.size),
                    target.destination(),
                    &Default::default(),
                )?;
            }
            counts.push((round % 100 == 0 || round == 2).then(|| gl.live_objects()));
        }
        Ok(Vec::from_iter(counts.into_iter().flatten()))
    })
    .unwrap();
    let [first, middle, last] = counts[..] else { panic!("{counts:?}") };
    assert!(first[..3].iter().all(|count| *count > 0), "{counts:?}");
    assert_eq!([middle, last], [first; 2]);
}
