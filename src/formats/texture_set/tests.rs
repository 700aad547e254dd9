use super::*;

fn set_of(names: &str) -> TextureSet {
    let folder = tempfile::tempdir().unwrap();
    for path in names.split(' ').map(|name| folder.path().join(name)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "").unwrap();
    }
    TextureSet::find(&[folder.path().into()]).unwrap().unwrap()
}

/// Each image's role, in the order of their names.
fn roles(set: &TextureSet) -> String {
    let role = |path: &PathBuf| {
        Role::in_material(&set.material, &source(path)).map_or("-", |role| role.name.word)
    };
    set.images.iter().map(role).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_libraries_names_are_known_in_any_letter_case() {
    for (role, names) in [
        (
            "color",
            "metal_plate_diff_2k rough_wood_col_01_4k Metal032_2K-JPG_Color Gun_low_BaseColor Gun_Base_Color.1001 brickAlbedo diffuse book_pattern_col1_1k leather_red_02_coll1_2k Gun_BaseColor_ACES-ACEScg.1001",
        ),
        (
            "normal",
            "metal_plate_nor_gl_2k old_nor_1k Metal032_2K-PNG_NormalGL Gun_Normal_OpenGL Gun_Normal_16bit normal-map",
        ),
        ("normal-dx", "metal_plate_nor_dx_2k Metal032_2K-JPG_NormalDX Gun_Normal_DirectX"),
        (
            "roughness",
            "metal_plate_rough_2k Metal032_2K-JPG_Roughness Gun_Roughness_Raw Paint_Metallic_Roughness",
        ),
        ("gloss", "Gun_Glossiness wood_GLOSS_3K"),
        ("metallic", "metal_plate_metal_2k Metal032_2K-JPG_Metalness Gun_Metallic"),
        (
            "occlusion",
            "metal_plate_ao_2k Metal032_2K-JPG_AmbientOcclusion Gun_Mixed_AO Gun_Ambient_Occlusion",
        ),
        ("packed", "metal_plate_arm_2k T_Gun_ORM Gun_OcclusionRoughnessMetallic"),
        ("metal-rough", "Mat_metallicRoughness"),
        (
            "color",
            "Tiles_COL_VAR1_3K Wall_COL_VAR2_HIRES Stucco_COL_2K_METALNESS Stucco_COL_2K_SPECULAR T_Crate_D T_Crate_BC T_riAmD_2K_B Door_AlbedoTransparency Door_BaseMap glass_basecolor-alpha",
        ),
        (
            "normal",
            "Tiles_NRM16_3K Stucco_NRM_2K_METALNESS T_Crate_N root_4K_Normal_LOD0 Lamp_normalbump Wrap_normals",
        ),
        ("roughness", "Stucco_ROUGHNESS_2K_METALNESS T_Crate_R T_Rock_2K_DpR"),
        ("metallic", "Bronze_METALNESS_2K_METALNESS Rusty_Metal_2K_Metalness T_Crate_M"),
        (
            "packed",
            "Helmet_OcclusionRoughMetal wicker_occlusion-rough-metal Car_occlusion_roughness_metallic Lamp_OcclusionRoughnessMetalness",
        ),
        ("metal-rough", "Avocado_roughnessMetallic Default_metalRoughness Spheres_MetalRough"),
        ("ao-rough", "T_Rock_2K_ORDp"),
        ("rma", "T_Gun_RMA"),
        ("mra", "T_Gun_MRAO"),
        ("mask", "Door_MaskMap"),
        ("metal-gloss", "Gun_MetallicSmoothness"),
        ("alpha-gloss", "Gun_SpecularSmoothness Mat_specularGlossiness"),
        ("emission", "Sign_2K-JPG_Emission Gun_Emissive Gun_Emissive_Color"),
        ("opacity", "Leaf_2K-JPG_Opacity fern_alpha_1k"),
        (
            "",
            "metal_plate_disp_2k metal_plate_spec_2k Metal032 Gun_Height old_rough_ao_1k Tiles_REFL_3K Rock_4K_Cavity Door_A Door_Mask Car_ClearcoatNormal charm 纹理 2k",
        ),
    ] {
        for name in names
            .split(' ')
            .flat_map(|name| [name.into(), name.to_uppercase(), name.to_lowercase()])
        {
            assert_eq!(Name::new(&name).role().map_or("", |role| role.name.word), role, "{name}");
        }
    }
}

#[test]
fn an_archive_as_it_unpacks_gives_each_map_once() {
    let set = set_of(
        "rusty_metal_02.png rusty_metal_02.blend textures/._rusty_metal_02_ao_1k.jpg textures/rusty_metal_02_diff_1k.jpg \
         textures/rusty_metal_02_disp_1k.png textures/rusty_metal_02_nor_gl_1k.exr",
    );
    assert_eq!((roles(&set).as_str(), set.conflicts.len()), ("- color - normal", 0));
}

#[test]
fn rivals_for_a_slot_are_named() {
    let set = set_of("a_NormalDX.png a_NormalGL.png a_arm.png a_rough.png");
    assert_eq!(roles(&set), "- normal packed roughness");
    let causes: Vec<_> = set.conflicts.iter().map(|conflict| conflict.cause.as_str()).collect();
    assert!(causes[0].starts_with("`a_NormalGL.png` and `a_NormalDX.png`"), "{causes:?}");
    assert!(causes[1].starts_with("`a_rough.png` and `a_arm.png`"), "{causes:?}");
}

#[test]
fn two_materials_in_one_folder_are_not_mixed() {
    let set = set_of(
        "Arm_BaseColor.png Arm_Emissive.png Body_BaseColor.png Body_Normal.png Body_Roughness.png",
    );
    assert_eq!((roles(&set).as_str(), set.conflicts.len()), ("- - color normal roughness", 2));
}

#[test]
fn photos_are_no_set() {
    let folder = tempfile::tempdir().unwrap();
    let error = TextureSet::find(&[folder.path().into()]).err().unwrap();
    assert!(error.cause.starts_with("No image in"));
    let photos = ["a.jpg", "heavy metal.jpg"].map(|name| folder.path().join(name));
    photos.iter().for_each(|path| std::fs::write(path, "").unwrap());
    assert!(TextureSet::find(&photos).unwrap().is_none());
}

#[test]
fn a_capital_starts_a_word() {
    let set = set_of("RockAO.png RockColor.png RockMetallicRoughness.png");
    assert_eq!((roles(&set).as_str(), set.conflicts.len()), ("occlusion color metal-rough", 0));
}

#[test]
fn a_packed_map_is_told_of_each_rival_and_a_guest_is_named() {
    let set = set_of("a_ao.png a_arm.png a_rough.png b_opacity.png");
    let causes: Vec<_> = set.conflicts.iter().map(|conflict| conflict.cause.as_str()).collect();
    assert_eq!(
        causes,
        [
            "`a_ao.png` and `a_arm.png` both claim occlusion_map. The first is used.",
            "`a_rough.png` and `a_arm.png` both claim roughness_map. The first is used.",
            "`b_opacity.png` is used, though its name puts it in another set.",
        ]
    );
}

#[test]
fn the_other_names_of_a_set_settle_an_ambiguous_one() {
    for (names, expected) in [
        ("m0_basecolor.jpg m0_metallic_roughness.jpg m0_normal.png", "color metal-rough normal"),
        ("RustyMetalColor.png RustyMetalRoughness.png", "color roughness"),
        ("brick.jpg brick_normal.jpg", "color normal"),
        ("Bullet_Albedo_Silver.png Bullet_Normal.png", "color normal"),
        ("a_albedo_preview.png a_normal.png a_roughness_inverted.png", "- normal -"),
        ("wall_d.tga wall_h.tga wall_n.tga wall_s.tga", "color - normal -"),
        ("fern_2K_Albedo.png fern_4K_Opacity.png", "color opacity"),
    ] {
        let set = set_of(names);
        assert_eq!((roles(&set).as_str(), set.conflicts.len()), (expected, 0), "{names}");
    }
}

#[test]
fn photos_that_are_lettered_are_no_set() {
    let folder = tempfile::tempdir().unwrap();
    let photos = ["door_a.jpg", "door_b.jpg", "door_d.jpg"].map(|name| folder.path().join(name));
    photos.iter().for_each(|path| std::fs::write(path, "").unwrap());
    assert!(TextureSet::find(&photos).unwrap().is_none());
}

/// The inspected set of these files, each of which has two texels.
fn inspected(files: &[(&str, [[u8; 4]; 2])]) -> TextureSet {
    let folder = tempfile::tempdir().unwrap();
    for (name, texels) in files {
        let image = ::image::RgbaImage::from_raw(2, 1, texels.concat()).unwrap();
        image.save(folder.path().join(format!("{name}.png"))).unwrap();
    }
    TextureSet::in_folder(folder.path()).unwrap().inspected()
}

#[test]
fn the_pixels_settle_what_a_name_leaves_open() {
    let red = [[200, 20, 20, 255]; 2];
    let grey = [[120, 120, 120, 255], [200, 200, 200, 255]];
    let cutout = [[0, 0, 0, 255], [255; 4]];
    let packed = [[255, 200, 0, 90], [0, 255, 0, 30]];
    for (files, expected) in [
        (&[("T_a_A", red), ("T_a_D", grey), ("T_a_O", cutout)][..], "color - opacity"),
        (&[("T_a_A", cutout), ("T_a_D", red), ("T_a_O", grey)], "opacity color occlusion"),
        (&[("T_a_D", grey), ("T_a_M", grey)], "color metallic"),
        (&[("T_a_D", grey), ("T_a_M", red)], "color -"),
        (&[("a_Albedo", red), ("a_Mask", packed)], "color mask"),
        (&[("a_Albedo", red), ("a_Mask", cutout)], "color -"),
        (&[("a_Albedo", red), ("a_Mask", [[255, 255, 255, 0], [255; 4]])], "color -"),
        (&[("a_COL_2K", red), ("a_MASK_2K", cutout)], "color opacity"),
        (&[("a_Albedo", red), ("a_Metallic", packed)], "color metal-gloss"),
        (&[("a_Albedo", red), ("a_Metallic", grey)], "color metallic"),
        (&[("a_Metallic", packed), ("a_Roughness", grey)], "metallic roughness"),
    ] {
        let set = inspected(files);
        assert_eq!((roles(&set).as_str(), set.conflicts.len()), (expected, 0), "{files:?}");
    }
    for (texels, is_blended) in [(packed, true), (red, false)] {
        let set = inspected(&[("a_AlbedoTransparency", texels)]);
        assert_eq!(set.material.has(&ALPHA), is_blended);
    }
}

#[test]
fn each_role_is_found_again_in_the_keys_that_it_sets() {
    let (mut material, image) = (Settings::default(), source("/map.png".as_ref()));
    for role in ROLES {
        recast(&mut material, &image, Some(role));
        assert!(Role::in_material(&material, &image) == Some(role), "{}", role.name.word);
    }
    recast(&mut material, &image, None);
    assert!(material == Settings::default());
}
