//! Wraps a user's `main` in ours. The wrapper serves tiles, alpha, shadows, outlines and the probe,
//! and leaves the user's values as they are.

use std::collections::HashSet;
use std::fmt::Write;

use super::varyings::feeds;
use super::{Declaration, PREFIX, ShaderSource, Storage, Type};

/// Up to four components of a fragment shader's input: a whole vector, or a matrix column.
pub struct Channel {
    pub name: String,
    pub width: usize,
    /// The index of the input among the shader's declarations.
    declaration: usize,
}

/// The channels of a fragment shader's varyings. `vertex` is the user's vertex shader, if there is
/// one.
pub fn channels(fragment: &ShaderSource, vertex: Option<&ShaderSource>) -> Vec<Channel> {
    let mut channels = Vec::new();
    for (declaration, input) in fragment.declarations.iter().enumerate() {
        let is_declared = |vertex: &ShaderSource| {
            vertex
                .declared(Storage::Out)
                .any(|output| output.name == input.name || input.location.is_some())
        };
        if input.storage == Storage::In
            && !input.is_array
            && feeds(vertex, input)
            && vertex.is_none_or(is_declared)
        {
            let name = input.access();
            match input.kind {
                Type::Vector(_, width) => channels.push(Channel { name, width, declaration }),
                Type::Matrix(width) => channels.extend((0..width).map(|column| Channel {
                    name: format!("{name}[{column}]"),
                    width,
                    declaration,
                })),
                _ => {}
            }
        }
    }
    channels
}

fn as_vec4(value: &str, width: usize) -> String {
    format!("vec4({value}{})", [", 0.0", ", 0.0", ", 1.0", ""][width - 1..].concat())
}

fn joined(source: &ShaderSource, defines: &str, body: &str, wrapper: &str) -> String {
    let (version, wrapper) = (&source.version, wrapper.replace('@', PREFIX));
    let defines = defines.replace('@', PREFIX);
    format!("{version}\n{defines}\n#define main {PREFIX}main\n{body}\n#undef main\n{wrapper}")
}

pub fn wrapped_vertex(vertex: &ShaderSource) -> String {
    joined(vertex, "", &vertex.body, include_str!("../../shaders/custom.vert"))
}

/// Wraps a fragment shader. The user's outputs become plain variables, which `custom.frag` then
/// reads. In `defines`, `@` stands for the prefix.
pub fn wrapped_fragment(fragment: &ShaderSource, channels: &[Channel], defines: &str) -> String {
    let mut body = String::new();
    let mut done = 0;
    let mut seen = HashSet::new();
    let declarations = fragment.declarations.iter().enumerate();
    for (index, declaration) in
        declarations.filter(|(_, declaration)| declaration.storage != Storage::Uniform)
    {
        if seen.insert(declaration.statement.start) {
            body += &fragment.body[done..declaration.statement.start];
            let start = if declaration.storage == Storage::Out {
                declaration.type_start
            } else {
                declaration.statement.start
            };
            body += &fragment.body[start..declaration.statement.end];
            done = declaration.statement.end;
        }
        // Only the driver knows which declarations an `#if` leaves in.
        let _ = write!(body, "\n#define {PREFIX}has_{index}\n");
    }
    body += &fragment.body[done..];

    let mut wrapper = String::from("vec4 @debug_input(int @wanted) {\n");
    for (number, Channel { name, width, declaration }) in channels.iter().enumerate() {
        let value = as_vec4(name, *width);
        let _ = writeln!(wrapper, "#if defined(@DEBUG_OUTPUT) && defined(@has_{declaration})");
        let _ = writeln!(wrapper, "if (@wanted == {number}) return {value};\n#endif");
    }
    wrapper += "return vec4(0.0);\n}\n";
    wrapper += &output(fragment);
    let depth =
        if fragment.mentions("gl_FragDepth") > 0 { "gl_FragDepth" } else { "gl_FragCoord.z" };
    // `gl_FragCoord` may be a macro for the user's code, which moves it to the whole picture.
    let _ = writeln!(
        wrapper,
        "#ifdef @MOVED_FRAG_COORD\n#undef gl_FragCoord\n#endif\n#define @DEPTH {depth}"
    );
    wrapper += concat!(
        "#ifdef @PEELED\n",
        include_str!("../../shaders/peeling.glsl"),
        "#endif\n",
        include_str!("../../shaders/depth_ranges.glsl"),
        include_str!("../../shaders/custom.frag")
    );
    joined(fragment, defines, &body, &wrapper)
}

/// GLSL that defines `@written`, the colour that the user wrote, and `@pixel`, the output that the
/// wrapper writes.
fn output(fragment: &ShaderSource) -> String {
    let outputs = fragment.declarations.iter().enumerate();
    let mut outputs: Vec<(_, &Declaration)> =
        outputs.filter(|(_, declaration)| declaration.storage == Storage::Out).collect();
    outputs.sort_by_key(|(_, declaration)| declaration.location.unwrap_or(0));
    let mut code = String::from("#if 0\n");
    for (index, declaration) in outputs {
        let Type::Vector(_, width) = declaration.kind else { continue };
        let value = as_vec4(
            &format!("{}{}", declaration.name, if declaration.is_array { "[0]" } else { "" }),
            width,
        );
        let _ = writeln!(
            code,
            "#elif defined(@has_{index})\nout vec4 @pixel;\n#define @written {value}"
        );
    }
    let built_in =
        if fragment.mentions("gl_FragData") > 0 { "gl_FragData[0]" } else { "gl_FragColor" };
    code + &format!("#else\n#define @pixel {built_in}\n#define @written {built_in}\n#endif\n")
}
