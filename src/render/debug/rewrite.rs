//! Applies the rewrites that a frame asks for. An ordinary frame's lists stay as they are.

use super::output::{self, DebugQuery};
use super::{injected_bugs, light_filter, views};
use crate::frame::LightFilter;
use crate::render::draw_list::DrawList;
use crate::render::passes::scene::SceneLists;
use crate::render::viewpoint::Viewpoint;

pub fn rewrite_scene<'a>(lists: &mut SceneLists<'a>, viewpoint: &Viewpoint<'a>) {
    let render_scene = &viewpoint.frame.render_scene;
    views::rewrite_passes(lists, render_scene);
    for list in lists.lists_mut() {
        rewrite_list(list, viewpoint);
    }
    if let Some(backdrop) = &mut lists.backdrop {
        injected_bugs::rewrite_shading(&mut backdrop.shading, render_scene);
    }
}

pub fn rewrite_list<'a>(list: &mut DrawList<'a>, viewpoint: &Viewpoint<'a>) {
    rewrite(list, viewpoint, viewpoint.frame.render_scene.debug_settings.light_filter);
}

/// Has a list of the values pass answer a query, with the query's light filter for the scene's.
pub fn rewrite_for_query<'a>(
    list: &mut DrawList<'a>,
    viewpoint: &Viewpoint<'a>,
    query: DebugQuery,
) {
    rewrite(list, viewpoint, query.light_filter);
    output::rewrite(list, &viewpoint.view, query);
}

fn rewrite<'a>(list: &mut DrawList<'a>, viewpoint: &Viewpoint<'a>, filter: LightFilter) {
    let render_scene = &viewpoint.frame.render_scene;
    views::rewrite(list, viewpoint);
    light_filter::rewrite(list, render_scene, filter);
    injected_bugs::rewrite(list, render_scene);
}
