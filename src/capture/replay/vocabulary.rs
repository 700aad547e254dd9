//! The calls that the replay leaves out, and those that it cannot make.

use crate::capture::frame::Interface;
use crate::problem::Problem;
use crate::text::tr;
use crate::trace::Call;

/// The starts of the names of functions that change no pixel.
const WITHOUT_EFFECT: [&str; 28] = [
    "glBeginQuery",
    "glCheck",
    "glClientWaitSync",
    "glDebugMessage",
    "glDeleteSync",
    "glDiscardFramebuffer",
    "glEndQuery",
    "glFenceSync",
    "glFinish",
    "glFlush",
    "glGet",
    "glInsertEventMarker",
    "glInvalidate",
    "glIs",
    "glLabelObject",
    "glMaxShaderCompilerThreads",
    "glMemoryBarrier",
    "glObjectLabel",
    "glObjectPtrLabel",
    "glPopDebugGroup",
    "glPopGroupMarker",
    "glPushDebugGroup",
    "glPushGroupMarker",
    "glQueryCounter",
    "glReleaseShaderCompiler",
    "glTextureBarrier",
    "glValidateProgram",
    "glWaitSync",
];

/// The starts of the names of functions that set fixed-function state, which a shader can ignore.
const FIXED_FUNCTION_STATE: [&str; 25] = [
    "glClientActiveTexture",
    "glColor3",
    "glColor4",
    "glColorMaterial",
    "glDisableClientState",
    "glEnableClientState",
    "glFog",
    "glFrustum",
    "glLight",
    "glLoadIdentity",
    "glLoadMatrix",
    "glMaterial",
    "glMatrixMode",
    "glMultMatrix",
    "glNormal3",
    "glOrtho",
    "glPopMatrix",
    "glPushMatrix",
    "glRotate",
    "glScale",
    "glShadeModel",
    "glTexCoord2",
    "glTexEnv",
    "glTexGen",
    "glTranslate",
];

/// The starts of the names of functions that draw, or give vertices, as only old OpenGL does.
const FIXED_FUNCTION_DRAWING: [&str; 20] = [
    "glBitmap",
    "glCallList",
    "glColorPointer",
    "glDrawPixels",
    "glEndList",
    "glGenLists",
    "glInterleavedArrays",
    "glNewList",
    "glNormalPointer",
    "glPopAttrib",
    "glPopClientAttrib",
    "glPushAttrib",
    "glPushClientAttrib",
    "glRasterPos",
    "glRect",
    "glTexCoordPointer",
    "glVertex2",
    "glVertex3",
    "glVertexPointer",
    "glWindowPos",
];

/// The starts of the names by which a shader reads fixed-function state.
const FIXED_FUNCTION_VARIABLES: [&str; 10] = [
    "gl_Color",
    "gl_Normal",
    "gl_ModelView",
    "gl_Projection",
    "gl_LightSource",
    "gl_FrontMaterial",
    "gl_TextureMatrix",
    "gl_Fog",
    "gl_FrontLight",
    "gl_LightModel",
];

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

pub fn is_without_effect(name: &str) -> bool {
    starts_with_any(name, &WITHOUT_EFFECT) || name == "glProgramParameteri"
}

pub fn sets_fixed_function_state(name: &str) -> bool {
    starts_with_any(name, &FIXED_FUNCTION_STATE)
}

pub fn draws_by_fixed_function(name: &str) -> bool {
    starts_with_any(name, &FIXED_FUNCTION_DRAWING) || name == "glBegin" || name == "glEnd"
}

pub fn reads_fixed_function_state(interface: &Interface) -> bool {
    let names =
        interface.uniforms.iter().map(|slot| &slot.name).chain(&interface.built_in_attributes);
    names.into_iter().any(|name| starts_with_any(name, &FIXED_FUNCTION_VARIABLES))
}

/// Whether the replay keeps a capability to itself. The client arrays would make the driver read an
/// address.
pub fn is_withheld(capability: u32) -> bool {
    const CLIENT_ARRAYS: [u32; 8] =
        [0x8074, 0x8075, 0x8076, 0x8077, 0x8078, 0x8079, 0x8457, 0x845e];
    CLIENT_ARRAYS.contains(&capability)
        || [glow::DEBUG_OUTPUT, glow::DEBUG_OUTPUT_SYNCHRONOUS].contains(&capability)
}

/// The error for a call that the replay cannot make.
pub fn unsupported(call: &Call) -> Problem {
    let is_old = draws_by_fixed_function(call.name()) || sets_fixed_function_state(call.name());
    Problem::new(
        tr!(
            "Call {number} is `{call}`, which Shapelight cannot replay.",
            number = call.number,
            call = call
        ),
        if is_old {
            tr!(
                "It checks programs that draw with shaders and their own uniforms, and not the fixed-function pipeline."
            )
        } else {
            tr!(
                "It replays most of OpenGL 3.3, OpenGL ES 3 and direct state access. No picture is made without this call."
            )
        },
    )
}
