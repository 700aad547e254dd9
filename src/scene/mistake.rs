//! The classic mistakes, and what a learner is told about each.

use crate::param::{Choice, choices};
use crate::text::{tr, translate};

choices! {
    /// A classic mistake of graphics programming, which a scene can be drawn with.
    #[derive(PartialOrd, Ord)]
    pub enum Mistake {
        NormalMatrix => Choice::new("normal-matrix", "No normal matrix"),
        UnnormalizedNormals => Choice::new("unnormalized-normals", "Normals not normalized"),
        Gamma => Choice::new("gamma", "Wrong gamma"),
        TextureFlipped => Choice::new("texture-flipped", "Texture upside down"),
        ImageFlipped => Choice::new("image-flipped", "Image upside down"),
        Winding => Choice::new("winding", "Wrong winding"),
        NoDepthTest => Choice::new("no-depth-test", "No depth test"),
        TransformOrder => Choice::new("transform-order", "Transforms in the wrong order"),
        NormalMapGreen => Choice::new("normal-map-green", "Normal map's green inverted"),
        AspectRatio => Choice::new("aspect-ratio", "Wrong aspect ratio"),
    }
}

/// What a learner is told about a mistake.
pub struct Lesson {
    /// How to recognise the mistake.
    pub sign: String,
    pub cure: String,
    /// The cure, in OpenGL with GLM.
    pub code: &'static str,
}

impl Mistake {
    pub fn label(self) -> &'static str {
        translate(self.choice().label)
    }

    pub fn lesson(self) -> Lesson {
        let (sign, cure, code) = match self {
            Self::NormalMatrix => (
                tr!(
                    "With no matrix at all, the light turns along with an object. With the model matrix, highlights and dark sides are misplaced where a curved or slanted surface is scaled unevenly; a box hides this."
                ),
                tr!(
                    "Normals have to turn with the object, and tilt away from a stretch. Use the inverse transpose of the model matrix."
                ),
                "normal = transpose(inverse(mat3(model))) * aNormal;",
            ),
            Self::UnnormalizedNormals => (
                tr!(
                    "Objects get darker as they are scaled up and brighter as they shrink. On a coarse mesh, highlights fade between the vertices."
                ),
                tr!(
                    "The matrix and the interpolation both change a normal's length. Normalize it in the fragment shader."
                ),
                "vec3 n = normalize(normal);",
            ),
            Self::Gamma => (
                tr!(
                    "Without the conversion, shading is dark and falls off too soon. With one too many, all is pale and flat."
                ),
                tr!(
                    "Decode colour maps once, add up the light, and encode the result once. Do not also apply pow() in the shader."
                ),
                "glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, ...);\nglEnable(GL_FRAMEBUFFER_SRGB);",
            ),
            Self::TextureFlipped => (
                tr!("The shapes and the light are right, but every texture stands on its head."),
                tr!(
                    "Image files start with the top row, and OpenGL takes the first row for v = 0. Flip the image as it loads, or use 1 − v, but not both."
                ),
                "stbi_set_flip_vertically_on_load(true);",
            ),
            Self::ImageFlipped => (
                tr!("The whole picture is upside down, often only in a saved file."),
                tr!(
                    "glReadPixels gives the bottom row first, so reverse the rows before you save them. If the window is flipped too, check the sign of y in the projection."
                ),
                "stbi_flip_vertically_on_write(true);",
            ),
            Self::Winding => (
                tr!(
                    "You see the far side of each object from within. Flat objects vanish, and solids seem to turn the wrong way."
                ),
                tr!(
                    "List each triangle's corners counter-clockwise as seen from outside, and cull the back faces."
                ),
                "glFrontFace(GL_CCW);\nglCullFace(GL_BACK);",
            ),
            Self::NoDepthTest => (
                tr!("Whatever is drawn last covers the rest, however far away it is."),
                tr!(
                    "Ask for a depth buffer, switch the test on, and clear the depth in every frame."
                ),
                "glEnable(GL_DEPTH_TEST);\nglClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);",
            ),
            Self::TransformOrder => (
                tr!(
                    "Objects swing round the origin when they should turn in place, and scaling moves or shears them."
                ),
                tr!(
                    "The matrix on the right acts first. Write translation, then rotation, then scale."
                ),
                "model = translate(mat4(1), position);\nmodel = rotate(model, angle, axis);\nmodel = scale(model, size);",
            ),
            Self::NormalMapGreen => (
                tr!("Bumps look like dents when lit from above, yet right when lit from the side."),
                tr!(
                    "Green points up in OpenGL's normal maps and down in DirectX's. Negate y for the other kind, and check the sign of the bitangent."
                ),
                "vec3 n = texture(normalMap, uv).rgb * 2.0 - 1.0;\nn.y = -n.y; // Only for a DirectX map.",
            ),
            Self::AspectRatio => (
                tr!("Circles are ellipses, and the stretch changes with the window's shape."),
                tr!(
                    "Divide the width by the height as floats, since 1280 / 720 is 1 in integers. Do so again after each resize."
                ),
                "projection = perspective(fov, float(width) / float(height), near, far);",
            ),
        };
        Lesson { sign, cure, code }
    }
}
