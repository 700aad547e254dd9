//! `render.triangles`, which lays a mesh's triangles one by one, and how a one-sided surface is drawn.

use crate::check::codes;
use crate::support::*;

const GREEN: [u8; 3] = [0, 255, 0];

fn from_above(shape: &str) -> String {
    format!(
        "camera = {{ position = [0, 5, 0.001], target = [0, 0, 0] }}\n[[object]]\nshape = {{ {shape} }}\n\
         material = {{ model = 'unlit', diffuse = [0, 1, 0] }}\n"
    )
}

#[test]
fn the_first_triangles_cover_their_share_of_a_grid() {
    let folder = Folder::new();
    let scene = from_above("type = 'surface', y = '0', segments = 4, rings = 4");
    let covered = |laid: u32| {
        let picture =
            folder.render_text(&scene, "800x800", &[&format!("--set=render.triangles={laid}")]);
        count(&picture, GREEN) as f64
    };
    let whole = count(&folder.render_text(&scene, "800x800", &[]), GREEN) as f64;
    assert_eq!((covered(0), covered(32), covered(99)), (0.0, whole, whole));
    // The marks of the newest triangle hide up to two triangles' worth.
    for laid in [8, 21] {
        let triangles = 32.0 * covered(laid) / whole;
        assert!(
            (f64::from(laid) - 2.0..f64::from(laid)).contains(&triangles),
            "{laid}: {triangles}"
        );
    }
}

#[test]
fn a_moebius_strip_shows_both_sides_and_gets_no_finding() {
    let folder = Folder::new();
    let scene = from_above(
        "type = 'surface', x = '(1 + v * cos(u/2)) * cos(u)', y = 'v * sin(u/2)', z = '(1 + v * cos(u/2)) * sin(u)', \
         u = [0, '2*pi'], v = [-0.3, 0.3]",
    );
    let [above, below] = ["5", "-5"].map(|height| {
        count(
            &folder.render_text(
                &scene,
                "200x200",
                &[&format!("--set=camera.position=[0,{height},0.001]")],
            ),
            GREEN,
        )
    });
    assert!(above > 2000 && above.abs_diff(below) < above / 20, "{above} {below}");
    folder.write("a.toml", format!("version = 1\n{scene}"));
    assert_eq!(codes(&folder, &["a.toml"]), [""; 0]);
}
