//! Normal maps, alpha, the UV transform, and the presets.

use image::{ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};

use crate::support::{Folder, count, differing, is_near};

/// A scene that the front of a box fills. Red light comes from the right, and green from above.
const FACE: &str = "camera = { projection = 'orthographic', height = 1 }\n\
                    render = { samples = 1, color = 'raw', background = [0, 0, 1] }\n\
                    light = [{ type = 'directional', direction = [-1, 0, 0], color = [1, 0, 0], ambient = 0 },\n\
                    { type = 'directional', direction = [0, -1, 0], color = [0, 1, 0], ambient = 0 }]\n\
                    [[object]]\nshape.type = 'box'\n[object.material]\n";

fn face(folder: &Folder, material: &str, flags: &[&str]) -> RgbImage {
    folder.render_text(&format!("{FACE}{}", material.replace(", ", "\n")), "16x16", flags)
}

#[test]
fn a_normal_map_leans_the_normal_along_the_image_however_that_lies() {
    let folder = Folder::new();
    // The normal (0.48, 0.36, 0.8).
    ImageBuffer::from_pixel(2, 2, Rgb([48_496u16, 44_564, 58_982]))
        .save(folder.path("n.png"))
        .unwrap();
    for (keys, scale, [right, up]) in [
        ("", "1", [0.48, 0.36]),
        ("model = 'phong'", "1", [0.48, 0.36]),
        ("model = 'pbr', roughness = 1", "1", [0.48, 0.36]),
        ("normal_convention = 'directx'", "1", [0.48, 0.0]),
        ("normal_strength = 0", "1", [0.0, 0.0]),
        ("normal_strength = 2", "1", [0.666, 0.499]),
        ("", "[-1,1,1]", [0.0, 0.36]),
        ("uv_scale = [1,-1]", "1", [0.48, 0.0]),
        ("uv_rotation = 90", "1", [0.36, 0.0]),
    ] {
        let material = format!("diffuse = 1, specular = 0, normal_map = 'n.png', {keys}");
        let found = face(&folder, &material, &[&format!("--set=object.0.scale={scale}")])[(8, 8)].0;
        let tolerance = if keys.contains("pbr") { 4 } else { 1 };
        assert!(
            is_near(
                found,
                [right, up, 0.0].map(|channel: f64| (channel * 255.0).round() as u8),
                tolerance
            ),
            "{keys} {scale}: {found:?}"
        );
    }
}

#[test]
fn a_data_map_of_16_bits_keeps_its_precision() {
    let folder = Folder::new();
    // All its values are one and the same in 8 bits.
    ImageBuffer::from_fn(16, 16, |x, _| Luma([x as u16 * 8]))
        .save(folder.path("fine.png"))
        .unwrap();
    let material =
        "diffuse = 0, specular = 1, shininess = 0, specular_map = 'fine.png', filter = 'nearest'";
    let picture = face(&folder, material, &["--set=light.0.intensity=514"]);
    assert!((0..16).all(|x| picture[(x, 8)][0].abs_diff(16 * x as u8) <= 1));
}

#[test]
fn alpha_is_ignored_or_cuts_out_or_blends() {
    let folder = Folder::new();
    RgbaImage::from_fn(2, 1, |x, _| Rgba([255, 0, 0, [51, 204][x as usize]]))
        .save(folder.path("a.png"))
        .unwrap();
    for (keys, expected) in [
        ("", [[255, 0, 0]; 2]),
        ("alpha = 'cutout'", [[0, 0, 255], [255, 0, 0]]),
        ("alpha = 'cutout', alpha_cutoff = 0.1", [[255, 0, 0]; 2]),
        ("alpha = 'blend'", [[51, 0, 204], [204, 0, 51]]),
        ("opacity = 0.25", [[13, 0, 242], [51, 0, 204]]),
        ("opacity_map = 'a.png', opacity_channel = 'a'", [[10, 0, 245], [163, 0, 92]]),
    ] {
        let picture = face(
            &folder,
            &format!("model = 'unlit', filter = 'nearest', diffuse_map = 'a.png', {keys}"),
            &[],
        );
        assert!(
            is_near(picture[(4, 8)].0, expected[0], 1)
                && is_near(picture[(12, 8)].0, expected[1], 1),
            "{keys}"
        );
    }
}

#[test]
fn blended_objects_are_drawn_from_the_back_in_any_order_of_the_list() {
    let pane = |z: i32, color: &str| {
        format!(
            "[[object]]\nshape.type = 'box'\nposition = [0, 0, {z}]\nmaterial = {{ model = 'unlit', diffuse = {color}, opacity = 0.5 }}\n"
        )
    };
    let mut panes = [pane(0, "[1, 0, 0]"), pane(-2, "[0, 1, 0]"), pane(-4, "[1, 0, 0]")];
    for _ in 0..3 {
        panes.rotate_left(1);
        let scene = format!(
            "camera = {{}}\nrender = {{ color = 'raw', background = 0 }}\n{}",
            panes.concat()
        );
        assert!(is_near(Folder::new().render_text(&scene, "9x9", &[])[(4, 4)].0, [159, 64, 0], 1));
    }
}

