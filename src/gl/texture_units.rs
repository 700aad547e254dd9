//! Gives out texture units.

/// The texture unit that new textures are bound to, so that they push no other off its unit.
pub(super) const UPLOAD_UNIT: u32 = glow::TEXTURE0;

/// An allocator of texture units. A clone goes on from the same unit, so textures that last for
/// many draw calls take theirs first, and each call takes the rest from a clone.
#[derive(Clone, Default)]
pub struct TextureUnits {
    taken: u32,
}

impl TextureUnits {
    /// The unit of uploads, which can also hold a texture for the very next draw call.
    pub const SCRATCH: u32 = UPLOAD_UNIT - glow::TEXTURE0;

    /// The next free unit. Unit 0 is kept for uploads.
    pub fn allocate(&mut self) -> u32 {
        self.taken += 1;
        self.taken
    }
}
