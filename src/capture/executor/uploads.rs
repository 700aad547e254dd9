//! Buffer objects of our own, for the versions of the program's buffers that the steps hold.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

use crate::capture::frame::Buffer;
use crate::gl::raw::{Functions, ObjectKind};

/// An upload of each buffer that is still in use.
#[derive(Default)]
pub struct Uploads {
    /// The weak pointer keeps a buffer's address from being used again.
    objects: HashMap<*const Buffer, (Weak<Buffer>, u32)>,
    /// The number of uploads at which the unused ones are next deleted.
    next_sweep: usize,
}

impl Uploads {
    /// The buffer object that has a buffer's contents.
    pub fn object(&mut self, gl: &Functions, buffer: &Arc<Buffer>) -> u32 {
        self.sweep(gl);
        let upload = self.objects.entry(Arc::as_ptr(buffer)).or_insert_with(|| {
            let object = gl.generate(ObjectKind::Buffer);
            gl.fill_buffer(glow::COPY_WRITE_BUFFER, object, &buffer.bytes);
            (Arc::downgrade(buffer), object)
        });
        upload.1
    }

    fn sweep(&mut self, gl: &Functions) {
        if self.objects.len() >= self.next_sweep {
            let unused = self.objects.extract_if(|_, (buffer, _)| buffer.strong_count() == 0);
            unused.for_each(|(_, (_, object))| gl.delete(ObjectKind::Buffer, object));
            self.next_sweep = 2 * self.objects.len() + 4;
        }
    }
}
