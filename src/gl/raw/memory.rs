//! OpenGL's functions that read or write our memory, made safe. Pixels always pass through a buffer
//! object, so that the driver checks their number.

use std::ptr;

use glam::UVec2;

use super::functions::{Functions, invoke};

/// More values than any query that we make returns.
const ROOM: usize = 32;

/// The kinds of object that are made in batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Buffer,
    Framebuffer,
    Query,
    Renderbuffer,
    Sampler,
    Texture,
    VertexArray,
}

/// The indices of a draw call, within the bound element buffer.
#[derive(Clone, Copy)]
pub struct Indices {
    pub data_type: u32,
    pub offset: usize,
    pub base_vertex: i32,
}

impl ObjectKind {
    /// The functions that reserve names, that create objects, and that delete them.
    pub fn functions(self) -> [&'static str; 3] {
        match self {
            Self::Buffer => ["glGenBuffers", "glCreateBuffers", "glDeleteBuffers"],
            Self::Framebuffer => {
                ["glGenFramebuffers", "glCreateFramebuffers", "glDeleteFramebuffers"]
            }
            Self::Query => ["glGenQueries", "glCreateQueries", "glDeleteQueries"],
            Self::Renderbuffer => {
                ["glGenRenderbuffers", "glCreateRenderbuffers", "glDeleteRenderbuffers"]
            }
            Self::Sampler => ["glGenSamplers", "glCreateSamplers", "glDeleteSamplers"],
            Self::Texture => ["glGenTextures", "glCreateTextures", "glDeleteTextures"],
            Self::VertexArray => {
                ["glGenVertexArrays", "glCreateVertexArrays", "glDeleteVertexArrays"]
            }
        }
    }
}

fn padded<T: Copy + Default>(values: impl IntoIterator<Item = T>) -> [T; ROOM] {
    let mut values = values.into_iter();
    std::array::from_fn(|_| values.next().unwrap_or_default())
}

/// Defines queries whose keys are 32-bit integers. No key may be that of a list, such as
/// `GL_COMPRESSED_TEXTURE_FORMATS`, and none comes from a trace.
macro_rules! queries {
    ($($method:ident = $name:ident($($key:ident),*) -> $kind:ty;)*) => {
        impl Functions {
            $(pub fn $method(&self, $($key: u32),*) -> [$kind; ROOM] {
                let mut values = [<$kind>::default(); ROOM];
                // SAFETY: these are the function's types, and our keys have at most 16 values.
                unsafe { invoke!(self, stringify!($name), ($($key => u32,)* values.as_mut_ptr() => *mut $kind)) };
                values
            })*
        }
    };
}

queries! {
    integers = glGetIntegerv(name) -> i32;
    floats = glGetFloatv(name) -> f32;
    indexed = glGetInteger64i_v(name, index) -> i64;
    of_attachment = glGetFramebufferAttachmentParameteriv(target, attachment, name) -> i32;
    of_attribute = glGetVertexAttribiv(index, name) -> i32;
    floats_of_attribute = glGetVertexAttribfv(index, name) -> f32;
    pointer_of_attribute = glGetVertexAttribPointerv(index, name) -> usize;
    of_level = glGetTexLevelParameteriv(target, level, name) -> i32;
    of_program = glGetProgramiv(program, name) -> i32;
    of_query = glGetQueryObjectuiv(query, name) -> u32;
    of_renderbuffer = glGetRenderbufferParameteriv(target, name) -> i32;
    of_sampler = glGetSamplerParameterfv(sampler, name) -> f32;
    of_shader = glGetShaderiv(shader, name) -> i32;
    of_texture = glGetTexParameterfv(target, name) -> f32;
    of_uniform_block = glGetActiveUniformBlockiv(program, index, name) -> i32;
    uniform_floats = glGetUniformfv(program, location) -> f32;
}

/// Defines functions whose last parameter points to at most [`ROOM`] values.
macro_rules! vector_setters {
    ($($name:ident($($key:ident),*) of $kind:ty;)*) => {
        impl Functions {
            /// Calls a function that takes some keys and a short vector, such as `glTexParameterfv`.
            /// Returns false if there is none of this name.
            pub fn call_with_vector(&self, name: &str, keys: &[f64], vector: &[f64]) -> bool {
                match (name, keys) {
                    $((stringify!($name), &[$($key),*]) => {
                        let values = padded(vector.iter().map(|value| *value as $kind));
                        // SAFETY: these are the function's types, and it reads at most 16 values.
                        unsafe { invoke!(self, stringify!($name), ($($key as i64 as u32 => u32,)* values.as_ptr() => *const $kind)) };
                    })*
                    _ => return false,
                }
                true
            }
        }
    };
}

