use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::mesh::Triangulator;

const SAMPLES: [&str; 7] = [
    "version-1/house.obj",
    "version-1/house.mtl",
    "models/wedge.stl",
    "models/corner.ply",
    "models/features.gltf",
    "models/assembly.model",
    "models/hinge.fbx",
];
const WORDS: [&str; 9] = ["0", "1", "2", "-1", "1e38", "1e308", "1e-320", "4294967296", ""];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_file_with_other_numbers_is_refused_or_sound(sample: Index, changes in prop::collection::vec(any::<[Index; 2]>(), 1..4)) {
        let name = sample.get(&SAMPLES);
        let mut text = String::from_utf8(fixture(name)).unwrap();
        let numbers = regex_lite::Regex::new(r"-?\b[0-9.]+\b").unwrap();
        for [place, word] in changes {
            let found: Vec<_> = numbers.find_iter(&text).map(|number| number.range()).collect();
            text.replace_range(place.get(&found).clone(), WORDS[word.index(WORDS.len())]);
        }
        fuzzing::fuzz_model(tempfile::tempdir().unwrap().path(), &name.rsplit('.').next().unwrap().replace("model", "3mf"), text.as_bytes());
    }

    /// A histogram has corners on its straight edges, and some twice.
    #[test]
    fn a_polygon_keeps_its_area_and_its_winding(heights in prop::collection::vec(1..4, 2..9), turn in 0.0..7.0, first: Index) {
        let top = heights.iter().enumerate().rev().flat_map(|(x, y)| [x + 1, x].map(|x| DVec3::new(x as f64, f64::from(*y), 0.0)));
        let mut corners: Vec<_> = (0..=heights.len()).map(|x| DVec3::X * x as f64).chain(top).collect();
        let first = first.index(corners.len());
        let axes = DMat3::from_axis_angle(DVec3::ONE.normalize(), turn);
        corners.rotate_left(first);
        let mut triangulator = Triangulator::default();
        let cuts = triangulator.cut(corners.iter().map(|corner| axes * *corner)).unwrap().as_chunks::<3>().0;
        let areas: Vec<_> = cuts.iter().map(|triangle| triangle.map(|at| corners[at as usize])).map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
        prop_assert_eq!(areas.len(), corners.len() - 2);
        prop_assert!(areas.iter().all(|area| *area >= 0.0));
        prop_assert_eq!(areas.iter().sum::<f64>(), f64::from(heights.iter().sum::<i32>()));
    }
}
