//! The window: its own cost, its answers while it loads, and its memory over a long time.

use std::thread::sleep;
use std::time::Duration;

use glam::ivec2;

use super::models::model;
use super::*;
use crate::support::SLOW_SHADER;
use crate::window::desktop::*;

/// The environment variable that makes Qt write a line for each frame.
const LOG_FRAMES: (&str, &str) = ("QT_LOGGING_RULES", "qt.scenegraph.time.renderloop.debug=true");

fn about_process(desktop: &Desktop, file: &str) -> String {
    let id = desktop.program.as_ref().unwrap().0.id();
    std::fs::read_to_string(format!("/proc/{id}/{file}")).unwrap()
}

/// The CPU time of all the program's threads per frame, in milliseconds.
fn work_for_a_frame(desktop: &Desktop) -> f64 {
    let count = || {
        let stat = about_process(desktop, "stat");
        let ticks: f64 =
            stat.split(' ').skip(13).take(2).map(|field| field.parse::<f64>().unwrap()).sum();
        (10.0 * ticks, desktop.errors().matches("frame rendered").count() as f64)
    };
    sleep(Duration::from_secs(1));
    let before = count();
    sleep(Duration::from_secs(3));
    let after = count();
    assert!(after.1 - before.1 > 30.0, "it does not draw");
    (after.0 - before.0) / (after.1 - before.1)
}

#[test]
#[ignore = "a benchmark"]
fn its_own_cost() {
    let mut desktop = Desktop::new(1.0);
    let [ours, empty] = medians(|| {
        // The camera flies away from a box, so that the readout is painted for each frame.
        desktop
            .folder
            .write("a.toml", "version = 1\nrender.samples = 1\n[[object]]\nshape.type = 'box'");
        desktop.start(&["a.toml"], &[LOG_FRAMES]);
        desktop.xdotool(&["keydown", "d"]);
        sleep(Duration::from_secs(1));
        let ours = work_for_a_frame(&desktop);
        desktop.xdotool(&["keyup", "d"]);
        desktop.program = None;
        let log = std::fs::File::create(desktop.folder.path("errors.txt")).unwrap();
        let mut command = desktop.command(&tool("empty-window"));
        command.args(WINDOW.to_array().map(|length| length.to_string())).envs([LOG_FRAMES]);
        desktop.program = Some(Process::spawn(command.stderr(log)));
        [ours, work_for_a_frame(&desktop)]
    });
    let mut table = Table::new(&["Processor time", "Shapelight", "An empty window"]);
    let cells = [format!("{ours:.1} ({:.2}×)", ours / empty), format!("{empty:.1}")];
    table.row("A frame, ms", &cells, ours <= 1.3 * empty);
    table.finish();
}

/// The time from a move of the pointer to the change of the File menu's highlight, in milliseconds.
fn answer_time(desktop: &Desktop, file_menu: Area, is_on_menu: bool) -> f64 {
    let spot = file_menu.centre().with_x(file_menu.left + 3);
    let place = if is_on_menu { file_menu.centre() } else { spot.with_x(WINDOW.x - 20) };
    let before = desktop.pixel(spot);
    desktop.xdotool(&["mousemove", &place.x.to_string(), &place.y.to_string()]);
    let start = Instant::now();
    while desktop.pixel(spot) == before {
        assert!(start.elapsed() < Duration::from_secs(20), "the window does not answer");
        sleep(Duration::from_millis(2));
    }
    start.elapsed().as_secs_f64() * 1e3
}

#[test]
#[ignore = "a benchmark"]
fn it_answers_while_it_loads_and_draws() {
    let mut desktop = Desktop::new(1.0);
    desktop.folder.write("slow.frag", SLOW_SHADER);
    let light =
        |index| format!("[[light]]\ntype = 'point'\nposition = [{index}, 5, 3]\nshadows = true\n");
    let ball = "[[object]]\nshape = { type = 'sphere', segments = 1000, rings = 500 }\nspin = [0, 20, 0]\n";
    let lights = String::from_iter((-4..4).map(light));
    desktop
        .folder
        .write("eight-shadows.toml", format!("version = 1\nrender.floor = true\n{ball}{lights}"));
    crate::support::export(
        &desktop.folder,
        "example:shadows",
        "spinning-shadows.toml --set=object.1.spin=[0,0,20]",
    );
    let written = ["slow.frag", "eight-shadows.toml", "spinning-shadows.toml"]
        .map(|name| desktop.folder.path(name));
    let models = ["bumpy_20m.glb", "nodes_cube_100k.glb", "nodes_cube_100k.toml"];
    let mut table = Table::new(&["Answer time", "Answers", "Median, ms", "Slowest, ms"]);
    for path in models.map(|name| model(name).into()).into_iter().chain(written) {
        desktop.folder.write("a.toml", "version = 1");
        desktop.start(&["a.toml"], &[]);
        let file_menu = desktop.area(Entry("File"));
        desktop.point_at(MENU_BAR);
        desktop.keys("ctrl+o");
        desktop.type_path(&path);
        // The pause lets the dialog close, and does not wait for the load.
        desktop.xdotool(&["key", "Return", "sleep", "0.12"]);
        let start = Instant::now();
        let turns = (0..).take_while(|_| start.elapsed() < Duration::from_secs(12));
        let times =
            Vec::from_iter(turns.map(|turn| answer_time(&desktop, file_menu, turn % 2 == 0)));
        assert!(!desktop.title().starts_with("a.toml"), "the file did not open");
        let slowest = times.iter().copied().fold(0.0, f64::max);
        let cells =
            [times.len() as f64, median(times), slowest].map(|figure| format!("{figure:.0}"));
        table.row(&format!("`{}`", path.file_name().unwrap().display()), &cells, slowest <= 100.0);
    }
    table.finish();
}