vector_setters! {
    glClearBufferfv(buffer, index) of f32;
    glClearBufferiv(buffer, index) of i32;
    glClearBufferuiv(buffer, index) of u32;
    glColor3fv() of f32;
    glColor4fv() of f32;
    glLoadMatrixd() of f64;
    glLoadMatrixf() of f32;
    glMultMatrixd() of f64;
    glMultMatrixf() of f32;
    glPatchParameterfv(name) of f32;
    glSamplerParameterfv(sampler, name) of f32;
    glSamplerParameteriv(sampler, name) of i32;
    glTexParameterIiv(target, name) of i32;
    glTexParameterIuiv(target, name) of u32;
    glTexParameterfv(target, name) of f32;
    glTexParameteriv(target, name) of i32;
    glTextureParameterfv(texture, name) of f32;
    glTextureParameteriv(texture, name) of i32;
}

/// Defines the functions that take 32-bit integers, and then the address of pixels.
macro_rules! uploads {
    ($($name:ident($($key:ident),*);)*) => {
        impl Functions {
            /// Calls a function such as `glTexImage2D` with an offset into the bound unpack buffer, or
            /// with no pixels. Returns false if there is none of this name.
            pub fn upload(&self, name: &str, keys: &[f64], offset: usize) -> bool {
                let has_buffer = self.integer(glow::PIXEL_UNPACK_BUFFER_BINDING) != 0;
                let offset = if has_buffer { offset } else { 0 };
                match (name, keys) {
                    // SAFETY: these are the function's types, and the address is null or an offset.
                    $((stringify!($name), &[$($key),*]) => unsafe {
                        invoke!(self, stringify!($name), ($($key as i64 as u32 => u32,)* offset => usize))
                    },)*
                    _ => return false,
                }
                true
            }
        }
    };
}

uploads! {
    glCompressedTexImage2D(a, b, c, d, e, f, g);
    glCompressedTexImage3D(a, b, c, d, e, f, g, h);
    glCompressedTexSubImage2D(a, b, c, d, e, f, g, h);
    glCompressedTexSubImage3D(a, b, c, d, e, f, g, h, i, j);
    glCompressedTextureSubImage2D(a, b, c, d, e, f, g, h);
    glDrawPixels(a, b, c, d);
    glTexImage1D(a, b, c, d, e, f, g);
    glTexImage2D(a, b, c, d, e, f, g, h);
    glTexImage3D(a, b, c, d, e, f, g, h, i);
    glTexSubImage1D(a, b, c, d, e, f);
    glTexSubImage2D(a, b, c, d, e, f, g, h);
    glTexSubImage3D(a, b, c, d, e, f, g, h, i, j);
    glTextureSubImage1D(a, b, c, d, e, f);
    glTextureSubImage2D(a, b, c, d, e, f, g, h);
    glTextureSubImage3D(a, b, c, d, e, f, g, h, i, j);
}

/// The functions that set a uniform's floats, integers and unsigned integers, by their number.
const UNIFORM_SETTERS: [[&str; 4]; 3] = [
    ["glUniform1fv", "glUniform2fv", "glUniform3fv", "glUniform4fv"],
    ["glUniform1iv", "glUniform2iv", "glUniform3iv", "glUniform4iv"],
    ["glUniform1uiv", "glUniform2uiv", "glUniform3uiv", "glUniform4uiv"],
];
/// The functions that set a matrix, by its columns and rows from 2.
const MATRIX_SETTERS: [[&str; 3]; 3] = [
    ["glUniformMatrix2fv", "glUniformMatrix2x3fv", "glUniformMatrix2x4fv"],
    ["glUniformMatrix3x2fv", "glUniformMatrix3fv", "glUniformMatrix3x4fv"],
    ["glUniformMatrix4x2fv", "glUniformMatrix4x3fv", "glUniformMatrix4fv"],
];

impl Functions {
    /// The first value of a state, such as a binding.
    pub fn integer(&self, name: u32) -> u32 {
        self.integers(name)[0] as u32
    }

    pub fn set_enabled(&self, capability: u32, is_enabled: bool) {
        if is_enabled { self.glEnable(capability) } else { self.glDisable(capability) }
    }

    /// Reserves a name, whose object is made when it is first bound.
    pub fn generate(&self, kind: ObjectKind) -> u32 {
        let mut name = 0;
        // SAFETY: these are the function's types, and it writes one name.
        unsafe { invoke!(self, kind.functions()[0], (1 => i32, &mut name => *mut u32)) };
        name
    }

