//! The short loop that generates a shape, in C++ or in Rust. The templates are in `assets/loops`.

use crate::formula::Language;
use crate::param::{Value, ValueType};
use crate::problem::{Problem, Result};
use crate::scene::{Id, Scene};
use crate::shapes::{Closure, Shape, Surface};
use crate::text::{excerpt, tr};

macro_rules! template {
    ($name:literal) => {
        [
            include_str!(concat!("../../assets/loops/", $name, ".cpp")),
            include_str!(concat!("../../assets/loops/", $name, ".rs")),
        ]
    };
}

/// Each shape's word, and its templates in the order of [`Language`].
const TEMPLATES: [(&str, [&str; 2]); 6] = [
    ("box", template!("box")),
    ("sphere", template!("sphere")),
    ("cylinder", template!("cylinder")),
    ("cone", template!("cylinder")),
    ("torus", template!("torus")),
    ("surface", template!("surface")),
];

/// The keys that no template has, and that only choose the values of others or have no effect alone.
const IMPLIED_KEYS: [&str; 5] = ["type", "tolerance", "bevel_steps", "u", "v"];

/// The code for the shape of the `chosen` object, or else of the scene's only one, in the shape's own space.
pub fn generating_loop(scene: &Scene, chosen: Option<Id>, language: Language) -> Result<String> {
    let only = if let [only] = &scene.objects[..] { Some(only.id) } else { None };
    let object = chosen.or(only).and_then(|id| scene.object(id)).ok_or_else(|| {
        Problem::new(tr!("A loop is for one shape."), tr!("Select one, or name it with --object."))
    })?;
    let arrays = || tr!("Its arrays can be copied or exported.");
    let found = object.shape.as_ref().and_then(|shape| {
        Some((shape, TEMPLATES.iter().find(|(word, _)| *word == shape.kind().name.word)?))
    });
    let Some((shape, (word, templates))) = found else {
        let cause = tr!(
            "`{name}` is no box, sphere, cylinder, cone, torus or surface, so it has no loop.",
            name = excerpt(object.name())
        );
        return Err(Problem::new(cause, arrays()));
    };
    let template = templates[language as usize];
    let is_left_out =
        |key: &str| !IMPLIED_KEYS.contains(&key) && !template.contains(&format!("${key}"));
    let mut params = shape.params().into_iter();
    if let Some(param) = params.find(|param| {
        is_left_out(param.key()) && shape.settings.value(param) != param.default_value()
    }) {
        return Err(Problem::new(
            tr!("The loop is for a shape without `{key}`.", key = param.key()),
            arrays(),
        ));
    }
    let mut values = if *word == "surface" { of_surface(shape, language)? } else { Vec::new() };
    values.extend(numbers(shape));
    // A cone has no key for its top.
    values.push(("top_radius".into(), "0.0".into()));
    values
        .extend([("name".into(), (*word).into()), ("Name".into(), shape.kind().name.label.into())]);
    Ok(template!("head")[language as usize].to_owned() + &filled(template, &values))
}

fn numbers(shape: &Shape) -> Vec<(String, String)> {
    let settings = shape.completed();
    let params = shape.geometry_params().into_iter();
    let texts = params.map(|param| {
        let text = match (param.value_type, settings.value(param)) {
            (ValueType::Count(_), Value::Number(count)) => count.to_string(),
            (_, value) => {
                Vec::from_iter(value.numbers().iter().map(|number| format!("{number:?}")))
                    .join(", ")
            }
        };
        (param.key().to_owned(), text)
    });
    texts.collect()
}

/// Puts the first value of each name in the place of its `$name`. A line that this leaves blank goes, and the
/// further lines of a value are indented like its first.
fn filled(template: &str, values: &[(String, String)]) -> String {
    let mut code = String::new();
    for line in template.lines() {
        let indent = &line[..line.len() - line.trim_start().len()];
        let mut pieces = line.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
            let (name, rest) = piece.split_at(end.unwrap_or(piece.len()));
            let value = values.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value);
            text += &(value.replace('\n', &format!("\n{indent}")) + rest);
        }
        if line.is_empty() || !text.trim().is_empty() {
            code += &(text + "\n");
        }
    }
    // A surface's formulas need not use π.
    if code.matches("PI").count() == 1 {
        code = String::from_iter(code.split_inclusive('\n').filter(|line| !line.contains("PI")));
    }
    code
}

/// A range's end as code, with π where it is a simple multiple of that.
fn end_of_range(value: f64) -> String {
    let multiple = value / std::f64::consts::PI;
    match multiple {
        1.0 => "PI".into(),
        -1.0 => "-PI".into(),
        _ if multiple != 0.0 && (4.0 * multiple).fract() == 0.0 && multiple.abs() < 1000.0 => {
            format!("{multiple:?} * PI")
        }
        _ => format!("{value:?}"),
    }
}

