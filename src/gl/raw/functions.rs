//! OpenGL's functions that take numbers alone, by their C names.
//!
//! None of them touches our memory, so they are safe. `glVertexAttribPointer` can store an address,
//! which only a draw call would read, and [`Functions::draw`] refuses that.

use std::cell::RefCell;
use std::ffi::c_void;

use foldhash::HashMap;

/// The functions of whichever context is current.
pub struct Functions {
    load: Box<dyn Fn(&str) -> *const c_void>,
    addresses: RefCell<HashMap<&'static str, *const c_void>>,
}

/// The type of a parameter, which a recorded number is converted to.
trait Parameter {
    fn of(number: f64) -> Self;
}

macro_rules! parameters {
    ($($kind:ty as $through:ty),*) => {
        $(impl Parameter for $kind {
            fn of(number: f64) -> Self {
                number as $through as Self
            }
        })*
    };
}

// An integer wraps round, as it does in C.
parameters!(u8 as i64, u32 as i64, i32 as i64, isize as i64, f32 as f32, f64 as f64);

/// Calls a function of the driver with the given types. It does nothing if the driver lacks it.
macro_rules! invoke {
    ($gl:expr, $name:expr, ($($argument:expr => $kind:ty),* $(,)?) $(-> $result:ty)?) => {
        std::mem::transmute::<*const std::ffi::c_void, Option<unsafe extern "system" fn($($kind),*) $(-> $result)?>>(
            $gl.address($name),
        )
        .map(|function| function($($argument),*))
        .unwrap_or_default()
    };
}
pub(super) use invoke;

impl Functions {
    /// # Safety
    /// `load` gives null, or the OpenGL function of that name for every context of this thread.
    pub(super) unsafe fn load(load: impl Fn(&str) -> *const c_void + 'static) -> Self {
        Self { load: Box::new(load), addresses: RefCell::default() }
    }

    pub(super) fn address(&self, name: &'static str) -> *const c_void {
        *self.addresses.borrow_mut().entry(name).or_insert_with(|| (self.load)(name))
    }
}