    /// Makes an object as direct state access does. Only a texture and a query take a target.
    pub fn create(&self, kind: ObjectKind, target: u32) -> u32 {
        let (function, mut name) = (kind.functions()[1], 0);
        // SAFETY: these are the function's types, and it writes one name.
        unsafe {
            if matches!(kind, ObjectKind::Texture | ObjectKind::Query) {
                invoke!(self, function, (target => u32, 1 => i32, &mut name => *mut u32));
            } else {
                invoke!(self, function, (1 => i32, &mut name => *mut u32));
            }
        }
        name
    }

    pub fn delete(&self, kind: ObjectKind, name: u32) {
        // SAFETY: these are the function's types, and it reads one name.
        unsafe { invoke!(self, kind.functions()[2], (1 => i32, &name => *const u32)) }
    }

    /// Calls `glBufferData`, or a function with the same types such as `glNamedBufferStorage`.
    pub fn allocate_buffer(&self, function: &str, buffer: u32, bytes: &[u8], usage: u32) {
        let functions =
            ["glBufferData", "glBufferStorage", "glNamedBufferData", "glNamedBufferStorage"];
        let Some(function) = functions.into_iter().find(|name| *name == function) else { return };
        // SAFETY: these are the function's types, and it reads the slice.
        unsafe {
            invoke!(self, function, (buffer => u32, bytes.len() => usize, bytes.as_ptr() => *const u8, usage => u32))
        }
    }

    /// Fills a buffer, and leaves it bound to `target`.
    pub fn fill_buffer(&self, target: u32, buffer: u32, bytes: &[u8]) {
        self.glBindBuffer(target, buffer);
        self.allocate_buffer("glBufferData", target, bytes, glow::STREAM_DRAW);
    }

    /// Writes into the buffer that is bound to `target`.
    pub fn write_buffer(&self, target: u32, offset: isize, bytes: &[u8]) {
        // SAFETY: these are the function's types, and it reads the slice.
        unsafe {
            invoke!(self, "glBufferSubData", (target => u32, offset => isize, bytes.len() => usize, bytes.as_ptr() => *const u8))
        }
    }

    /// The first bytes of the buffer that is bound to `target`, or none if it is shorter.
    pub fn read_buffer(&self, target: u32, length: usize) -> Vec<u8> {
        // SAFETY: these are the functions' types. A mapping that succeeds has the length, and lasts
        // until it is unmapped.
        unsafe {
            let mapped = invoke!(self, "glMapBufferRange", (target => u32, 0 => isize, length => usize, glow::MAP_READ_BIT => u32) -> usize);
            if mapped == 0 {
                return Vec::new();
            }
            let bytes =
                std::slice::from_raw_parts(ptr::with_exposed_provenance(mapped), length).to_vec();
            invoke!(self, "glUnmapBuffer", (target => u32) -> u8);
            bytes
        }
    }

    /// The RGBA pixels of the read framebuffer from a corner, with the lowest row first. `data_type`
    /// is `UNSIGNED_BYTE` or `FLOAT`.
    pub fn read_pixels(&self, corner: UVec2, size: UVec2, data_type: u32) -> Vec<u8> {
        let length =
            size.x as usize * size.y as usize * if data_type == glow::FLOAT { 16 } else { 4 };
        let buffer = self.generate(ObjectKind::Buffer);
        self.fill_buffer(glow::PIXEL_PACK_BUFFER, buffer, &vec![0; length]);
        for name in [glow::PACK_ROW_LENGTH, glow::PACK_SKIP_PIXELS, glow::PACK_SKIP_ROWS] {
            self.glPixelStorei(name, 0);
        }
        self.glPixelStorei(glow::PACK_ALIGNMENT, 4);
        // SAFETY: these are the function's types, and the address is an offset into the buffer.
        unsafe {
            invoke!(self, "glReadPixels", (corner.x => u32, corner.y => u32, size.x => u32, size.y => u32, glow::RGBA => u32, data_type => u32, 0 => usize))
        };
        let mut pixels = self.read_buffer(glow::PIXEL_PACK_BUFFER, length);
        self.delete(ObjectKind::Buffer, buffer);
        pixels.resize(length, 0);
        pixels
    }

    pub fn draw_buffers(&self, buffers: &[u32]) {
        // SAFETY: these are the function's types, and it reads the slice.
        unsafe {
            invoke!(self, "glDrawBuffers", (buffers.len() as i32 => i32, buffers.as_ptr() => *const u32))
        }
    }

