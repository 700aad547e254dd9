//! What a comparison can name as the reason for a difference.

use crate::explain::Line;
use crate::explain::lines::{lesson, lesson_lines};
use crate::frame::Term;
use crate::scene::mistake::{Lesson, Mistake};
use crate::text::tr;

/// A reason why a picture differs from the correct one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Mistake(Mistake),
    /// A term of the lighting is left out, or comes out as 0.
    Missing(Term),
}

impl Cause {
    /// The cause's name in the output, which scripts depend on.
    pub fn word(self) -> &'static str {
        match self {
            Self::Mistake(mistake) => mistake.word(),
            Self::Missing(Term::Ambient) => "missing-ambient",
            Self::Missing(Term::Diffuse) => "missing-diffuse",
            Self::Missing(Term::Specular) => "missing-specular",
        }
    }

    /// The cause's sort key in a list of several.
    pub fn rank(self) -> usize {
        match self {
            Self::Mistake(mistake) => mistake as usize,
            Self::Missing(term) => Mistake::ALL.len() + term as usize,
        }
    }

    /// Lines that say how to recognise the cause, and how to fix it.
    pub fn lesson(self) -> Vec<Line> {
        let (title, sign, cure, code) = match self {
            Self::Mistake(mistake) => return lesson(mistake),
            Self::Missing(Term::Ambient) => (
                tr!("No ambient term"),
                tr!(
                    "Everything is a little too dark, and what faces away from the light is black."
                ),
                tr!("Add the ambient term to the sum, and check that its uniforms are set."),
                "vec3 result = ambient + diffuse + specular;",
            ),
            Self::Missing(Term::Diffuse) => (
                tr!("No diffuse term"),
                tr!("Faces toward the light are as dark as those that face away from it."),
                tr!(
                    "The term is left out, or comes out as 0. Check that the normals reach the shader, that the light's uniforms are set, and that its direction points to the light."
                ),
                "vec3 l = normalize(lightPos - fragPos);\nvec3 diffuse = max(dot(n, l), 0.0) * lightColor;",
            ),
            Self::Missing(Term::Specular) => (
                tr!("No specular term"),
                tr!("The shading is right, but there is no highlight."),
                tr!(
                    "The term is left out, or comes out as 0. Check that the camera's position and the specular colour or map are set, and that reflect() gets the direction from the light."
                ),
                "vec3 v = normalize(viewPos - fragPos);\nfloat shine = pow(max(dot(v, reflect(-l, n)), 0.0), shininess);",
            ),
        };
        lesson_lines(&title, Lesson { sign, cure, code })
    }
}
