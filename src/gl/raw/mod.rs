//! OpenGL as other people's programs use it: contexts of any profile, windows of any format, and the
//! functions by their C names. Objects are plain numbers here, and go with their context.

mod device;
mod functions;
mod memory;
mod strings;

pub use device::{Context, ContextKind, Device, Profile, WindowFormat};
pub use functions::Functions;
pub use memory::{Indices, ObjectKind};
pub use strings::Variable;
