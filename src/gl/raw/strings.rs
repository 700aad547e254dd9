//! OpenGL's functions that take or give text, made safe: sources, logs and the names of variables.

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use super::functions::{Functions, invoke};

const MAX_TEXT: usize = 1 << 16;

/// An active attribute or uniform.
pub struct Variable {
    pub name: String,
    pub data_type: u32,
    /// The length of an array, or 1.
    pub length: usize,
}

fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// The text that `fill` writes into room for [`MAX_TEXT`] bytes.
fn written_text(fill: impl FnOnce(*mut c_char)) -> String {
    let mut bytes = vec![0u8; MAX_TEXT];
    fill(bytes.as_mut_ptr().cast());
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
}

impl Functions {
    pub fn shader_source(&self, shader: u32, text: &[u8]) {
        let (start, length) = (text.as_ptr(), i32::try_from(text.len()).unwrap_or(0));
        // SAFETY: these are the function's types, and it reads one string of that length.
        unsafe {
            invoke!(self, "glShaderSource", (shader => u32, 1 => i32, &start => *const *const u8, &length => *const i32))
        }
    }

    /// The log of a program's link, or else of a shader's compilation.
    pub fn log(&self, object: u32, is_program: bool) -> String {
        let function = if is_program { "glGetProgramInfoLog" } else { "glGetShaderInfoLog" };
        // SAFETY: these are the function's types, and the text has the room that we state.
        written_text(|text| unsafe {
            invoke!(self, function, (object => u32, MAX_TEXT as i32 => i32, ptr::null_mut() => *mut i32, text => *mut c_char))
        })
    }

    pub fn bind_attribute_location(&self, program: u32, location: u32, name: &str) {
        self.bind_location("glBindAttribLocation", program, location, name);
    }

    pub fn bind_output_location(&self, program: u32, location: u32, name: &str) {
        self.bind_location("glBindFragDataLocation", program, location, name);
    }

    fn bind_location(&self, function: &'static str, program: u32, location: u32, name: &str) {
        let name = c_string(name);
        // SAFETY: these are the types of both functions, and the name ends with a zero.
        unsafe {
            invoke!(self, function, (program => u32, location => u32, name.as_ptr() => *const c_char))
        }
    }

    /// Has the next link set up transform feedback of some outputs.
    pub fn feed_back(&self, program: u32, names: &[impl AsRef<str>], mode: u32) {
        let names = Vec::from_iter(names.iter().map(|name| c_string(name.as_ref())));
        let pointers = Vec::from_iter(names.iter().map(|name| name.as_ptr()));
        // SAFETY: these are the function's types, and it reads so many names that end with a zero.
        unsafe {
            invoke!(self, "glTransformFeedbackVaryings", (program => u32, names.len() as i32 => i32, pointers.as_ptr() => *const *const c_char, mode => u32))
        }
    }

    pub fn attribute_location(&self, program: u32, name: &str) -> i32 {
        self.location("glGetAttribLocation", program, name)
    }

    pub fn uniform_location(&self, program: u32, name: &str) -> i32 {
        self.location("glGetUniformLocation", program, name)
    }

    pub fn uniform_block_index(&self, program: u32, name: &str) -> i32 {
        self.location("glGetUniformBlockIndex", program, name)
    }

    fn location(&self, function: &'static str, program: u32, name: &str) -> i32 {
        let name = c_string(name);
        // SAFETY: these are the types of all three functions, and the name ends with a zero.
        unsafe { invoke!(self, function, (program => u32, name.as_ptr() => *const c_char) -> i32) }
    }

    pub fn active_attributes(&self, program: u32) -> Vec<Variable> {
        self.variables("glGetActiveAttrib", program, glow::ACTIVE_ATTRIBUTES)
    }

    pub fn active_uniforms(&self, program: u32) -> Vec<Variable> {
        self.variables("glGetActiveUniform", program, glow::ACTIVE_UNIFORMS)
    }

    fn variables(&self, function: &'static str, program: u32, count: u32) -> Vec<Variable> {
        let variable = |index: i32| {
            let (mut length, mut data_type) = (0, 0);
            // SAFETY: these are the types of both functions, and the text has the room that we state.
            let name = written_text(|text| unsafe {
                invoke!(self, function, (program => u32, index => i32, MAX_TEXT as i32 => i32, ptr::null_mut() => *mut i32, &mut length => *mut i32, &mut data_type => *mut u32, text => *mut c_char))
            });
            Variable { name, data_type, length: length as usize }
        };
        (0..self.of_program(program, count)[0]).map(variable).collect()
    }

    /// A property of the active uniform with this index, such as its offset in its block.
    pub fn of_uniform(&self, program: u32, index: u32, name: u32) -> i32 {
        let mut value = 0;
        // SAFETY: these are the function's types, and it reads and writes one value.
        unsafe {
            invoke!(self, "glGetActiveUniformsiv", (program => u32, 1 => i32, &index => *const u32, name => u32, &mut value => *mut i32))
        };
        value
    }

    /// Has the current context log its errors, and nothing else, for [`Self::take_error`].
    pub fn log_errors(&self) {
        self.glEnable(glow::DEBUG_OUTPUT);
        self.glEnable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
        for (source, kind, is_on) in [
            (glow::DONT_CARE, glow::DONT_CARE, 0),
            (glow::DEBUG_SOURCE_API, glow::DEBUG_TYPE_ERROR, 1),
        ] {
            // SAFETY: these are the function's types, and the list of IDs is empty.
            unsafe {
                invoke!(self, "glDebugMessageControl", (source => u32, kind => u32, glow::DONT_CARE => u32, 0 => i32, ptr::null() => *const u32, is_on => u8))
            }
        }
        self.take_error();
    }

    /// The first error since the last call of this, with the driver's words for it.
    pub fn take_error(&self) -> Option<(u32, String)> {
        let code = Some(self.glGetError()).filter(|code| *code != glow::NO_ERROR)?;
        let next_message = || {
            let none = ptr::null_mut::<c_void>();
            // SAFETY: these are the function's types, null is allowed for all lists, and the text has
            // the room that we state.
            let message = written_text(|text| unsafe {
                invoke!(self, "glGetDebugMessageLog", (1 => u32, MAX_TEXT as i32 => i32, none => *mut c_void, none => *mut c_void, none => *mut c_void, none => *mut c_void, none => *mut c_void, text => *mut c_char) -> u32);
            });
            Some(message).filter(|message| !message.is_empty())
        };
        let messages = Vec::from_iter(std::iter::from_fn(next_message).take(1024));
        // A driver may hold one flag of each kind.
        (0..8).find(|_| self.glGetError() == glow::NO_ERROR);
        Some((code, messages.into_iter().next().unwrap_or_default()))
    }
}
