//! Puts a `main` of ours round a user's. It serves tiles, alpha, shadows, outlines and the probe,
//! and leaves the user's own numbers as they are.

use std::collections::HashSet;
use std::fmt::Write;

use super::varyings::feeds;
use super::{Declaration, PREFIX, ShaderSource, Storage, Type};

/// Four numbers of an input of the fragment shader: all of it, or a column.
pub struct Channel {
    pub name: String,
    pub width: usize,
    /// Its index among the declarations.
    declaration: usize,
}

/// `vertex` is the user's, if there is one.
pub fn channels(fragment: &ShaderSource, vertex: Option<&ShaderSource>) -> Vec<Channel> {
    let mut channels = Vec::new();
    for (declaration, input) in fragment.declarations.iter().enumerate() {
        let is_declared = |own: &ShaderSource| {
            own.declared(Storage::Out).any(|out| out.name == input.name || input.location.is_some())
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

fn joined(source: &ShaderSource, defines: &str, body: &str, ours: &str) -> String {
    let (version, ours) = (&source.version, ours.replace('@', PREFIX));
    let defines = defines.replace('@', PREFIX);
    format!("{version}\n{defines}\n#define main {PREFIX}main\n{body}\n#undef main\n{ours}")
}

pub fn wrapped_vertex(vertex: &ShaderSource) -> String {
    joined(vertex, "", &vertex.body, include_str!("../../shaders/custom.vert"))
}

/// The user's outputs become plain variables, which `custom.frag` then reads. In `defines`, `@`
/// stands for the prefix.
pub fn wrapped_fragment(fragment: &ShaderSource, channels: &[Channel], defines: &str) -> String {
    let (mut body, mut done, mut seen) = (String::new(), 0, HashSet::new());
    let between = fragment.declarations.iter().enumerate();
    for (index, own) in between.filter(|(_, own)| own.storage != Storage::Uniform) {
        if seen.insert(own.statement.start) {
            body += &fragment.body[done..own.statement.start];
            let start =
                if own.storage == Storage::Out { own.type_start } else { own.statement.start };
            body += &fragment.body[start..own.statement.end];
            done = own.statement.end;
        }
        // Only the driver knows which declarations an `#if` leaves in.
        let _ = write!(body, "\n#define {PREFIX}has_{index}\n");
    }
    body += &fragment.body[done..];

    let mut ours = String::from("vec4 @noted_input(int @wanted) {\n");
    for (number, Channel { name, width, declaration }) in channels.iter().enumerate() {
        let value = as_vec4(name, *width);
        let _ = writeln!(ours, "#if defined(@NOTES) && defined(@has_{declaration})");
        let _ = writeln!(ours, "if (@wanted == {number}) return {value};\n#endif");
    }
    ours += "return vec4(0.0);\n}\n";
    joined(
        fragment,
        defines,
        &body,
        &(ours + &output(fragment) + include_str!("../../shaders/custom.frag")),
    )
}

/// Defines `@written`, which is what the user wrote, and `@pixel`, which is where ours goes.
fn output(fragment: &ShaderSource) -> String {
    let outputs = fragment.declarations.iter().enumerate();
    let mut outputs: Vec<(_, &Declaration)> =
        outputs.filter(|(_, own)| own.storage == Storage::Out).collect();
    outputs.sort_by_key(|(_, own)| own.location.unwrap_or(0));
    let mut code = String::from("#if 0\n");
    for (index, own) in outputs {
        let Type::Vector(_, width) = own.kind else { continue };
        let value =
            as_vec4(&format!("{}{}", own.name, if own.is_array { "[0]" } else { "" }), width);
        let _ = writeln!(
            code,
            "#elif defined(@has_{index})\nout vec4 @pixel;\n#define @written {value}"
        );
    }
    let built_in =
        if fragment.mentions("gl_FragData") > 0 { "gl_FragData[0]" } else { "gl_FragColor" };
    code + &format!("#else\n#define @pixel {built_in}\n#define @written {built_in}\n#endif\n")
}