macro_rules! functions {
    ($($name:ident($($parameter:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Functions {
            $(pub fn $name(&self, $($parameter: $kind),*) $(-> $result)? {
                // SAFETY: these are the function's types in the specification, and none is an address.
                unsafe { invoke!(self, stringify!($name), ($($parameter => $kind),*) $(-> $result)?) }
            })*

            /// Calls a function by its name. Returns false if none of this name takes so many numbers.
            pub fn call(&self, name: &str, numbers: &[f64]) -> bool {
                match (name, numbers) {
                    $((stringify!($name), &[$($parameter),*]) => {
                        _ = self.$name($(Parameter::of($parameter)),*);
                    })*
                    _ => return false,
                }
                true
            }
        }
    };
}

functions! {
    glActiveTexture(a: u32);
    glAlphaFunc(a: u32, b: f32);
    glAttachShader(a: u32, b: u32);
    glBeginQuery(a: u32, b: u32);
    glBeginTransformFeedback(a: u32);
    glBindBuffer(a: u32, b: u32);
    glBindBufferBase(a: u32, b: u32, c: u32);
    glBindBufferRange(a: u32, b: u32, c: u32, d: isize, e: isize);
    glBindFramebuffer(a: u32, b: u32);
    glBindRenderbuffer(a: u32, b: u32);
    glBindSampler(a: u32, b: u32);
    glBindTexture(a: u32, b: u32);
    glBindTextureUnit(a: u32, b: u32);
    glBindVertexArray(a: u32);
    glBindVertexBuffer(a: u32, b: u32, c: isize, d: i32);
    glBlendColor(a: f32, b: f32, c: f32, d: f32);
    glBlendEquation(a: u32);
    glBlendEquationSeparate(a: u32, b: u32);
    glBlendEquationSeparatei(a: u32, b: u32, c: u32);
    glBlendEquationi(a: u32, b: u32);
    glBlendFunc(a: u32, b: u32);
    glBlendFuncSeparate(a: u32, b: u32, c: u32, d: u32);
    glBlendFuncSeparatei(a: u32, b: u32, c: u32, d: u32, e: u32);
    glBlendFunci(a: u32, b: u32, c: u32);
    glBlitFramebuffer(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: u32);
    glCheckFramebufferStatus(a: u32) -> u32;
    glClampColor(a: u32, b: u32);
    glClear(a: u32);
    glClearBufferfi(a: u32, b: i32, c: f32, d: i32);
    glClearColor(a: f32, b: f32, c: f32, d: f32);
    glClearDepth(a: f64);
    glClearDepthf(a: f32);
    glClearStencil(a: i32);
    glClipControl(a: u32, b: u32);
    glColor3d(a: f64, b: f64, c: f64);
    glColor3f(a: f32, b: f32, c: f32);
    glColor3ub(a: u8, b: u8, c: u8);
    glColor4d(a: f64, b: f64, c: f64, d: f64);
    glColor4f(a: f32, b: f32, c: f32, d: f32);
    glColor4ub(a: u8, b: u8, c: u8, d: u8);
    glColorMask(a: u8, b: u8, c: u8, d: u8);
    glColorMaski(a: u32, b: u8, c: u8, d: u8, e: u8);
    glCompileShader(a: u32);
    glCopyBufferSubData(a: u32, b: u32, c: isize, d: isize, e: isize);
    glCopyNamedBufferSubData(a: u32, b: u32, c: isize, d: isize, e: isize);
    glCopyTexImage2D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: i32);
    glCopyTexSubImage2D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32);
    glCopyTexSubImage3D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32);
    glCreateProgram() -> u32;
    glCreateShader(a: u32) -> u32;
    glCullFace(a: u32);
    glDeleteProgram(a: u32);
    glDeleteShader(a: u32);
    glDepthFunc(a: u32);
    glDepthMask(a: u8);
    glDepthRange(a: f64, b: f64);
    glDepthRangef(a: f32, b: f32);
    glDetachShader(a: u32, b: u32);
    glDisable(a: u32);
    glDisableVertexArrayAttrib(a: u32, b: u32);
    glDisableVertexAttribArray(a: u32);
    glDisablei(a: u32, b: u32);
    glDrawBuffer(a: u32);
    glEnable(a: u32);
    glEnableVertexArrayAttrib(a: u32, b: u32);
    glEnableVertexAttribArray(a: u32);
    glEnablei(a: u32, b: u32);
    glEndQuery(a: u32);
    glEndTransformFeedback();
    glFlush();
    glFramebufferRenderbuffer(a: u32, b: u32, c: u32, d: u32);
    glFramebufferTexture(a: u32, b: u32, c: u32, d: i32);
    glFramebufferTexture1D(a: u32, b: u32, c: u32, d: u32, e: i32);
    glFramebufferTexture2D(a: u32, b: u32, c: u32, d: u32, e: i32);
    glFramebufferTexture3D(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32);
    glFramebufferTextureLayer(a: u32, b: u32, c: u32, d: i32, e: i32);
    glFrontFace(a: u32);
    glFrustum(a: f64, b: f64, c: f64, d: f64, e: f64, f: f64);
    glGenerateMipmap(a: u32);
    glGenerateTextureMipmap(a: u32);
    glGetError() -> u32;
    glHint(a: u32, b: u32);
    glIsEnabled(a: u32) -> u8;
    glLineWidth(a: f32);
    glLinkProgram(a: u32);
    glLoadIdentity();
    glLogicOp(a: u32);
    glMatrixMode(a: u32);
    glMinSampleShading(a: f32);
    glNamedFramebufferDrawBuffer(a: u32, b: u32);
    glNamedFramebufferReadBuffer(a: u32, b: u32);
    glNamedFramebufferRenderbuffer(a: u32, b: u32, c: u32, d: u32);
    glNamedFramebufferTexture(a: u32, b: u32, c: u32, d: i32);
    glNamedFramebufferTextureLayer(a: u32, b: u32, c: u32, d: i32, e: i32);
    glNamedRenderbufferStorage(a: u32, b: u32, c: i32, d: i32);
    glNamedRenderbufferStorageMultisample(a: u32, b: i32, c: u32, d: i32, e: i32);
    glOrtho(a: f64, b: f64, c: f64, d: f64, e: f64, f: f64);
    glPatchParameteri(a: u32, b: i32);
    glPixelStoref(a: u32, b: f32);
    glPixelStorei(a: u32, b: i32);
    glPointParameterf(a: u32, b: f32);
    glPointParameteri(a: u32, b: i32);
    glPointSize(a: f32);
    glPolygonMode(a: u32, b: u32);
    glPolygonOffset(a: f32, b: f32);
    glPopClientAttrib();
    glPopMatrix();
    glPrimitiveRestartIndex(a: u32);
    glProvokingVertex(a: u32);
    glPushClientAttrib(a: u32);
    glPushMatrix();
    glRasterPos2d(a: f64, b: f64);
    glRasterPos2f(a: f32, b: f32);
    glRasterPos2i(a: i32, b: i32);
    glRasterPos3d(a: f64, b: f64, c: f64);
    glRasterPos3f(a: f32, b: f32, c: f32);
    glRasterPos3i(a: i32, b: i32, c: i32);
    glReadBuffer(a: u32);
    glRenderbufferStorage(a: u32, b: u32, c: i32, d: i32);
    glRenderbufferStorageMultisample(a: u32, b: i32, c: u32, d: i32, e: i32);
    glRotated(a: f64, b: f64, c: f64, d: f64);
    glRotatef(a: f32, b: f32, c: f32, d: f32);
    glSampleCoverage(a: f32, b: u8);
    glSampleMaski(a: u32, b: u32);
    glSamplerParameterf(a: u32, b: u32, c: f32);
    glSamplerParameteri(a: u32, b: u32, c: i32);
    glScaled(a: f64, b: f64, c: f64);
    glScalef(a: f32, b: f32, c: f32);
    glScissor(a: i32, b: i32, c: i32, d: i32);
    glShadeModel(a: u32);
    glStencilFunc(a: u32, b: i32, c: u32);
    glStencilFuncSeparate(a: u32, b: u32, c: i32, d: u32);
    glStencilMask(a: u32);
    glStencilMaskSeparate(a: u32, b: u32);
    glStencilOp(a: u32, b: u32, c: u32);
    glStencilOpSeparate(a: u32, b: u32, c: u32, d: u32);
    glTexBuffer(a: u32, b: u32, c: u32);
    glTexImage2DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8);
    glTexImage3DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8);
    glTexParameterf(a: u32, b: u32, c: f32);
    glTexParameteri(a: u32, b: u32, c: i32);
    glTexStorage1D(a: u32, b: i32, c: u32, d: i32);
    glTexStorage2D(a: u32, b: i32, c: u32, d: i32, e: i32);
    glTexStorage2DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8);
    glTexStorage3D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32);
    glTextureBuffer(a: u32, b: u32, c: u32);
    glTextureParameterf(a: u32, b: u32, c: f32);
    glTextureParameteri(a: u32, b: u32, c: i32);
    glTextureStorage1D(a: u32, b: i32, c: u32, d: i32);
    glTextureStorage2D(a: u32, b: i32, c: u32, d: i32, e: i32);
    glTextureStorage2DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8);
    glTextureStorage3D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32);
    glTranslated(a: f64, b: f64, c: f64);
    glTranslatef(a: f32, b: f32, c: f32);
    glUniformBlockBinding(a: u32, b: u32, c: u32);
    glUseProgram(a: u32);
    glVertexArrayAttribBinding(a: u32, b: u32, c: u32);
    glVertexArrayAttribFormat(a: u32, b: u32, c: i32, d: u32, e: u8, f: u32);
    glVertexArrayAttribIFormat(a: u32, b: u32, c: i32, d: u32, e: u32);
    glVertexArrayBindingDivisor(a: u32, b: u32, c: u32);
    glVertexArrayElementBuffer(a: u32, b: u32);
    glVertexArrayVertexBuffer(a: u32, b: u32, c: u32, d: isize, e: i32);
    glVertexAttrib4f(a: u32, b: f32, c: f32, d: f32, e: f32);
    glVertexAttribBinding(a: u32, b: u32);
    glVertexAttribDivisor(a: u32, b: u32);
    glVertexAttribFormat(a: u32, b: i32, c: u32, d: u8, e: u32);
    glVertexAttribI4i(a: u32, b: i32, c: i32, d: i32, e: i32);
    glVertexAttribIFormat(a: u32, b: i32, c: u32, d: u32);
    glVertexAttribIPointer(a: u32, b: i32, c: u32, d: i32, e: isize);
    glVertexAttribPointer(a: u32, b: i32, c: u32, d: u8, e: i32, f: isize);
    glVertexBindingDivisor(a: u32, b: u32);
    glViewport(a: i32, b: i32, c: i32, d: i32);
    glWindowPos2d(a: f64, b: f64);
    glWindowPos2f(a: f32, b: f32);
    glWindowPos2i(a: i32, b: i32);
    glWindowPos3d(a: f64, b: f64, c: f64);
    glWindowPos3f(a: f32, b: f32, c: f32);
    glWindowPos3i(a: i32, b: i32, c: i32);
}