/// The frame rate in the status bar, which counts the scene's pictures and not the window's repaints.
fn shown_frame_rate(desktop: &Desktop) -> Option<f64> {
    desktop.statistics().strip_suffix(" fps")?.rsplit(' ').next()?.parse().ok()
}

#[test]
#[ignore = "a benchmark"]
fn every_example_orbits_at_30_frames_a_second() {
    let mut desktop = Desktop::new(1.0);
    let mut table = Table::new(&["Orbit", "Frames a second"]);
    let unknown = crate::support::errors(&desktop.folder.run(&["info", "example:?"]));
    let names = unknown.trim_end().trim_end_matches('.').rsplit(": ").next().unwrap().split(", ");
    for name in names {
        desktop.start(&[&format!("example:{name}")], &[]);
        desktop.keys("Escape");
        let from = desktop.near_centre(-300, -220);
        desktop.start_drag(Button::Left, from, ivec2(20, 0));
        let steps = (0..375)
            .map(|step| format!("mousemove {} {} sleep 0.008 ", from.x + 20 + step, from.y));
        let script = String::from_iter(steps);
        desktop.xdotool(&Vec::from_iter(script.split_whitespace()));
        let rate = shown_frame_rate(&desktop).unwrap_or(0.0);
        desktop.release(Button::Left);
        table.row(&format!("`example:{name}`"), &[format!("{rate}")], rate >= 30.0);
    }
    table.finish();
}

#[test]
#[ignore = "a benchmark"]
fn its_memory_is_level_after_a_thousand_edits_and_two_hundred_reloads() {
    let mut desktop = Desktop::new(1.0);
    let save = |desktop: &Desktop, round: u32| {
        let shade = [(round % 2 * 200) as u8, round as u8, 90];
        image::RgbImage::from_pixel(1024, 1024, shade.into())
            .save(desktop.folder.path("draft.png"))
            .unwrap();
        std::fs::rename(desktop.folder.path("draft.png"), desktop.folder.path("map.png")).unwrap();
        let corners = format!("v -9 -9 -3\nv 9 -9 -3\nv 0 {} -3\n", 9 + round);
        desktop.folder.write("part.obj", corners + &"f 1 2 3\n".repeat(3));
        let shader = format!("void main() {{ gl_FragColor = vec4(vec3(1.0 / {round}.5), 1.0); }}");
        desktop.folder.write("a.frag", shader);
    };
    save(&desktop, 0);
    desktop.folder.write(
        "a.toml",
        "version = 1\ncamera.position = [0, 0, 4]\nrender.samples = 1\n\
         [[object]]\nshape = { type = 'sphere', segments = 200 }\nmaterial = { model = 'unlit', diffuse_map = 'map.png' }\n\
         [[object]]\nfile = 'part.obj'\nmaterial.fragment = 'a.frag'",
    );
    desktop.start(&["a.toml"], &[]);
    let mut table = Table::new(&["After", "Resident memory, MiB"]);
    let spot = desktop.near_centre(20, 30);
    let mut first = None;
    for round in 1..=200 {
        // A turn, a copy, its deletion and two steps back. The copy moves the camera.
        desktop.click(spot);
        desktop.drag(Button::Left, spot, ivec2(9, 0));
        desktop.keys("ctrl+d Delete ctrl+z ctrl+z Home");
        save(&desktop, round);
        wait_for("the reload", || desktop.pixel(spot)[1] == round as u8);
        if round % 50 == 0 {
            desktop.idle();
            let status = about_process(&desktop, "status");
            let mut words = status.split_whitespace().skip_while(|word| *word != "VmRSS:");
            let resident = words.nth(1).unwrap().parse::<f64>().unwrap() / 1024.0;
            let is_level = resident <= 1.05 * *first.get_or_insert(resident);
            table.row(
                &format!("{} edits, {round} reloads", 5 * round),
                &[format!("{resident:.0}")],
                is_level,
            );
        }
    }
    table.finish();
}
