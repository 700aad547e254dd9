//! How time and memory grow with ten times the size.

use super::models::model;
use super::*;

pub const PAIRS: [(&str, &str); 6] = [
    ("bumpy_2m.stl", "bumpy_20m.stl"),
    ("bumpy_2m.glb", "bumpy_20m.glb"),
    ("bumpy_2m.ply", "bumpy_20m.ply"),
    ("bumpy_2m.obj", "bumpy_20m.obj"),
    ("nodes_cube.glb", "nodes_cube_100k.glb"),
    ("nodes_cube.toml", "nodes_cube_100k.toml"),
];

#[test]
#[ignore = "a benchmark"]
fn time_and_memory_grow_no_more_than_twelvefold() {
    let (folder, mut table) = (Folder::new(), Table::new(&["Start to PNG", "Seconds", "MiB"]));
    for (small, large) in PAIRS {
        let paths = [small, large].map(model);
        let [time, long_time, peak, high_peak] = medians(|| {
            let [small, large] = paths.each_ref().map(|path| cost_of_picture(&folder, path));
            [small.seconds, large.seconds, small.peak_mib, large.peak_mib]
        });
        let cells = [
            format!("{long_time:.2} ({:.1}×)", long_time / time),
            format!("{high_peak:.0} ({:.1}×)", high_peak / peak),
        ];
        table.row(
            &format!("`{large}`"),
            &cells,
            long_time <= 12.0 * time && high_peak <= 12.0 * peak,
        );
    }
    table.finish();
}