#[test]
fn a_double_sided_material_shows_its_back_though_the_scene_culls() {
    let inside = |keys| face(&Folder::new(), keys, &["--set=camera={position=[0,0,0]}"])[(8, 8)].0;
    assert_eq!(inside("model = 'unlit'"), [0, 0, 255]);
    assert_eq!(inside("model = 'unlit', double_sided = true"), [204; 3]);
}

#[test]
fn the_uv_transform_scales_then_turns_then_shifts() {
    let folder = Folder::new();
    RgbImage::from_fn(256, 256, |x, y| Rgb([x as u8, 255 - y as u8, 0]))
        .save(folder.path("uv.png"))
        .unwrap();
    let material = "model = 'unlit', diffuse_map = 'uv.png', uv_scale = [0.5,0.25], uv_rotation = 90, uv_offset = [0.5,0.125]";
    for (x, y, pixel) in face(&folder, material, &[]).enumerate_pixels() {
        let (u, v) = ((f64::from(x) + 0.5) / 16.0, 1.0 - (f64::from(y) + 0.5) / 16.0);
        assert!(is_near(
            pixel.0,
            [0.5 - 0.25 * v, 0.125 + 0.5 * u, 0.0].map(|channel| (channel * 256.0) as u8),
            1
        ));
    }
}

#[test]
fn the_anisotropic_filter_keeps_stripes_that_trilinear_blurs_at_a_slant() {
    let folder = Folder::new();
    RgbImage::from_fn(64, 64, |x, _| Rgb([255 * (x / 16 % 2) as u8; 3]))
        .save(folder.path("s.png"))
        .unwrap();
    let pure = |filter: &str| {
        let material = format!(
            "model = 'unlit', diffuse_map = 's.png', uv_scale = [1,8], filter = '{filter}'"
        );
        count(&face(&folder, &material, &[]), [255; 3])
    };
    assert!(pure("trilinear") == 0 && pure("anisotropic") >= 64, "{}", pure("anisotropic"));
}

#[test]
fn a_material_keeps_its_map_and_about_its_look_under_another_model() {
    let folder = Folder::new();
    for (material, others) in [
        (
            "{model='blinn',diffuse_map='builtin:checker',specular=0.3,shininess=80}",
            ["pbr", "phong"],
        ),
        ("{model='pbr',base_color_map='builtin:checker',roughness=0.4}", ["blinn", "phong"]),
    ] {
        let material = format!("--set=object.0.material={material}");
        let original = folder.render("shape:sphere", "100x100", &[&material]);
        for model in others {
            let other = folder.render(
                "shape:sphere",
                "100x100",
                &[&material, &format!("--set=object.0.material.model={model}")],
            );
            let changed = [1, 24].map(|tolerance| differing(&original, &other, tolerance));
            assert!(changed[0] > 0 && changed[1] < 300, "{material} as {model}: {changed:?}");
        }
    }
}

#[test]
fn the_thumbnails_show_the_presets_as_they_are() {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
    let folder = Folder::new();
    // A GPU would use MSAA, where the stored picture is supersampled.
    let mut command = folder.command(crate::support::PROGRAM);
    command.env("LIBGL_ALWAYS_SOFTWARE", "1").args(["render", &format!("{assets}/presets.toml")]);
    assert!(
        command.args(["-o=a.png", "--size=528x616", "--transparent"]).status().unwrap().success()
    );
    let picture = folder.picture("a.png");
    // Drivers may differ along the outlines.
    let stored = image::open(format!("{assets}/presets.png")).unwrap().into_rgb8();
    assert!(differing(&picture, &stored, 3) < 1000);
}

#[test]
fn a_blended_shape_that_hides_itself_is_drawn_from_the_back() {
    let folder = Folder::new();
    for (cull, turn, scale) in [
        (true, "[20, 70, 0]", "1"),
        (false, "[100, 0, 30]", "[-1, 2, 1]"),
        (true, "[0, 200, 0]", "1"),
    ] {
        let [opaque, blended] = ["opaque", "blend"].map(|alpha| {
            let scene = format!(
                "render = {{ samples = 1, cull = {cull} }}\n[[object]]\nshape = {{ type = 'knot', tube = 0.1 }}\n\
                 rotation = {turn}\nscale = {scale}\nmaterial.alpha = '{alpha}'"
            );
            folder.render_text(&scene, "200x200", &[])
        });
        assert!(
            differing(&opaque, &blended, 2) < 20,
            "{turn}: {}",
            differing(&opaque, &blended, 2)
        );
    }
}
