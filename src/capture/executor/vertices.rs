//! Draws a [`Geometry`] from buffers of our own.

use super::uploads::Uploads;
use crate::capture::frame::{Attribute, Geometry};
use crate::gl::raw::{Functions, Indices, ObjectKind};

/// The one vertex array that all draws use.
pub struct Vertices {
    array: u32,
    enabled: Vec<u32>,
}

impl Vertices {
    pub fn new(gl: &Functions) -> Self {
        Self { array: gl.generate(ObjectKind::VertexArray), enabled: Vec::new() }
    }

    pub fn draw(&mut self, gl: &Functions, uploads: &mut Uploads, geometry: &Geometry) {
        gl.glBindVertexArray(self.array);
        self.enabled.drain(..).for_each(|location| gl.glDisableVertexAttribArray(location));
        for attribute in &geometry.attributes {
            let (location, [x, y, z, w]) = (attribute.location, attribute.constant.0);
            let Some(buffer) = attribute.buffer.as_ref().filter(|_| attribute.is_enabled) else {
                gl.glVertexAttrib4f(location, x, y, z, w);
                continue;
            };
            gl.glBindBuffer(glow::ARRAY_BUFFER, uploads.object(gl, buffer));
            let (size, stride, offset) =
                (attribute.size as i32, attribute.stride as i32, attribute.offset as isize);
            if attribute.is_integer {
                gl.glVertexAttribIPointer(location, size, attribute.data_type, stride, offset);
            } else {
                gl.glVertexAttribPointer(
                    location,
                    size,
                    attribute.data_type,
                    attribute.is_normalized.into(),
                    stride,
                    offset,
                );
            }
            gl.glVertexAttribDivisor(location, attribute.divisor);
            if attribute.divisor == Attribute::NEVER_ADVANCES {
                gl.glBindVertexBuffer(location, uploads.object(gl, buffer), offset, 0);
            }
            gl.glEnableVertexAttribArray(location);
            self.enabled.push(location);
        }
        let indices = geometry.indices.as_ref().map(|indices| {
            let object = indices.buffer.as_ref().map_or(0, |buffer| uploads.object(gl, buffer));
            gl.glBindBuffer(glow::ELEMENT_ARRAY_BUFFER, object);
            Indices {
                data_type: indices.data_type,
                offset: indices.offset,
                base_vertex: indices.base_vertex,
            }
        });
        gl.draw(
            geometry.mode,
            [geometry.first, geometry.count],
            [geometry.base_instance, geometry.instances],
            indices,
        );
    }
}