fn of_surface(shape: &Shape, language: Language) -> Result<Vec<(String, String)>> {
    let surface = Surface::new(&shape.completed())?;
    let (_, closure) = surface.tessellate()?;
    if closure.is_irregular {
        return Err(Problem::new(
            tr!(
                "The surface passes through a pole, or its edges meet in a way that a short loop cannot close."
            ),
            tr!("Its arrays can be copied or exported."),
        ));
    }
    let pick = |cpp: &str, rust: &str| [cpp, rust][language as usize].to_owned();
    let [[u_from, u_to], [v_from, v_to]] = surface.ranges.map(|ends| ends.map(end_of_range));
    let [x, y, z] = [0, 1, 2].map(|formula| surface.formulas.code(formula, language));
    let share = pick("double(column) / segments", "column as f64 / segments as f64");
    let (swap, u_of_image) = if closure.is_flipped {
        let swap = pick("a.swap(b);", "let (a, b) = (b, a);");
        (swap + " // The surface faces the other way.", format!("1.0 - {share}"))
    } else {
        (String::new(), share)
    };
    let (seams, [column, row]) = seams(&closure, language);
    let values = [
        ("helpers", surface.formulas.helpers(language).join("\n")),
        ("u_from", u_from),
        ("u_to", u_to),
        ("v_from", v_from),
        ("v_to", v_to),
        ("x", x),
        ("y", y),
        ("z", z),
        ("swap", swap),
        ("seams", seams),
        ("column", column.into()),
        ("row", row.into()),
        ("u_of_image", u_of_image),
        ("triangles", triangles(&closure, language)),
    ];
    Ok(values.map(|(name, value)| (name.into(), value)).into())
}

/// The lines that take the vertices of seams and poles from one place of the grid, and the names of that place.
fn seams(
    Closure { wraps, poles, .. }: &Closure,
    language: Language,
) -> (String, [&'static str; 2]) {
    let (steps, counts, places) = (["column", "row"], ["segments", "rings"], ["i", "j"]);
    let (mut lines, mut names) = (Vec::new(), steps);
    for axis in 0..2 {
        let (step, count, other) = (steps[axis], counts[axis], 1 - axis);
        let ends =
            [format!("{} == 0", steps[other]), format!("{} == {}", steps[other], counts[other])];
        let at_pole = ends
            .into_iter()
            .zip(poles[other])
            .filter_map(|(test, is_pole)| is_pole.then_some(test));
        let at_pole = Vec::from_iter(at_pole).join(" || ");
        let wrapped = if wraps[axis] { format!("{step} % {count}") } else { step.into() };
        let value = match (&at_pole[..], language) {
            ("", _) if !wraps[axis] => continue,
            ("", _) => wrapped,
            (_, Language::Cpp) => format!("{at_pole} ? 0 : {wrapped}"),
            (_, Language::Rust) => format!("if {at_pole} {{ 0 }} else {{ {wrapped} }}"),
        };
        names[axis] = places[axis];
        lines.push(format!(
            "{} {} = {value};",
            ["unsigned", "let"][language as usize],
            places[axis]
        ));
    }
    if !lines.is_empty() {
        lines.insert(0, "// The vertices of a seam or a pole get exactly one position, or rounding would leave a crack.".into());
    }
    (lines.join("\n"), names)
}

/// The lines that add a cell's triangles, leaving out those that a pole gives no area.
fn triangles(Closure { poles, is_flipped, .. }: &Closure, language: Language) -> String {
    let halves = [
        (
            ["low", "low + 1", "high + 1"],
            [(poles[1][0], "row > 0"), (poles[0][1], "column + 1 < segments")],
        ),
        (
            ["low", "high + 1", "high"],
            [(poles[1][1], "row + 1 < rings"), (poles[0][0], "column > 0")],
        ),
    ];
    let line = |([a, b, c], tests): ([&str; 3], [(bool, &str); 2])| {
        let corners = if *is_flipped { [a, c, b] } else { [a, b, c] }.join(", ");
        let test =
            Vec::from_iter(tests.into_iter().filter_map(|(is_pole, test)| is_pole.then_some(test)))
                .join(" && ");
        match (language, &test[..]) {
            (Language::Cpp, "") => format!("mesh.addTriangle({corners});"),
            (Language::Cpp, _) => format!("if ({test}) mesh.addTriangle({corners});"),
            (Language::Rust, "") => format!("mesh.indices.extend([{corners}]);"),
            (Language::Rust, _) => {
                format!("if {test} {{\n    mesh.indices.extend([{corners}]);\n}}")
            }
        }
    };
    let remark = poles
        .as_flattened()
        .contains(&true)
        .then(|| "// At a pole, one of a cell's two triangles has no area.".into());
    Vec::from_iter(remark.into_iter().chain(halves.map(line))).join("\n")
}