    /// Draws, unless the driver would read vertices or indices from an address and not from a buffer.
    pub fn draw(
        &self,
        mode: u32,
        [first, count]: [i32; 2],
        [base_instance, instances]: [i32; 2],
        indices: Option<Indices>,
    ) {
        let reads_address = |index: &u32| {
            self.of_attribute(*index, glow::VERTEX_ATTRIB_ARRAY_ENABLED)[0] != 0
                && self.of_attribute(*index, glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)[0] == 0
        };
        if indices.is_some() && self.integer(glow::ELEMENT_ARRAY_BUFFER_BINDING) == 0 {
            return;
        }
        let unbacked =
            Vec::from_iter((0..self.integer(glow::MAX_VERTEX_ATTRIBS)).filter(reads_address));
        unbacked.iter().for_each(|index| self.glDisableVertexAttribArray(*index));
        // SAFETY: these are the functions' types, and all that they read is in buffers.
        unsafe {
            match (indices, base_instance) {
                (None, 0) => {
                    invoke!(self, "glDrawArraysInstanced", (mode => u32, first => i32, count => i32, instances => i32))
                }
                (None, _) => {
                    invoke!(self, "glDrawArraysInstancedBaseInstance", (mode => u32, first => i32, count => i32, instances => i32, base_instance => i32))
                }
                (Some(Indices { data_type, offset, base_vertex: 0 }), 0) => {
                    invoke!(self, "glDrawElementsInstanced", (mode => u32, count => i32, data_type => u32, offset => usize, instances => i32))
                }
                (Some(Indices { data_type, offset, base_vertex }), 0) => {
                    invoke!(self, "glDrawElementsInstancedBaseVertex", (mode => u32, count => i32, data_type => u32, offset => usize, instances => i32, base_vertex => i32))
                }
                (Some(Indices { data_type, offset, base_vertex }), _) => {
                    invoke!(self, "glDrawElementsInstancedBaseVertexBaseInstance", (mode => u32, count => i32, data_type => u32, offset => usize, instances => i32, base_vertex => i32, base_instance => i32))
                }
            }
        }
        unbacked.iter().for_each(|index| self.glEnableVertexAttribArray(*index));
    }

    /// Sets a uniform of the current program, or several of an array. `scalar` is `FLOAT`, `INT` or
    /// `UNSIGNED_INT`, and a vector has one column.
    pub fn set_uniform(
        &self,
        location: i32,
        scalar: u32,
        [columns, rows]: [usize; 2],
        values: &[f64],
    ) {
        let count = (values.len() / (columns * rows)) as i32;
        let kind = [glow::FLOAT, glow::INT].iter().position(|known| *known == scalar).unwrap_or(2);
        let bits =
            |value: &f64| if kind == 0 { (*value as f32).to_bits() } else { *value as i64 as u32 };
        let words = Vec::from_iter(values.iter().map(bits));
        // SAFETY: these are the functions' types, and they read `count` values of their shape.
        unsafe {
            if columns == 1 {
                invoke!(self, UNIFORM_SETTERS[kind][rows - 1], (location => i32, count => i32, words.as_ptr() => *const u32));
            } else {
                invoke!(self, MATRIX_SETTERS[columns - 2][rows - 2], (location => i32, count => i32, 0 => u8, words.as_ptr() => *const u32));
            }
        }
    }

    /// Calls `glBitmap` with the bits at the start of the bound unpack buffer. Without one, it only moves
    /// the raster position. Returns false unless there are seven numbers.
    pub fn draw_bitmap(&self, numbers: &[f64]) -> bool {
        let &[width, height, left, bottom, right, up, _] = numbers else { return false };
        let has_bits = self.integer(glow::PIXEL_UNPACK_BUFFER_BINDING) != 0;
        let [width, height] = [width, height].map(|side| if has_bits { side as i32 } else { 0 });
        // SAFETY: these are the function's types, and the address is an offset, or that of no bits.
        unsafe {
            invoke!(self, "glBitmap", (width => i32, height => i32, left as f32 => f32, bottom as f32 => f32, right as f32 => f32, up as f32 => f32, 0 => usize));
        }
        true
    }

    /// Calls `glReadPixels` with its seven arguments, if a pack buffer is bound.
    pub fn read_into_pack_buffer(&self, numbers: &[f64]) {
        let Ok(numbers) = <[f64; 7]>::try_from(numbers) else { return };
        let [x, y, width, height, format, kind, offset] = numbers.map(|number| number as i64);
        if self.integer(glow::PIXEL_PACK_BUFFER_BINDING) != 0 {
            // SAFETY: these are the function's types, and the address is an offset into the buffer.
            unsafe {
                invoke!(self, "glReadPixels", (x as i32 => i32, y as i32 => i32, width as i32 => i32, height as i32 => i32, format as u32 => u32, kind as u32 => u32, offset as usize => usize));
            }
        }
    }
}
