//! Poses of glTF clips, against an evaluation of the specification that shares no code with ours.

use glam::DVec3;
use serde_json::Value;

use crate::support::*;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn evaluated(folder: &Folder, path: &str, clip: usize, time: f64) -> Vec<DVec3> {
    let script = format!("{TESTS}/program/evaluate-gltf.py");
    let text = output_of(folder, "python3", &[&script, path, &clip.to_string(), &time.to_string()]);
    serde_json::from_str::<Vec<[f64; 3]>>(&text).unwrap().into_iter().map(Into::into).collect()
}

/// The vertices that we export at a time.
fn ours(folder: &Folder, input: &str, flags: &str, time: f64) -> Vec<DVec3> {
    export(folder, input, format!("pose.obj --force --time={time} {flags}").trim());
    let text = std::fs::read_to_string(folder.path("pose.obj")).unwrap();
    let point = |line: &str| {
        DVec3::from_slice(&Vec::from_iter(line.split(' ').map(|number| number.parse().unwrap())))
    };
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(point).collect()
}

/// Asserts that each point of either set has one of the other within `share` of their extent.
#[track_caller]
fn assert_same_points(a: &[DVec3], b: &[DVec3], share: f64, what: &str) {
    let [low, high] = [DVec3::min, DVec3::max].map(|pick| a.iter().copied().reduce(pick).unwrap());
    let tolerance = share * low.distance(high);
    for (points, others) in [(a, b), (b, a)] {
        let far = points
            .iter()
            .find(|point| others.iter().all(|other| other.distance(**point) > tolerance));
        assert_eq!(far, None, "{what}");
    }
}

fn assert_is_valid(folder: &Folder, name: &str, what: &str) {
    let report = output_of(folder, "node", &[&format!("{TESTS}/program/validate-gltf.js"), name]);
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["issues"]["numErrors"], 0, "{what}: {}", report["issues"]["messages"]);
}

/// Checks each clip of a file at seeded times, and again after an export.
fn assert_plays_as_specified(folder: &Folder, path: &str) -> usize {
    let clips = info(folder, &[path])["objects"][0]["clips"].as_array().unwrap().clone();
    if clips.is_empty() {
        return 0;
    }
    export(folder, path, "again.glb --force");
    assert_is_valid(folder, "again.glb", path);
    let mut rng = Rng(21);
    for (index, clip) in clips.iter().enumerate() {
        let flag = format!("--set=object.0.clip={index}");
        // The second time lies in a later loop.
        for loops in [0.0, 2.0] {
            let time = (loops + rng.between(0.0, 1.0)) * clip["duration"].as_f64().unwrap();
            let (wanted, what) =
                (evaluated(folder, path, index, time), format!("{path}, {clip} at {time}"));
            assert_same_points(&wanted, &ours(folder, path, &flag, time), 2e-5, &what);
            assert_same_points(
                &wanted,
                &ours(folder, "again.glb", &flag, time),
                2e-5,
                &format!("exported {what}"),
            );
            if loops == 0.0 {
                assert_same_points(
                    &wanted,
                    &evaluated(folder, &folder.path("again.glb").to_string_lossy(), index, time),
                    2e-5,
                    &format!("evaluated export of {what}"),
                );
            }
        }
    }
    clips.len()
}

#[test]
fn a_skin_and_a_morph_target_play_as_specified() {
    assert_eq!(
        assert_plays_as_specified(&Folder::new(), &format!("{TESTS}/fixtures/version-1/arm.gltf")),
        2
    );
}

#[test]
#[ignore = "needs the corpus"]
fn each_clip_of_the_corpus_plays_as_specified() {
    let (folder, corpus) = (Folder::new(), std::env::var("SHAPELIGHT_CORPUS").unwrap());
    let animated = output_of(
        &folder,
        "grep",
        &[
            "-rl",
            "--include=*.glb",
            "--include=*.gltf",
            "\"animations\"",
            &format!("{corpus}/models/gltf"),
        ],
    );
    let models = animated.lines().filter(|path| !path.contains("glTF-Draco"));
    assert!(models.map(|path| assert_plays_as_specified(&folder, path)).sum::<usize>() >= 20);
}

#[test]
fn tracks_and_spins_of_nested_objects_are_exported_as_animation() {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        "version = 1
        [[object]]
        name = 'Pivot'
        spin = [0, 90, 0]
        [[object]]
        name = 'Box'
        parent = 'Pivot'
        shape.type = 'box'
        [[track]]
        target = 'object.Box.position'
        times = [0, 1, 4]
        values = [[1, 0, 0], [3, 1, 0], [2, 4, 1]]
        interpolation = 'smooth'
        [[track]]
        target = 'object.Box.rotation'
        times = [0, 4]
        values = [[0, 0, 0], [3600, 0, 30]]
        [[track]]
        target = 'object.Box.scale'
        times = [0, 2]
        values = [1, [1, 2, 3]]
        interpolation = 'step'",
    );
    export(&folder, "scene.toml", "a.glb");
    assert_is_valid(&folder, "a.glb", "the scene");
    let mut rng = Rng(4);
    for time in [(); 5].map(|()| rng.between(0.0, 4.0)) {
        let wanted = ours(&folder, "scene.toml", "", time);
        assert_same_points(
            &wanted,
            &evaluated(&folder, &folder.path("a.glb").to_string_lossy(), 0, time),
            2e-3,
            &format!("at {time}"),
        );
    }
}
