//! All that the passes of one scene draw.

use super::backdrop::{self, BackdropCall};
use super::{floor, lamps, opaque, overlay, transparent};
use crate::frame::Overlays;
use crate::render::draw_list::{DrawList, Output};
use crate::render::viewpoint::Viewpoint;

/// The draw lists of the passes that share the picture's depth buffer.
pub struct SceneLists<'a> {
    pub opaque: DrawList<'a>,
    pub lamps: DrawList<'a>,
    pub backdrop: Option<BackdropCall<'a>>,
    pub floor: DrawList<'a>,
    pub transparent: DrawList<'a>,
    pub overlay: DrawList<'a>,
    pub uv_layout: DrawList<'a>,
}

impl<'a> SceneLists<'a> {
    pub fn new(viewpoint: &Viewpoint<'a>, overlays: &'a Overlays) -> Self {
        let frame = viewpoint.frame;
        let render_scene = &*frame.render_scene;
        let layout = overlays.layout.as_ref();
        Self {
            opaque: opaque::list(render_scene),
            lamps: lamps::list(frame),
            backdrop: backdrop::call(frame),
            floor: floor::list(frame, Output::ShadowCatcher),
            transparent: transparent::list(viewpoint),
            overlay: overlay::list(render_scene, overlays),
            uv_layout: layout
                .map(|layout| overlay::uv_layout(render_scene, layout))
                .unwrap_or_default(),
        }
    }

    pub fn lists_mut(&mut self) -> [&mut DrawList<'a>; 6] {
        let Self { opaque, lamps, backdrop: _, floor, transparent, overlay, uv_layout } = self;
        [opaque, lamps, floor, transparent, overlay, uv_layout]
    }
}
