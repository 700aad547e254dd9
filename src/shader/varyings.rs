//! Matches a fragment shader's varyings to a vertex shader's, and generates a vertex shader where
//! the user has none.

use std::collections::HashSet;
use std::fmt::Write;

use super::names::nearest;
use super::{Declaration, PREFIX, Scalar, ShaderSource, ShaderStage, Storage, Type};
use crate::problem::Problem;
use crate::text::tr;

/// The varyings that the built-in vertex shader can write, each with its value as a `vec4`. In the
/// code, `@` stands for the prefix.
const OUTPUTS: [(&str, &str); 3] = [
    ("FragPos", "@model * @aPos"),
    ("Normal", "vec4(@normalMatrix * @aNormal, 0.0)"),
    ("TexCoords", "@aTexCoords"),
];

/// The GLSL expression that the built-in vertex shader writes to this input.
fn built_in_value(input: &Declaration) -> Option<String> {
    let (_, value) = OUTPUTS.iter().find(|(name, _)| *name == input.name && !input.is_array)?;
    let Type::Vector(Scalar::Float, width) = input.kind else { return None };
    Some(format!("({value}).{}", &"xyzw"[..width]))
}

/// Generates the built-in vertex shader for a fragment shader. Its outputs copy the fragment
/// shader's declarations, so that their types and qualifiers agree.
pub fn built_in_vertex_shader(fragment: &ShaderSource) -> ShaderSource {
    let mut code = format!("{}\n", fragment.version);
    code += "in vec4 @aPos, @aTexCoords;\nin vec3 @aNormal;\n\
             uniform mat4 @model, @u_matViewProjection;\nuniform mat3 @normalMatrix;\n";
    let mut body = String::new();
    let mut names = HashSet::new();
    let mut statements = HashSet::new();
    for input in fragment.declared(Storage::In) {
        let Some(value) = built_in_value(input).filter(|_| names.insert(input.access())) else {
            continue;
        };
        let Declaration { statement, keyword, .. } = input;
        if statements.insert(statement.start) {
            let [before, after] = [statement.start..keyword.start, keyword.end..statement.end];
            let _ = writeln!(code, "{}out{}", &fragment.body[before], &fragment.body[after]);
        }
        let _ = writeln!(body, "{} = {value};", input.access());
    }
    let _ = write!(code, "void main() {{\n{body}gl_Position = @u_matViewProjection * @aPos;\n}}");
    ShaderSource::new(
        tr!("the built-in vertex shader"),
        ShaderStage::Vertex,
        &code.replace('@', PREFIX),
    )
}

/// Whether a vertex shader writes a varying. `None` is the built-in vertex shader. A user's may
/// declare an output through a macro, so any mention counts.
pub(super) fn feeds(vertex: Option<&ShaderSource>, input: &Declaration) -> bool {
    match vertex {
        None => built_in_value(input).is_some(),
        Some(vertex) => {
            let is_at_location = |output: &Declaration| output.location == input.location;
            vertex.mentions(&input.name) > 0
                || input.location.is_some() && vertex.declared(Storage::Out).any(is_at_location)
        }
    }
}

/// Whether a vertex shader writes all the unconditional inputs of a fragment shader. `None` is the
/// built-in vertex shader.
pub fn varyings_match(fragment: &ShaderSource, vertex: Option<&ShaderSource>) -> bool {
    fragment.declared(Storage::In).all(|input| input.is_conditional || feeds(vertex, input))
}

/// The problem to report if the vertex shader does not write this input of the fragment shader.
pub fn unmatched_varying(
    fragment: &ShaderSource,
    vertex: Option<&ShaderSource>,
    input: &Declaration,
) -> Option<Problem> {
    if feeds(vertex, input) {
        return None;
    }
    let name = &input.name;
    let advice = match vertex {
        None => tr!(
            "The nearest name that is fed is `{name}`. Any other needs a `vertex` shader of your own.",
            name = nearest(name, OUTPUTS.iter().map(|(output, _)| output.to_string()))?
        ),
        Some(vertex) => {
            match nearest(name, vertex.declared(Storage::Out).map(|output| output.name.clone())) {
                Some(name) => {
                    tr!(
                        "The nearest output of {file} is `{name}`.",
                        file = vertex.name,
                        name = name
                    )
                }
                None => tr!("{file} has no outputs.", file = vertex.name),
            }
        }
    };
    Some(fragment.problem(input.line, tr!("Nothing feeds `{name}`.", name = name), &advice))
}
